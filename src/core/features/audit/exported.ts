// Checks an export of any size, with no store.
import { createReadStream } from 'node:fs';
import { addAbortSignal, type Readable } from 'node:stream';
import * as z from 'zod';
import { ChainCheck, type CheckOptions, type Verdict } from '../../audit/chain.ts';
import { openLine, parseLine } from '../../audit/line.ts';
import type { AuditRecord } from '../../audit/record.ts';
import type { RecordRange } from '../../audit/stored.ts';
import { fileProblem, UnifiError } from '../../util/errors.ts';
import type { Excerpt } from './export.ts';

/** Far above any record, whose parts are all bounded. */
const LONGEST_LINE = 16 * 1024 * 1024;

export const FILE_HINT = 'Give a file that `unifi audit export` or `unifi audit archive` wrote.';

const excerptSchema: z.ZodType<Excerpt> = z.object({
  first_seq: z.int(),
  prev_hash: z.string(),
  last_seq: z.int(),
  last_hash: z.string(),
  adopted: z.boolean(),
});

export async function checkExport(
  bytes: AsyncIterable<Uint8Array>,
  options: CheckOptions,
): Promise<Verdict> {
  let check: ChainCheck | undefined;
  let header: Header | undefined;
  for await (const lines of linesOf(bytes)) {
    for (const line of lines) {
      if (!check) {
        header = headerIn(line, options);
        check = new ChainCheck(options, header && { ...header, seq: header.first_seq });
        if (header) continue;
      }
      check.add(line);
    }
  }
  if (!check) {
    check = new ChainCheck(options);
    check.report(1, 'empty', 'The file holds no records, and an export is never empty.');
  }
  if (header) checkAgainstHeader(header, check);
  return check.verdict();
}

/**
 * Adds a file's records to a longer chain. The header's signature is not checked: the file may date
 * from an earlier key, and its link to the next part proves more.
 */
export async function addExport(check: ChainCheck, bytes: AsyncIterable<Uint8Array>) {
  let isFirst = true;
  for await (const lines of linesOf(bytes)) {
    for (const line of lines) {
      if (!isFirst || !headerIn(line, { key: undefined })) check.add(line);
      isFirst = false;
    }
  }
}

/** The records that a file claims to hold. Undefined if it does not start as an export does. */
export async function rangeOf(bytes: AsyncIterable<Uint8Array>): Promise<RecordRange | undefined> {
  for await (const [line] of linesOf(bytes)) {
    if (line === undefined) continue;
    const header = headerIn(line, { key: undefined });
    if (header) return { first: header.first_seq, last: header.last_seq };
    const first = parseLine<AuditRecord>(line)?.seq;
    return typeof first === 'number' ? { first, last: Number.MAX_SAFE_INTEGER } : undefined;
  }
  return undefined;
}

/** The bytes of an export or an archive. `stream` stands in for the file, as stdin does. */
export async function* bytesOf(path: string, signal: AbortSignal, stream?: Readable) {
  try {
    yield* addAbortSignal(signal, stream ?? createReadStream(path)) as AsyncIterable<Uint8Array>;
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new UnifiError('file_error', `Cannot read ${path}: ${fileProblem(error)}.`, {
      hint: FILE_HINT,
      cause: error,
    });
  }
}

type Header = Excerpt & { own: boolean };

function headerIn(line: string, { key }: CheckOptions): Header | undefined {
  const opened = openLine<{ excerpt: unknown }>(line, key);
  const excerpt = excerptSchema.safeParse(opened?.fields.excerpt).data;
  return opened && excerpt && { ...excerpt, own: opened.own };
}

function checkAgainstHeader(header: Header, check: ChainCheck): void {
  const { first_seq, prev_hash, last_seq, last_hash, own, adopted } = header;
  if (!own) {
    const message = "The excerpt's first line was written under a different key setting.";
    check.report(first_seq, 'signature', message);
  }
  if (check.nextSeq !== last_seq + 1 || (check.head ?? prev_hash) !== last_hash) {
    const message = `The excerpt does not end with record ${last_seq} as it was exported.`;
    check.report(Math.min(check.nextSeq, last_seq), 'excerpt', message);
  } else if (own && adopted) {
    check.vouch();
  }
}

/** `readline` would hold a line of any length, and on some Node versions splits at U+2028. */
async function* linesOf(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  const tidy = (lines: string[]) => lines.map((line) => line.trimEnd()).filter(Boolean);
  let rest = '';
  for await (const chunk of bytes) {
    const lines = decoder.decode(chunk, { stream: true }).split('\n');
    lines[0] = rest + (lines[0] ?? '');
    rest = lines.pop() ?? '';
    if (rest.length > LONGEST_LINE) {
      throw new UnifiError('limit_exceeded', 'A line is over the limit of 16 MB.', {
        hint: FILE_HINT,
      });
    }
    yield tidy(lines);
  }
  yield tidy([rest + decoder.decode()]);
}
