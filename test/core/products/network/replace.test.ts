import { expect, it } from 'vitest';
import { apGroups } from '../../../../src/simulator/console/classic/config/groups.ts';
import { deviceSettings } from '../../../../src/simulator/console/classic/config/ports.ts';
import { everyWay, KEYED, refusal, sharedFleet, WAYS } from './classic/support.ts';

const devices = [{}, {}, {}, {}, { name: 'Spare switch', ports: 8, state: 'PENDING_ADOPTION' }];
const fleet = sharedFleet(everyWay({ devices, waiting: 1, restartMs: 50 }));
const { apply, preview } = fleet;
const named = (site, name) => site.devices.find((device) => device.name === name);

it.each(WAYS)('replaces an access point through $way, once', async ({ name, at }) => {
  const site = fleet.sim.site(name);
  const [old, heir] = [named(site, 'Lobby AP'), named(site, 'U6 Pro')];
  await apply('update_radio', { ...at, device_id: old.mac, band: 5, channel: 44, power: 'low' });
  const input = { ...at, device_id: old.mac, replacement: heir.mac };
  expect((await apply('replace_device', input)).verification.status).toBe('verified');
  expect([old.name, heir.name, heir.state]).toEqual(['Lobby AP (replaced)', 'Lobby AP', 'ONLINE']);
  expect(deviceSettings(site, heir).radio_table[1]).toMatchObject({
    channel: 44,
    tx_power_mode: 'low',
  });
  expect(apGroups.store.list(site)[1].device_macs).toEqual([old.mac, heir.mac]);
  expect(await apply('replace_device', input)).toMatchObject({ changed: false });
});

it('finishes a replacement that timed out, and names the ports that did not fit', async () => {
  const site = fleet.sim.site('keyed');
  const heir = named(site, 'Spare switch');
  for (const port of [5, 20]) {
    await apply('update_port', { ...KEYED, device_id: 'Dock switch', port, profile: 'Desk' });
  }
  const input = { ...KEYED, device_id: 'Dock switch', replacement: heir.mac };
  fleet.edit('/stat/device', (rows) => {
    const row = rows.find(({ mac }) => mac === heir.mac);
    if (row.adopted) row.state = 7;
  });
  const error = await refusal(apply('replace_device', { ...input, wait_timeout_seconds: 0.1 }));
  expect(error.message).toContain('nothing was copied');
  fleet.sim.clearFaults();
  expect(await apply('replace_device', input)).toMatchObject({ not_copied: ['port 20'] });
  expect(deviceSettings(site, heir).port_overrides).toMatchObject([{ port_idx: 5 }]);
  expect(heir.name).toBe('Dock switch');
});

it.each([
  ['Core switch', 'Lobby AP'],
  ['Gateway', 'Core switch'],
  ['Core switch', 'Core switch'],
])('refuses to replace %s with %s', async (device_id, replacement) => {
  const error = await refusal(preview('replace_device', { ...KEYED, device_id, replacement }));
  expect(error.code).toBe('invalid_input');
});

it("cycles the port that feeds an access point, even an offline one, and never a switch's", async () => {
  const site = fleet.sim.site('hosted');
  const at = { controller: 'hosted' };
  const ap = site.devices[2];
  ap.state = 'OFFLINE';
  const { warnings } = await apply('power_cycle_port', { ...at, device_id: ap.mac });
  expect(warnings[0]).toContain('last seen');
  const error = await refusal(apply('power_cycle_port', { ...at, device_id: 'Dock switch' }));
  expect(error.hint).toContain('--port');
  expect(fleet.commands('hosted')).toEqual([
    { cmd: 'power-cycle', mac: named(site, 'Core switch').mac, port_idx: ap.uplink.port },
  ]);
});

it.each(WAYS)(
  'names a client through $way, and takes the name away again',
  async ({ name, at }) => {
    const laptop = fleet.sim.site(name).clients[1];
    laptop.name = '';
    const { call_id } = await apply('rename_client', { ...at, client_id: 'laptop', name: 'Sam' });
    expect(laptop.name).toBe('Sam');
    await apply('undo', { call_id });
    expect(laptop.name).toBe('');
  },
);
