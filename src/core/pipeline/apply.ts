// A confirmed change: journal with the audit attempt, apply, read back, journal with the outcome.
import { keyOf } from '../fleet/place-key.ts';
import type { Store, Writer } from '../platform/store/store.ts';
import type { JournalState } from '../platform/store/tables/journal.ts';
import { warnCaller } from '../tool/caller.ts';
import type { Plan, Preview, Verification } from '../tool/plan.ts';
import type { ActingTool, Settlement } from '../tool/tool.ts';
import { hasCode, messageOf, toUnifiError, UnifiError } from '../util/errors.ts';
import type { JsonObject } from '../util/values.ts';
import type { Call } from './call-state.ts';
import { contextAt } from './context-at.ts';
import { type Journal, type JournalContents, openJournal } from './journal.ts';
import { type ObjectLeases, objectsOf } from './object-leases.ts';
import type { PlannedChange } from './plan.ts';
import { SentRequests } from './sent-requests.ts';

/** An import may have 50,000 steps; a record names the first few and counts the rest. */
const AUDITED_STEPS = 50;
const NO_PLACE = { controller_id: '', console_id: '', site: '' };
const MAY_BE_MADE = 'The change may have been made.';

export function auditDetails({ plan_id, changes }: Preview): JsonObject {
  return { plan_id, steps: changes.length, changes: changes.slice(0, AUDITED_STEPS) };
}

/** Undefined, with nothing done, where the plan overlapped another change to its objects. */
export async function applyChange(
  call: Call,
  change: PlannedChange,
  leases: ObjectLeases,
): Promise<JsonObject | undefined> {
  const { plan, acting } = change;
  const journal = await openJournal(call.context());
  if (acting && plan.steps.length > 0) {
    return new Application(call, change, acting, leases, journal).run();
  }

  const recorded = await call.auditor.finished(
    { result: 'success', details: { changed: false } },
    plan.settles &&
      (async (writer) => {
        const objects = objectsOf(change, call.auditor.callId);
        if (!(await leases.takeIfUndisturbed(writer, objects))) return false;
        await journal.settle(writer, plan.settles ?? []);
        await leases.release(writer);
        return true;
      }),
  );
  return recorded ? { changed: false, ...plan.unchanged } : undefined;
}

class Application {
  readonly #call: Call;
  readonly #change: PlannedChange;
  readonly #acting: ActingTool;
  readonly #leases: ObjectLeases;
  readonly #journal: Journal;
  readonly #requests = new SentRequests();
  #contents: JournalContents;

  constructor(
    call: Call,
    change: PlannedChange,
    acting: ActingTool,
    leases: ObjectLeases,
    journal: Journal,
  ) {
    this.#call = call;
    this.#change = change;
    this.#acting = acting;
    this.#leases = leases;
    this.#journal = journal;
    this.#contents = { ...summaryOf(change.plan), reversal: '' };
  }

  async run(): Promise<JsonObject | undefined> {
    if (!(await this.#begin())) return undefined;
    const { plan } = this.#change;
    const { tool, input } = this.#acting;
    const { auditor } = this.#call;

    let result: JsonObject;
    try {
      result = { ...(await tool.apply(plan, await this.#context(true), input)) };
    } catch (error) {
      throw this.#failed(toUnifiError(error));
    }

    await this.#completeReversal(result);
    const { verification, wasRead } = await this.#readBack(result);
    this.#call.exitCode = tool.exitCode?.(result);
    // An undo that did not stick, or that nobody saw stick, can be tried again.
    const stuck = wasRead && verification?.status !== 'mismatch' && !this.#call.exitCode;
    const undone = plan.undoes && stuck ? [{ callId: plan.undoes, undoneBy: auditor.callId }] : [];
    await auditor.finished(
      { result: 'success', details: verification && { verification } },
      this.#ending('applied', undone),
    );
    const receipt = { ...(verification && { verification }), call_id: auditor.callId };
    return { ...(plan.present?.(result) ?? result), ...receipt };
  }

  /** One transaction takes the leases, and writes the journal row and the audit attempt. */
  async #begin(): Promise<boolean> {
    const { plan, preview } = this.#change;
    const { tool, input } = this.#acting;
    const { auditor, request } = this.#call;
    const { undo } = tool;
    this.#contents.provisional = true;
    this.#contents.reversal =
      typeof undo === 'string' ? undo : await undo.reverse(plan, await this.#context(), input);
    // After a kill, undo finds the target in the store, so a site that was just learned goes first.
    if (this.#acting.target) await this.#inStore((store) => store.flush());
    request.signal.throwIfAborted();
    return auditor.attempt(auditDetails(preview), async (writer) => {
      const objects = objectsOf(this.#change, auditor.callId);
      if (!(await this.#leases.takeIfUndisturbed(writer, objects))) return false;
      await this.#journal.deleteExpired(writer);
      await this.#journal.settle(writer, plan.settles ?? []);
      await this.#save(writer, 'pending');
      return true;
    });
  }

  /** The change is made, so a failure here leaves the provisional reversal in place. */
  async #completeReversal(result: JsonObject): Promise<void> {
    const { plan } = this.#change;
    const { undo } = this.#acting.tool;
    if (typeof undo !== 'object') return;
    try {
      const reversal =
        (await undo.afterApply?.(plan, result, await this.#context())) ?? this.#contents.reversal;
      const [from, to] = [plan.formerId, result.id];
      const isRecreated = typeof reversal === 'object' && from && typeof to === 'string';
      this.#contents.reversal = isRecreated ? { ...reversal, succession: { from, to } } : reversal;
      this.#contents.provisional = false;
    } catch (error) {
      warnCaller(this.#call, `The change was made, but its undo may fail. ${messageOf(error)}`);
    }
  }

  async #readBack(result: JsonObject): Promise<{ verification?: Verification; wasRead: boolean }> {
    const { tool } = this.#acting;
    if (!tool.verify) return { wasRead: true };
    // A read-back may wait for minutes and be killed. If this write fails, the row stays pending.
    await this.#inStore((store) => store.write((writer) => this.#save(writer, 'sent')));
    try {
      const verification = await tool.verify(this.#change.plan, await this.#context(), result);
      return { verification, wasRead: true };
    } catch (error) {
      // The change was made, so a failed read-back must not report it as failed.
      const detail = `It could not be read back: ${messageOf(error)}`;
      return { verification: { status: 'accepted', detail }, wasRead: false };
    }
  }

  /** Has the outcome journaled with the audit record, and gives the error to report. */
  #failed(error: UnifiError): UnifiError {
    const { auditor } = this.#call;
    const { tool, target } = this.#acting;
    // Without a target, a tool may work through other calls or servers, which are not watched.
    const isUnwatched = !target && hasCode(error, 'interrupted', 'timeout');
    const isUnknown = this.#requests.anyPossiblyApplied || isUnwatched;
    const tellsLater = typeof tool.undo === 'object' && tool.undo.sentNothing !== undefined;
    auditor.onFailure = {
      details: isUnknown ? { outcome: 'unknown' } : undefined,
      also: this.#ending(isUnknown || tellsLater ? 'unknown' : 'failed'),
    };
    return isUnknown ? this.#withUnknownOutcome(error) : error;
  }

  #withUnknownOutcome(error: UnifiError): UnifiError {
    const { code, message, status, details } = error;
    const { callId } = this.#call.auditor;
    const undoId = (this.#change.plan.undoes ?? callId).slice(0, 8);
    const isUseful = error.hint !== undefined && !/^Try again|^The change may/.test(error.hint);
    const hint = [
      MAY_BE_MADE,
      isUseful ? error.hint : 'Read the current state before trying again.',
      typeof this.#contents.reversal === 'object' &&
        `\`unifi undo ${undoId}\` finds out, and puts back what was there.`,
    ];
    return new UnifiError(code, message, {
      hint: hint.filter(Boolean).join(' '),
      status,
      details: { ...details, call_id: callId, outcome: 'unknown' },
      cause: error,
    });
  }

  #ending(state: JournalState, settlements: Settlement[] = []) {
    return async (writer: Writer) => {
      // Nothing can be undone, so the before-state is not kept.
      if (state === 'failed') this.#contents.reversal = 'It changed nothing.';
      await this.#save(writer, state);
      await this.#journal.settle(writer, settlements);
      await this.#leases.release(writer);
      return true;
    };
  }

  #save(writer: Writer, state: JournalState): Promise<void> {
    const { auditor, entry, principal, request } = this.#call;
    const { target } = this.#acting;
    const row = {
      call_id: auditor.callId,
      parent_id: request.parentId ?? null,
      tool: entry.name,
      principal_id: principal.id,
      ...(target ? keyOf(target) : NO_PLACE),
      state,
      undoes: this.#change.plan.undoes ?? null,
    };
    return this.#journal.save(writer, row, this.#contents);
  }

  /** For work that may fail without failing the change. */
  async #inStore(work: (store: Store) => Promise<void>): Promise<void> {
    await this.#call
      .context()
      .store()
      .then(work)
      .catch(() => undefined);
  }

  #context(mayWrite = false) {
    const { tool, target } = this.#acting;
    const context = this.#call.context({
      mayWrite,
      aroundWrite: async (send) => {
        await this.#leases.requireHeld();
        context.signal.throwIfAborted();
        return this.#requests.watch(send);
      },
    });
    return contextAt(context, tool.target, target, this.#call.selection);
  }
}

function summaryOf({ steps }: Plan<unknown>): Pick<JournalContents, 'summary' | 'fields'> {
  const more = steps.length > 1 ? `, and ${steps.length - 1} more` : '';
  const changed = steps.flatMap(({ before, diff = [] }) => (before ? diff : []));
  return {
    summary: `${steps[0]?.summary ?? ''}${more}`,
    fields: [...new Set(changed.map(({ field }) => field))],
  };
}
