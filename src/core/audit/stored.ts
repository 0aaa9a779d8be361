// Reading the chain from the store, a page at a time.
import { setImmediate as breathe } from 'node:timers/promises';
import type { Reader } from '../platform/store/store.ts';
import type { AuditTables } from '../platform/store/tables/audit.ts';
import { UnifiError } from '../util/errors.ts';
import { ChainCheck, type CheckOptions } from './chain.ts';

export const PAGE = 1000;

export type AuditRow = AuditTables['audit'];

/** Inclusive. */
export interface RecordRange {
  first: number;
  last: number;
}

export async function* pagesOf(
  read: Reader,
  signal: AbortSignal,
  span?: RecordRange,
): AsyncGenerator<AuditRow[]> {
  let query = read.selectFrom('audit').selectAll().orderBy('seq').limit(PAGE);
  if (span) query = query.where('seq', '<=', span.last);
  // With no range, omit the lower bound, so that a row inserted before the first record is found.
  let page = await (span ? query.where('seq', '>=', span.first) : query).execute();
  for (let last = page.at(-1); last; last = page.at(-1)) {
    yield page;
    if (page.length < PAGE) return;
    // Yield to the event loop: SQLite is synchronous, and would block a server and Ctrl-C.
    await breathe(undefined, { signal });
    page = await query.where('seq', '>', last.seq).execute();
    if (page[0]?.seq !== last.seq + 1) await requireNotArchived(read, last.seq);
  }
}

/** Otherwise an archive that runs at the same time would look like a deletion. */
async function requireNotArchived(read: Reader, seq: number): Promise<void> {
  if ((await storedRange(read)).first <= seq) return;
  throw new UnifiError('conflict', 'Audit records were removed while they were being read.', {
    hint: 'Wait for `unifi audit archive` to end, then run this again.',
  });
}

/** The oldest and newest records in the store. For an empty log, `last < first`. */
export async function storedRange(read: Reader): Promise<RecordRange> {
  // SQLite scans the table for `min` and `max` in one query, and uses the index for each alone.
  const end = (order: 'asc' | 'desc') =>
    read.selectFrom('audit').select('seq').orderBy('seq', order).limit(1).executeTakeFirst();
  return { first: (await end('asc'))?.seq ?? 1, last: (await end('desc'))?.seq ?? 0 };
}

export async function checkStore(
  read: Reader,
  options: CheckOptions,
  signal: AbortSignal,
): Promise<ChainCheck> {
  const check = new ChainCheck(options);
  await addStored(check, read, signal);
  return check;
}

export async function addStored(check: ChainCheck, read: Reader, signal: AbortSignal) {
  for await (const page of pagesOf(read, signal)) {
    for (const row of page) {
      const record = check.add(row.record);
      if (!record) continue;
      const { seq = row.seq, timestamp = '', call_id, result } = record;
      const same = row.seq === seq && row.call_id === call_id && row.result === result;
      if (same && row.time === Date.parse(timestamp)) continue;
      check.report(seq, 'index', `The search columns of record ${seq} were edited.`);
    }
  }
}
