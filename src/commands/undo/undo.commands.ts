import { toolCommand } from '../../cli/command.ts';
import { formatAge } from '../../cli/render/format.ts';
import { safe } from '../../cli/render/safe.ts';
import type { Status } from '../../core/features/rollout/status.ts';
import type { listChanges } from '../../core/features/undo/undo.tools.ts';
import type { Verification } from '../../core/tool/plan.ts';
import { listed } from '../../core/util/choose.ts';
import type { JsonObject } from '../../core/util/values.ts';
import { siteColumn } from '../fleet/site-columns.ts';
import { describeRollout } from '../../cli/render/rollout-status.ts';

export const topics = { undo: 'Reverse a change' };

interface Undone extends JsonObject {
  summary: string;
  result: object;
  verification?: Verification;
}

function describeUndo({ summary, result, verification }: Undone): string {
  // A rollout may halt part-way, so its own status says how far it got.
  if ('counts' in result)
    return `${safe(`Undoing: ${summary}.`)}\n${describeRollout(result as Status)}`;
  return safe(
    verification?.status === 'mismatch'
      ? `Not undone: ${summary}. You can try again.`
      : `Undone: ${summary}.`,
  );
}

export default {
  undo: toolCommand({
    tool: 'undo',
    args: ['call_id'],
    examples: [
      ['Reverse your latest change', 'undo'],
      ['See what reversing an earlier one would do', 'undo 3f9c2b7e --dry-run'],
    ],
    view: { text: (result) => describeUndo(result as Undone) },
  }),
  'undo list': toolCommand<typeof listChanges>({
    tool: 'list_changes',
    examples: [['See what can be undone', 'undo list']],
    view: {
      empty: 'No changes are on record.',
      columns: [
        { header: 'ID', value: (row) => row.call_id.slice(0, 8) },
        { header: 'AGE', value: (row) => formatAge((Date.now() - Date.parse(row.made_at)) / 1000) },
        {
          header: 'CHANGE',
          value: (row) => (row.tool === 'undo' ? `${row.summary} (an undo)` : row.summary),
          wrap: true,
        },
        {
          header: 'FIELDS',
          value: (row) => listed(row.fields, 3) || null,
          optional: true,
          wrap: true,
        },
        { ...siteColumn, header: 'WHERE' },
        'state',
      ],
    },
  }),
};
