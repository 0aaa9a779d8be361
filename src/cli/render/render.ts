import { checkFields, rowsOf, selectFields, valueAt } from '../../core/util/fields.ts';
import { batches } from '../../core/util/lists.ts';
import { columnsOf, withoutSpareIds } from './columns.ts';
import { formatAge } from './format.ts';
import { ROWS_IN_A_PART, serialiseInParts } from './parts.ts';
import { escapeControls, safeLines } from './safe.ts';
import type { Screen, View } from './view.ts';

export const FORMATS = ['table', 'json', 'jsonl', 'csv', 'yaml'] as const;
/** Only a command whose view has `markdown` offers that. */
export type Format = (typeof FORMATS)[number] | 'markdown';

export interface RenderOptions {
  format: Format;
  fields?: string[] | undefined;
  screen: Screen;
}

export interface Rendered {
  /** The text for stdout. Joined, it is empty or ends with a newline. */
  parts: Iterable<string>;
  /** Lines for stderr. */
  notes: string[];
}

/** For a short result, whose text is wanted whole. */
export async function render<Result, Row>(
  result: Result,
  view: View<Result, Row>,
  options: RenderOptions,
): Promise<{ stdout: string; notes: string[] }> {
  const { parts, notes } = await renderInParts(result, view, options);
  return { stdout: [...parts].join(''), notes };
}

export async function renderInParts<Result, Row>(
  result: Result,
  view: View<Result, Row>,
  { format, fields = [], screen }: RenderOptions,
): Promise<Rendered> {
  if (format === 'markdown' && view.markdown) return { parts: [view.markdown(result)], notes: [] };
  if (format === 'json' || format === 'yaml') {
    const serialise =
      format === 'json' ? (value: unknown) => toJson(value, 2) : (await import('./yaml.ts')).toYaml;
    return { parts: serialiseInParts(selectFields(result, fields), serialise), notes: [] };
  }

  // A view may reshape rows for display. Scripts, and users who choose fields, get the result's own
  // rows.
  const own = rowsOf(result) ?? (Array.isArray(result) ? (result as unknown[]) : undefined);
  const asViewed = format === 'table' && fields.length === 0;
  const rows = asViewed ? (view.rows?.(result) ?? own) : (own ?? view.rows?.(result));
  checkFields(rows ?? [result], fields);

  let parts: Iterable<string>;
  if (format === 'jsonl') {
    parts = jsonLines(rowsOf(selectFields({ data: rows ?? [result] }, fields)) ?? []);
  } else if (format === 'csv') {
    parts = (await import('./csv.ts')).csvParts(rows ?? [result], fields);
  } else {
    parts = await textParts(result, rows as Row[] | undefined, view, fields, screen);
  }

  if (rows?.length === 0) parts = [...parts];
  const saysEmpty = rows?.length === 0 && (format === 'csv' || [...parts].join('') === '');
  const notes = [
    saysEmpty ? (view.empty ?? 'Nothing to show.') : undefined,
    shortfall(result),
    snapshotNote(result),
    rows && coverageNote(result),
    format === 'table' ? view.summary?.(result) : undefined,
  ];
  return { parts, notes: notes.flatMap((note) => (note ? [safeLines(note)] : [])) };
}

/** JSON that is safe on a terminal, with a final newline. */
export function toJson(value: unknown, indent?: number): string {
  return `${escapeControls(JSON.stringify(value ?? null, undefined, indent))}\n`;
}

function* jsonLines(rows: unknown[]): Generator<string> {
  for (const batch of batches(rows, ROWS_IN_A_PART)) yield batch.map((row) => toJson(row)).join('');
}

const asLines = (text: string) => [text === '' || text.endsWith('\n') ? text : `${text}\n`];

async function textParts<Result, Row>(
  result: Result,
  rows: Row[] | undefined,
  view: View<Result, Row>,
  fields: string[],
  screen: Screen,
): Promise<Iterable<string>> {
  if (rows?.length === 0 && (view.empty !== undefined || !view.text)) return [];
  if (view.text && fields.length === 0) return asLines(await view.text(result, screen));
  if (!rows) {
    const { details } = await import('./details.ts');
    return asLines(details(selectFields(result, fields), screen));
  }

  const { tableParts } = await import('./table.ts');
  if (fields.length > 0) return tableParts(rows, fields, screen);
  return tableParts(rows, withoutSpareIds(columnsOf(view, rows, result), rows), screen);
}

function shortfall(result: unknown): string | undefined {
  const shown = rowsOf(result)?.length;
  const total = valueAt(result, 'totalCount');
  if (shown === undefined || typeof total !== 'number' || total <= shown) return undefined;
  return `Showing ${shown} of ${total}.`;
}

function coverageNote(result: unknown): string | undefined {
  const coverage = valueAt(result, 'coverage');
  return typeof coverage === 'string' ? coverage : undefined;
}

function snapshotNote(result: unknown): string | undefined {
  if (valueAt(result, 'from_snapshots') !== true) return undefined;
  const seconds = valueAt(result, 'age_seconds');
  const stale = valueAt(result, 'stale') === true ? ', some of them stale' : '';
  const source =
    typeof seconds === 'number'
      ? `From snapshots taken up to ${formatAge(seconds)} ago${stale}.`
      : 'From snapshots, but none has been taken yet.';
  return `${source} Add --fresh to ask the controllers.`;
}
