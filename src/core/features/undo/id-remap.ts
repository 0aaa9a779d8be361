// A deleted object comes back under a new id, which earlier journal rows do not know.
import type { Reversal } from '../../tool/undo.ts';
import type { ChangeHistory, ChangeRecord } from './history.ts';

/** The reversal, with the present id of each object that an undo has since recreated. */
export async function withPresentIds(
  reversal: Reversal,
  record: ChangeRecord,
  history: ChangeHistory,
): Promise<Reversal> {
  const presentIds = new Map<unknown, string>();
  // Newest first, so an id that was itself replaced already leads to the last one.
  for await (const later of history.visible({ undosAfter: record.seq })) {
    const isThere = later.console_id === record.console_id && later.site === record.site;
    const its = later.contents?.reversal;
    if (!isThere || typeof its !== 'object' || !its.succession) continue;
    const { from, to } = its.succession;
    presentIds.set(from, presentIds.get(to) ?? to);
  }
  const renumbered = (_: string, value: unknown) => presentIds.get(value) ?? value;
  return JSON.parse(JSON.stringify(reversal), renumbered) as Reversal;
}
