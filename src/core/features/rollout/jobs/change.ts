// The job for any planned call. The engine plans, applies and verifies it, and its journal row says
// what became of a call that was cut short.
import { openJournal, planCall, type PlannedCall } from '../../../pipeline/index.ts';
import { UNDO_RETENTION } from '../../../platform/settings/undo.ts';
import type { ConsoleContext } from '../../../tool/context.ts';
import type { Preview } from '../../../tool/plan.ts';
import { type ErrorCode, hasCode } from '../../../util/errors.ts';
import { hashOfShown } from '../call-step.ts';
import type { RolloutJob, StepObservation, Task } from './job.ts';

type CallTask = Task<unknown, PlannedCall, ConsoleContext>;

/** From a call that could be planned earlier, these mean that somebody has changed the site. */
const OVERTAKEN: ErrorCode[] = ['not_found', 'conflict', 'ambiguous', 'invalid_input'];

const READ_BACK = { status: 'done', detail: 'Read back.' } as const;
const NO_TRACE = { status: 'unchanged', detail: 'The change is not there.' } as const;

export const changeJob: RolloutJob<unknown, PlannedCall, ConsoleContext> = {
  toolOf: ({ call }) => call?.tool ?? '',

  prepare({ site, secret: call }) {
    const unmet = site.steps.find(
      ({ change, state }) => state !== 'verified' && call.dependsOn.includes(change.call?.id ?? ''),
    );
    if (!unmet) return { status: 'ready', call };
    return {
      status: 'obsolete',
      detail: `It needs a step that was not made: ${unmet.change.summary}.`,
    };
  },

  reconsider({ call: facts, secret: call }, { code, status, message, details }) {
    if (code !== 'plan_changed') {
      const wasPlanned = call.planId !== undefined || call.tool === 'undo';
      const isOvertaken = wasPlanned && status === undefined && OVERTAKEN.includes(code);
      return isOvertaken ? { status: 'obsolete', detail: message } : undefined;
    }
    const now = details?.plan as Preview;
    // A rollout may take days, and an edit to another field of the object is no reason to skip it.
    const isSame = facts?.shown !== undefined && facts.shown === hashOfShown(now);
    if (now.plan_id !== call.planId && (isSame || now.changes.length === 0)) {
      return { status: 'ready', call: { ...call, planId: now.plan_id } };
    }
    return { status: 'obsolete', detail: 'It has been changed since the rollout was planned.' };
  },

  async observe(task, secondsSinceSent) {
    const { place, step } = task;
    const row = await (await openJournal(place)).find(step.call_id ?? '');
    const mayHaveExpired = secondsSinceSent >= place.settings.get(UNDO_RETENTION);
    // The journal row is written before the request leaves.
    if (row ? row.state === 'failed' : !mayHaveExpired) return NO_TRACE;

    const accepted = step.accepted === 1 || row?.state === 'sent' || row?.state === 'applied';
    const { again, isGone } = await planAgain(task);
    if (again?.changes.length === 0) return READ_BACK;
    if (row && task.call?.reversible) return observeByReversal(task, again, accepted);
    if (isGone) return { status: 'done', detail: 'What it named is gone.' };
    return accepted
      ? { status: 'done', detail: 'Accepted. It cannot be read back.' }
      : { status: 'unknowable', detail: 'It may have been sent, so it is not sent again.' };
  },
};

/** No plan where the call no longer fits the site. Only `isGone` shows that it took effect. */
async function planAgain({ place, secret: { tool, input, target } }: CallTask) {
  try {
    const origin = { ...place, caller: { ...place.caller, readsBack: true } };
    return { again: (await planCall(origin, tool, input, target)).preview };
  } catch (error) {
    if (hasCode(error, ...OVERTAKEN)) return { isGone: error.code === 'not_found' };
    throw error;
  }
}

/** A reversal has steps only if the change was made. */
async function observeByReversal(
  { place, step, secret: call }: CallTask,
  again: Preview | undefined,
  accepted: boolean,
): Promise<StepObservation> {
  const journal = await openJournal(place);
  const undoneCall = call.tool === 'undo' && (await journal.find(String(call.input.call_id)));
  if (undoneCall && undoneCall.undone_by) return READ_BACK;
  let reversal: Preview;
  try {
    reversal = (await planCall(place, 'undo', { call_id: step.call_id })).preview;
  } catch (error) {
    if (!hasCode(error, 'conflict', 'unsupported', 'forbidden')) throw error;
    return { status: 'failed', detail: `It could not be read back. ${error.message}` };
  }
  if (reversal.changes.length === 0) {
    return accepted
      ? { status: 'working', detail: 'It was accepted, but is not there.' }
      : NO_TRACE;
  }
  // A creation that allows duplicates plans the same again. An update plans what did not stick.
  const isPartial = again !== undefined && again.plan_id !== step.plan_id;
  return isPartial ? { status: 'failed', detail: 'Only part of the change is there.' } : READ_BACK;
}
