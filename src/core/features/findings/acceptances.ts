// Findings that someone has accepted, each for a reason and until a date.
import type { Target } from '../../fleet/model.ts';
import { idOfKey, routeIdsAmong } from '../../fleet/place-key.ts';
import { duringOutage } from '../../platform/store/outage.ts';
import type { Store } from '../../platform/store/store.ts';
import type { AcceptanceRow } from '../../platform/store/tables/acceptances.ts';
import { PLACE_KEY } from '../../platform/store/tables/history.ts';
import type { Context } from '../../tool/context.ts';
import { groupBy } from '../../util/lists.ts';
import { isAtLeast, type Severity } from './check.ts';

/** The `subject` of an acceptance which excuses a check that could not be made. */
export const UNCHECKED = '';

/** Those in force, by place. One made through the cloud holds for the local route too. */
export async function readAcceptances(
  context: Context,
): Promise<(target: Target) => AcceptanceRow[]> {
  const inForce = (await context.store()).read
    .selectFrom('acceptances')
    .selectAll()
    .where('expires_at', '>', Date.now())
    .orderBy('expires_at');
  const rows = await duringOutage([], inForce.execute());
  if (rows.length === 0) return () => [];
  const byPlace = groupBy(rows, idOfKey);
  const idsOf = routeIdsAmong(await (await context.fleet()).registry.current());
  return (target) => idsOf(target).flatMap((id) => byPlace.get(id) ?? []);
}

/** A finding that has become more severe since it was accepted is reported again. */
export function excuses(row: AcceptanceRow, check: string, subject: string, severity?: Severity) {
  const isNoWorse = !severity || (row.severity !== null && isAtLeast(row.severity, severity));
  return row.check_id === check && row.subject === subject && isNoWorse;
}

/** Replaces an earlier acceptance of the same finding, and clears those that have ended. */
export async function saveAcceptance(store: Store, row: AcceptanceRow): Promise<void> {
  // The environment's controller may not have its row yet.
  await store.flush();
  await store.write(async (writer) => {
    await writer.deleteFrom('acceptances').where('expires_at', '<=', Date.now()).execute();
    await writer
      .insertInto('acceptances')
      .values(row)
      .onConflict((conflict) =>
        conflict.columns([...PLACE_KEY, 'check_id', 'subject']).doUpdateSet(row),
      )
      .execute();
  });
}

export async function deleteAcceptances(store: Store, rows: AcceptanceRow[]): Promise<void> {
  await store.write(async (writer) => {
    for (const { controller_id, console_id, site, check_id, subject } of rows) {
      const key = { controller_id, console_id, site, check_id, subject };
      await writer
        .deleteFrom('acceptances')
        .where((row) => row.and(key))
        .execute();
    }
  });
}
