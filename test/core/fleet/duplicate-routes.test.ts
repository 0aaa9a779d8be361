import { expect, it } from 'vitest';
import { codesIn, openFleet, placesIn, tokenCaller } from './support.ts';

const TWINNED = {
  accounts: [
    { name: 'a-cloud', labels: { via: 'cloud' }, consoles: ['office', 'hosted', { name: 'shop' }] },
  ],
  consoles: [
    { name: 'office', displayName: 'office' },
    { name: 'hosted', kind: 'self-hosted', sites: [{ name: 'School' }, { name: 'Gym' }] },
  ],
};
const routesIn = (result) => placesIn(result).map((place) => place.replace(/^(.-cloud).*/, '$1'));
const ONCE = ['a-cloud', 'hosted/Gym', 'hosted/School', 'office/Default'];

it.each([
  ['fleet_inventory', {}],
  ['fleet_sites', {}],
  ['fleet_find', { query: 'gateway' }],
  ['fleet_admins', { user: 'helpdesk' }],
  ['list_clients', { all_controllers: true }],
])('%s shows each site once, by its direct route, on the first run', async (tool, input) => {
  const { sim, home, call } = await openFleet(TWINNED);
  // A second account with the same hosts, and a second controller at the same console.
  await home.import([
    { ...sim.controller('a-cloud'), name: 'b-cloud' },
    { ...sim.controller('office'), name: 'office-again' },
  ]);
  const result = await call(tool, input);
  expect([routesIn(result), result.errors]).toEqual([ONCE, []]);
});

it("lists each site once among the controllers' own lists", async () => {
  const { call } = await openFleet(TWINNED);
  const { data } = await call('list_sites', { all_controllers: true });
  expect(data.map((row) => row.controller)).toEqual(['a-cloud', 'hosted', 'hosted', 'office']);
});

it('spares the connector for a known duplicate route, and falls back on it', async () => {
  const { sim, call } = await openFleet(TWINNED);
  await call('fleet_inventory');
  sim.clearRequests();
  await call('list_devices', { all_controllers: true });
  const connected = sim.requestsTo({ path: '/connector/' }).map((request) => request.console);
  expect([...new Set(connected)]).toEqual(['shop']);

  await sim.kill('office');
  const result = await call('list_devices', { all_controllers: true });
  expect(placesIn(result)).toContain('a-cloud/office/Default');
  expect(codesIn(result)).toEqual({ office: 'unreachable' });
});

it('does not report a cloud route as silent when the direct one answers', async () => {
  const { sim, call } = await openFleet(TWINNED);
  sim.console('office').faults.offline = true;
  expect((await call('fleet_inventory')).errors).toEqual([]);
  expect((await call('fleet_inventory', { cached: true })).errors).toEqual([]);
});

it("recognises a host among a site's devices, though it is no gateway", async () => {
  const { sim, call } = await openFleet(TWINNED);
  Object.assign(sim.device('office', 'Gateway'), { kind: 'ap', model: 'Express', modelCode: 'UX' });
  expect(routesIn(await call('list_clients', { all_controllers: true }))).toEqual(ONCE);
});

it('keeps apart two consoles that both list a gateway that has moved', async () => {
  const { sim, call } = await openFleet({ consoles: [{ name: 'new' }, { name: 'old' }] });
  sim.device('old', 'Gateway').mac = sim.device('new', 'Gateway').mac;
  expect(placesIn(await call('fleet_sites'))).toEqual(['new/Default', 'old/Default']);
});

it('uses the cloud route where only that carries the label or the scope', async () => {
  const { sim, home, call } = await openFleet(TWINNED);
  await call('fleet_inventory');
  const labels = { via: 'cloud' };
  sim.clearRequests();
  const labelled = await call('list_devices', { labels });
  const scoped = await tokenCaller(home, { labels }).call('fleet_inventory');
  expect(placesIn(labelled)).toContain('a-cloud/office/Default');
  expect(placesIn(scoped)).toEqual(placesIn(labelled));
  expect(sim.requests.filter(({ target }) => target !== 'a-cloud')).toEqual([]);
});
