// Makes one step exactly once. It is recorded as under way before its request leaves. After a
// crash, it is retried only if the controller shows that it was not applied.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Runtime } from '../../platform/runtime.ts';
import { ROLLOUT_SETTLE } from '../../platform/settings/rollout.ts';
import { WAIT_INTERVAL } from '../../platform/settings/wait.ts';
import { vaultService } from '../../platform/store/vault.ts';
import type { ExpectedOutage, Preview, Verification } from '../../tool/plan.ts';
import { UnifiError } from '../../util/errors.ts';
import { type JsonObject, timerMs } from '../../util/values.ts';
import { newMute } from '../monitoring/health/mutes.ts';
import type { RolloutCaller } from './caller.ts';
import { describeMismatch, siteErrorOf } from './failures.ts';
import { jobFor } from './jobs/index.ts';
import type { Readiness, Ready, AnyJob, AnyTask } from './jobs/job.ts';
import { type Rollout, type RolloutStep, shortId, type SiteWork, storable } from './model.ts';
import { openSecret } from './secrets.ts';
import type { RolloutStore, StepFields } from './store.ts';

const GONE = 'The site is no longer registered, or has left the labels that this caller may use.';
const NEVER_SENT = { sent_at: null, accepted: 0 };

/** The window closed, or the rollout stopped, while the step was being planned. */
class TurnMissed extends Error {}

export interface StepParts {
  runtime: Runtime;
  rollout: Rollout;
  rolloutStore: RolloutStore;
  caller: RolloutCaller;
  signal: AbortSignal;
  /** Whether a step at this site may start now. */
  mayStart: (site: SiteWork) => boolean;
}

export class Steps {
  readonly #parts: StepParts;

  constructor(parts: StepParts) {
    this.#parts = parts;
  }

  /** Takes a pending step to its end, or leaves it pending if it may no longer start. */
  async perform(site: SiteWork, step: RolloutStep): Promise<void> {
    const { mayStart, rollout } = this.#parts;
    let blockedSince: number | undefined;
    while (mayStart(site)) {
      const task = await this.#taskOf(site, step);
      if (!task) return this.end(step, 'skipped', GONE);
      let found: Readiness | UnifiError | undefined = await this.#prepare(task);
      if (found instanceof UnifiError) return this.end(step, 'failed', found.message);
      while (found?.status === 'ready') found = await this.#send(task, found);
      if (!found) return;
      if (found.status === 'done') return this.end(step, 'verified', found.detail);
      blockedSince ??= Date.now();
      const timedOut = Date.now() - blockedSince >= rollout.terms.wait_timeout_seconds * 1000;
      if (found.status === 'obsolete' || timedOut) return this.end(step, 'skipped', found.detail);
      await this.#pause();
    }
  }

  /** Finds out what became of a step that an earlier run left under way. It sends nothing. */
  async settle(site: SiteWork, step: RolloutStep): Promise<void> {
    const task = await this.#taskOf(site, step);
    if (!task) return this.end(step, 'failed', `It could not be read back. ${GONE}`);
    // Our own interruption is no fault of the site's, so it does not count as a failure.
    if (await this.#follow(task, { ifUnknowable: 'skipped' })) return;
    await this.#close(step, { state: 'pending', ...NEVER_SENT });
  }

  end(
    step: RolloutStep,
    state: 'verified' | 'failed' | 'skipped',
    detail: string,
    more?: StepFields,
  ) {
    return this.#close(step, { state, detail: storable(detail), ended_at: Date.now(), ...more });
  }

  #jobOf({ change }: RolloutStep): AnyJob {
    return jobFor(this.#parts.rollout.kind, change);
  }

  async #taskOf(site: SiteWork, step: RolloutStep): Promise<AnyTask | undefined> {
    const { caller, rolloutStore, runtime } = this.#parts;
    const place = await caller.at(site, this.#jobOf(step).toolOf(step.change));
    const vault = await runtime.use(vaultService);
    const secret = await openSecret(rolloutStore.store.read, vault, { ...step, holds: 'new' });
    return place && { ...step.change, place, site, step, secret };
  }

  async #prepare(task: AnyTask): Promise<Readiness | UnifiError> {
    try {
      return await this.#jobOf(task.step).prepare(task);
    } catch (error) {
      return this.#siteError(error);
    }
  }

  /** Gives what to do instead, where nothing was sent because the site has changed. */
  async #send(task: AnyTask, ready: Ready): Promise<Readiness | undefined> {
    const { step } = task;
    const callId = randomUUID();
    // The pipeline wraps whatever its hook throws, and the runner needs the error itself.
    let notBegun: Error | undefined;
    const beforeApply = (preview: Preview, outage?: ExpectedOutage) =>
      this.#begin(task, ready.outage ?? outage, callId, preview).catch((error: unknown) => {
        throw (notBegun = error as Error);
      });
    let result: JsonObject;
    try {
      result = await this.#parts.caller.apply(ready.call, { callId, beforeApply });
    } catch (thrown) {
      if (notBegun && !(notBegun instanceof TurnMissed)) throw notBegun;
      if (!notBegun) return this.#afterError(task, this.#siteError(thrown));
      if (step.state === 'underway') await this.#close(step, { state: 'pending', ...NEVER_SENT });
      return undefined;
    }
    await this.#afterResult(task, result);
    return undefined;
  }

  async #begin(
    { site, step, place }: AnyTask,
    outage: ExpectedOutage | undefined,
    callId: string,
    plan: Preview,
  ) {
    const { rolloutStore, rollout, mayStart } = this.#parts;
    if (plan.changes.length === 0) return;
    const now = Date.now();
    const mute = {
      until: now + timerMs(rollout.terms.wait_timeout_seconds + (outage?.seconds ?? 0)),
      reason: `Rollout ${shortId(rollout.id)}: ${storable(step.change.summary)}`,
      owner: muteOwner(step),
    };
    const fields = {
      state: 'underway',
      call_id: callId,
      plan_id: plan.plan_id,
      sent_at: now,
    } as const;
    const begun = await rolloutStore.updateStep(step, fields, async (writer) => {
      if (!mayStart(site)) return false;
      for (const device of outage?.devices ?? []) {
        const insert = writer.insertInto('mutes').values(newMute(place, { ...mute, device }));
        await insert.onConflict((conflict) => conflict.doNothing()).execute();
      }
      return true;
    });
    if (!begun) throw new TurnMissed();
  }

  async #afterError(task: AnyTask, error: UnifiError): Promise<Readiness | undefined> {
    const { step } = task;
    // A step that has begun may still wait for another change to its object, and be planned again.
    if (step.state === 'underway' && error.code === 'plan_changed') {
      await this.#close(step, { state: 'pending', ...NEVER_SENT });
    }
    const instead = step.state === 'pending' && this.#jobOf(step).reconsider?.(task, error);
    if (instead) return instead;
    const mayHaveArrived = error.details?.outcome === 'unknown';
    if (!mayHaveArrived || !(await this.#follow(task, { ifUnknowable: 'failed' }))) {
      await this.end(step, 'failed', error.message, NEVER_SENT);
    }
    return undefined;
  }

  async #afterResult(task: AnyTask, result: JsonObject): Promise<void> {
    const { step } = task;
    if (result.changed === false)
      return this.end(step, 'verified', 'It was already right.', NEVER_SENT);
    const verification = result.verification as Verification | undefined;
    const accepted = { accepted: 1 };
    if (verification?.status === 'verified')
      return this.end(step, 'verified', 'Read back.', accepted);
    if (verification?.status === 'mismatch') {
      return this.end(step, 'failed', describeMismatch(verification), accepted);
    }
    await this.#parts.rolloutStore.updateStep(step, accepted);
    await this.#follow(task, { ifUnknowable: 'failed' });
  }

  /** Watches until the step has ended. False, leaving it open, if its request never arrived. */
  async #follow(
    task: AnyTask,
    { ifUnknowable }: { ifUnknowable: 'failed' | 'skipped' },
  ): Promise<boolean> {
    const { rollout, runtime } = this.#parts;
    const { step } = task;
    const settleSeconds = runtime.settings.get(ROLLOUT_SETTLE);
    const timeout = Math.max(rollout.terms.wait_timeout_seconds, step.accepted ? 0 : settleSeconds);
    const endings = { done: 'verified', failed: 'failed', unknowable: ifUnknowable } as const;
    let arrived = step.accepted === 1;
    for (;;) {
      const seconds = (Date.now() - (step.sent_at ?? 0)) / 1000;
      // The target may be the console itself, or on the way to it, so silence is expected for a time.
      const { status, detail } = await this.#jobOf(step)
        .observe(task, seconds)
        .catch((error: unknown) => ({
          status: 'silent' as const,
          detail: this.#siteError(error).message,
        }));
      arrived ||= status === 'working';
      if (status === 'done' || status === 'failed' || status === 'unknowable') {
        await this.end(step, endings[status], detail);
        return true;
      }
      if (status === 'unchanged' && !arrived && seconds >= settleSeconds) return false;
      if (seconds >= timeout) {
        await this.end(step, 'failed', `Gave up after ${timeout}s. ${detail}`);
        return true;
      }
      await this.#pause();
    }
  }

  async #close(step: RolloutStep, fields: StepFields): Promise<void> {
    await this.#parts.rolloutStore.updateStep(step, fields, async (writer) => {
      await writer.deleteFrom('mutes').where('owner', '=', muteOwner(step)).execute();
      return true;
    });
  }

  #siteError(thrown: unknown): UnifiError {
    return siteErrorOf(thrown, this.#parts.signal);
  }

  #pause(): Promise<void> {
    const { runtime, signal } = this.#parts;
    return sleep(timerMs(runtime.settings.get(WAIT_INTERVAL)), undefined, { signal });
  }
}

const muteOwner = ({ rollout_id, number }: RolloutStep) => `${rollout_id}/${number}`;
