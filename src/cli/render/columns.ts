import { type PlaceFields, placeTitle } from '../../core/fleet/place-title.ts';
import { valueAt } from '../../core/util/fields.ts';
import { isObject } from '../../core/util/values.ts';
import { isScalar } from './format.ts';
import type { Column } from './view.ts';

const MOST_GUESSED = 6;
const SAMPLED_ROWS = 100;

export function toColumn<Row>(column: string | Column<Row>): Column<Row> {
  if (typeof column !== 'string') return column;
  const header = column.replace(/([a-z\d])([A-Z])/g, '$1 $2').replace(/[._]+/g, ' ');
  return { header: header.trim().toUpperCase(), value: (row) => valueAt(row, column) };
}

/** For rows that no view describes: the name, then the first few plain fields. */
export function guessColumns<Row>(rows: readonly Row[]): (string | Column<Row>)[] {
  const entries = rows
    .slice(0, SAMPLED_ROWS)
    .flatMap((row) => (isObject(row) ? Object.entries(row) : []));
  const plain = new Set(entries.filter(([, value]) => isScalar(value)).map(([name]) => name));
  if (plain.size === 0) return [{ header: 'VALUE', value: (row) => row, wrap: true }];
  return [...new Set(plain.has('name') ? ['name', ...plain] : plain)].slice(0, MOST_GUESSED);
}

/** Leads a list that was merged across the fleet with where each row came from. */
export function withOrigin<Row>(
  columns: readonly (string | Column<Row>)[],
  rows: readonly Row[],
): Column<Row>[] {
  const own = columns.map(toColumn);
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
