import { expect, it, vi } from 'vitest';
import { localPrincipal } from '../../../../src/core/auth/identity.ts';
import { Jobs } from '../../../../src/core/features/worker/jobs.ts';
import { registryService } from '../../../../src/core/fleet/registry.ts';
import { sizedFleet } from '../../../../src/simulator/index.ts';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { specCheck } from '../../../support/specs.ts';
import { rowsOf } from '../monitoring/support.ts';

const expectWithinSpecs = specCheck();

/** Each has a runtime of its own, as a worker on another machine would. */
function openJobs(home, env = {}) {
  const { runtime, warnings } = openCaller(home, { env });
  const logged = [];
  const caller = { channel: 'cli', identify: () => localPrincipal(runtime) };
  const jobs = new Jobs({
    runtime,
    caller,
    log: (level, message) => logged.push(`${level} ${message}`),
  });
  const run = (kind, controller) => jobs.run({ kind, controller }, new AbortController().signal);
  return { runtime, warnings, logged, run };
}

it('keeps the last state, as stale, until the third failure, whichever worker meets it', async () => {
  const { sim, home } = await startFleet(
    { consoles: [{ name: 'office' }] },
    { UNIFI_MAX_RETRIES: '0' },
  );
  const { call } = openCaller(home);
  const check = async () => {
    const { run, logged } = openJobs(home);
    await run('health', 'office');
    const [{ health, stale }] = (await call('fleet_health', { cached: true })).data;
    return [health, stale, ...logged.map((line) => line.split(':')[0])];
  };
  expect(await check()).toEqual(['ok', false]);
  await sim.kill('office');
  expect(await check()).toEqual(['ok', true, 'warn office/Default could not be checked']);
  expect(await check()).toEqual(['ok', true]);
  expect(await check()).toEqual(['down', false, 'warn office/Default is down']);
  expect(await check()).toEqual(['down', false]);
  await sim.revive('office');
  expect(await check()).toEqual(['ok', false, 'info office/Default is ok']);
});

it('does not read the registry again for each controller that it learns about', async () => {
  const { sim, home } = await startFleet(sizedFleet({ controllers: 6, kind: 'mixed' }));
  const { run, runtime } = openJobs(home, { UNIFI_FLEET_REGISTRY_REFRESH_SECONDS: '1h' });
  const readRoster = vi.spyOn(await runtime.use(registryService), 'current');
  for (const { name } of sim.controllers) {
    await run('health', name);
    await run('sync', name);
  }
  expect(readRoster).toHaveBeenCalledTimes(1);
  expect(await rowsOf(runtime, 'site_health')).toHaveLength(6);
});

it('passes quietly over a controller that was removed meanwhile', async () => {
  const { home } = await startFleet({ consoles: [{ name: 'office' }] });
  const { run, runtime, warnings } = openJobs(home, { UNIFI_FLEET_REGISTRY_REFRESH_SECONDS: '1h' });
  await run('health', 'office');
  await home.ok('controller remove office --confirm');
  await run('health', 'office');
  await run('health', 'never-there');
  expect([await rowsOf(runtime, 'site_health'), warnings]).toEqual([[], []]);
});

it("takes a cloud site's daily latency from its ISP metrics, however often it syncs", async () => {
  const { sim, home } = await startFleet({
    accounts: [{ name: 'cloud', consoles: [{ name: 'shop' }] }],
  });
  const { run, runtime, logged } = openJobs(home);
  // The simulator's own figures vary with the time of day.
  const periods = [
    ['2026-03-01T23:00:00Z', 30],
    ['2026-03-02T00:00:00Z', 12],
    ['2026-03-02T01:00:00Z', 0],
    ['2026-03-02T02:00:00Z', 16],
  ].map(([metricTime, avgLatency]) => ({ metricTime, data: { wan: { avgLatency } } }));
  sim.transform((reply, { path }) => {
    if (path === '/v1/isp-metrics/1h') reply.body.data[0].periods = periods;
  });
  for (let round = 0; round < 3; round++) await run('sync', 'cloud');
  expect(await rowsOf(runtime, 'wan_days')).toMatchObject([
    { day: Date.parse('2026-03-01'), latency_samples: 1, latency_sum: 30, latency_max: 30 },
    { day: Date.parse('2026-03-02'), latency_samples: 2, latency_sum: 28, latency_max: 16 },
  ]);
  expect(logged).toEqual([]);
  expectWithinSpecs(sim.requests);
});
