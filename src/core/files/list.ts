// Records from JSON and YAML.
import { UnifiError } from '../errors.ts';
import type { Settings } from '../settings/settings.ts';
import { isObject } from '../values.ts';
import type { RawRow } from './columns.ts';
import { countJsonItems, jsonItemOffsets, readJson } from './json.ts';
import type { RowProblem } from './row-errors.ts';
import { lineCounter } from './text.ts';

/** Reads, at most, the first `mostRows` items of the document's list. */
export async function readList(
  text: string,
  source: string,
  format: 'json' | 'yaml',
  settings: Settings,
  mostRows: number,
): Promise<{ rows: RawRow[]; problems: RowProblem[] }> {
  const document =
    format === 'yaml'
      ? (await import('./yaml.ts')).readYaml(text, source, settings, 'text')
      : {
          value: readJson(text, source, settings),
          itemOffsets: (key: string | undefined) => jsonItemOffsets(text, key),
        };
  const { key, items } = findList(document.value, source);
  const offsets = document.itemOffsets(key);
  const lineAt = lineCounter(text);
  const rows: RawRow[] = [];
  const problems: RowProblem[] = [];
  for (const [index, item] of items.entries()) {
    if (rows.length + problems.length >= mostRows) break;
    const line = lineAt(offsets[index] ?? 0);
    if (isObject(item)) rows.push({ line, cells: Object.entries(item) });
    else if (item !== null) problems.push({ line, message: 'expected named fields, such as name' });
  }
  return { rows, problems };
}

/** The fewest items that the document's list can have. Parsing millions takes seconds. */
export function countItems(text: string, format: 'json' | 'yaml'): number {
  return format === 'json' ? countJsonItems(text) : countYamlItems(text);
}

/** The items of the first block list, told by their dashes. */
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
