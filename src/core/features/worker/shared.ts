// One of any number of workers that share the fleet's jobs through Redis.
import { once } from 'node:events';
import { INTERVALS, JOB_KINDS } from '../../fleet/freshness.ts';
import { REGISTRY_CHANGED } from '../../fleet/registry.ts';
import { beat, forgetDeadWorkers, pause, refuseOtherKind } from '../../platform/heartbeat.ts';
import type { SharedRedis } from '../../platform/redis/connection.ts';
import { WORKER_CONCURRENCY } from '../../platform/settings/worker.ts';
import { takeLease } from '../../platform/store/leases.ts';
import { messageOf } from '../../util/errors.ts';
import { serveRollouts } from '../rollout/serve.ts';
import { serveBackground } from './background.ts';
import { Consumer } from './consumer.ts';
import type { WorkerDeps } from './deps.ts';
import { Queues } from './queues.ts';

const POLL_MS = 100;

export async function runShared(deps: WorkerDeps, redis: SharedRedis, signal: AbortSignal) {
  const { heartbeat, follower, announce, log } = deps;
  await refuseOtherKind(heartbeat);
  await forgetDeadWorkers(heartbeat.store);
  await redis.subscribe(REGISTRY_CHANGED, follower.changed);
  const queues = new Queues(redis);
  announce();
  const ended = new AbortController();
  const stopping = AbortSignal.any([signal, ended.signal]);
  // These are queued in the store, so they carry on while Redis is down.
  const storeQueues = [serveRollouts(deps, stopping), serveBackground(deps, stopping)];
  let paused = false;
  try {
    do {
      if (!redis.connected) continue;
      if (paused) log('info', 'Resumed, since Redis is back.');
      await workUntilOutage(deps, redis, queues, signal);
      if (signal.aborted) break;
      log('warn', 'Paused until Redis is back. Meanwhile fleet reads ask the controllers.');
      paused = true;
    } while (await pause(POLL_MS, signal));
  } finally {
    ended.abort();
    await Promise.all(storeQueues);
    await queues.close();
  }
}

/**
 * Works until `signal` aborts or Redis goes down. Redis may come back empty and give a running job
 * to another worker, so neither jobs nor the heartbeat carry over.
 */
async function workUntilOutage(
  deps: WorkerDeps,
  redis: SharedRedis,
  queues: Queues,
  signal: AbortSignal,
) {
  const { runtime, jobs, heartbeat, follower, log } = deps;
  const { settings } = runtime;
  const { store, name, holder, leaseMs } = heartbeat;
  const shift = new AbortController();
  const end = () => shift.abort();
  redis.client.once('close', end);
  signal.addEventListener('abort', end);
  if (signal.aborted) end();

  const connection = redis.client.duplicate({
    // BullMQ blocks on a connection, and does its own waiting.
    maxRetriesPerRequest: null,
    enableOfflineQueue: true,
    autoResendUnfulfilledCommands: true,
    commandTimeout: undefined,
    socketTimeout: undefined,
    keepAlive: 10_000,
  });
  connection.on('error', () => undefined);
  const consumers = JOB_KINDS.map(
    (kind) =>
      new Consumer({
        kind,
        connection,
        intervalSeconds: settings.get(INTERVALS[kind]),
        concurrency: settings.get(WORKER_CONCURRENCY),
        leaseMs,
        run: (controller, jobSignal) => jobs.attempt({ kind, controller }, jobSignal),
        onBehind: () =>
          log(
            'warn',
            `The ${kind} jobs are behind. Add a worker, or raise ${WORKER_CONCURRENCY.name}.`,
          ),
        log,
      }),
  );

  let covered = new Set<string>();
  const cover = async (names: string[]) => {
    const added = names.filter((controller) => !covered.has(controller));
    for (const kind of JOB_KINDS) {
      const interval = settings.get(INTERVALS[kind]);
      await queues.add(kind, added, interval);
      // Someone has emptied Redis, or a worker with an older registry dropped a job.
      if ((await queues.size(kind)) < names.length) await queues.add(kind, names, interval);
    }
    covered = new Set(names);
  };
  const live = async () => {
    const complain = (message: string) => log('error', message);
    await takeLease(store, name, holder, leaseMs).catch((error: unknown) =>
      complain(`Could not record a heartbeat. ${messageOf(error)}`),
    );
    await beat(heartbeat, shift.signal, complain);
  };
  const consume = async () => {
    if (!shift.signal.aborted) await once(shift.signal, 'abort');
    await Promise.all(consumers.map((consumer) => consumer.stop()));
    connection.disconnect();
  };
  await Promise.all([live(), follower.follow(cover, shift.signal), consume()]);
  redis.client.off('close', end);
  signal.removeEventListener('abort', end);
}
