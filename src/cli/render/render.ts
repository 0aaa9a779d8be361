import { checkFields, rowsOf, selectFields, valueAt } from '../../core/util/fields.ts';
import { guessColumns, withOrigin } from './columns.ts';
import { formatAge } from './format.ts';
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
  /** Empty, or ends with a newline. */
  stdout: string;
  /** Lines for stderr. */
  notes: string[];
}

export async function render<Result, Row>(
  result: Result,
  view: View<Result, Row>,
  { format, fields = [], screen }: RenderOptions,
): Promise<Rendered> {
  if (format === 'json') return { stdout: toJson(selectFields(result, fields), 2), notes: [] };
  if (format === 'markdown' && view.markdown) return { stdout: view.markdown(result), notes: [] };
  if (format === 'yaml') {
    const { toYaml } = await import('./yaml.ts');
    return { stdout: toYaml(selectFields(result, fields)), notes: [] };
  }

  // A view may reshape rows for display. Scripts, and users who choose fields, get the result's own
  // rows.
  const own = rowsOf(result) ?? (Array.isArray(result) ? (result as unknown[]) : undefined);
  const asViewed = format === 'table' && fields.length === 0;
  const rows = asViewed ? (view.rows?.(result) ?? own) : (own ?? view.rows?.(result));
  checkFields(rows ?? [result], fields);

  let stdout;
  if (format === 'jsonl') {
    const selected = rowsOf(selectFields({ data: rows ?? [result] }, fields)) ?? [];
    stdout = selected.map((row) => toJson(row)).join('');
  } else if (format === 'csv') {
    stdout = (await import('./csv.ts')).toCsv(rows ?? [result], fields);
  } else {
    const text = await toText(result, rows as Row[] | undefined, view, fields, screen);
    stdout = text === '' || text.endsWith('\n') ? text : `${text}\n`;
  }

  const saysEmpty = rows?.length === 0 && (stdout === '' || format === 'csv');
  const notes = [
    saysEmpty ? (view.empty ?? 'Nothing to show.') : undefined,
    shortfall(result),
    snapshotNote(result),
    rows && coverageNote(result),
    format === 'table' ? view.summary?.(result) : undefined,
  ];
  return { stdout, notes: notes.flatMap((note) => (note ? [safeLines(note)] : [])) };
}

/** JSON that is safe on a terminal, with a final newline. */
export function toJson(value: unknown, indent?: number): string {
  return `${escapeControls(JSON.stringify(value ?? null, undefined, indent))}\n`;
}

async function toText<Result, Row>(
  result: Result,
  rows: Row[] | undefined,
  view: View<Result, Row>,
  fields: string[],
  screen: Screen,
): Promise<string> {
  if (rows?.length === 0 && (view.empty !== undefined || !view.text)) return '';
  if (view.text && fields.length === 0) return view.text(result, screen);
  if (!rows) return (await import('./details.ts')).details(selectFields(result, fields), screen);

  const { table } = await import('./table.ts');
  if (fields.length > 0) return table(rows, fields, screen);
  const columns = view.columns ?? guessColumns(rows);
  const merged = Array.isArray(valueAt(result, 'errors'));
  return table(rows, merged ? withOrigin(columns, rows) : columns, screen);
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
