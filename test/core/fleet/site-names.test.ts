import { beforeAll, expect, it } from 'vitest';
import { openFleet } from './support.ts';

let home, call, names;

beforeAll(async () => {
  const shops = ['north', 'south'].map((shortName) => ({ name: 'Shop', shortName }));
  shops.push({ name: 'Gym', shortName: 'gym' });
  const factoryNamed = ['one', 'two'].map((name) => ({ name, displayName: 'UDM Pro' }));
  let sim;
  ({ sim, home, call } = await openFleet({
    consoles: [{ name: 'hosted', auth: 'both', sites: shops, offline: 1 }],
    accounts: [{ name: 'cloud', consoles: factoryNamed }],
  }));
  names = [
    ...factoryNamed.map(({ name }) => `cloud/UDM Pro (${sim.console(name).mac})/Default`),
    ...['hosted/Shop (north)', 'hosted/Shop (south)'],
  ];
  await home.ok('fleet health');
});

it.each([
  'device list --all-controllers',
  'fleet health',
  'fleet inventory',
  'fleet wan',
  'fleet history',
  'fleet admins',
])('`%s` tells namesakes apart, by the same names', async (command) => {
  const { stdout } = await home.run(command);
  for (const name of names) expect(stdout).toContain(name);
  expect(stdout).toMatch(/hosted\/Gym(?! \()/);
});

it('names the console when one cloud customer alone has rows', async () => {
  const { stdout } = await home.run(['device', 'list', '--all-controllers', '--site', names[0]]);
  expect(stdout.split('\n').filter((line) => line.startsWith(names[0]))).toHaveLength(4);
  expect(stdout).not.toContain(names[1]);
});

it('uses those names in messages, plans and reports, and takes them back', async () => {
  const tie = await call('list_devices', { site_id: 'Shop' }).catch((error) => error);
  expect(tie.details.candidates).toEqual(names.slice(2));
  const plan = await home.run(['device', 'restart', 'Lobby AP', '--site', names[3], '--dry-run']);
  expect(plan.stdout).toContain(`(${names[3]})`);
  const { content } = await call('fleet_report');
  for (const name of names) expect(content).toContain(name);
  const { data } = await call('list_all_sites_aggregated');
  expect(data.map((row) => row.qualified_name)).toEqual(names.slice(0, 2));
});

it('keeps the columns of a CSV file where they were', async () => {
  const { stdout } = await home.run('fleet sites --output csv');
  expect(stdout).toMatch(/^controller,console,site,site_id,.*,qualified_name\n/);
});
