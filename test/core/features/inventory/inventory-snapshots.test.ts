import { expect, it } from 'vitest';
import { storeService } from '../../../../src/core/platform/store/service.ts';
import { codesIn, openFleet, placesIn } from '../../fleet/support.ts';

const SPEC = {
  consoles: [
    { name: 'office' },
    { name: 'hosted', kind: 'self-hosted', sites: [{ name: 'School' }, { name: 'Gym' }] },
  ],
};
const cached = { cached: true };
const staleIn = ({ data }) => placesIn({ data: data.filter((row) => row.stale) });

async function storeOf(runtime) {
  const store = await runtime.use(storeService);
  await store.flush();
  return store;
}

it('answers in another process with no request, and says what has no snapshot', async () => {
  const { sim, home } = await openFleet(SPEC);
  const live = await home.ok('fleet find printer -c hosted');
  sim.clearRequests();
  const { code, body } = await home.json('fleet find printer --cached');
  expect(live.count).toBeGreaterThan(0);
  expect(body.data).toEqual(live.data.map((row) => ({ ...row, age_seconds: expect.any(Number) })));
  expect([code, codesIn(body), sim.requests]).toEqual([3, { office: 'unavailable' }, []]);
});

it('keeps the last good snapshot of what fails, stale until it answers again', async () => {
  const { sim, call } = await openFleet(SPEC);
  const { count } = await call('fleet_inventory');
  await sim.kill('office');
  const gym = sim.site('hosted', 'Gym').shortName;
  sim.failNext({ path: `/s/${gym}/stat/device` }, { status: 400 });
  expect(placesIn(await call('fleet_inventory'))).toEqual(['hosted/School']);
  const kept = await call('fleet_inventory', cached);
  expect([kept.count, staleIn(kept)]).toEqual([count, ['hosted/Gym', 'office/Default']]);

  await call('fleet_inventory');
  expect(staleIn(await call('fleet_inventory', cached))).toEqual(['office/Default']);
});

it('gives the age of a snapshot, and doubts an old one', async () => {
  const { call, runtime } = await openFleet(SPEC);
  await call('fleet_find', { query: 'printer' });
  const aDayAgo = { taken_at: Date.now() - 86_400_000 };
  const store = await storeOf(runtime);
  await store.write((writer) => writer.updateTable('snapshots').set(aDayAgo).execute());
  const [row] = (await call('fleet_inventory', cached)).data;
  expect(row.stale).toBe(true);
  expect(Math.round(row.age_seconds / 3600)).toBe(24);
  const { note } = await call('fleet_find', { query: 'nothing', ...cached });
  expect(note).toBe('3 sites had only a stale snapshot.');
});

it('stores no more than the fleet has now', async () => {
  const { sim, call, runtime } = await openFleet(SPEC);
  const stored = async () =>
    (await (await storeOf(runtime)).read.selectFrom('snapshots').select('site').execute()).length;
  await call('fleet_inventory');
  await call('fleet_inventory');
  expect(await stored()).toBe(3);
  sim.console('hosted').sites.pop();
  await call('fleet_inventory');
  expect(await stored()).toBe(2);
});
