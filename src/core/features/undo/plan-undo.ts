// Plans the undo of one change. Reading the target also settles the change's outcome, and that of
// earlier tries at undoing it, where those were never learned.
import { CREDENTIAL_KEYS } from '../../platform/settings/access.ts';
import type { Context } from '../../tool/context.ts';
import type { Plan } from '../../tool/plan.ts';
import type { ForwardedPlan, Settlement } from '../../tool/tool.ts';
import type { Reversal } from '../../tool/undo.ts';
import { listed } from '../../util/choose.ts';
import { hasCode, UnifiError } from '../../util/errors.ts';
import type { JsonObject } from '../../util/values.ts';
import { type ChangeHistory, type ChangeRecord, isUnsettled, shortId } from './history.ts';
import { withPresentIds } from './id-remap.ts';
import {
  authoriseReversal,
  changedSince,
  fieldsChangedSince,
  planReversal,
  reversingTool,
} from './reversal.ts';

export async function planUndo(
  record: ChangeRecord,
  options: JsonObject,
  history: ChangeHistory,
  context: Context,
): Promise<ForwardedPlan> {
  const { summary, stored } = await requireReversible(record, history);
  const reversal = await withPresentIds(stored, record, history);
  const isOwnUndo = await authoriseReversal(reversal, record, context);
  const acting = await reversingTool(reversal, record, context, options);
  const tries = await history.undosOf(record);
  const { call_id } = record;
  const nothingToDo = (settles: Settlement[], detail: string): ForwardedPlan => ({
    steps: [],
    undoes: call_id,
    settles,
    preview: { undoes: call_id, summary: detail },
    unchanged: { undone: call_id, detail },
  });
  const undoneEarlier = (earlier: Settlement) =>
    nothingToDo(
      [earlier, { callId: call_id, state: 'applied', undoneBy: earlier.callId }],
      `An earlier undo of "${summary}" did take effect.`,
    );

  let plan: Plan<unknown>;
  try {
    plan = await planReversal(acting, reversal, context);
    // An action such as moving a camera is planned even where it would change nothing.
    const isIdle = plan.steps.every(({ diff }) => diff?.length === 0);
    if (isIdle && (isUnsettled(record) || tries.length > 0)) plan = { ...plan, steps: [] };
    requireUnchanged(plan, reversal, record, tries);
  } catch (error) {
    // The object may differ because an undo that was cut short has already put it back.
    const earlier = hasCode(error, 'conflict') && (await tookEffect(tries, reversal, context));
    if (earlier) return undoneEarlier(earlier);
    throw error;
  }

  if (plan.steps.length > 0) {
    return {
      ...plan,
      acting,
      isOwnUndo,
      undoes: call_id,
      formerId: reversal.formerId,
      settles: [
        { callId: call_id, state: 'applied' },
        ...tries
          .filter(isUnsettled)
          .map((one) => ({ callId: one.call_id, state: 'failed' as const })),
      ],
      preview: {
        ...plan.preview,
        undoes: call_id,
        summary: [`This undoes ${shortId(record)}: ${summary}.`, plan.preview?.summary]
          .filter((line) => typeof line === 'string')
          .join('\n'),
      },
      present: (result) => ({ undone: call_id, summary, result }),
    };
  }
  const earlier = await tookEffect(tries, reversal, context);
  if (earlier) return undoneEarlier(earlier);
  if (isUnsettled(record) && record.target) {
    return nothingToDo([{ callId: call_id, state: 'failed' }], `"${summary}" was never applied.`);
  }
  const settled = { callId: call_id, undoneBy: context.callId };
  const detail = `Nothing of "${summary}" is left to put back.`;
  // A reversal that skips what it cannot reach says so in warnings, and is worth another try.
  const { warnings = [] } = plan;
  return { ...nothingToDo(warnings.length > 0 ? [] : [settled], detail), warnings };
}

async function requireReversible(record: ChangeRecord, history: ChangeHistory) {
  const { contents, call_id, tool, undone_by } = record;
  if (undone_by) {
    throw new UnifiError('conflict', `Change ${call_id} has already been undone.`, {
      hint: 'To make it again, undo the undo: see `unifi undo list`.',
    });
  }
  if (!contents) {
    const message = `Change ${shortId(record)} (${tool}) cannot be undone: the key that encrypted its before-state is not available.`;
    throw new UnifiError('credential_key', message, {
      hint: `Add that key to ${CREDENTIAL_KEYS.name}, or make the change by hand.`,
    });
  }
  const { summary, reversal } = contents;
  if (typeof reversal === 'object') return { summary, stored: reversal };
  const doubt = isUnsettled(record) ? 'may have been applied, and ' : '';
  throw new UnifiError('unsupported', `"${summary}" ${doubt}cannot be undone. ${reversal}`, {
    hint: await history.hintBefore(record),
  });
}

/** The object must be as the change left it, or as an undo that stuck only in part left it. */
function requireUnchanged(
  plan: Plan<unknown>,
  reversal: Reversal,
  { contents }: ChangeRecord,
  tries: ChangeRecord[],
): void {
  const fields = fieldsChangedSince(plan, reversal, contents?.provisional);
  if (fields.length === 0) return;
  const left = tries.find(({ state }) => state === 'applied')?.contents?.reversal;
  if (typeof left === 'object' && left.expect && fieldsChangedSince(plan, left).length === 0)
    return;
  throw changedSince(`it has changed since, in ${listed(fields)}.`);
}

/** An earlier undo took effect if its own reversal now has something to do. */
async function tookEffect(
  tries: ChangeRecord[],
  { formerId: from }: Reversal,
  context: Context,
): Promise<Settlement | undefined> {
  for (const earlier of tries) {
    const { reversal: redo, provisional } = earlier.contents ?? {};
    if (typeof redo !== 'object') continue;
    const acting = await reversingTool(redo, earlier, context);
    const plan = await planReversal(acting, redo, context).catch((error: unknown) => {
      if (!hasCode(error, 'conflict')) throw error;
    });
    const [step] = plan?.steps ?? [];
    if (!plan || !step || fieldsChangedSince(plan, redo, provisional).length > 0) continue;
    const succession = from && step.objectId ? { from, to: step.objectId } : undefined;
    return { callId: earlier.call_id, state: 'applied', succession };
  }
  return undefined;
}
