import { describe, expect, it } from 'vitest';
import { everyWay, KEYED, refusal, sharedFleet, WAYS } from './support.ts';

const fleet = sharedFleet(everyWay({ devices: 12, outdated: 12, restartMs: 100 }));
const { apply, preview, commands, edit } = fleet;
const device = (name) => fleet.sim.device('keyed', name);

describe.each(WAYS)('through $way', ({ name, at }) => {
  it('flashes a light, and stops on undo', async () => {
    const lobby = fleet.sim.device(name, 'Lobby AP');
    const { call_id, verification } = await apply('locate_device', {
      ...at,
      device_id: 'lobby ap',
    });
    expect([lobby.locating, verification.status]).toEqual([true, 'verified']);
    await apply('undo', { call_id });
    expect(await apply('locate_device', { ...at, device_id: lobby.ip, off: true })).toMatchObject({
      changed: false,
    });
    expect(commands(name).map(({ cmd }) => cmd)).toEqual(['set-locate', 'unset-locate']);
  });

  it('renames a device, sending only its name, and undoes that', async () => {
    const office = fleet.sim.device(name, 'Office AP');
    const { data } = await fleet.call('list_devices', at);
    const device_id = data.find(({ macAddress }) => macAddress === office.mac).id;
    const wanted = 'Büro "2" <AP> $(x)';
    const { call_id, verification } = await apply('rename_device', {
      ...at,
      device_id,
      name: wanted,
    });
    expect([office.name, verification.status]).toEqual([wanted, 'verified']);
    await apply('undo', { call_id });
    const sent = fleet.sim.requestsTo({ method: 'PUT' }).map(({ body }) => body);
    expect(sent).toEqual([{ name: wanted }, { name: 'Office AP' }]);
  });

  it('upgrades a device once, and follows it back', async () => {
    const lobby = fleet.sim.device(name, 'Lobby AP');
    const { firmware: from, upgradeTo: to } = lobby;
    const input = { ...at, device_id: 'Lobby AP', wait: true };
    const result = await apply('upgrade_device', input);
    expect(result).toMatchObject({ from, to, verification: { status: 'verified' } });
    expect(await apply('upgrade_device', input)).toMatchObject({ changed: false });
    expect(lobby).toMatchObject({ firmware: to, state: 'ONLINE', upgradeCommands: 1 });
    const error = await refusal(apply('undo', { call_id: result.call_id }));
    expect(`${error.message} ${error.hint}`).toContain('does not offer an older one');
  });
});

describe('renaming', () => {
  const rename = (device_id, name) => apply('rename_device', { ...KEYED, device_id, name });

  it('is not undone over a later name', async () => {
    const terrace = device('Terrace AP');
    const { call_id } = await rename('Terrace AP', 'Patio AP');
    terrace.name = 'Garden AP';
    expect((await refusal(apply('undo', { call_id }))).code).toBe('conflict');
    expect(terrace.name).toBe('Garden AP');
  });

  it('takes a first name away again on undo', async () => {
    const unnamed = Object.assign(device('Reception AP'), { name: '' });
    const { call_id } = await rename(unnamed.mac, 'Front desk');
    const { verification } = await apply('undo', { call_id });
    expect([unnamed.name, verification.status]).toEqual(['', 'verified']);
  });

  it('warns of a name in use, and refuses one that is blank or on two lines', async () => {
    const plan = await preview('rename_device', {
      ...KEYED,
      device_id: 'Office AP',
      name: 'lobby ap',
    });
    expect(plan.warnings).toEqual([expect.stringContaining('has that name')]);
    for (const name of [' ', 'a\nb', 'x'.repeat(129)]) {
      expect((await refusal(rename('Office AP', name))).code).toBe('invalid_input');
    }
  });
});

describe('upgrading', () => {
  const upgrade = (device_id, more) =>
    fleet.outcome('upgrade_device', { ...KEYED, device_id, confirm: true, ...more });

  it('is only accepted without --wait', async () => {
    edit(device('Upstairs AP').mac, ([row]) => (row.state = 4));
    expect(await upgrade('Upstairs AP')).toMatchObject({
      exitCode: 0,
      result: { verification: { status: 'accepted', detail: 'Upstairs AP is updating.' } },
    });
  });

  it.each([
    ['not-installed', 'Warehouse AP', 60, /without the new firmware/],
    ['ignored', 'Meeting room AP', 0.2, /Gave up.*has not begun/],
    ['never-returns', 'Kitchen AP', 0.2, /Gave up.*is (offline|updating)/],
  ])('fails when it is accepted and then %s', async (fault, name, seconds, detail) => {
    device(name).upgradeFault = fault;
    const { result, exitCode } = await upgrade(name, { wait_timeout_seconds: seconds });
    expect([result.verification.status, exitCode]).toEqual(['mismatch', 1]);
    expect(result.verification.detail).toMatch(detail);
  });

  it('waits through a console that restarts with its gateway', async () => {
    const plan = await preview('upgrade_device', { ...KEYED, device_id: 'Gateway' });
    expect(plan.warnings).toEqual([expect.stringContaining('is the gateway')]);
    fleet.sim.failNext({ path: device('Gateway').mac }, { booting: true }, 3);
    const { result } = await upgrade('Gateway', { wait: true });
    expect(result.verification.status).toBe('verified');
  });

  it('names what a switch cuts off', async () => {
    const plan = await preview('upgrade_device', { ...KEYED, device_id: 'Dock switch' });
    expect(plan.warnings).toEqual([expect.stringMatching(/cut off.*: Office AP, Warehouse AP/)]);
  });

  it('refuses another version than the one on offer, and a device that is offline', async () => {
    const error = await refusal(upgrade('Core switch', { to_version: '7.1.26' }));
    expect(error.message).toBe('Core switch is offered 7.2.123.16565, not 7.1.26.');
    device('Upstairs switch').state = 'OFFLINE';
    expect((await refusal(upgrade('Upstairs switch'))).message).toMatch(/is offline/);
    expect(commands('keyed')).toEqual([]);
  });
});
