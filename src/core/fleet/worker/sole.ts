// Without Redis, one process runs every controller's jobs.
import { setMaxListeners } from 'node:events';
import { WORKER_CONCURRENCY } from '../../settings/worker.ts';
import { INTERVALS, JOB_KINDS } from '../freshness.ts';
import { beat, claim, refuseOtherKind } from './heartbeat.ts';
import { Schedule } from './schedule.ts';
import type { Crew } from './worker.ts';

export async function runSole(crew: Crew, signal: AbortSignal): Promise<void> {
  const { runtime, jobs, heartbeat, follower, announce, log } = crew;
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
  const following = follower.follow((names) => {
    for (const schedule of schedules) schedule.cover(names);
  }, stopping);
  try {
    await beat(heartbeat, signal, (message) => log('error', message));
  } finally {
    ended.abort();
    await following;
    await Promise.all(schedules.map((schedule) => schedule.stop()));
  }
}
