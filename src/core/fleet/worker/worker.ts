// One process that runs every controller's jobs.
import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { messageOf } from '../../errors.ts';
import {
  DOWN_AFTER,
  HISTORY_DAYS,
  REGISTRY_REFRESH,
  WORKER_CONCURRENCY,
  WORKER_LEASE,
} from '../../settings/worker.ts';
import { storeService } from '../../store/service.ts';
import { timerMs } from '../../values.ts';
import { INTERVALS, type JobKind } from '../freshness.ts';
import { beat, claim, pause, SOLE_WORKER } from './heartbeat.ts';
import { type JobParts, Jobs } from './jobs.ts';
import { Schedule } from './schedule.ts';

/** Runs until `signal`, and ends only once its jobs have. */
export async function runWorker(parts: JobParts, signal: AbortSignal): Promise<void> {
  const { runtime, log } = parts;
  const { settings } = runtime;
  const ended = new AbortController();
  const stopping = AbortSignal.any([signal, ended.signal]);
  setMaxListeners(0, stopping);

  // What is wrong with a setting or the registry must stop the start, not fail every job.
  for (const setting of [DOWN_AFTER, HISTORY_DAYS]) settings.get(setting);
  const refreshMs = timerMs(settings.get(REGISTRY_REFRESH));
  const jobs = new Jobs(parts);
  await jobs.controllers();
  const schedules = (['health', 'sync'] as const).map((kind) =>
    scheduleOf(kind, jobs, parts, stopping),
  );

  const heartbeat = {
    store: await runtime.use(storeService),
    name: SOLE_WORKER,
    holder: `process ${process.pid} on ${hostname()} (${randomBytes(4).toString('hex')})`,
    leaseMs: timerMs(settings.get(WORKER_LEASE)),
  };
  await claim(heartbeat, signal, (holder) => log('info', `Waiting to see if ${holder} is alive.`));
  log(
    'info',
    `Started. Health every ${settings.get(INTERVALS.health)} s, inventory every ${settings.get(INTERVALS.sync)} s.`,
  );

  const following = followRegistry(jobs, schedules, { ...parts, refreshMs }, stopping);
  try {
    await beat(heartbeat, signal, (message) => log('error', message));
  } finally {
    ended.abort();
    await following;
    await Promise.all(schedules.map((schedule) => schedule.stop()));
  }
  log('info', 'Stopped.');
}

function scheduleOf(kind: JobKind, jobs: Jobs, { runtime, log }: JobParts, signal: AbortSignal) {
  return new Schedule({
    intervalSeconds: runtime.settings.get(INTERVALS[kind]),
    concurrency: runtime.settings.get(WORKER_CONCURRENCY),
    run: (controller) =>
      jobs.run({ kind, controller }, signal).catch((error: unknown) => {
        if (!signal.aborted)
          log('error', `The ${kind} job of ${controller} failed. ${messageOf(error)}`);
      }),
    onBehind: () => log('warn', `The ${kind} jobs are behind. Raise ${WORKER_CONCURRENCY.name}.`),
  });
}

async function followRegistry(
  jobs: Jobs,
  schedules: Schedule[],
  { log, refreshMs }: JobParts & { refreshMs: number },
  signal: AbortSignal,
): Promise<void> {
  let watched: number | undefined;
  do {
    try {
      const names = (await jobs.controllers()).map((controller) => controller.name);
      for (const schedule of schedules) schedule.cover(names);
      if (names.length !== watched) {
        log('info', `Watching ${names.length} controller${names.length === 1 ? '' : 's'}.`);
      }
      watched = names.length;
    } catch (error) {
      log('error', `Could not read the registry. ${messageOf(error)}`);
    }
  } while (await pause(refreshMs, signal));
}
