import * as z from 'zod';
import { placeOf, type Target } from '../../fleet/model.ts';
import {
  alreadyUndone,
  type ChangeRecord,
  changesSeen,
  claiming,
  contentsOf,
} from '../../pipeline/undo-log.ts';
import { UNDO_RETENTION } from '../../platform/settings/undo.ts';
import { refusalOf } from '../../tool/authorise.ts';
import type { ConsoleContext, Context } from '../../tool/context.ts';
import { diffFields } from '../../tool/diff.ts';
import type { Plan } from '../../tool/plan.ts';
import { loadTool } from '../../tool/sources.ts';
import { type AnyWriteTool, defineTool, listOf } from '../../tool/tool.ts';
import { type Reversal, undoable, undoOf } from '../../tool/undo.ts';
import { ambiguous, listed } from '../../util/choose.ts';
import { hasCode, UnifiError } from '../../util/errors.ts';
import type { JsonObject } from '../../util/values.ts';
import { withPresentIds } from './id-remap.ts';

/** The reversing tool and its plan, which every step of an undo carries. */
interface Delegated {
  record: ChangeRecord;
  summary: string;
  tool: AnyWriteTool;
  input: JsonObject;
  plan: Plan<unknown>;
  formerId: string | undefined;
}

const undoTool = defineTool({
  name: 'undo',
  module: 'undo',
  tier: 'write',
  description:
    'Reverse an update, a creation or a deletion, by default your latest change. ' +
    'It needs the role that the reversing change itself needs, and refuses if the object has changed since.',
  tags: ['revert', 'roll back', 'restore', 'mistake', 'put back'],
  target: 'none',
  input: {
    call_id: z
      .string()
      .trim()
      .regex(
        /^[\da-f][\da-f-]{7,35}$/i,
        'expected the call_id of a change, or its first 8 characters',
      )
      .optional()
      .describe("The change's call_id, or its first 8 characters"),
  },
  async plan({ call_id }, context): Promise<Plan<Delegated>> {
    const record = await (call_id ? changeWithId(call_id, context) : latestChange(context));
    if (record.undone_by) throw alreadyUndone(record.call_id);
    const { summary, reversal } = await contentsOf(record, context);
    if (typeof reversal === 'string') {
      throw new UnifiError('unsupported', `"${summary}" cannot be undone. ${reversal}`, {
        hint: 'To reverse an earlier change, give its id from `unifi undo list`.',
      });
    }
    const { entry, tool } = await loadTool(context.runtime, reversal.tool);
    const refusal = refusalOf(entry, { ...context, channel: context.caller.channel });
    if (refusal) throw refusal;

    const reverser = tool as AnyWriteTool;
    const present = await withPresentIds(reversal, record, context);
    const input = z.object(tool.input).parse(present.input);
    const plan = await planReversal(reverser, input, present, await aimed(context, record.target));
    const data = { record, summary, tool: reverser, input, plan, formerId: present.formerId };
    const undoes = `This undoes ${record.call_id.slice(0, 8)}: ${summary}.`;
    const ownSummary = plan.preview?.summary;
    return {
      ...plan,
      steps: plan.steps.map((step) => ({ ...step, data })),
      standsFor: { target: record.target, tier: entry.tier },
      preview: {
        undoes: record.call_id,
        summary: typeof ownSummary === 'string' ? `${undoes} ${ownSummary}` : undoes,
      },
      unchanged: { undone: record.call_id },
    };
  },
  async apply(outer, context) {
    const { record, summary, tool, input, plan } = delegated(outer);
    const place = await aimed(context, record.target);
    const result = await claiming(record.call_id, context, () => tool.apply(plan, place, input));
    return { undone: record.call_id, summary, result: result as JsonObject };
  },
  async verify(outer, context, { result }) {
    const { record, tool, plan } = delegated(outer);
    const place = await aimed(context, record.target);
    return (await tool.verify?.(plan, place, result)) ?? { status: 'accepted' };
  },
});

export const undo = undoable(undoTool, {
  async reverse(outer: Plan<Delegated>, { result }, context: Context) {
    const { record, tool, plan, formerId: from } = delegated(outer);
    const place = await aimed(context, record.target);
    const made = result as JsonObject;
    const again = await undoOf(tool)?.reverse(plan, made, place);
    if (typeof again !== 'object') return again ?? 'Make the change again instead.';
    const to = made.id;
    return from && typeof to === 'string' ? { ...again, succession: { from, to } } : again;
  },
});

export const listChanges = defineTool({
  name: 'list_changes',
  module: 'undo',
  tier: 'read',
  description: 'List the latest changes, with the id by which to undo each and whether it can be.',
  tags: ['undo', 'recent', 'history', 'revert'],
  target: 'none',
  input: { limit: z.int().positive().default(20).describe('Return at most this many') },
  async run({ limit }, context) {
    const rows = [];
    for await (const record of changesSeen(context)) {
      const { summary, fields = [], reversal } = await contentsOf(record, context);
      const { call_id, tool, undone_by } = record;
      const standing = typeof reversal === 'string' ? 'permanent' : 'reversible';
      rows.push({
        call_id,
        tool,
        summary,
        fields,
        ...placeOf(record.target),
        state: undone_by ? 'undone' : standing,
        made_at: new Date(record.created_at).toISOString(),
        expires_at: new Date(record.expires_at).toISOString(),
      });
      if (rows.length === limit) break;
    }
    return listOf(rows);
  },
});

function delegated({ steps: [step] }: Plan<Delegated>): Delegated {
  if (!step) throw new Error('An undo that is applied has steps.');
  return step.data;
}

async function aimed(context: Context, target: Target): Promise<ConsoleContext> {
  const { console } = target;
  if (!console) throw new Error('Only a change to a console or a site can be reversed.');
  return { ...context, ...target, console, api: await (await context.fleet()).api(console) };
}

async function planReversal(
  tool: AnyWriteTool,
  input: JsonObject,
  { image, expect }: Reversal,
  place: ConsoleContext,
): Promise<Plan<unknown>> {
  let plan;
  try {
    const restored = image === undefined ? undefined : undoOf(tool)?.restore?.(input, image, place);
    plan = await (restored ?? tool.plan(input, place));
  } catch (error) {
    throw hasCode(error, 'not_found')
      ? changedSince(`something it needs is gone. ${error.message}`)
      : error;
  }
  if (!expect || plan.steps.length === 0) return plan;
  const now = Object.assign({}, ...plan.steps.map(({ before }) => before)) as JsonObject;
  const fields = diffFields(expect, now, '', plan.steps[0]?.sets).map(({ field }) => field);
  if (fields.length > 0) throw changedSince(`it has changed since, in ${listed(fields)}.`);
  return plan;
}

function changedSince(why: string): UnifiError {
  return new UnifiError('conflict', `Nothing was undone, because ${why}`, {
    hint: 'Undo the later changes first (see `unifi undo list`), or make the change by hand.',
  });
}

async function changeWithId(id: string, context: Context): Promise<ChangeRecord> {
  const found = [];
  for await (const record of changesSeen(context, id.toLowerCase())) found.push(record);
  const ids = found.map(({ call_id }) => call_id);
  if (ids.length > 1)
    throw ambiguous(`Several changes start with ${id}`, ids, 'Give the whole id.');
  if (!found[0]) throw noChange(`No change with the id ${id} is on record.`);
  return found[0];
}

/** Passing over undos lets one undo after another walk back through the changes. */
async function latestChange(context: Context): Promise<ChangeRecord> {
  for await (const record of changesSeen(context)) {
    const standing = record.tool !== undoTool.name && record.undone_by === null;
    if (standing && record.principal_id === context.principal.id) return record;
  }
  throw noChange('You have made no change that is still to be undone.');
}

function noChange(message: string): UnifiError {
  return new UnifiError('not_found', message, {
    hint: `See \`unifi undo list\`. A change is kept for as long as ${UNDO_RETENTION.name} says.`,
  });
}
