// Records from JSON and YAML.
import { UnifiError } from '../../util/errors.ts';
import { isObject } from '../../util/values.ts';
import type { Settings } from '../settings/settings.ts';
import type { RawRow } from './columns.ts';
import { readJson } from './json.ts';
import type { RowProblem } from './row-errors.ts';
import { lineCounter } from './text.ts';

export interface RowLimit {
  most: number;
  refusal: () => UnifiError;
}

/**
 * Reads the document's list. An oversized list is refused early, since parsing millions of items
 * takes seconds.
 */
export async function readList(
  text: string,
  source: string,
  format: 'json' | 'yaml',
  settings: Settings,
  limit: RowLimit,
): Promise<{ rows: RawRow[]; problems: RowProblem[] }> {
  const read = format === 'yaml' ? yamlItems : jsonItems;
  const { items, offsets } = await read(text, source, settings, limit);
  const lineAt = lineCounter(text);
  const rows: RawRow[] = [];
  const problems: RowProblem[] = [];
  for (const [index, item] of items.entries()) {
    const line = lineAt(offsets[index] ?? 0);
    if (isObject(item)) rows.push({ line, cells: Object.entries(item) });
    else if (item !== null) problems.push({ line, message: 'expected named fields, such as name' });
    if (rows.length + problems.length > limit.most) throw limit.refusal();
  }
  return { rows, problems };
}

function jsonItems(text: string, source: string, settings: Settings, limit: RowLimit) {
  const offsetsOf = new Map<unknown[], number[]>();
  const onItem = (list: unknown[], offset: number) => {
    if (list.length > limit.most) throw limit.refusal();
    if (list.length === 1) offsetsOf.set(list, []);
    offsetsOf.get(list)?.push(offset);
  };
  const { items } = findList(readJson(text, source, settings, { numbers: 'text', onItem }), source);
  return { items, offsets: offsetsOf.get(items) ?? [] };
}

async function yamlItems(text: string, source: string, settings: Settings, limit: RowLimit) {
  if (countYamlItems(text) > limit.most) throw limit.refusal();
  const document = (await import('./yaml.ts')).readYaml(text, source, settings, 'text');
  const { key, items } = findList(document.value, source);
  return { items, offsets: document.itemOffsets(key) };
}

/** Counts the items of the first block list by their dashes. */
function countYamlItems(text: string): number {
  const first = /^( *)- +\S/m.exec(text);
  if (!first) return 0;
  const indent = first[1]?.length ?? 0;
  const itemOrEnd = new RegExp(`^ {${indent}}(-) +[^\\s#]|^ {0,${indent}}[^\\s#-]`, 'gm');
  let count = 0;
  for (const [, dash] of text.slice(first.index).matchAll(itemOrEnd)) {
    if (!dash) break;
    count++;
  }
  return count;
}

function findList(value: unknown, source: string): { key?: string; items: unknown[] } {
  if (Array.isArray(value)) return { items: value };
  const lists = Object.entries(isObject(value) ? value : {}).flatMap(([key, items]) =>
    Array.isArray(items) ? [{ key, items }] : [],
  );
  // Our own results put `errors` beside `data`.
  const list = lists.length === 1 ? lists[0] : lists.find(({ key }) => key === 'data');
  if (list) return list;
  const found = lists.length === 0 ? 'no list of records' : 'more than one list';
  throw new UnifiError('invalid_input', `${source} holds ${found}.`, {
    hint: 'Write one list: [{…}, {…}] in JSON, or items that begin with "- " in YAML.',
  });
}
