import { stringify } from 'csv-stringify/sync';
import { guardFormula } from '../../core/platform/files/formula.ts';
import { valueAt } from '../../core/util/fields.ts';
import { isObject } from '../../core/util/values.ts';
import { formatLabels, isScalar } from './format.ts';
import { safeLines } from './safe.ts';

/** Rows as CSV: the given fields, or else all of them, with dotted names for nested ones. */
export function toCsv(rows: readonly unknown[], fields: readonly string[] = []): string {
  const flat = fields.length > 0 ? [] : rows.map((row) => flatten(row));
  const names = fields.length > 0 ? fields : namesIn(flat);
  if (names.length === 0) return '';
  const body =
    fields.length > 0
      ? rows.map((row) => names.map((name) => toCell(valueAt(row, name), name)))
      : flat.map((cells) => names.map((name) => toCell(cells.get(name), name)));
  // Where the list separator is a semicolon, a spreadsheet would start a new cell at a bare one.
  const csv = stringify([names.map(toText), ...body], { quoted_match: ';' });
  // Excel garbles accents unless a byte-order mark says UTF-8. Plain ASCII needs none.
  return /\P{ASCII}/u.test(csv) ? `\uFEFF${csv}` : csv;
}

function flatten(value: unknown, path = '', cells = new Map<string, unknown>()) {
  if (isObject(value) && !isScalar(value) && !isLabels(path)) {
    for (const [name, inner] of Object.entries(value)) {
      flatten(inner, path ? `${path}.${name}` : name, cells);
    }
  } else if (value !== undefined) cells.set(path || 'value', value);
  return cells;
}

/** An object that is null in some rows needs no empty column beside its fields. */
function namesIn(rows: Map<string, unknown>[]): string[] {
  const filled = new Map<string, boolean>();
  for (const row of rows) {
    for (const [name, value] of row) if (!filled.get(name)) filled.set(name, value !== null);
  }
  // Few rows have this field, and it must not move the columns that scripts count on.
  const isRare = (name: string) => Number(name === 'qualified_name');
  const names = [...filled.keys()].sort((one, other) => isRare(one) - isRare(other));
  return names.filter(
    (name) => filled.get(name) === true || !names.some((other) => other.startsWith(`${name}.`)),
  );
}

function toCell(value: unknown, name: string): string {
  if (value === null || value === undefined) return '';
  if (typeof value === 'string') return toText(value);
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (value instanceof Date) return toCell(value.toJSON(), name);
  if (isObject(value) && isLabels(name)) return toText(formatLabels(value, ';'));
  if (Array.isArray(value) && value.every(isScalar)) return toText(value.join(';'));
  return toText(JSON.stringify(value));
}

function toText(text: string): string {
  return guardFormula(safeLines(text));
}

function isLabels(path: string): boolean {
  return path === 'labels' || path.endsWith('.labels');
}
