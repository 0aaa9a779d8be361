import { expect, it } from 'vitest';
import { storeService } from '../../../src/core/platform/store/service.ts';
import { openFleet } from './support.ts';

it('gives the age of every answer from snapshots, an empty one too', async () => {
  const { home, call, runtime } = await openFleet({ consoles: [{ name: 'office' }] });
  const none = { from_snapshots: true, age_seconds: null, stale: true };
  expect(await call('fleet_inventory', { cached: true })).toMatchObject(none);

  const reads = {
    fleet_inventory: { state: 'offline' },
    fleet_find: { query: 'nothing like it' },
    fleet_health: { health: 'down' },
    fleet_compare_versions: { model: 'no such' },
    ...{ fleet_sites: {}, fleet_compare_sites: {}, fleet_wan: {}, fleet_report: {} },
  };
  for (const [tool, input] of Object.entries(reads)) {
    expect(await call(tool, input), tool).not.toHaveProperty('from_snapshots');
  }
  const store = await runtime.use(storeService);
  await store.flush();
  const earlier = Date.now() - 3 * 3600_000;
  await store.write(async (writer) => {
    await writer.updateTable('snapshots').set({ taken_at: earlier }).execute();
    await writer.updateTable('site_health').set({ checked_at: earlier }).execute();
  });

  for (const [tool, input] of Object.entries(reads)) {
    const { from_snapshots, age_seconds } = await call(tool, { ...input, cached: true });
    expect([tool, from_snapshots, Math.round(age_seconds / 3600)]).toEqual([tool, true, 3]);
  }
  const { stderr } = await home.run('fleet inventory --state offline --cached');
  expect(stderr).toMatch(/No devices\.\nFrom snapshots taken up to 3 h ago, some of them stale\./);
});
