// A device on 6.7.10 that its controller offers 6.6.77.
import { describe, expect, it } from 'vitest';
import { everyWay, WAYS } from '../../products/network/classic/support.ts';
import { commanded, isUpgrade, lobbyAps, openFleet, shops, stepsIn, upon } from './support.ts';

const AHEAD = { firmware: '6.7.10.15511', upgradeTo: '6.6.77.15402' };

async function withOneAhead() {
  const fleet = await openFleet(shops(2));
  return { ...fleet, ahead: Object.assign(fleet.sim.device('shop-2', 'Lobby AP'), AHEAD) };
}

describe('fleet upgrade', () => {
  it('skips a downgrade and names it, until that is allowed', async () => {
    const { sim, call, upgrade, ahead } = await withOneAhead();
    const plan = (input) =>
      call('fleet_upgrade', { all_controllers: true, dry_run: true, ...input });
    expect((await plan({})).skipped).toMatchObject([
      { name: 'Lobby AP', reason: expect.stringMatching(/6.7.10.* to 6.6.77.* is a downgrade/) },
    ]);
    await upgrade();
    expect(commanded(sim)).toEqual(lobbyAps(1));

    expect(JSON.stringify(await plan({ allow_downgrade: true }))).toContain('Downgrade Lobby AP');
    expect(await upgrade({ allow_downgrade: true })).toMatchObject({ counts: { verified: 1 } });
    expect(ahead.firmware).toBe(AHEAD.upgradeTo);
  });

  it('skips an upgrade that has become a downgrade since the plan', async () => {
    const { sim, upgrade } = await openFleet(shops(2));
    upon(sim, isUpgrade, () => (sim.device('shop-2', 'Lobby AP').firmware = '6.10.0.1'));
    const rollout = await upgrade({ allow_downgrade: true });
    expect(stepsIn(rollout, 'skipped')).toMatchObject([
      { detail: expect.stringContaining('downgrade') },
    ]);
    expect(commanded(sim)).toEqual(lobbyAps(1));
  });
});

it('device upgrade skips a downgrade, refuses one asked for by version, and makes one that is allowed', async () => {
  const { sim, apply, ahead } = await withOneAhead();
  const upgrade = (input) =>
    apply('upgrade_device', { controller: 'shop-2', device_id: 'Lobby AP', ...input });
  expect(await upgrade({})).toMatchObject({
    changed: false,
    warnings: [expect.stringContaining('is a downgrade')],
  });
  await expect(upgrade({ to_version: '6.6.77' })).rejects.toThrow('is a downgrade');
  expect(commanded(sim)).toEqual([]);
  await upgrade({ allow_downgrade: true, wait: true });
  expect(ahead.firmware).toBe(AHEAD.upgradeTo);
});

it('is not listed as upgradable, by any way in', async () => {
  const { sim, call } = await openFleet(everyWay({ outdated: ['Lobby AP', 'Core switch'] }));
  for (const { name } of WAYS) Object.assign(sim.device(name, 'Lobby AP'), AHEAD);
  const { data } = await call('fleet_inventory', { upgradable: true });
  expect(data.map(({ name }) => name)).toEqual(WAYS.map(() => 'Core switch'));
  for (const { at } of WAYS) {
    const { data: devices } = await call('list_devices', at);
    expect(devices.find(({ name }) => name === 'Lobby AP').firmwareUpdatable).toBe(false);
  }
});
