// Takes one kind of job from its queue, for as long as one connection to Redis lasts.
import { setTimeout as sleep } from 'node:timers/promises';
import { DelayedError, type Job, Worker } from 'bullmq';
import type { Redis } from 'ioredis';
import { interrupted, messageOf } from '../../errors.ts';
import type { Log } from '../../log.ts';
import { type JobData, QUEUE_OPTIONS } from './queues.ts';
import { jittered } from './schedule.ts';

const HAND_BACK_MS = 2000;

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
  readonly #running = new Map<Job, { cancel: AbortController; ended: Promise<unknown> }>();
  #stopping = false;
  #quietUntil = 0;

  constructor(options: ConsumerOptions) {
    const { kind, connection, concurrency, leaseMs, log } = options;
    this.#options = options;
    this.#worker = new Worker<JobData>(kind, (job, token) => this.#track(job, token), {
      ...QUEUE_OPTIONS,
      connection,
      concurrency,
      // A killed worker's lock lapses, and two looks for such jobs pass, all within one lease.
      lockDuration: Math.ceil((leaseMs * 2) / 3),
      stalledInterval: Math.ceil(leaseMs / 6),
      maxStalledCount: Number.MAX_SAFE_INTEGER,
      runRetryDelay: 1000,
    });
    this.#worker.on('lockRenewalFailed', (ids) =>
      this.#cancel((job) => ids.includes(job.id ?? '')),
    );
    this.#worker.on('error', (error) => {
      if (!this.#stopping) log('warn', `The ${kind} queue: ${messageOf(error)}`);
    });
  }

  /** Interrupts its jobs and hands them back, so that another worker runs them at once. */
  async stop(): Promise<void> {
    this.#stopping = true;
    await this.#worker.pause(true);
    this.#cancel(() => true);
    await Promise.race([
      Promise.all([...this.#running.values()].map(({ ended }) => ended)),
      sleep(HAND_BACK_MS, undefined, { ref: false }),
    ]);
    await this.#worker.close(true);
  }

  #cancel(which: (job: Job) => boolean): void {
    for (const [job, { cancel }] of this.#running) if (which(job)) cancel.abort(interrupted());
  }

  #track(job: Job<JobData>, token: string | undefined): Promise<void> {
    const cancel = new AbortController();
    const turn = this.#takeTurn(job, token, cancel.signal);
    const ended = turn.catch(() => undefined).finally(() => this.#running.delete(job));
    this.#running.set(job, { cancel, ended });
    return turn;
  }

  async #takeTurn(job: Job<JobData>, token: string | undefined, signal: AbortSignal) {
    const { run, intervalSeconds } = this.#options;
    if (!this.#stopping) {
      this.#noteDelay(job.data.due);
      const started = Date.now();
      if (!(await run(job.name, signal))) return;
      const next = Math.max(Date.now(), started + Math.round(jittered(intervalSeconds) * 1000));
      if (!signal.aborted) await job.updateData({ due: next });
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
