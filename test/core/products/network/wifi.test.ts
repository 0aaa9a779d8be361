// A Wi-Fi network's whole configuration, on every way in.
import { describe, expect, test } from 'vitest';
import { wlans } from '../../../../src/simulator/console/classic/config/wlans.ts';
import { classicCheck } from '../../../support/classic-specs.ts';
import { EVERY_WAY, named, refusal, startNetwork, VERIFIED } from './support.ts';

const { on, writes } = await startNetwork();
const expectValidClassicRequests = classicCheck();

const staff = { broadcast_id: 'Staff' };

describe.each([...EVERY_WAY, 'old'])('on %s', (way) => {
  const { site, read, change, preview, undo } = on(way);
  const rowOf = (name) => named(wlans.store.list(site), name);
  const get = () => read('get_wifi_broadcast', staff);
  const update = async (input) => {
    const result = await change('update_wifi_broadcast', { ...staff, ...input });
    expect(result).toMatchObject(VERIFIED);
    expectValidClassicRequests(writes());
    return result;
  };

  test('bands, the guest flag, a speed limit and an AP group are set together, and undone', async () => {
    const before = await get();
    const limit = await read('get_speed_limit', { speed_limit_id: 'Visitors' });
    const group = await read('get_ap_group', { ap_group_id: 'Public areas' });
    const flags = { bands: [5], guest: true, speed_limit: 'Visitors', ap_group: 'Public areas' };

    const made = await update(flags);

    expect(await get()).toMatchObject({
      broadcastingFrequenciesGHz: [5],
      hotspotConfiguration: { type: 'CAPTIVE_PORTAL' },
      classic: { usergroup_id: limit.id, ap_group_ids: [group.id] },
    });
    expect((await preview('update_wifi_broadcast', { ...staff, ...flags })).changes).toEqual([]);
    expect(await undo(made)).toMatchObject(VERIFIED);
    expect(await get()).toEqual(before);
  });

  test('the guest flag and a MAC filter are set and removed', async () => {
    const clientFilteringPolicy = { action: 'BLOCK', macAddressFilter: ['02:00:5e:20:00:09'] };
    await update({ guest: true, input: { clientFilteringPolicy } });
    expect(await get()).toMatchObject({ clientFilteringPolicy });
    expect(rowOf('Staff')).toMatchObject({ is_guest: true, mac_filter_policy: 'deny' });

    await update({ guest: false, set: { clientFilteringPolicy: null } });
    expect(rowOf('Staff')).toMatchObject({ is_guest: false, mac_filter_enabled: false });
  });

  test('a schedule is set, and a minimum rate is not lost to the automatic one', async () => {
    const classic = {
      schedule_enabled: true,
      schedule_with_duration: [
        { start_days_of_week: ['mon'], start_hour: 8, start_minute: 0, duration_minutes: 600 },
      ],
      minrate_ng_data_rate_kbps: 12_000,
    };
    const made = await update({ input: { classic } });
    expect((await get()).classic).toMatchObject(classic);
    await undo(made);
  });

  test('one is created with per-user keys, each on its own network', async () => {
    const presharedKeys = ['Office', 'Guest'].map((networkId) => ({
      network: { type: 'SPECIFIC', networkId },
      passphrase: `key-for-${networkId}`,
    }));
    const input = { securityConfiguration: { presharedKeys } };
    expect(await change('create_wifi_broadcast', { name: 'Flats', input })).toMatchObject(VERIFIED);
    expect(rowOf('Flats').private_preshared_keys).toHaveLength(2);
  });

  test('creating it again changes nothing, unless its speed limit differs', async () => {
    const tills = { name: 'Tills', passphrase: 'tills-secret', network: 'Office' };
    const create = (speed_limit) => change('create_wifi_broadcast', { ...tills, speed_limit });
    expect(await create('Visitors')).toMatchObject(VERIFIED);
    const sent = writes().length;

    await create('Visitors');
    expect(await refusal(create('Default'))).toMatchObject({
      code: 'conflict',
      message: expect.stringContaining('classic.usergroup_id'),
    });
    expect(writes()).toHaveLength(sent);
  });

  test('making one open is risky, and the plan counts its clients', async () => {
    const { length } = site.clients.filter(({ connected, ssid }) => connected && ssid === 'Staff');
    const opened = await preview('update_wifi_broadcast', { ...staff, security: 'open' });
    expect(opened.risks).toEqual(['Anyone in range can join an open network.']);
    expect(opened.warnings).toContain(`Staff has ${length} clients now.`);

    const narrowed = await preview('update_wifi_broadcast', { ...staff, bands: ['5'] });
    expect(narrowed.risks ?? []).toEqual([]);
    expect(narrowed.warnings).toEqual([`${length} clients on Staff may be disconnected.`]);
  });
});
