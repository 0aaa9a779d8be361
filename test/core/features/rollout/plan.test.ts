import { beforeAll, describe, expect, it } from 'vitest';
import {
  commanded,
  EVERYWHERE,
  failure,
  isUpgrade,
  lobbyAps,
  openFleet,
  shops,
  upon,
} from './support.ts';

const ALL_OLD = { devices: 5, outdated: 5 };

describe('the plan', () => {
  let fleet;
  const preview = (input) => fleet.call('fleet_upgrade', { ...input, dry_run: true });
  const placesIn = ({ changes }) =>
    [...new Set(changes.map(({ target }) => `${target.controller}/${target.site}`))].sort();
  const namesIn = ({ changes }) => changes.map(({ target }) => target.name);

  beforeAll(async () => {
    fleet = await openFleet({
      accounts: [{ name: 'cloud', consoles: ['office', { name: 'kiosk', outdated: 1 }] }],
      consoles: [
        { name: 'office', labels: { region: 'south' }, ...ALL_OLD, offline: ['Office AP'] },
        {
          name: 'hosted',
          kind: 'self-hosted',
          outdated: 2,
          sites: [{ name: 'Gym' }, { name: 'School' }],
        },
        { name: 'dead', dead: true },
      ],
    });
    await fleet.call('fleet_health');
  });

  it.each([
    [{ site_id: 'Gym' }, ['hosted/Gym']],
    [{ labels: { region: 'south' } }, ['office/Default']],
    [{ controllers: ['hosted'], all_sites: true }, ['hosted/Gym', 'hosted/School']],
    // The office is reached two ways, and is planned once.
    [{ all_controllers: true }, ['cloud/Default', 'hosted/Gym', 'hosted/School', 'office/Default']],
  ])('selects by %j', async (input, places) => {
    const plan = await preview(input);
    expect(placesIn(plan)).toEqual(places);
    expect(plan.waves.reduce((sum, { sites }) => sum + sites, 0)).toBe(places.length);
  });

  it.each([
    ['no sites', ''],
    ['a controller alone', '-c hosted'],
    ['--all-sites alone', '--all-sites'],
    ['a name that many sites have', '--site default'],
    ['a label that no site has', '--label region=mars'],
    ['a controller and all of them', '-c hosted --all-controllers'],
    ['gateways that were not asked for', '--all-controllers --kind gateway'],
    ['a window without its zone', '--all-controllers --window 02:00-04:00'],
    ['an unknown zone', '--all-controllers --window 02:00-04:00 --timezone Mars/Olympus'],
    ['a canary with nothing to do', '--all-controllers --canary Nowhere'],
  ])('is refused for %s, whichever controller is selected', async (_, flags) => {
    const env = { UNIFI_CONTROLLER: 'office' };
    const error = await fleet.home.fails(`fleet upgrade --confirm ${flags}`, { env });
    expect([error.exit, commanded(fleet.sim)], error.message).toEqual([2, []]);
  });

  it('lists each target, its change and its wave, and what is left out and why', async () => {
    const plan = await preview({ all_controllers: true, canary: ['office/Default'] });
    const canary = plan.changes.filter(({ target }) => target.wave === 1);
    expect(canary.map(({ summary }) => summary)).toEqual([
      'Upgrade Lobby AP from 6.6.55.15189 to 6.7.31.15618',
      'Upgrade Dock switch from 7.0.50.15613 to 7.2.123.16565',
      'Upgrade Core switch from 7.0.50.15613 to 7.2.123.16565',
    ]);
    expect(plan.waves).toEqual([
      { wave: 1, sites: 1, steps: 3 },
      { wave: 2, sites: 3, steps: 5 },
    ]);
    expect(Object.fromEntries(plan.skipped.map(({ name, reason }) => [name, reason]))).toEqual({
      Gateway: 'A gateway needs --include-gateways.',
      'Office AP': 'It is offline.',
    });
    expect(plan.errors).toMatchObject([{ controller: 'dead', code: 'unreachable' }]);
    expect([commanded(fleet.sim), (await fleet.call('list_rollouts')).count]).toEqual([[], 0]);
  });

  it.each([
    [{ model: 'u6-pro' }, ['Lobby AP']],
    [{ kind: ['switch'] }, ['Dock switch', 'Core switch']],
    [{ firmware_below: '7.0' }, ['Lobby AP']],
    [{ firmware_below: '6.6.55', include_gateways: true }, ['Gateway']],
    [{ include_gateways: true }, ['Lobby AP', 'Dock switch', 'Core switch', 'Gateway']],
  ])('is filtered by %j', async (filter, names) => {
    expect(namesIn(await preview({ labels: { region: 'south' }, ...filter }))).toEqual(names);
  });

  it('is shown whole at the prompt, where a wrong answer changes nothing', async () => {
    const terminal = fleet.home.terminal('fleet upgrade --all-controllers', { columns: 80 });
    await terminal.answer(/Type "8 changes" to confirm/, 'yes');
    const { code, stdout } = await terminal.done;
    expect(stdout).toMatch(
      /Wave 1, the canary.*cloud\/.*Wave 2.*hosted\/Gym.*Skipped.*Office AP: It is offline.*Not reached.*dead.*4 sites in 2 waves, each soaked for 5 min/s,
    );
    expect(stdout).toContain('That is not "8 changes".');
    expect(stdout).not.toContain('✔');
    expect([code === 0, commanded(fleet.sim)]).toEqual([false, []]);
  });
});

describe('what has appeared since', () => {
  const outdate = (sim, console) =>
    Object.assign(sim.device(console, 'Dock switch'), { upgradeTo: '9.0.0.1' });

  it('makes --plan refuse, as does another version on offer', async () => {
    const { sim, call, upgrade } = await openFleet(shops(2));
    const planId = async () =>
      (await call('fleet_upgrade', { ...EVERYWHERE, dry_run: true })).plan_id;
    for (const change of [
      () => outdate(sim, 'shop-2'),
      () => (sim.device('shop-1', 'Lobby AP').upgradeTo = '9.0.0.1'),
    ]) {
      const plan_id = await planId();
      change();
      expect((await failure(upgrade({ plan_id }))).code).toBe('plan_changed');
    }
    expect(commanded(sim)).toEqual([]);
    expect(await upgrade({ plan_id: await planId() })).toMatchObject({
      exit: 0,
      counts: { verified: 3 },
    });
  });

  it('makes the prompt refuse', async () => {
    const { sim, home } = await openFleet(shops(2));
    const terminal = home.terminal('fleet upgrade --all-controllers');
    await terminal.until(/to confirm/);
    outdate(sim, 'shop-2');
    await terminal.answer(/to confirm/, '2 changes');
    expect((await terminal.done).stdout).toContain('The plan has changed');
    expect(commanded(sim)).toEqual([]);
  });

  it('is left alone once the rollout is running', async () => {
    const { sim, upgrade } = await openFleet(shops(2));
    upon(sim, isUpgrade, () => outdate(sim, 'shop-2'));
    expect((await upgrade()).exit).toBe(0);
    expect(commanded(sim)).toEqual(lobbyAps(1, 2));
  });
});
