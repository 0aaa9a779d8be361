// One selection means the same sites to a read, a fleet read and a write.
import { beforeAll, describe, expect, it } from 'vitest';
import { failure, openFleet } from './support.ts';

const shop = (name, kind) => ({ name, labels: { kind }, clients: 0 });
let fleet;
beforeAll(async () => {
  fleet = await openFleet({
    accounts: [{ name: 'cloud', consoles: [{ name: 'kiosk', displayName: 'Kiosk' }] }],
    consoles: [
      shop('bakery', 'shop'),
      shop('cafe', 'cafe'),
      {
        ...shop('hosted', 'office'),
        kind: 'self-hosted',
        sites: [{ name: 'Gym' }, { name: 'Smith, Jones' }],
      },
    ],
  });
});

const nameOf = ({ controller, site }) => (controller === 'hosted' ? site : controller);
const ASKING = {
  list_networks: async (input) => (await fleet.call('list_networks', input)).data,
  fleet_health: async (input) => (await fleet.call('fleet_health', input)).data,
  'fleet_health --cached': async (input) =>
    (await fleet.call('fleet_health', { ...input, cached: true })).data,
  update_network: async (input) => {
    const change = { network_id: 'Guest', vlan: 77, dry_run: true };
    return (await fleet.call('update_network', { ...change, ...input })).changes.map(
      ({ target }) => target,
    );
  },
};

describe.each(Object.entries(ASKING))('%s', (_, ask) => {
  it.each([
    [{ all_controllers: true, exclude: ['Gym', 'cafe', 'Kiosk'] }, ['Smith, Jones', 'bakery']],
    [{ all_controllers: true, exclude: ['hosted', 'cloud'] }, ['bakery', 'cafe']],
    [{ controller: 'hosted', exclude: ['smith, jones'] }, ['Gym']],
    [{ controllers: ['cafe', 'hosted'] }, ['Gym', 'Smith, Jones', 'cafe']],
    [{ controller: 'hosted', all_sites: true }, ['Gym', 'Smith, Jones']],
    [{ sites: ['Gym', 'bakery', 'Kiosk'] }, ['Gym', 'bakery', 'cloud']],
    [{ label_in: ['kind=shop, cafe'] }, ['bakery', 'cafe']],
    [{ label_not: ['kind=office', 'kind=shop'] }, ['cafe', 'cloud']],
  ])('selects by %j', async (input, names) => {
    expect([...new Set((await ask(input)).map(nameOf))].sort()).toEqual(names);
  });

  it.each([
    [{ all_controllers: true, exclude: ['Gyn'] }, /Gyn.*Did you mean Gym/],
    [{ sites: ['Gym', 'Nowhere'] }, /Nowhere/],
    [{ label_in: ['kind=shop,caff'] }, /kind=caff.*Did you mean kind=cafe/],
    [{ label_not: ['knd=shop'] }, /knd=shop/],
    [{ label_in: ['kind'] }, /NAME=VALUE/],
    [{ sites: [] }, /sites/],
    [{ labels: { kind: 'shop' }, exclude: ['bakery'] }, /No site matches/],
  ])('refuses %j', async (input, words) => {
    const { message, hint, exitCode } = await failure(ask(input));
    expect([`${message} ${hint}`, exitCode]).toEqual([expect.stringMatching(words), 2]);
  });
});

it('asks nothing of what is excluded', async () => {
  fleet.sim.clearRequests();
  await ASKING.update_network({ all_controllers: true, exclude: ['cafe', 'Gym', 'Smith, Jones'] });
  expect([...new Set(fleet.sim.requests.map(({ target }) => target))].sort()).toEqual([
    'bakery',
    'cloud',
  ]);
});

it.each([
  [{ exclude: ['Gym'] }, /must name its sites/],
  [{ at: '2h' }, /must name its sites/],
  [{ sites: ['Gym', 'default'] }, /More than one/],
])('a write does not guess its sites from %j', async (input, words) => {
  expect((await failure(ASKING.update_network(input))).message).toMatch(words);
});

it('blank selections, as some clients send them, leave a write at its one site', async () => {
  const blanks = { all_controllers: false, labels: {}, exclude: [], canary: [], sites: null };
  const input = { controller: 'cafe', network_id: 'Guest', vlan: 77, dry_run: true, ...blanks };
  expect(await fleet.call('update_network', input)).not.toHaveProperty('waves');
});

it.each([
  ['-c cafe', undefined],
  ['-c hosted --site "Smith, Jones"', undefined],
  ['-c cafe -c bakery', 2],
  ['--site Gym --site "Smith, Jones" --site cafe', 3],
  ['--label-in kind=shop,office --label-not kind=cafe --exclude "Smith, Jones"', 2],
])('the command line takes %s', async (flags, sites) => {
  const { waves } = await fleet.home.ok(`network update Guest --vlan 77 --dry-run ${flags}`);
  expect(waves?.reduce((sum, wave) => sum + wave.sites, 0)).toBe(sites);
});
