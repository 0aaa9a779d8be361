// Without Redis, one process runs every controller's jobs.
import { setMaxListeners } from 'node:events';
import { INTERVALS, JOB_KINDS } from '../../fleet/freshness.ts';
import { beat, claim, refuseOtherKind } from '../../platform/heartbeat.ts';
import { WORKER_CONCURRENCY } from '../../platform/settings/worker.ts';
import { serveRollouts } from '../rollout/serve.ts';
import { serveBackground } from './background.ts';
import type { WorkerDeps } from './deps.ts';
import { Schedule } from './schedule.ts';

export async function runStandalone(deps: WorkerDeps, signal: AbortSignal): Promise<void> {
  const { runtime, jobs, heartbeat, follower, announce, log } = deps;
  const ended = new AbortController();
  const stopping = AbortSignal.any([signal, ended.signal]);
  setMaxListeners(0, stopping);
  const schedules = JOB_KINDS.map(
    (kind) =>
      new Schedule({
        intervalSeconds: runtime.settings.get(INTERVALS[kind]),
        concurrency: runtime.settings.get(WORKER_CONCURRENCY),
        run: async (controller) => {
          await jobs.attempt({ kind, controller }, stopping);
        },
        onBehind: () =>
          log('warn', `The ${kind} jobs are behind. Raise ${WORKER_CONCURRENCY.name}.`),
      }),
  );

  await refuseOtherKind(heartbeat);
  await claim(heartbeat, signal, (holder) => log('info', `Waiting to see if ${holder} is alive.`));
  announce();
  const rollouts = serveRollouts({ runtime, log, scheduledOnly: true }, stopping);
  const background = serveBackground(deps, stopping);
  const following = follower.follow((names) => {
    for (const schedule of schedules) schedule.cover(names);
  }, stopping);
  try {
    await beat(heartbeat, signal, (message) => log('error', message));
  } finally {
    ended.abort();
    await Promise.all([following, rollouts, background]);
    await Promise.all(schedules.map((schedule) => schedule.stop()));
  }
}
