import { expect, it } from 'vitest';
import { openFleet } from '../../fleet/support.ts';

it('refuses a value outside a closed set, before asking any controller', async () => {
  const { sim, home, call } = await openFleet({ consoles: [{ name: 'office', offline: 1 }] });
  sim.clearRequests();
  const { code, stderr } = await home.run('fleet inventory --state ofline');
  expect([code, stderr]).toEqual([2, expect.stringMatching(/one of offline, online, /)]);
  await expect(call('tail_protect_events', { types: ['moton'] })).rejects.toThrow(/ring, motion/);
  expect(sim.requests).toEqual([]);

  const spellings = [' Offline ', 'ONLINE', 'pending adoption', 'getting-ready', 'unknown_12'];
  const counts = [];
  for (const state of spellings) counts.push((await call('fleet_inventory', { state })).count);
  expect(counts).toEqual([1, 3, 0, 0, 0]);
});
