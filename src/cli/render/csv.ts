import { stringify } from 'csv-stringify/sync';
import { guardFormula } from '../../core/platform/files/formula.ts';
import { valueAt } from '../../core/util/fields.ts';
import { batches } from '../../core/util/lists.ts';
import { isObject } from '../../core/util/values.ts';
import { formatLabels, isScalar } from './format.ts';
import { ROWS_IN_A_PART } from './parts.ts';
import { safeLines } from './safe.ts';

/** Where the list separator is a semicolon, a spreadsheet would start a new cell at a bare one. */
const QUOTING = { quoted_match: ';' };

const isNotAscii = (text: string) => /\P{ASCII}/u.test(text);

/** Rows as CSV: the given fields, or else all of them, with dotted names for nested ones. */
export function* csvParts(rows: readonly unknown[], fields: readonly string[] = []) {
  const names = fields.length > 0 ? fields : namesIn(rows);
  if (names.length === 0) return;
  const header = names.map(toText);
  const cellsOf = (row: unknown) => {
    const flat = fields.length > 0 ? undefined : flatten(row);
    return names.map((name) => toCell(flat ? flat.get(name) : valueAt(row, name), name));
  };
  // Excel garbles accents unless a byte-order mark says UTF-8. Plain ASCII needs none.
  const bom = header.some(isNotAscii) || rows.some((row) => cellsOf(row).some(isNotAscii));
  yield stringify([header], { ...QUOTING, bom });
  for (const batch of batches(rows, ROWS_IN_A_PART)) yield stringify(batch.map(cellsOf), QUOTING);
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
function namesIn(rows: readonly unknown[]): string[] {
  const filled = new Map<string, boolean>();
  for (const row of rows) {
    for (const [name, value] of flatten(row))
      if (!filled.get(name)) filled.set(name, value !== null);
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
