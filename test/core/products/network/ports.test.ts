import { readFileSync } from 'node:fs';
import { afterEach, describe, expect, it } from 'vitest';
import {
  deviceSettings,
  deviceSettingsOf,
} from '../../../../src/simulator/console/classic/config/ports.ts';
import { classicViolations } from '../../../support/classic-specs.ts';
import { haveSpecs } from '../../../support/specs.ts';
import { everyWay, KEYED, refusal, sharedFleet, WAYS } from './classic/support.ts';

const fleet = sharedFleet(everyWay({ devices: 5 }));
const { apply, preview } = fleet;
const deviceAt = (name, device) => fleet.sim.site(name).devices.find((one) => one.name === device);
const held = (name, device) => deviceSettings(fleet.sim.site(name), deviceAt(name, device));
const port = (index) => ({ ...KEYED, device_id: 'Core switch', port: String(index) });
const radio = (band, device_id = 'Lobby AP') => ({ ...KEYED, device_id, band });

afterEach(() => {
  if (haveSpecs) expect(classicViolations(fleet.sim.requests)).toEqual([]);
});

describe('ports', () => {
  it.each(WAYS)('changes one and no other through $way, and undoes it', async ({ name, at }) => {
    const other = { port_idx: 9, name: 'Lift', poe_mode: 'off', isolation: true };
    deviceSettingsOf(fleet.sim.site(name))[deviceAt(name, 'Core switch').id] = {
      port_overrides: [other],
    };
    const input = { ...at, device_id: 'Core switch', port: 12, network: 'Office', tagged: 'none' };
    const { call_id, verification } = await apply('update_port', input);
    expect(verification.status).toBe('verified');
    expect(held(name, 'Core switch').port_overrides).toEqual([
      other,
      expect.objectContaining({ port_idx: 12, forward: 'native' }),
    ]);
    expect(await apply('update_port', input)).toMatchObject({ changed: false });
    await apply('update_port', { ...at, device_id: 'Core switch', port: 'Lift', name: 'Door' });
    await apply('undo', { call_id });
    expect(held(name, 'Core switch').port_overrides).toEqual([{ ...other, name: 'Door' }]);
  });

  it('lists link, power, VLAN and neighbours', async () => {
    await apply('update_port', { ...port(13), profile: 'Desk' });
    const { data } = await fleet.call('list_ports', { ...KEYED, device_id: 'Core switch' });
    expect(data).toHaveLength(24);
    expect(data[0]).toMatchObject({ speed_mbps: 1000, vlan: 1, connected: ['Lobby AP'] });
    expect(data[0].poe_watts).toBe(data[0].poe_used_watts);
    expect(data[2].connected).toEqual(['Front till']);
    expect(data[12]).toMatchObject({ up: false, speed_mbps: null, profile_name: 'Desk', vlan: 20 });
    expect(data[23]).toMatchObject({ uplink: true, connected: ['Gateway'] });
  });

  it('counts a change to either end of an uplink as risky, but not a new name', async () => {
    const risks = async (input) => (await preview('update_port', input)).risks ?? [];
    expect(await risks({ ...port(24), network: 'Office' })).toEqual([
      expect.stringContaining('uplink of Core switch'),
    ]);
    expect(await risks({ ...port(2), enabled: false })).toEqual([
      expect.stringContaining('uplink of Dock switch'),
    ]);
    expect(await risks({ ...port(24), name: 'Up' })).toEqual([]);
    expect(await risks({ ...port(3), network: 'Office' })).toEqual([]);
  });

  it('disables a port, and enables it on a network', async () => {
    await apply('update_port', { ...port(14), network: 'Office' });
    const { verification } = await apply('update_port', { ...port(14), enabled: false });
    expect(verification.status).toBe('verified');
    expect(await fleet.call('get_port', port(14))).toMatchObject({ enabled: false, vlan: null });
    const error = await refusal(preview('update_port', { ...port(14), network: 'Office' }));
    expect(error.hint).toContain('--enabled');
    expect((await preview('update_port', { ...port(14), enabled: true })).warnings).toEqual([
      expect.stringContaining('default network'),
    ]);
    await apply('update_port', { ...port(14), enabled: true, network: 'Office' });
    expect(await fleet.call('get_port', port(14))).toMatchObject({ enabled: true, vlan: 20 });
  });

  it.each([
    [{ ...port(15), profile: 'Desk', network: 'Office' }, 'invalid_input'],
    [{ ...port(15), set: { port_idx: 16 } }, 'invalid_input'],
    [{ ...port(1), device_id: 'Gateway', poe: 'auto' }, 'invalid_input'],
    [{ ...port(15), network: 'Nowhere' }, 'not_found'],
    [{ ...port(25), name: 'x' }, 'not_found'],
  ])('refuses %o', async (input, code) => {
    expect((await refusal(preview('update_port', input))).code).toBe(code);
  });

  it('guards a profile that an uplink uses', async () => {
    await apply('create_port_profile', { ...KEYED, name: 'Trunk', network: 'Office' });
    await apply('update_port', { ...port(2), profile: 'Trunk' });
    const trunk = { ...KEYED, port_profile_id: 'Trunk' };
    expect((await preview('update_port_profile', { ...trunk, tagged: 'none' })).risks).toEqual([
      expect.stringContaining('Dock switch'),
    ]);
    const { message } = await refusal(preview('delete_port_profile', trunk));
    expect(message).toContain('2 of Core switch');
  });
});

it.skipIf(!haveSpecs)("reads real devices' ports and radios", async () => {
  const path = new URL('../../../../../shared/samples/classic/stat_device.json', import.meta.url);
  const { data: real } = JSON.parse(readFileSync(path, 'utf8'));
  // Their names and addresses are anonymised.
  for (const [at, row] of real.entries()) {
    Object.assign(row, { _id: `id${at}`, name: row.model, mac: `02:00:00:00:00:0${at}` });
    for (const radio of [row.radio_table, row.radio_table_stats].flatMap((list) => list ?? [])) {
      radio.name = radio.radio;
    }
  }
  fleet.edit('/stat/device', (rows) => rows.splice(0, rows.length, ...real));
  const { data } = await fleet.call('list_ports', { ...KEYED, device_id: 'US16P150' });
  expect(data[0]).toMatchObject({ speed_mbps: 1000, poe_watts: 6.17, poe_budget_watts: 122 });
  expect(data.filter(({ uplink }) => uplink).map(({ port_idx }) => port_idx)).toEqual([15]);
  expect(await fleet.call('get_radio', radio('2.4', 'U7PG2'))).toMatchObject({
    current_channel: 6,
    clients: 3,
    airtime_own_percent: 40,
    airtime_others_percent: 0,
  });
  const { risks } = await preview('update_radio', { ...radio('5', 'U7PG2'), channel: 36 });
  expect(risks).toEqual([expect.stringContaining('mesh uplink of U7PG2')]);
});

describe('radios', () => {
  it.each(WAYS)('changes one and no other through $way, and undoes it', async ({ name, at }) => {
    const [slow, fast] = structuredClone(held(name, 'Lobby AP').radio_table);
    const input = { ...at, device_id: 'Lobby AP', band: 5, channel: 44, width: 80, power: 17 };
    const { call_id, verification } = await apply('update_radio', input);
    expect(verification.status).toBe('verified');
    expect(held(name, 'Lobby AP').radio_table).toEqual([
      slow,
      { ...fast, channel: 44, ht: 80, tx_power_mode: 'custom', tx_power: 17 },
    ]);
    await apply('undo', { call_id });
    expect(held(name, 'Lobby AP').radio_table).toEqual([slow, fast]);
  });

  it("tells our airtime from other people's", async () => {
    fleet.edit('/stat/device', (rows) =>
      Object.assign(rows[2].radio_table_stats[0], { cu_total: 55, cu_self_rx: 29, cu_self_tx: 11 }),
    );
    expect(await fleet.call('get_radio', radio('2.4'))).toMatchObject({
      airtime_own_percent: 40,
      airtime_others_percent: 15,
    });
  });

  it.each([{ channel: '44' }, { width: 80 }, { power: '30' }, { power: 'loud' }])(
    'refuses %o on 2.4 GHz',
    async (input) => {
      const error = await refusal(preview('update_radio', { ...radio('2.4'), ...input }));
      expect(error.code).toBe('invalid_input');
    },
  );

  it('counts a change to either end of a mesh link as risky', async () => {
    deviceAt('keyed', 'Office AP').uplink = {
      deviceId: deviceAt('keyed', 'Lobby AP').id,
      port: null,
    };
    const risks = async (input) =>
      (await preview('update_radio', { ...input, power: 'low' })).risks ?? [];
    const meshed = [expect.stringContaining('mesh uplink of Office AP')];
    expect(await risks(radio('5'))).toEqual(meshed);
    expect(await risks(radio('5', 'Office AP'))).toEqual(meshed);
    expect(await risks(radio('2.4'))).toEqual([]);
  });
});
