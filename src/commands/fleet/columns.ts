// Columns that the fleet's questions share.
import { formatAge } from '../../cli/render/format.ts';
import type { Column } from '../../cli/render/view.ts';

interface Aged {
  age_seconds: number | null;
  stale: boolean;
}

/** Empty, and so left out, for a live answer. */
export const ageColumn: Column<Aged> = {
  header: 'AGE',
  value: ({ age_seconds, stale }) =>
    [age_seconds ? formatAge(age_seconds) : '', stale ? 'stale' : ''].join(' ').trim() || null,
  tone: ({ stale }) => (stale ? 'warn' : undefined),
  optional: true,
};

export function numberColumn<Row>(
  header: string,
  value: (row: Row) => number | null,
  unit = '',
): Column<Row> {
  const withUnit = (amount: number | null) => (amount === null ? null : `${amount}${unit}`);
  return { header, value: (row) => withUnit(value(row)), align: 'right', optional: true };
}
