// @module-tag stress
import { expect, it } from 'vitest';
import { EVERYWHERE, openFleet, shops } from './support.ts';

it('checks more controllers than the open limit after each wave, with no new connections', async () => {
  const { sim, apply } = await openFleet(shops(330, { outdated: [] }));
  const opened = () => sim.controllers.map(({ name }) => sim.connections(name).total);
  const change = { ...EVERYWHERE, broadcast_id: 'Staff', hidden: true };
  await apply('update_wifi_broadcast', { ...change, dry_run: true });
  const before = opened();
  expect(await apply('update_wifi_broadcast', change)).toMatchObject({ counts: { verified: 330 } });
  // One for the plan, and one for the rollout.
  expect(Math.max(...opened().map((total, at) => total - before[at]))).toBeLessThanOrEqual(2);
});
