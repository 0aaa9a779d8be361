import { type PlaceFields, placeTitle } from '../../core/fleet/place-title.ts';
import { valueAt } from '../../core/util/fields.ts';
import { isObject } from '../../core/util/values.ts';
import { formatValue, isScalar } from './format.ts';
import type { Column, View } from './view.ts';

const MOST_GUESSED = 6;
const SAMPLED_ROWS = 100;
const LONG_ID = /^[\da-f-]{24,}$/i;

export function toColumn<Row>(column: string | Column<Row>): Column<Row> {
  if (typeof column !== 'string') return column;
  const header = column.replace(/([a-z\d])([A-Z])/g, '$1 $2').replace(/[._]+/g, ' ');
  return { header: header.trim().toUpperCase(), value: (row) => valueAt(row, column) };
}

/** The columns in which a view shows these rows of a result. */
export function columnsOf<Result, Row>(
  view: View<Result, Row>,
  rows: readonly Row[],
  result: Result,
): Column<Row>[] {
  const columns = (view.columns ?? guessColumns(rows)).map(toColumn);
  return Array.isArray(valueAt(result, 'errors')) ? withOrigin(columns, rows) : columns;
}

/** Drops an optional column of long ids where each row has a name that tells it from the others. */
export function withoutSpareIds<Row>(columns: Column<Row>[], rows: readonly Row[]): Column<Row>[] {
  const [id, name] = ['ID', 'NAME'].map((title) => columns.find(({ header }) => header === title));
  if (!id?.optional || !name) return columns;
  const isSpare = (row: Row) => name.value(row) && LONG_ID.test(formatValue(id.value(row)));
  const titleOf = (row: Row) =>
    `${placeTitle(row as PlaceFields)}/${formatValue(name.value(row))}`.toLowerCase();
  const areNamed = rows.every(isSpare) && new Set(rows.map(titleOf)).size === rows.length;
  return areNamed ? columns.filter((column) => column !== id) : columns;
}

/** For rows that no view describes: the name, then the first few plain fields. */
function guessColumns<Row>(rows: readonly Row[]): (string | Column<Row>)[] {
  const entries = rows
    .slice(0, SAMPLED_ROWS)
    .flatMap((row) => (isObject(row) ? Object.entries(row) : []));
  const plain = new Set(entries.filter(([, value]) => isScalar(value)).map(([name]) => name));
  if (plain.size === 0) return [{ header: 'VALUE', value: (row) => row, wrap: true }];
  return [...new Set(plain.has('name') ? ['name', ...plain] : plain)].slice(0, MOST_GUESSED);
}

/** Leads a list that was merged across the fleet with where each row came from. */
function withOrigin<Row>(own: Column<Row>[], rows: readonly Row[]): Column<Row>[] {
  const shown = new Set(own.map(({ header }) => header));
  const has = (field: string) => rows.some((row) => typeof valueAt(row, field) === 'string');
  const header = ['site', 'console'].find(has)?.toUpperCase();
  if (own.some(({ value }) => value === placeTitle)) return own;
  if (header && !shown.has(header))
    return [{ header, value: (row) => placeTitle(row as PlaceFields) }, ...own];
  // The rows are about whole controllers, or the view has its own column for the innermost part.
  const outer = ['controller', 'console'].filter(
    (one) => has(one) && !shown.has(one.toUpperCase()),
  );
  return [...outer.map((field) => toColumn<Row>(field)), ...own];
}
