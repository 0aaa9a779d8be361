// Repeats one kind of job for many controllers, within this process.
import { createHash } from 'node:crypto';
import pLimit, { type LimitFunction } from 'p-limit';
import { timerMs } from '../../util/values.ts';

const JITTER = 0.1;
/** A small fleet is not kept waiting a whole interval for its first results. */
const SPREAD_SECONDS_EACH = 1;

export interface ScheduleOptions {
  intervalSeconds: number;
  concurrency: number;
  /** It must not reject. */
  run: (name: string) => Promise<void>;
  /** Called, at most once an interval, when jobs wait longer than an interval to start. */
  onBehind: () => void;
}

/** Where in its interval a controller's job runs, from 0 up to 1. The same on every machine. */
function phaseOf(name: string): number {
  return createHash('sha256').update(name).digest().readUInt32BE() / 2 ** 32;
}

/** The milliseconds until each controller's first run. */
export function firstDelays(names: string[], intervalSeconds: number): [string, number][] {
  const spread = Math.min(intervalSeconds, names.length * SPREAD_SECONDS_EACH);
  return names.map((name) => [name, timerMs(phaseOf(name) * spread)]);
}

export const jittered = (interval: number) => interval * (1 + JITTER * (2 * Math.random() - 1));

export class Schedule {
  readonly #options: ScheduleOptions;
  readonly #limit: LimitFunction;
  /** Each name is in one of these at most, which is why a job never overlaps itself. */
  readonly #waiting = new Map<string, NodeJS.Timeout>();
  readonly #running = new Map<string, Promise<void>>();
  #wanted = new Set<string>();
  #quietUntil = 0;

  constructor(options: ScheduleOptions) {
    this.#options = options;
    this.#limit = pLimit(options.concurrency);
  }

  /** Makes these the controllers whose job is repeated. */
  cover(names: string[]): void {
    this.#wanted = new Set(names);
    for (const [name, timer] of this.#waiting) {
      if (this.#wanted.has(name)) continue;
      clearTimeout(timer);
      this.#waiting.delete(name);
    }
    const added = names.filter((name) => !this.#waiting.has(name) && !this.#running.has(name));
    for (const [name, delay] of firstDelays(added, this.#options.intervalSeconds)) {
      this.#wait(name, delay);
    }
  }

  /** Starts no more jobs, and waits for those under way. */
  async stop(): Promise<void> {
    this.cover([]);
    await Promise.all(this.#running.values());
  }

  #wait(name: string, milliseconds: number): void {
    const timer = setTimeout(() => {
      this.#waiting.delete(name);
      this.#running.set(name, this.#takeTurn(name));
    }, milliseconds);
    this.#waiting.set(name, timer);
  }

  async #takeTurn(name: string): Promise<void> {
    const { intervalSeconds, run } = this.#options;
    const due = performance.now();
    await this.#limit(async () => {
      if (!this.#wanted.has(name)) return;
      this.#noteDelay(due);
      await run(name);
    });
    this.#running.delete(name);
    const interval = jittered(intervalSeconds);
    const spent = (performance.now() - due) / 1000;
    if (this.#wanted.has(name)) this.#wait(name, timerMs(Math.max(0, interval - spent)));
  }

  #noteDelay(due: number): void {
    const now = performance.now();
    const intervalMs = this.#options.intervalSeconds * 1000;
    if (now - due <= intervalMs || now < this.#quietUntil) return;
    this.#quietUntil = now + intervalMs;
    this.#options.onBehind();
  }
}
