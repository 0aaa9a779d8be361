// Checks an export of any size, with no store.
import * as z from 'zod';
import { ChainCheck, type CheckOptions, type Verdict } from '../../audit/chain.ts';
import { openLine } from '../../audit/line.ts';
import { UnifiError } from '../../util/errors.ts';
import type { Excerpt } from './export.ts';

/** Far above any record, whose parts are all bounded. */
const LONGEST_LINE = 16 * 1024 * 1024;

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
  if (header) holdTo(header, check);
  return check.verdict();
}

type Header = Excerpt & { own: boolean };

function headerIn(line: string, { key }: CheckOptions): Header | undefined {
  const opened = openLine<{ excerpt: unknown }>(line, key);
  const excerpt = excerptSchema.safeParse(opened?.fields.excerpt).data;
  return opened && excerpt && { ...excerpt, own: opened.own };
}

function holdTo(header: Header, check: ChainCheck): void {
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
        hint: 'Give a file that `unifi audit export` wrote.',
      });
    }
    yield tidy(lines);
  }
  yield tidy([rest + decoder.decode()]);
}
