// Reading the chain from the store, a page at a time.
import { setImmediate as breathe } from 'node:timers/promises';
import type { Reader } from '../platform/store/store.ts';
import type { AuditTables } from '../platform/store/tables/audit.ts';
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
  }
}

export async function checkStore(
  read: Reader,
  options: CheckOptions,
  signal: AbortSignal,
): Promise<ChainCheck> {
  const check = new ChainCheck(options);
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
  return check;
}
