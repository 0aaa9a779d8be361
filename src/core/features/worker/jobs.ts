// The work for one controller. It keeps all its state in the store, so any scheduler may run it.
import { randomUUID } from 'node:crypto';
import type { Principal } from '../../auth/principal.ts';
import { Fleet } from '../../fleet/fleet.ts';
import type { JobKind } from '../../fleet/freshness.ts';
import { type Controller, titleOf } from '../../fleet/model.ts';
import type { Log } from '../../platform/log.ts';
import type { Runtime } from '../../platform/runtime.ts';
import { SWEEP_TIMEOUT } from '../../platform/settings/fleet.ts';
import { REGISTRY_REFRESH } from '../../platform/settings/worker.ts';
import { storeService } from '../../platform/store/service.ts';
import type { Caller } from '../../tool/caller.ts';
import type { Context } from '../../tool/context.ts';
import { messageOf, toUnifiError, UnifiError } from '../../util/errors.ts';
import { timerMs } from '../../util/values.ts';
import { syncInventory } from '../inventory/sync.ts';
import { checkHealth, type Observation } from '../monitoring/health/check.ts';
import { type Recorded, recordHealth } from '../monitoring/health/snapshots.ts';
import { syncCloudLatency } from '../monitoring/history/cloud-latency.ts';

export interface WorkerJob {
  kind: JobKind;
  /** The controller's name. */
  controller: string;
}

export interface JobParts {
  runtime: Runtime;
  caller: Caller;
  log: Log;
}

interface View {
  principal: Principal;
  fleet: Fleet;
}

export class Jobs {
  readonly #parts: JobParts;
  #shared: { view: Promise<View>; until: number } | undefined;
  readonly #unrecorded: Observation[][] = [];
  #recording: Promise<void> = Promise.resolve();

  constructor(parts: JobParts) {
    this.#parts = parts;
  }

  /** The controllers that have jobs. */
  async controllers(): Promise<Controller[]> {
    return (await this.#view()).fleet.controllers().filter((controller) => controller.enabled);
  }

  invalidateSnapshot(): void {
    this.#shared = undefined;
  }

  /** `run`, with a failure logged. */
  attempt(job: WorkerJob, signal: AbortSignal): Promise<boolean> {
    return this.run(job, signal).catch((error: unknown) => {
      const message = `The ${job.kind} job of ${job.controller} failed. ${messageOf(error)}`;
      if (!signal.aborted) this.#parts.log('error', message);
      return true;
    });
  }

  /** A controller's failure is stored or logged. Returns false if it is removed or disabled. */
  async run({ kind, controller: name }: WorkerJob, signal: AbortSignal): Promise<boolean> {
    const view = await this.#view();
    const controller = view.fleet.findController(name);
    if (!controller?.enabled) return false;
    if (kind === 'sync') await this.#sync(view, signal, controller);
    else if (kind === 'health') await this.#health(this.#context(view, signal), controller);
    else await this.#snapshotConfig(this.#context(view, signal), controller);
    return true;
  }

  async #snapshotConfig(context: Context, { name }: Controller): Promise<void> {
    const { snapshotConfig } = await import('../config/history/snapshot.ts');
    const { errors } = await snapshotConfig(context, { controllers: [name] });
    if (!context.signal.aborted) this.#warnOf(errors, `${name} has no full configuration snapshot`);
  }

  #warnOf([first, ...others]: { message: string }[], what: string): void {
    const more = others.length > 0 ? ` (and ${others.length} more)` : '';
    if (first) this.#parts.log('warn', `${what}: ${first.message}${more}`);
  }

  async #health(context: Context, { name }: Controller): Promise<void> {
    const observations = await checkHealth(context, { controllers: [name] });
    this.#unrecorded.push(observations);
    // Writes are serialised, so checks that end during one commit are batched into the next.
    const recorded = this.#recording.then(() => this.#record(context));
    this.#recording = recorded.catch(() => undefined);
    await recorded;
  }

  async #record(context: Context): Promise<void> {
    const observations = this.#unrecorded.splice(0).flat();
    if (observations.length === 0) return;
    for (const recorded of await recordHealth(context, observations, { byWorker: true })) {
      this.#logChange(recorded);
    }
  }

  #logChange({ target, before, next }: Recorded): void {
    const { log } = this.#parts;
    const { health, detail } = next.finding;
    if (next.doubt !== null) {
      if (!before?.doubt) log('warn', `${titleOf(target)} could not be checked: ${next.doubt}`);
    } else if (health !== (before?.finding.health ?? 'ok') || before?.doubt) {
      const words = `${titleOf(target)} is ${health}${detail ? `: ${detail}` : ''}`;
      log(health === 'ok' ? 'info' : 'warn', words);
    }
  }

  async #sync(view: View, signal: AbortSignal, controller: Controller): Promise<void> {
    const { runtime, log } = this.#parts;
    const context = this.#context(view, signal);
    const { errors } = await syncInventory(context, { controllers: [controller.name] });
    // Otherwise snapshots would pile up in memory whenever the store is slower than the controllers.
    await (await context.store()).flush();
    if (signal.aborted) return;
    this.#warnOf(errors, `${controller.name} could not be synced in full`);
    if (controller.type !== 'cloud' || errors.some((error) => error.console === null)) return;
    const timeout = AbortSignal.timeout(timerMs(runtime.settings.get(SWEEP_TIMEOUT)));
    const bounded = this.#context(view, AbortSignal.any([signal, timeout]));
    await syncCloudLatency(bounded, controller).catch((error: unknown) => {
      if (signal.aborted) return;
      log('warn', `${controller.name} gave no ISP metrics: ${toUnifiError(error).message}`);
    });
  }

  /**
   * Jobs share one view of the registry for a while, since loading it takes time in proportion to
   * the fleet.
   */
  #view(): Promise<View> {
    const { runtime, caller } = this.#parts;
    if (!this.#shared || Date.now() >= this.#shared.until) {
      const view = caller.identify().then(async (principal) => {
        const bounds = { signal: new AbortController().signal, mayWrite: false };
        return { principal, fleet: await Fleet.open(runtime, principal.scope.labels, bounds) };
      });
      this.#shared = { view, until: Date.now() + timerMs(runtime.settings.get(REGISTRY_REFRESH)) };
    }
    return this.#shared.view;
  }

  #context({ principal, fleet }: View, signal: AbortSignal): Context {
    const { runtime, caller } = this.#parts;
    const refuse = () => Promise.reject(new UnifiError('internal', 'A job only reads the fleet.'));
    return {
      runtime,
      settings: runtime.settings,
      caller,
      principal,
      callId: randomUUID(),
      signal,
      store: () => runtime.use(storeService),
      fleet: () => Promise.resolve(fleet.within({ signal })),
      progress: () => undefined,
      emit: undefined,
      deliver: refuse,
      reveal: refuse,
      call: refuse,
    };
  }
}
