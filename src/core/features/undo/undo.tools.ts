import * as z from 'zod';
import { placeOf } from '../../fleet/model.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { isObject } from '../../util/values.ts';
import { paceInputs } from '../rollout/inputs.ts';
import { ChangeHistory, type ChangeRecord, isUnsettled } from './history.ts';
import { planUndo } from './plan-undo.ts';

/** Without their defaults, so that a rollout is undone at its own pace unless told otherwise. */
const rolloutInputs = Object.fromEntries(
  Object.entries(paceInputs(0)).map(([name, schema]) => {
    const bare: z.ZodType = schema instanceof z.ZodDefault ? schema.unwrap().optional() : schema;
    const meta = schema.meta();
    return [name, bare.meta({ ...meta, description: `For a rollout. ${meta?.description ?? ''}` })];
  }),
);

export const undo = defineTool({
  name: 'undo',
  module: 'undo',
  tier: 'write',
  description:
    'Reverse an update, a creation, a deletion or a rollout, by default your latest change. ' +
    "A risky reversal, or that of another's change, needs the role of the reversing change. It refuses if the object has changed since.",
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
    ...rolloutInputs,
  },
  async forward({ call_id, ...options }, context, earlier) {
    const history = await ChangeHistory.open(context);
    // When planned again, it must not move on to another change because this one was undone.
    const id = earlier?.undoes ?? call_id;
    const record = await (id ? history.withId(id) : history.latest());
    return planUndo(record, options, history, context);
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
    const history = await ChangeHistory.open(context);
    const rows = [];
    for await (const record of history.visible({ wholeOnly: true })) {
      if (await history.sentNothing(record)) continue;
      const { call_id, tool, contents, target } = record;
      rows.push({
        call_id,
        tool,
        summary: contents?.summary ?? tool,
        fields: contents?.fields ?? [],
        ...(target ? placeOf(target) : { controller: null }),
        state: stateOf(record),
        made_at: new Date(record.created_at).toISOString(),
        expires_at: new Date(record.expires_at).toISOString(),
      });
      if (rows.length === limit) break;
    }
    return listOf(rows);
  },
});

function stateOf(record: ChangeRecord) {
  if (record.undone_by) return 'undone';
  if (!record.contents) return 'unreadable';
  if (isUnsettled(record)) return 'unknown';
  return isObject(record.contents.reversal) ? 'reversible' : 'permanent';
}
