// Columns that the cloud's commands share.
import type { Column, Tone } from '../../cli/render/view.ts';
import { valueAt } from '../../core/util/fields.ts';

const TONES: [Tone, RegExp][] = [
  ['good', /^(healthy|online|connected|active|installed|ok)$/i],
  ['bad', /^(down|offline|disconnected|suspended|blocked|.*failed)$/i],
  ['dim', /^(unknown|archived|inactive|declined|null)$/i],
];

/** A field, by its dotted name, under a header of its own. */
export function column(header: string, field: string, more?: Partial<Column<unknown>>) {
  return { header, value: (row: unknown) => valueAt(row, field), ...more };
}

export function optional(header: string, field: string): Column<unknown> {
  return column(header, field, { optional: true });
}

export function amount(header: string, field: string, unit = ''): Column<unknown> {
  const value = (row: unknown) => {
    const figure = valueAt(row, field);
    return typeof figure === 'number' ? `${Number(figure.toFixed(2))}${unit}` : null;
  };
  return { header, value, align: 'right' };
}

export function state(header: string, field: string): Column<unknown> {
  const tone = (row: unknown) =>
    TONES.find(([, words]) => words.test(String(valueAt(row, field))))?.[0] ?? 'warn';
  return column(header, field, { tone });
}
