import { beforeAll, expect, it } from 'vitest';
import { codesIn, openFleet, placesIn, tokenCaller } from '../../fleet/support.ts';

const SPEC = {
  accounts: [
    {
      name: 'cloud',
      consoles: [
        { name: 'cafe', displayName: 'Café Müller', applications: ['network', 'protect'] },
        { name: 'one', displayName: 'Office' },
        { name: 'two', displayName: 'Office' },
        { name: 'vets', displayName: 'Vets', faults: { offline: true } },
      ],
    },
    { name: 'lost', dead: true },
  ],
  consoles: [{ name: 'office' }],
};

let sim, home, call;
beforeAll(async () => {
  ({ sim, home, call } = await openFleet(SPEC));
});

it('shows a viewer what each console can do, and lets it register none', async () => {
  const viewer = tokenCaller(home);
  const result = await viewer.call('discover_consoles');
  const rowOf = (name) => result.data.find((row) => row.console === name);
  expect(rowOf('Café Müller')).toMatchObject({
    applications: ['network', 'protect'],
    apis: ['integration', 'classic'],
  });
  expect(rowOf('Vets')).toMatchObject({ apis: null, problem: { code: 'console_offline' } });
  expect(codesIn(result)).toEqual({ lost: 'unreachable' });
  await expect(
    viewer.call('register_consoles', { controller: 'cloud', confirm: true }),
  ).rejects.toMatchObject({ code: 'forbidden' });
});

it('keeps consoles of one name apart in a fan-out', async () => {
  const { results } = await call('fleet_fanout', { tool: 'list_devices', controller: 'cloud' });
  for (const name of ['one', 'two']) {
    expect(results[`cloud/${sim.console(name).hostId}`].data.count).toBe(4);
  }
});

it('registers consoles under free names, once confirmed, and only once', async () => {
  expect(await home.fails('controller register -c cloud')).toMatchObject({ exit: 2 });
  const { data } = await home.ok('controller register -c cloud --confirm');
  const aliases = data.map((row) => row.alias).sort();
  expect(aliases).toEqual(['cafe-muller', 'office-2', 'office-3', 'vets']);
  expect((await call('list_devices', { controller: 'cafe-muller' })).count).toBe(4);
  const again = await call('register_consoles', { controller: 'cloud', confirm: true });
  expect(again.changed).toBe(false);
});

it('names and labels one console, but not with a name in use', async () => {
  const one = { controller: 'cloud', consoles: ['Café Müller'], confirm: true };
  await expect(call('register_consoles', { ...one, alias: 'office' })).rejects.toMatchObject({
    code: 'conflict',
  });
  const labels = { customer: 'muller' };
  await call('register_consoles', { ...one, alias: 'muller', labels });
  expect(placesIn(await call('fleet_sites', { labels }))).toEqual(['cloud/muller/Default']);
});
