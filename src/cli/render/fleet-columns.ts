// Columns that the fleet's questions share.
import type { ResultOf } from '../../core/pipeline/tool.ts';
import { formatAge } from './format.ts';
import type { Column } from './view.ts';

interface Placed {
  controller: string;
  console: string | null;
  site: string | null;
}

interface Aged {
  age_seconds: number | null;
  stale: boolean;
}

type Located<Row> = Omit<Row, keyof Placed> & { where: string };
export type LocatedRow<Tool> =
  ResultOf<Tool> extends { data: (infer Row)[] } ? Located<Row> : never;

/** One column in place of three. Every gateway's site is "Default", which says nothing. */
export function placeOf({ controller, console, site }: Partial<Placed>): string {
  return [controller, console, site !== 'Default' && site].filter(Boolean).join('/');
}

export function located<Row extends Placed>({ data }: { data: Row[] }): Located<Row>[] {
  return data.map(({ controller, console, site, ...rest }) => ({
    ...rest,
    where: placeOf({ controller, console, site }),
  }));
}

export const whereColumn: Column<{ where: string }> = { header: 'SITE', value: (row) => row.where };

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
