// Plans a journaled reversal against the target as it is now.
import * as z from 'zod';
import { contextAt } from '../../pipeline/index.ts';
import { mayUse, refusalOf } from '../../tool/authorise.ts';
import type { Context } from '../../tool/context.ts';
import { diffFields, holds } from '../../tool/diff.ts';
import type { Plan } from '../../tool/plan.ts';
import { loadTool, resolveEntry } from '../../tool/sources.ts';
import type { ActingTool } from '../../tool/tool.ts';
import type { Reversal } from '../../tool/undo.ts';
import { listed } from '../../util/choose.ts';
import { hasCode, invalid, UnifiError } from '../../util/errors.ts';
import type { JsonObject } from '../../util/values.ts';
import type { ChangeRecord } from './history.ts';

/** The tool that reverses a change, with `options` laid over the journaled input. */
export async function reversingTool(
  reversal: Reversal,
  { target }: ChangeRecord,
  context: Context,
  options: JsonObject = {},
): Promise<ActingTool> {
  const { tool } = await loadTool(context.runtime, reversal.tool);
  if (!('apply' in tool)) throw new Error(`${reversal.tool} cannot reverse a change.`);
  const foreign = Object.keys(options).filter((name) => !(name in tool.input));
  if (foreign.length > 0) {
    throw invalid(`Only the undo of a rollout takes ${listed(foreign)}.`, 'Leave that out.');
  }
  // With an image, the tool's `restore` needs only a part of its input.
  const schema = z.object(tool.input);
  const given = { ...reversal.input, ...options };
  const input = (reversal.image === undefined ? schema : schema.partial()).parse(given);
  if (reversal.image === undefined) tool.check?.(input);
  return { tool, input, target };
}

/** Throws unless the caller may use the reversing tool. True if that is as the maker of the change. */
export async function authoriseReversal(
  { tool }: Reversal,
  record: ChangeRecord,
  context: Context,
): Promise<boolean> {
  const auth = { ...context, channel: context.caller.channel };
  const { entry, tool: reversing } = await loadTool(context.runtime, tool);
  // An undo's record does not say which role it took, so undoing one gets no waiver.
  const isOwn = record.principal_id === context.principal.id && record.tool !== 'undo';
  const losesData = 'impact' in reversing && reversing.impact === 'data-loss';
  const maker = isOwn && !losesData && (await resolveEntry(context.runtime, record.tool));
  const isOwnUndo = entry.tier === 'destructive' && !!maker && mayUse(maker, auth);
  const refusal = refusalOf(entry, { ...auth, isOwnUndo });
  if (refusal) throw refusal;
  return isOwnUndo;
}

export async function planReversal(
  { tool, input, target }: ActingTool,
  { image }: Reversal,
  context: Context,
): Promise<Plan<unknown>> {
  const place = await contextAt(context, tool.target, target);
  try {
    const { undo } = tool;
    const isRestored = image !== undefined && typeof undo === 'object';
    return await ((isRestored ? undo.restore?.(input, image, place) : undefined) ??
      tool.plan(input, place));
  } catch (error) {
    throw hasCode(error, 'not_found')
      ? changedSince(`something it needs is gone. ${error.message}`)
      : error;
  }
}

/** The fields in which the object is no longer as the change left it. */
export function fieldsChangedSince(
  { steps }: Plan<unknown>,
  { expect }: Reversal,
  provisional = false,
): string[] {
  if (!expect || steps.length === 0) return [];
  const now = Object.assign({}, ...steps.map(({ before }) => before)) as JsonObject;
  const sets = steps[0]?.sets;
  // Only what was asked for is known, and the controller may have added fields of its own.
  if (provisional && holds(now, expect, sets)) return [];
  return diffFields(expect, now, '', sets).map(({ field }) => field);
}

export function changedSince(why: string): UnifiError {
  return new UnifiError('conflict', `Nothing was undone, because ${why}`, {
    hint: 'Undo the later changes first (see `unifi undo list`), or make the change by hand.',
  });
}
