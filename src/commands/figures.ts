// How tables show figures and times.
import { formatAge, formatValue } from '../cli/render/format.ts';
import { formatTime } from '../cli/render/time.ts';
import type { Column } from '../cli/render/view.ts';

export const inUnits = (value: unknown, unit: string) =>
  value === null || value === undefined ? null : `${formatValue(value)}${unit}`;

export const ageOfTime = (time: string | null | undefined) =>
  time ? formatAge((Date.now() - Date.parse(time)) / 1000) : null;

/** "3 h ago". */
export const ago = (time: string | null | undefined) => inUnits(ageOfTime(time), ' ago');

/** To the second. */
export const timeColumn: Column<{ time?: unknown }> = {
  header: 'TIME',
  value: ({ time }) => (typeof time === 'string' ? formatTime(time, 'second') : null),
};

/** A view's closing line, for a result that may qualify itself. */
export const noteOf = ({ note }: { note?: string | undefined }) => note;
