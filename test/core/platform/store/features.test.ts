// Each feature that has SQL of its own, once on each database.
import { randomBytes } from 'node:crypto';
import { beforeAll, expect, it } from 'vitest';
import { decodeEvents } from '../../../../src/core/features/events/decode.ts';
import { receiveEvents } from '../../../../src/core/features/events/receive.ts';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { describeOnBoth } from './support.ts';

const FLEET = {
  consoles: [
    { name: 'office', labels: { customer: 'acme' } },
    { name: 'depot', auth: 'login', offline: 1 },
  ],
  accounts: [{ name: 'cloud', consoles: [{ name: 'shop' }] }],
};
const confirm = true;

describeOnBoth('features', (newStore) => {
  let sim, home, call, runtime, warnings;
  beforeAll(async () => {
    ({ sim, home } = await startFleet(FLEET, newStore()));
    ({ call, runtime, warnings } = openCaller(home));
    return () => expect(warnings).toEqual([]);
  });
  const states = ({ data }) => Object.fromEntries(data.map((row) => [row.controller, row.health]));

  it('keeps health, mutes and history', async () => {
    await call('fleet_health');
    sim.device('office', 'Gateway').state = 'OFFLINE';
    await call('fleet_health');
    sim.device('office', 'Gateway').state = 'ONLINE';
    await call('fleet_health');
    await call('mute_site', {
      controller: 'depot',
      site_id: 'default',
      until: '90.5m',
      reason: 'moving',
      confirm,
    });

    const stored = await call('fleet_health', { cached: true });
    expect(states(stored)).toEqual({ office: 'ok', depot: 'degraded', cloud: 'ok' });
    expect(stored.data.filter((row) => row.muted)).toMatchObject([{ controller: 'depot' }]);
    const history = await call('fleet_history', { controller: 'office' });
    expect(history.data).toMatchObject([{ outages: [{ reason: 'gateway_offline' }] }]);
    expect((await call('fleet_report')).content).toContain('depot');
  });

  it('answers inventory and searches from snapshots as it does live', async () => {
    const names = ({ data }) => data.map((row) => `${row.controller} ${row.name}`);
    const live = await call('fleet_inventory');
    expect(names(await call('fleet_inventory', { cached: true }))).toEqual(names(live));
    const found = await call('fleet_find', { query: 'LOBBY' });
    expect(found.count).toBeGreaterThan(0);
    expect(names(await call('fleet_find', { query: 'LOBBY', cached: true }))).toEqual(names(found));
    expect((await call('fleet_find', { query: 'l%y', cached: true })).count).toBe(0);
  });

  it('issues, limits and revokes tokens', async () => {
    const input = { name: 'desk', role: 'viewer', controller_labels: { customer: 'acme' } };
    const { token } = await call('create_api_token', { ...input, confirm });
    const desk = openCaller(home, { env: { UNIFI_TOKEN: token } });
    expect((await desk.call('list_controllers')).data).toMatchObject([{ name: 'office' }]);
    await call('revoke_api_token', { name: 'desk', confirm });
    await expect(desk.call('list_controllers')).rejects.toMatchObject({ code: 'auth' });
  });

  it('undoes a change, even after the key is rotated', async () => {
    const at = { controller: 'office' };
    const [wifi] = (await call('list_wifi_broadcasts', at)).data;
    const change = { ...at, broadcast_id: wifi.id, name: 'Renamed', confirm };
    const { call_id } = await call('update_wifi_broadcast', change);

    const key = randomBytes(32).toString('base64');
    const both = [key, home.env.UNIFI_FLEET_CREDENTIAL_KEY].join();
    const rotating = openCaller(home, { env: { UNIFI_FLEET_CREDENTIAL_KEY: both } });
    const rotated = await rotating.call('rotate_fleet_credentials', { confirm });
    expect(rotated).toMatchObject({ rotated: 3, others_rotated: 6, unreadable: 0 });

    home.env.UNIFI_FLEET_CREDENTIAL_KEY = key;
    ({ call, runtime } = openCaller(home));
    await call('undo', { call_id: call_id.slice(0, 8), confirm });
    expect((await call('list_wifi_broadcasts', at)).data[0].name).toBe(wifi.name);
  });

  it('stores an event once', async () => {
    const body = {
      event_type: 'device.offline',
      event_id: 'e1',
      timestamp: new Date().toISOString(),
      site_id: 'default',
      data: {},
    };
    const deliver = () => receiveEvents(runtime, decodeEvents(body), { controller: 'office' });
    expect([await deliver(), await deliver()]).toMatchObject([{ stored: 1 }, { duplicates: 1 }]);
    expect((await call('list_events')).data).toMatchObject([{ type: 'device.offline' }]);
  });

  it('counts usage', async () => {
    await call('get_tool_usage');
    const { data } = await call('get_tool_usage', { top: 100 });
    expect(data.find((row) => row.tool === 'fleet_health')).toMatchObject({ calls: 4 });
  });

  it('searches, exports and verifies the audit log', async () => {
    const found = await call('search_audit_log', { operation: 'MUTE_SITE', since: '1h' });
    expect(found.data.map((record) => record.result)).toEqual(['success', 'attempt']);
    const unfinished = await call('search_audit_log', { result: 'unfinished' });
    expect(unfinished.data.filter((record) => record.operation !== 'search_audit_log')).toEqual([]);
    expect((await call('export_audit_log', { limit: 5 })).count).toBe(5);
    expect(await call('verify_audit_chain')).toMatchObject({ ok: true });
  });

  it('forgets all about a controller that is removed', async () => {
    await call('remove_controller', { name: 'depot', confirm });
    await home.import([sim.controller('depot')]);
    expect(states(await call('fleet_health', { cached: true })).depot).toBe('unknown');
  });
});
