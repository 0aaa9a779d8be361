import { expect, test } from 'vitest';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';

async function fleet() {
  const { home } = await startFleet({
    accounts: [
      {
        name: 'cloud',
        labels: { tier: 'gold' },
        consoles: [{ name: 'shop', displayName: 'Shop' }],
      },
    ],
    consoles: [
      {
        name: 'hosted',
        kind: 'self-hosted',
        labels: { region: 'west' },
        sites: [{ name: 'Café Müller' }, { name: 'Gym' }],
      },
    ],
  });
  const { call } = openCaller(home);
  const labels = async () => {
    const { data } = await call('list_sites', { all_controllers: true });
    return Object.fromEntries(data.map((site) => [site.console ?? site.name, site.labels]));
  };
  return { home, call, labels };
}

test('labels are inherited downward, and the lower level wins', async () => {
  const { home, call, labels } = await fleet();
  await home.ok('site label Gym customer=gym region=east -c hosted -y');
  await home.ok('site label --console Shop -c cloud --label customer=shop -y');
  expect(await labels()).toEqual({
    Shop: { tier: 'gold', customer: 'shop' },
    'Café Müller': { region: 'west' },
    Gym: { region: 'east', customer: 'gym' },
  });
  const west = await call('list_devices', { labels: { region: 'west' } });
  expect(new Set(west.data.map((row) => row.site))).toEqual(new Set(['Café Müller']));

  await home.ok('site label Gym --remove region -y');
  expect((await labels()).Gym).toEqual({ region: 'west', customer: 'gym' });
});

test('a spreadsheet labels many sites, all or none', async () => {
  const { home, labels } = await fleet();
  const rows =
    'Controller;Site;Customer;Labels\nhosted;cafe muller;müller;tier=basic\ncloud;Shop;shop;\n';
  const error = await home.fails([
    'site',
    'label',
    '-y',
    '--file',
    home.file('bad.csv', `${rows}hosted;Gim;gym;`),
  ]);
  expect(error.message).toMatch(/line 4.*Gym/is);
  expect((await labels()).Shop).toEqual({ tier: 'gold' });

  await home.ok(['site', 'label', '-y', '--file', home.file('sites.csv', rows)]);
  expect(await labels()).toMatchObject({
    Shop: { customer: 'shop' },
    'Café Müller': { customer: 'müller', tier: 'basic' },
  });
});

test('a label that selects nothing is a usage error', async () => {
  const { home } = await fleet();
  expect(await home.fails('device list --label customer=nobody')).toMatchObject({
    code: 'not_found',
    exit: 2,
  });
});
