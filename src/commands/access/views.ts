// What the commands for Access share.
import { formatTime } from '../../cli/render/time.ts';
import type { Column } from '../../cli/render/view.ts';

/** An example, aimed at a console of the demo. */
export const at = (line: string) => `access ${line} -c harbour-dental`;

export const list = (header: string, field: string): Column => ({
  header,
  value: (row) => [row[field] ?? []].flat().map(String).join(', ') || null,
  wrap: true,
});

export const time = (header: string, field: string): Column => ({
  header,
  value: (row) => {
    const value = row[field];
    return typeof value === 'string' ? formatTime(value) : null;
  },
});
