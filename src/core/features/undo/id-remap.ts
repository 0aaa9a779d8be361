// A deleted object comes back under a new id, which the records made before that do not know.
import { type ChangeRecord, changesSeen, contentsOf } from '../../pipeline/undo-log.ts';
import type { Context } from '../../tool/context.ts';
import type { Reversal } from '../../tool/undo.ts';

/** The record's reversal, with the present id of each object that an undo has since made again. */
export async function withPresentIds(
  reversal: Reversal,
  record: ChangeRecord,
  context: Context,
): Promise<Reversal> {
  const presentIds = new Map<unknown, string>();
  // Newest first, so an id that was itself replaced already leads to the last one.
  for await (const later of changesSeen(context)) {
    if (later.call_id === record.call_id) break;
    const isThere = later.console_id === record.console_id && later.site === record.site;
    if (later.tool !== 'undo' || !isThere) continue;
    const { reversal: its } = await contentsOf(later, context);
    if (typeof its === 'string' || !its.succession) continue;
    const { from, to } = its.succession;
    presentIds.set(from, presentIds.get(to) ?? to);
  }
  const renumbered = (_: string, value: unknown) => presentIds.get(value) ?? value;
  return JSON.parse(JSON.stringify(reversal), renumbered) as Reversal;
}
