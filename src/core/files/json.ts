// JSON.parse reads the values. It cannot stop at a depth, notice a repeated key or say where an
// item was, and its messages quote the text, so a walk over the punctuation supplies those.
import { messageOf, UnifiError } from '../errors.ts';
import { MAX_INPUT_DEPTH } from '../settings/limits.ts';
import type { Settings } from '../settings/settings.ts';
import { tooDeep } from './limits.ts';
import { placeOf } from './text.ts';

export function readJson(text: string, source: string, settings: Settings): unknown {
  const repeatedKey = checkStructure(text, source, settings);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw syntaxError(text, source, messageOf(error));
  }
  if (repeatedKey === undefined) return value;
  const place = placeOf(text, repeatedKey);
  throw new UnifiError('invalid_input', `${source} repeats a key at ${place}.`, {
    hint: 'Keep one of the two.',
  });
}

/** Where each item begins, in the top-level list or the list under a top-level key. */
export function jsonItemOffsets(text: string, listKey: string | undefined): number[] {
  const offsets: number[] = [];
  const listDepth = listKey === undefined ? 1 : 2;
  let inList = listKey === undefined;
  walk(text, (mark, offset, depth, keyOffset) => {
    if (mark === ':' && depth === 1) inList = JSON.parse(text.slice(keyOffset, offset)) === listKey;
    if (inList && depth === listDepth && (mark === '[' || mark === ',')) {
      offsets.push(skipSpace(text, offset + 1));
    }
  });
  return offsets;
}

/** The items of the top-level list, or of the longest list under a top-level key, without parsing. */
export function countJsonItems(text: string): number {
  const listDepth = text.trimStart().startsWith('[') ? 1 : 2;
  let most = 0;
  let count = 0;
  let inList = false;
  walk(text, (mark, _, depth) => {
    if (depth !== listDepth || mark === ':') return;
    if (mark !== ',') [inList, count] = [mark === '[', 1];
    else if (inList) most = Math.max(most, ++count);
  });
  return most;
}

/** Refuses deep nesting before anything is built, and finds the first repeated key. */
function checkStructure(text: string, source: string, settings: Settings): number | undefined {
  const limit = settings.get(MAX_INPUT_DEPTH);
  const keysByDepth: (Set<string> | undefined)[] = [];
  let repeated: number | undefined;
  walk(text, (mark, offset, depth, keyOffset) => {
    if (depth > limit) throw tooDeep(source, settings);
    if (mark === '{') keysByDepth[depth] = undefined;
    if (mark !== ':' || repeated !== undefined) return;
    const keys = (keysByDepth[depth] ??= new Set());
    const key = text.slice(keyOffset, offset).trimEnd();
    if (keys.has(key)) repeated = keyOffset;
    keys.add(key);
  });
  return repeated;
}

function syntaxError(text: string, source: string, complaint: string): UnifiError {
  const [, reason, position] = /^([^"]+?)(?: in JSON)? at position (\d+)/.exec(complaint) ?? [];
  const offset = position ? Number(position) : missingValueOffset(text);
  const cause = offset >= text.length ? 'It ends too soon' : (reason ?? 'Expected a value');
  return new UnifiError(
    'invalid_input',
    `${source} is not valid JSON at ${placeOf(text, offset)}. ${cause}.`,
    { hint: 'JSON needs straight double quotes, and allows no comments or trailing commas.' },
  );
}

/** The first place where a value is due and none begins. V8 gives no position for this fault. */
function missingValueOffset(text: string): number {
  const lacksValue = (offset: number) =>
    !/^(["[{\d-]|true|false|null)/.test(text.slice(offset, offset + 5));
  const start = skipSpace(text, 0);
  let found = lacksValue(start) ? start : undefined;
  walk(text, (mark, offset) => {
    if (found !== undefined || mark === '{') return;
    const next = skipSpace(text, offset + 1);
    if (lacksValue(next) && !(mark === '[' && text[next] === ']')) found = next;
  });
  return found ?? text.length;
}

type Visitor = (mark: string, offset: number, depth: number, lastString: number) => void;

/** Visits each `{`, `[`, `,` and `:` that is outside a string. */
function walk(text: string, visit: Visitor): void {
  let depth = 0;
  let lastString = 0;
  for (let offset = 0; offset < text.length; offset++) {
    const mark = text.charAt(offset);
    if (mark === '"') {
      lastString = offset++;
      while (offset < text.length && text[offset] !== '"') offset += text[offset] === '\\' ? 2 : 1;
    } else if (mark === '{' || mark === '[') visit(mark, offset, ++depth, lastString);
    else if (mark === ',' || mark === ':') visit(mark, offset, depth, lastString);
    else if (mark === '}' || mark === ']') depth--;
  }
}

function skipSpace(text: string, from: number): number {
  let offset = from;
  while (offset < text.length && ' \t\n'.includes(text.charAt(offset))) offset++;
  return offset;
}
