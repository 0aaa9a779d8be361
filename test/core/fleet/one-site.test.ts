import { expect, it } from 'vitest';
import { codesIn, openFleet, placesIn } from './support.ts';

const spec = {
  consoles: [
    { name: 'hosted', auth: 'both', sites: [{ name: 'Gym' }, { name: 'School' }] },
    { name: 'office' },
    { name: 'broken', faults: { status: 403 } },
  ],
  accounts: [{ name: 'cloud', consoles: [{ name: 'hotel' }, { name: 'cafe' }] }],
};
const askedIn = (sim) =>
  ['hosted', 'office', 'broken', 'cloud'].filter((name) => sim.requestsTo(name).length > 0);

it("asks only the named site's controller, in every fleet read", async () => {
  const { sim, call } = await openFleet(spec);
  await call('fleet_sites');
  const reads = {
    fleet_find: { query: 'lobby' },
    fleet_fanout: { tool: 'list_devices' },
    ...{ fleet_inventory: {}, fleet_report: {}, fleet_health: {}, fleet_wan: {} },
    ...{ fleet_sites: {}, fleet_compare_sites: {}, fleet_compare_versions: {}, fleet_admins: {} },
    list_devices: { all_controllers: true },
  };
  for (const [tool, input] of Object.entries(reads)) {
    sim.clearRequests();
    const { errors = [] } = await call(tool, { ...input, site_id: 'Gym' });
    expect([tool, askedIn(sim), errors]).toEqual([tool, ['hosted'], []]);
  }
  expect((await call('fleet_inventory', { site_id: 'Gym', cached: true })).errors).toEqual([]);
  sim.clearRequests();
  const hotel = await call('fleet_inventory', { site_id: 'hotel' });
  expect([placesIn(hotel), askedIn(sim)]).toEqual([['cloud/hotel/Default'], ['cloud']]);
});

it('searches for a site that is new or has moved, and reports failures only if it is not found', async () => {
  const { sim, call } = await openFleet(spec);
  const gym = () => call('fleet_inventory', { site_id: 'Gym' });
  expect(await gym()).toMatchObject({ count: 4, errors: [] });

  sim.site('hosted', 'Gym').name = 'Pool';
  sim.site('office').name = 'Gym';
  const moved = await gym();
  expect([placesIn(moved), moved.errors]).toEqual([['office/Gym'], []]);

  const unknown = await call('fleet_inventory', { site_id: 'Nowhere' });
  expect(Object.keys(codesIn(unknown))).toEqual(['broken']);
});
