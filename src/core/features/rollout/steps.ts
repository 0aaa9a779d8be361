// One step, made exactly once. It is on record as under way before its request leaves, and from
// then on only reading the target can make it due again.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Runtime } from '../../platform/runtime.ts';
import { ROLLOUT_SETTLE } from '../../platform/settings/rollout.ts';
import { UNDO_RETENTION } from '../../platform/settings/undo.ts';
import { WAIT_INTERVAL } from '../../platform/settings/wait.ts';
import type { Writer } from '../../platform/store/store.ts';
import { vaultService } from '../../platform/store/vault.ts';
import type { Verification } from '../../tool/plan.ts';
import { type ErrorCode, toUnifiError, UnifiError } from '../../util/errors.ts';
import { timerMs } from '../../util/values.ts';
import { newMute } from '../monitoring/health/mutes.ts';
import type { RolloutCaller } from './caller.ts';
import type { Readiness, Ready, RolloutJob, StepObservation, Task } from './jobs/job.ts';
import {
  type RolloutOptions,
  type RolloutStep,
  shortId,
  type SiteWork,
  storable,
} from './model.ts';
import { openSecret, sealSecret } from './secrets.ts';
import type { RolloutStore, StepFields } from './store.ts';

/** Trouble on this side, which says nothing of the step and would meet every other step too. */
const OUR_TROUBLE: ErrorCode[] = [
  'interrupted',
  'store_error',
  'audit_unavailable',
  'credential_key',
  'invalid_setting',
  'internal',
];
/** After these, the request may or may not have reached the controller. */
const LOST_REPLY: ErrorCode[] = [
  'unreachable',
  'timeout',
  'unavailable',
  'console_offline',
  'bad_response',
];
const GONE = 'The site is no longer registered, or has left the labels that this caller may use.';
const NEVER_SENT = { sent_at: null, accepted: 0 };

export interface StepParts {
  runtime: Runtime;
  rolloutStore: RolloutStore;
  caller: RolloutCaller;
  job: RolloutJob;
  terms: RolloutOptions;
  signal: AbortSignal;
  /** Waits for the window. False where the site's steps may no longer start. */
  awaitTurn: (site: SiteWork) => Promise<boolean>;
  /** Whether one may start this instant. */
  mayStart: (site: SiteWork) => boolean;
}

type AnyTask = Task<unknown, unknown>;

export class Steps {
  readonly #parts: StepParts;

  constructor(parts: StepParts) {
    this.#parts = parts;
  }

  /** Takes a pending step to its end, or leaves it pending if the rollout stops first. */
  async perform(site: SiteWork, step: RolloutStep): Promise<void> {
    const { awaitTurn, job, terms } = this.#parts;
    let blockedSince: number | undefined;
    while (await awaitTurn(site)) {
      const task = await this.#taskOf(site, step);
      if (!task) return this.end(step, 'skipped', GONE);
      const found: Readiness | UnifiError = await job.prepare(task).catch(this.#theirs);
      if (found instanceof UnifiError) return this.end(step, 'failed', found.message);
      if (found.status === 'ready') {
        if (await this.#begin(site, step, task, found)) return this.#send(step, task, found);
        continue;
      }
      if (found.status === 'done') return this.end(step, 'verified', found.detail);
      blockedSince ??= Date.now();
      const hopeless = Date.now() - blockedSince >= terms.wait_timeout_seconds * 1000;
      if (found.status === 'obsolete' || hopeless) return this.end(step, 'skipped', found.detail);
      await this.#pause();
    }
  }

  /** Finds out what became of a step that an earlier run left under way. It sends nothing. */
  async settle(site: SiteWork, step: RolloutStep): Promise<void> {
    const task = await this.#taskOf(site, step);
    if (!task) return this.end(step, 'failed', `It could not be read back. ${GONE}`);
    if (await this.#follow(step, task)) return;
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

  async #taskOf(site: SiteWork, step: RolloutStep): Promise<AnyTask | undefined> {
    const { caller: agent, job, rolloutStore: ledger, runtime } = this.#parts;
    const place = await agent.at(site, job.tool);
    const vault = await runtime.use(vaultService);
    const secret = await openSecret(ledger.store.read, vault, { ...step, holds: 'new' });
    return place && { ...step.change, place, secret };
  }

  /** False if the window has closed, or the rollout has stopped, while the target was being read. */
  async #begin(
    site: SiteWork,
    step: RolloutStep,
    { place }: AnyTask,
    { outage = [], before }: Ready,
  ) {
    const { rolloutStore: ledger, runtime, terms, mayStart } = this.#parts;
    const [vault, now] = [await runtime.use(vaultService), Date.now()];
    const mute = {
      until: now + timerMs(terms.wait_timeout_seconds),
      reason: `Rollout ${shortId(ledger.id)} is upgrading ${storable(step.change.name)}`,
      owner: muteOwner(step),
    };
    const mutes = outage.map((device) => newMute(place, { ...mute, device }));
    const keepUntil = now + Math.ceil(runtime.settings.get(UNDO_RETENTION) * 1000);
    const image =
      before !== undefined && sealSecret(vault, { ...step, holds: 'before' }, before, keepUntil);

    const fields = { state: 'underway', call_id: randomUUID(), sent_at: now } as const;
    return ledger.updateStep(step, fields, async (writer) => {
      if (!mayStart(site)) return false;
      for (const row of mutes) {
        const insert = writer.insertInto('mutes').values(row);
        await insert.onConflict((conflict) => conflict.doNothing()).execute();
      }
      if (image) {
        const insert = writer.insertInto('rollout_secrets').values(image);
        await insert.onConflict((conflict) => conflict.column('id').doUpdateSet(image)).execute();
      }
      return true;
    });
  }

  async #send(step: RolloutStep, task: AnyTask, { input }: Ready): Promise<void> {
    const { caller: agent, job, rolloutStore: ledger } = this.#parts;
    const sending = agent.send(job.tool, input, task.place.site, step.call_id ?? '');
    const result = await sending.catch(this.#theirs);
    if (result instanceof UnifiError) {
      const uncertain = LOST_REPLY.includes(result.code) || (result.status ?? 0) >= 500;
      if (uncertain && (await this.#follow(step, task))) return;
      return this.end(step, 'failed', result.message, NEVER_SENT);
    }

    const {
      status,
      detail,
      mismatches = [],
    } = (result.verification ?? {}) as Partial<Verification>;
    if (status === 'verified') return this.end(step, 'verified', 'Read back.', { accepted: 1 });
    if (status === 'mismatch') {
      const fields = mismatches.map(({ field }) => field).join(', ');
      const why = detail ?? `It was accepted, but reads back otherwise in ${fields}.`;
      return this.end(step, 'failed', why, { accepted: 1 });
    }
    await ledger.updateStep(step, { accepted: 1 });
    await this.#follow(step, task);
  }

  /** Watches until the step has ended. False, leaving it open, if its request never arrived. */
  async #follow(step: RolloutStep, task: AnyTask): Promise<boolean> {
    const { job, terms, runtime } = this.#parts;
    const settleSeconds = runtime.settings.get(ROLLOUT_SETTLE);
    const patience = Math.max(terms.wait_timeout_seconds, step.accepted ? 0 : settleSeconds);
    let stirred = step.accepted === 1;
    for (;;) {
      const seconds = (Date.now() - (step.sent_at ?? 0)) / 1000;
      // The target may be the console itself, or the way to it, so silence is expected for a time.
      const seen: StepObservation | UnifiError = await job
        .observe(task, seconds)
        .catch(this.#theirs);
      const { status, detail } =
        seen instanceof UnifiError ? { status: 'silent', detail: seen.message } : seen;
      stirred ||= status === 'working';
      if (status === 'unchanged' && !stirred && seconds >= settleSeconds) return false;
      if (status === 'done' || status === 'failed' || seconds >= patience) {
        const late = status === 'done' || status === 'failed' ? '' : `Gave up after ${patience}s. `;
        await this.end(step, status === 'done' ? 'verified' : 'failed', late + detail);
        return true;
      }
      await this.#pause();
    }
  }

  async #close(step: RolloutStep, fields: StepFields): Promise<void> {
    const unmute = async (writer: Writer) => {
      await writer.deleteFrom('mutes').where('owner', '=', muteOwner(step)).execute();
      return true;
    };
    await this.#parts.rolloutStore.updateStep(step, fields, unmute);
  }

  /** Returns an error that is about the step's own controller, and throws any other. */
  readonly #theirs = (thrown: unknown): UnifiError => {
    this.#parts.signal.throwIfAborted();
    const error = toUnifiError(thrown);
    if (OUR_TROUBLE.includes(error.code)) throw error;
    return error;
  };

  #pause(): Promise<void> {
    const { runtime, signal } = this.#parts;
    return sleep(timerMs(runtime.settings.get(WAIT_INTERVAL)), undefined, { signal });
  }
}

const muteOwner = ({ rollout_id, number }: RolloutStep) => `${rollout_id}/${number}`;
