// The workers and their queues, which are the same from every replica.
import { Gauge, Registry } from 'prom-client';
import { liveWorkers } from '../../platform/heartbeat.ts';
import { redisService } from '../../platform/redis/service.ts';
import type { Runtime } from '../../platform/runtime.ts';
import { storeService } from '../../platform/store/service.ts';

export async function readWorkers(runtime: Runtime): Promise<Registry> {
  const registry = new Registry();
  const gauge = (name: string, help: string, ...labelNames: string[]) =>
    new Gauge({ name, help, labelNames, registers: [registry] });

  const workers = await liveWorkers(await runtime.use(storeService));
  gauge('unifi_workers', 'Workers that are alive.').set(workers.length);
  if (!(await runtime.use(redisService))) return registry;

  const { queuesService } = await import('../worker/queues.ts');
  const queues = await (await runtime.use(queuesService))?.states();
  const jobs = gauge('unifi_queue_jobs', 'Jobs in a queue, by their state.', 'queue', 'state');
  const lag = gauge(
    'unifi_queue_lag_seconds',
    'How long the most overdue job has waited.',
    'queue',
  );
  for (const { name, lag_seconds, ...counts } of queues ?? []) {
    lag.labels(name).set(lag_seconds);
    for (const [state, count] of Object.entries(counts)) jobs.labels(name, state).set(count);
  }
  return registry;
}
