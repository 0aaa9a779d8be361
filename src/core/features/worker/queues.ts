// A BullMQ queue for each kind of job. A controller has exactly one job in each, which is put back
// after every run, so no two workers can run it at once.
import { type Job, Queue } from 'bullmq';
import { JOB_KINDS, type JobKind } from '../../fleet/freshness.ts';
import type { SharedRedis } from '../../platform/redis/connection.ts';
import { redisService } from '../../platform/redis/service.ts';
import type { Service } from '../../platform/runtime.ts';
import { batches } from '../../util/lists.ts';
import { firstDelays } from './schedule.ts';

export const QUEUE_OPTIONS = { prefix: 'unifi:worker:v1', skipVersionCheck: true };

/** A job's name is its controller's. */
export interface JobData {
  /** Epoch milliseconds. */
  due: number;
}

export interface QueueState {
  name: JobKind;
  /** Due, and waiting for a worker to have room. */
  waiting: number;
  active: number;
  scheduled: number;
  /** How long the most overdue job has waited. */
  lag_seconds: number;
}

export class Queues {
  readonly #redis: SharedRedis;
  readonly #queues: Record<JobKind, Queue<JobData>>;

  constructor(redis: SharedRedis) {
    const open = (kind: JobKind) =>
      new Queue<JobData>(kind, {
        ...QUEUE_OPTIONS,
        connection: redis.client,
        skipWaitingForReady: true,
        // Whatever ends a job, its id must be free for the next.
        defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
        // The shared connection reports an outage.
      }).on('error', () => undefined);
    this.#redis = redis;
    this.#queues = { health: open('health'), sync: open('sync'), config: open('config') };
  }

  /** Gives a job to each of these controllers that has none. */
  async add(kind: JobKind, names: string[], intervalSeconds: number): Promise<void> {
    const jobs = firstDelays(names, intervalSeconds).map(([name, delay]) => ({
      name,
      data: { due: Date.now() + delay },
      // BullMQ refuses an id that is all digits.
      opts: { jobId: `controller-${name}`, delay },
    }));
    for (const batch of batches(jobs, 200)) await this.#queues[kind].addBulk(batch);
  }

  size(kind: JobKind): Promise<number> {
    return this.#queues[kind].getJobCountByTypes('wait', 'active', 'delayed');
  }

  /** Undefined while Redis is down. */
  states(): Promise<QueueState[] | undefined> {
    return this.#redis.attempt(() => Promise.all(JOB_KINDS.map((kind) => this.#state(kind))));
  }

  async close(): Promise<void> {
    await Promise.all(JOB_KINDS.map((kind) => this.#queues[kind].close()));
  }

  async #state(name: JobKind): Promise<QueueState> {
    const queue = this.#queues[name];
    const oldest = (state: 'wait' | 'delayed' | 'active'): Promise<Job<JobData> | undefined> =>
      queue.getJobs(state, 0, 0, true).then(([job]) => job);
    const [{ wait = 0, active = 0, delayed = 0 }, running, ...next] = await Promise.all([
      queue.getJobCounts('wait', 'active', 'delayed'),
      oldest('active'),
      oldest('wait'),
      oldest('delayed'),
    ]);
    // With no worker left to move it, an overdue job stays delayed, or active without a lock.
    const held =
      running?.id && (await this.#redis.client.exists(queue.toKey(`${running.id}:lock`)));
    const unattended = held ? next : [...next, running];
    const now = Date.now();
    const lagMs = Math.max(0, ...unattended.map((job) => now - (job?.data.due ?? now)));
    return { name, waiting: wait, active, scheduled: delayed, lag_seconds: lagMs / 1000 };
  }
}

/** Undefined without Redis. */
export const queuesService: Service<Queues | undefined> = {
  async open(runtime) {
    const redis = await runtime.use(redisService);
    return redis && new Queues(redis);
  },
  close: (queues) => queues?.close(),
};
