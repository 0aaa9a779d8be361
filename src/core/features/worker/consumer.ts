// Takes one kind of job from its queue, for as long as one connection to Redis lasts.
import { DelayedError, type Job, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../../platform/log.ts';
import { interrupted, messageOf } from '../../util/errors.ts';
import { type JobData, QUEUE_OPTIONS } from './queues.ts';
import { jittered } from './schedule.ts';

const HAND_BACK_MS = 2000;
/** BullMQ says this after each `lockRenewalFailed`. */
const LOCK_LOST = 'could not renew lock';

export interface ConsumerOptions {
  kind: string;
  connection: Redis;
  intervalSeconds: number;
  concurrency: number;
  leaseMs: number;
  /** False if the controller no longer has jobs. It must not reject. */
  run: (controller: string, signal: AbortSignal) => Promise<boolean>;
  onBehind: () => void;
  log: Log;
}

export class Consumer {
  readonly #options: ConsumerOptions;
  readonly #worker: Worker<JobData>;
  readonly #working = new Map<Job, AbortController>();
  /** Each lasts until its job is back in the queue. */
  readonly #activeRuns = new Set<Promise<unknown>>();
  #stopping = false;
  #quietUntil = 0;

  constructor(options: ConsumerOptions) {
    const { kind, connection, concurrency, leaseMs, log } = options;
    this.#options = options;
    this.#worker = new Worker<JobData>(kind, (job, token) => this.#track(job, token), {
      ...QUEUE_OPTIONS,
      connection,
      concurrency,
      // A killed worker's lock expires, and two checks for stalled jobs run, all within one lease.
      lockDuration: Math.ceil((leaseMs * 2) / 3),
      stalledInterval: Math.ceil(leaseMs / 6),
      maxStalledCount: Number.MAX_SAFE_INTEGER,
      runRetryDelay: 1000,
    });
    this.#worker.on('lockRenewalFailed', (ids) => this.#giveUp(ids));
    this.#worker.on('error', (error) => {
      if (this.#stopping || error.message.startsWith(LOCK_LOST)) return;
      log('warn', `The ${kind} queue: ${messageOf(error)}`);
    });
  }

  /** Interrupts its jobs and hands them back, so that another worker runs them at once. */
  async stop(): Promise<void> {
    this.#stopping = true;
    await this.#worker.pause(true);
    for (const cancel of this.#working.values()) cancel.abort(interrupted());
    await Promise.race([
      Promise.all(this.#activeRuns),
      sleep(HAND_BACK_MS, undefined, { ref: false }),
    ]);
    await this.#worker.close(true);
  }

  /** Another worker may have these jobs by now. One that was just put back has no lock to lose. */
  #giveUp(ids: string[]): void {
    const { kind, log } = this.#options;
    for (const [job, cancel] of this.#working) {
      if (!ids.includes(job.id ?? '')) continue;
      cancel.abort(interrupted());
      log('warn', `Gave up the ${kind} job of ${job.name}: this worker stalled and lost its lock.`);
    }
  }

  #track(job: Job<JobData>, token: string | undefined): Promise<void> {
    const run = this.#runJob(job, token);
    const ended: Promise<unknown> = run
      .catch(() => undefined)
      .finally(() => this.#activeRuns.delete(ended));
    this.#activeRuns.add(ended);
    return run;
  }

  async #runJob(job: Job<JobData>, token: string | undefined): Promise<void> {
    const { run, intervalSeconds } = this.#options;
    if (!this.#stopping) {
      this.#noteDelay(job.data.due);
      const [started, cancel] = [Date.now(), new AbortController()];
      this.#working.set(job, cancel);
      const wanted = await run(job.name, cancel.signal);
      this.#working.delete(job);
      if (!wanted) return;
      const next = Math.max(Date.now(), started + Math.round(jittered(intervalSeconds) * 1000));
      if (!cancel.signal.aborted) await job.updateData({ due: next });
    }
    await job.moveToDelayed(job.data.due, token);
    // BullMQ's way to say that the job has been put back, and is not complete.
    throw new DelayedError();
  }

  #noteDelay(due: number): void {
    const [now, intervalMs] = [Date.now(), this.#options.intervalSeconds * 1000];
    if (now - due <= intervalMs || now < this.#quietUntil) return;
    this.#quietUntil = now + intervalMs;
    this.#options.onBehind();
  }
}
