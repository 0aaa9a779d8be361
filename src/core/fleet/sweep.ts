import { setMaxListeners } from 'node:events';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Channel } from '../auth/principal.ts';
import { TimeLimit } from '../platform/http/time-limit.ts';
import type { Runtime } from '../platform/runtime.ts';
import { SWEEP_CONCURRENCY, SWEEP_DEADLINE, SWEEP_TIMEOUT } from '../platform/settings/fleet.ts';
import type { Settings } from '../platform/settings/settings.ts';
import { type ErrorCode, interrupted, toUnifiError, UnifiError } from '../util/errors.ts';
import { timerMs } from '../util/values.ts';
import { clientsService, connectionOf } from './connect.ts';
import type { Fleet } from './fleet.ts';
import { type Controller, placeOf, type Target, titleOf } from './model.ts';
import { Selector, type SweepRequest } from './selection.ts';

/** An AI client gives up on a call after about a minute. */
const MCP_DEADLINE_SECONDS = 60;
const LONGEST_MESSAGE = 500;

/** The part of a tool's context that a sweep uses. */
export interface SweepContext {
  runtime: Runtime;
  settings: Settings;
  caller: { channel: Channel; remote?: object | undefined };
  signal: AbortSignal;
  fleet: () => Promise<Fleet>;
  progress: (progress: { done: number; total: number; message?: string }) => void;
}

export interface Failure {
  target: Target;
  error: UnifiError;
}

/** An entry in a result's `errors`. */
export interface FailureRow {
  controller: string;
  console: string | null;
  site?: string;
  qualified_name?: string;
  code: ErrorCode;
  message: string;
}

/** One console's share of a sweep. */
export interface SweepSlot {
  /** Requests through this fleet are aborted when the slot ends. */
  fleet: Fleet;
  signal: AbortSignal;
  timeoutSeconds: number;
  /** Starts the timeout afresh, for a console with many sites that keeps answering. */
  extend: () => void;
}

/** Asks many consoles at once, bounded by concurrency, a timeout each and a deadline for all. */
export class Sweep {
  readonly fleet: Fleet;
  readonly selector: Selector;
  readonly failures: Failure[] = [];
  readonly #context: SweepContext;
  readonly #request: SweepRequest;
  readonly #limit: LimitFunction;
  readonly #running = new Set<AbortController>();
  readonly #progress = { done: 0, total: 0 };
  #stopped: UnifiError | undefined;

  private constructor(context: SweepContext, fleet: Fleet, request: SweepRequest) {
    this.fleet = fleet;
    this.selector = new Selector(fleet, request);
    this.#context = context;
    this.#request = request;
    this.#limit = pLimit(context.settings.get(SWEEP_CONCURRENCY));
  }

  static async of(context: SweepContext, request: SweepRequest): Promise<Sweep> {
    return new Sweep(context, await context.fleet(), request);
  }

  get errors(): FailureRow[] {
    return failureRows(this.failures);
  }

  /**
   * Visits every selected controller; `visit` sends its requests through `ask`. An interruption or
   * the deadline ends the sweep early, with partial results.
   */
  async run<T>(visit: (controller: Controller) => Promise<T>): Promise<T[]> {
    const { signal, settings, caller } = this.#context;
    const seconds =
      this.#request.deadlineSeconds ??
      settings.get(SWEEP_DEADLINE) ??
      (caller.channel === 'cli' || caller.remote ? undefined : MCP_DEADLINE_SECONDS);
    const deadline =
      seconds === undefined
        ? undefined
        : setTimeout(() => this.#stop(pastDeadline(seconds)), timerMs(seconds));
    const interrupt = () => this.#stop(interrupted());
    if (signal.aborted) interrupt();
    signal.addEventListener('abort', interrupt);
    try {
      const answers = await Promise.all(this.selector.controllers.map(visit));
      const others = this.failures.length === 0 ? this.selector.widenIfSiteMoved() : [];
      const more = await Promise.all(others.map(visit));
      this.#forgetUnrelatedFailures();
      return [...answers, ...more];
    } finally {
      clearTimeout(deadline);
      signal.removeEventListener('abort', interrupt);
    }
  }

  /**
   * Runs `work` when a slot is free. On failure, records it against `target` and returns undefined.
   */
  ask<T>(target: Target, work: (slot: SweepSlot) => Promise<T>): Promise<T | undefined> {
    this.#progress.total += 1;
    return this.#limit(async () => {
      try {
        if (this.#stopped) throw this.#stopped;
        return await this.#runInSlot(target, work);
      } catch (error) {
        this.failures.push({ target, error: toUnifiError(error) });
        return undefined;
      } finally {
        this.#progress.done += 1;
        this.#context.progress({ ...this.#progress });
      }
    });
  }

  /**
   * Once a named site is found, failures of controllers that were only searched for it are dropped.
   */
  #forgetUnrelatedFailures(): void {
    const searched = this.selector.controllers.length;
    this.selector.narrowToSite();
    if (this.selector.controllers.length === searched) return;
    const holders = new Set(this.selector.controllers);
    const related = this.failures.filter(({ target }) => holders.has(target.controller));
    this.failures.splice(0, Infinity, ...related);
  }

  async #runInSlot<T>(target: Target, work: (slot: SweepSlot) => Promise<T>): Promise<T> {
    const seconds = this.#request.timeoutSeconds ?? this.#context.settings.get(SWEEP_TIMEOUT);
    const slot = new AbortController();
    const { signal } = slot;
    setMaxListeners(0, signal);
    const expire = () => slot.abort(timedOut(target, seconds));
    const outer = TimeLimit.of(this.#context.signal);
    const limit = new TimeLimit(signal, timerMs(seconds), expire, outer);
    this.#running.add(slot);
    try {
      return await new Promise<T>((resolve, reject) => {
        signal.addEventListener('abort', () => reject(signal.reason as Error));
        const fleet = this.fleet.within({ signal });
        const extend = () => limit.restart();
        work({ fleet, signal, timeoutSeconds: seconds, extend }).then(resolve, reject);
      });
    } catch (error) {
      // Abort the requests that were running alongside the one that failed.
      slot.abort(error);
      throw error;
    } finally {
      limit.cancel();
      this.#running.delete(slot);
      await this.#release(target.controller);
    }
  }

  /** Thousands of idle TLS sockets would cost a command more memory than all its data. */
  async #release(controller: Controller): Promise<void> {
    const { runtime } = this.#context;
    if (runtime.longLived || controller.type === 'cloud') return;
    (await runtime.use(clientsService)).release(connectionOf(controller));
  }

  #stop(reason: UnifiError): void {
    this.#stopped ??= reason;
    for (const slot of this.#running) slot.abort(reason);
  }
}

/** Failures in the documented format of `errors`, in a stable order. */
export function failureRows(failures: Failure[]): FailureRow[] {
  return failures
    .map((failure) => ({ ...failure, title: titleOf(failure.target) }))
    .sort((one, other) => (one.title < other.title ? -1 : 1))
    .map(({ target, error }) => ({
      ...placeOf(target),
      code: error.code,
      message: error.message.slice(0, LONGEST_MESSAGE),
    }));
}

function timedOut(target: Target, seconds: number): UnifiError {
  return new UnifiError('timeout', `${titleOf(target)} did not answer within ${seconds} s.`, {
    hint: `Run \`unifi doctor ${target.controller.name}\`, or allow longer with --timeout.`,
  });
}

function pastDeadline(seconds: number): UnifiError {
  return new UnifiError('deadline', `Not checked before the deadline of ${seconds} s.`, {
    hint: 'Allow longer with --deadline.',
  });
}
