// Pages end at a row, and an upstream server's answer is often one long text. This splits such a
// text into blocks that each fit a page.
import { isDeepStrictEqual } from 'node:util';
import { isJson } from '../core/util/redaction/json-text.ts';
import { isObject, type JsonObject } from '../core/util/values.ts';
import { bytesOf, Pages, startOf } from './pages.ts';

/** Joined in order, a block marked `continues` and those after it give the original text. */
export function splitAnswer(result: JsonObject, limit: number): JsonObject {
  if (bytesOf(result) <= limit) return result;
  const blocks: unknown[] = Array.isArray(result.content) ? result.content : [];
  const whole = withShortBlocks(result, blocks, limit);
  const { structuredContent, ...rest } = result;
  if (structuredContent === undefined || new Pages(whole).holdEverything(limit)) return whole;

  // The structured form has no rows to end a page at, so it goes as text unless that repeats it.
  const asText = {
    type: 'text',
    from: 'structuredContent',
    text: JSON.stringify(structuredContent),
  };
  const repeated = blocks.some(
    (block) => isObject(block) && repeats(block.text, structuredContent),
  );
  return withShortBlocks(rest, repeated ? blocks : [...blocks, asText], limit);
}

function withShortBlocks(result: JsonObject, blocks: unknown[], limit: number): JsonObject {
  const room = Math.max(new Pages({ ...result, content: blocks }).room(limit), limit / 4) - 1;
  const content = blocks.flatMap((block) =>
    bytesOf(block) <= room ? [block] : split(block, room),
  );
  return { ...result, content };
}

function split(block: unknown, room: number): unknown[] {
  if (!isObject(block)) return [block];
  const resource = isObject(block.resource) ? block.resource : undefined;
  const field = resource && 'blob' in resource ? 'blob' : 'text';
  const holding = (part: string) =>
    resource ? { ...block, resource: { ...resource, [field]: part } } : { ...block, text: part };
  const text = (resource ?? block)[field];
  const space = Math.floor(room - bytesOf({ ...holding(''), continues: true }));
  if (typeof text !== 'string' || space < room / 4) return [block];

  const parts = [];
  for (let from = 0; from < text.length;) {
    const part = startOf(text.slice(from), space);
    from += part.length;
    parts.push({ ...holding(part), ...(from < text.length && { continues: true }) });
  }
  return parts;
}

/** Servers send their structured answer as JSON text too, or wrap their text in one field. */
function repeats(text: unknown, structured: unknown): boolean {
  if (typeof text !== 'string' || !isObject(structured)) return false;
  if (isDeepStrictEqual(Object.values(structured), [text])) return true;
  return isJson(text) && isDeepStrictEqual(JSON.parse(text), structured);
}
