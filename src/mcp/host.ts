// What every connection to one `mcp serve` shares.
import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { AuditEvent } from '../core/audit/event.ts';
import type { Channel } from '../core/auth/principal.ts';
import type { Runtime } from '../core/platform/runtime.ts';
import {
  FORCE_DRY_RUN,
  MCP_ALLOW_SECRETS,
  MCP_UNATTENDED,
  READ_ONLY,
} from '../core/platform/settings/access.ts';
import { MCP_MAX_RESULT_BYTES, MCP_SHUTDOWN_GRACE } from '../core/platform/settings/mcp.ts';
import { interrupted, messageOf } from '../core/util/errors.ts';
import { type JsonObject, timerMs } from '../core/util/values.ts';

export class Host {
  readonly runtime: Runtime;
  /** What `--tools` named: `default`, `all`, modules and tools. */
  readonly listed: string[];
  readonly resultBytes: number;
  readonly #modes: JsonObject;
  readonly #graceMs: number;
  readonly #running = new Set<Promise<unknown>>();
  readonly #stopping = new AbortController();
  readonly #outOfTime = new AbortController();

  /** Reads its settings at once, so that a bad one stops the server and not each call. */
  constructor(runtime: Runtime, listed: string[]) {
    const { settings } = runtime;
    this.runtime = runtime;
    this.listed = listed;
    this.resultBytes = settings.get(MCP_MAX_RESULT_BYTES);
    this.#modes = {
      read_only: settings.get(READ_ONLY),
      dry_run: settings.get(FORCE_DRY_RUN),
      unattended: settings.get(MCP_UNATTENDED) ?? null,
      reveals: settings.get(MCP_ALLOW_SECRETS),
    };
    this.#graceMs = timerMs(settings.get(MCP_SHUTDOWN_GRACE));
    setMaxListeners(0, this.outOfTime);
  }

  /** Aborted once the server takes no new work. */
  get stopping(): AbortSignal {
    return this.#stopping.signal;
  }

  /** Aborted once running work has had its time to finish. */
  get outOfTime(): AbortSignal {
    return this.#outOfTime.signal;
  }

  /** Keeps the server alive until `work` settles. */
  track<T>(work: Promise<T>): Promise<T> {
    const forget = () => this.#running.delete(settled);
    const settled: Promise<unknown> = work.then(forget, forget);
    this.#running.add(settled);
    return work;
  }

  /**
   * Tracks a request, under a signal that its client or the end of the grace period aborts.
   * AbortSignal.any would leave a trace of every request on the server's own signal.
   */
  serve<T>(cancelled: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const request = new AbortController();
    const sources = [cancelled, this.outOfTime];
    const abort = () => request.abort(sources.find(({ aborted }) => aborted)?.reason);
    for (const source of sources) source.addEventListener('abort', abort);
    if (sources.some(({ aborted }) => aborted)) abort();
    return this.track(work(request.signal)).finally(() => {
      for (const source of sources) source.removeEventListener('abort', abort);
    });
  }

  async drain(): Promise<void> {
    this.#stopping.abort();
    const timer = setTimeout(() => this.#outOfTime.abort(interrupted()), this.#graceMs);
    // The SDK starts a handler, and sends its reply, a moment after it could.
    await nextTurn();
    while (this.#running.size > 0) {
      await Promise.all(this.#running);
      await nextTurn();
    }
    clearTimeout(timer);
  }

  recordStart(door: Channel, details: JsonObject): Promise<void> {
    return this.record({
      eventType: 'system',
      operation: 'server_start',
      door,
      result: 'success',
      details: { version: this.runtime.version, tools: this.listed, ...this.#modes, ...details },
    });
  }

  /** Audits what is no tool call. A store that fails here still lets reads be served. */
  async record(event: Omit<AuditEvent, 'callId'>): Promise<void> {
    try {
      const { auditService } = await import('../core/audit/log.ts');
      await (await this.runtime.use(auditService)).append({ callId: randomUUID(), ...event });
    } catch (error) {
      this.runtime.warn(
        `The audit log is missing a ${event.operation} record. ${messageOf(error)}`,
      );
    }
  }
}
