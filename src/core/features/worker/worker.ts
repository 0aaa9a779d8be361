// The background worker: alone on its store or, with Redis, one of many.
import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { INTERVALS } from '../../fleet/freshness.ts';
import { STANDALONE_WORKER } from '../../platform/heartbeat.ts';
import { redisService } from '../../platform/redis/service.ts';
import * as alertSettings from '../../platform/settings/alerts.ts';
import type { Setting } from '../../platform/settings/settings.ts';
import {
  CONFIG_HISTORY_DAYS,
  DOWN_AFTER,
  HISTORY_DAYS,
  WORKER_CONCURRENCY,
  WORKER_LEASE,
} from '../../platform/settings/worker.ts';
import { storeService } from '../../platform/store/service.ts';
import { timerMs } from '../../util/values.ts';
import { RegistryFollower } from './follow.ts';
import { type JobParts, Jobs } from './jobs.ts';
import { runStandalone } from './standalone.ts';

/** Runs until `signal`, and ends only once its jobs have. */
export async function runWorker(parts: JobParts, signal: AbortSignal): Promise<void> {
  const { runtime, log } = parts;
  const { settings } = runtime;
  // Read these now, so that a bad setting or registry stops the start rather than failing every
  // job.
  const checked = [DOWN_AFTER, HISTORY_DAYS, CONFIG_HISTORY_DAYS, INTERVALS.config];
  for (const setting of [...checked, WORKER_CONCURRENCY]) settings.get(setting);
  for (const setting of Object.values<Setting>(alertSettings)) settings.get(setting);
  const pace = `Health every ${settings.get(INTERVALS.health)} s, inventory every ${settings.get(INTERVALS.sync)} s.`;
  const jobs = new Jobs(parts);
  await jobs.controllers();

  const redis = await runtime.use(redisService);
  const heartbeat = {
    store: await runtime.use(storeService),
    name: redis ? `worker/${runtime.instanceId}` : STANDALONE_WORKER,
    holder: `process ${process.pid} on ${hostname()} (${randomBytes(4).toString('hex')})`,
    leaseMs: timerMs(settings.get(WORKER_LEASE)),
  };
  const sharing = redis ? ` Jobs are shared through ${redis.address}.` : '';
  const announce = () => log('info', `Started. ${pace}${sharing}`);
  const deps = { ...parts, jobs, follower: new RegistryFollower(jobs, parts), heartbeat, announce };
  await (redis
    ? (await import('./shared.ts')).runShared(deps, redis, signal)
    : runStandalone(deps, signal));
  log('info', 'Stopped.');
}
