import { type ChainKey, claimedHash, sealLine } from '../../audit/line.ts';
import { ADOPTION, GENESIS } from '../../audit/record.ts';
import { checkStore, pagesOf, type RecordRange } from '../../audit/stored.ts';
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
  const last_hash = await hashAt(read, span.last);
  const partial = (window.since ?? window.until ?? window.limit) !== undefined;

  async function* lines() {
    if (partial) {
      const excerpt: Excerpt = {
        first_seq: span.first,
        prev_hash: await hashAt(read, span.first - 1),
        last_seq: span.last,
        last_hash,
        adopted: await adoptedLater(read, span, { key, head: last_hash }, signal),
      };
      yield `${sealLine(JSON.stringify({ v: 1, excerpt }), key)}\n`;
    }
    for await (const page of pagesOf(read, signal, span)) {
      yield page.map(({ record }) => `${record}\n`).join('');
    }
  }
  return { span, head: span.last < span.first ? null : last_hash, lines: lines() };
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

async function hashAt(read: Reader, seq: number): Promise<string> {
  const query = read.selectFrom('audit').select('record').where('seq', '=', seq);
  const row = await query.executeTakeFirst();
  return row ? claimedHash(row.record) : GENESIS;
}

async function adoptedLater(
  read: Reader,
  { last }: RecordRange,
  options: { key: ChainKey; head: string },
  signal: AbortSignal,
): Promise<boolean> {
  const adoption = await read
    .selectFrom('audit')
    .select('seq')
    .where('seq', '>', last)
    .where('record', 'like', `%"operation":"${ADOPTION}"%`)
    .limit(1)
    .executeTakeFirst();
  return adoption !== undefined && (await checkStore(read, options, signal)).verdict().ok;
}
