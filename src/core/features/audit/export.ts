import { archivedRangeOf, CHECKPOINT } from '../../audit/checkpoint.ts';
import { type ChainKey, claimedHash, parseLine, sealLine } from '../../audit/line.ts';
import { ADOPTION, type AuditRecord, GENESIS } from '../../audit/record.ts';
import { checkStore, pagesOf, type RecordRange, storedRange } from '../../audit/stored.ts';
import type { Reader } from '../../platform/store/store.ts';

export interface ExportWindow {
  since?: Date | undefined;
  until?: Date | undefined;
  limit?: number | undefined;
}

/** The first line of a partial export. Without it, a window would look like a deletion. */
export interface Excerpt {
  first_seq: number;
  prev_hash: string;
  last_seq: number;
  last_hash: string;
  /** True if the store's chain verified, and a record after the window adopts these records. */
  adopted: boolean;
}

export interface Export {
  span: RecordRange;
  head: string | null;
  lines: AsyncGenerator<string>;
}

export async function exportChain(
  read: Reader,
  window: ExportWindow,
  key: ChainKey,
  signal: AbortSignal,
): Promise<Export> {
  const span = await spanOf(read, window);
  const partial = (window.since ?? window.until ?? window.limit) !== undefined;
  const lines = partial ? excerptLines(read, span, key, signal) : recordLines(read, span, signal);
  return { span, head: span.last < span.first ? null : await hashAt(read, span.last), lines };
}

/** A run of records, after the header with which it can be verified alone. */
export async function* excerptLines(
  read: Reader,
  span: RecordRange,
  key: ChainKey,
  signal: AbortSignal,
): AsyncGenerator<string> {
  const excerpt: Excerpt = {
    first_seq: span.first,
    prev_hash: await hashBefore(read, span.first),
    last_seq: span.last,
    last_hash: await hashAt(read, span.last),
    adopted: await adoptedLater(read, span, key, signal),
  };
  yield `${sealLine(JSON.stringify({ v: 1, excerpt }), key)}\n`;
  yield* recordLines(read, span, signal);
}

async function* recordLines(read: Reader, span: RecordRange, signal: AbortSignal) {
  for await (const page of pagesOf(read, signal, span)) {
    yield page.map(({ record }) => `${record}\n`).join('');
  }
}

/** An unbroken run of records, even where a clock once stepped back. Empty if `last < first`. */
async function spanOf(read: Reader, { since, until, limit }: ExportWindow): Promise<RecordRange> {
  let query = read
    .selectFrom('audit')
    .select(({ fn }) => [
      fn.min<number | null>('seq').as('first'),
      fn.max<number | null>('seq').as('last'),
    ]);
  if (since) query = query.where('time', '>=', since.getTime());
  if (until) query = query.where('time', '<', until.getTime());
  const { first, last } = await query.executeTakeFirstOrThrow();
  if (first === null || last === null) return { first: 1, last: 0 };
  return { first: limit ? Math.max(first, last - limit + 1) : first, last };
}

async function lineAt(read: Reader, seq: number): Promise<string | undefined> {
  const query = read.selectFrom('audit').select('record').where('seq', '=', seq);
  return (await query.executeTakeFirst())?.record;
}

export async function hashAt(read: Reader, seq: number): Promise<string> {
  const line = await lineAt(read, seq);
  return line === undefined ? GENESIS : claimedHash(line);
}

/** After a deletion this is wrong on purpose, so that the excerpt does not verify. */
async function hashBefore(read: Reader, seq: number): Promise<string> {
  const isOldest = seq > 1 && seq === (await storedRange(read)).first;
  if (!isOldest || !(await wasArchived(read, seq - 1))) return hashAt(read, seq - 1);
  return parseLine<AuditRecord>((await lineAt(read, seq)) ?? '')?.prev_hash ?? GENESIS;
}

async function wasArchived(read: Reader, seq: number): Promise<boolean> {
  const candidates = await read
    .selectFrom('audit')
    .select('record')
    .where('record', 'like', `%"operation":"${CHECKPOINT}"%`)
    .execute();
  return candidates.some(
    ({ record }) => (archivedRangeOf(parseLine(record) ?? {})?.last_seq ?? 0) >= seq,
  );
}

async function adoptedLater(
  read: Reader,
  { last }: RecordRange,
  key: ChainKey,
  signal: AbortSignal,
): Promise<boolean> {
  const adoption = await read
    .selectFrom('audit')
    .select('seq')
    .where('seq', '>', last)
    .where('record', 'like', `%"operation":"${ADOPTION}"%`)
    .limit(1)
    .executeTakeFirst();
  return adoption !== undefined && (await checkStore(read, { key }, signal)).verdict().ok;
}
