// Columns and sentences that the commands of many resources share.
import { formatValue } from '../cli/render/format.ts';
import { safe } from '../cli/render/safe.ts';
import type { Column, View } from '../cli/render/view.ts';
import { valueAt } from '../core/util/fields.ts';
import type { JsonObject } from '../core/util/values.ts';

export const column = (header: string, path: string, more: Partial<Column> = {}): Column => ({
  header,
  value: (row) => valueAt(row, path),
  ...more,
});

export const optional = (header: string, path: string) => column(header, path, { optional: true });

export const enabled = column('ENABLED', 'enabled', {
  tone: (row) => (row.enabled === false ? 'dim' : undefined),
});

/** How many are in the list at the first of these paths that has one. */
export const tally = (header: string, ...paths: string[]): Column => ({
  header,
  align: 'right',
  value: (row) => paths.map((path) => valueAt(row, path)).find(Array.isArray)?.length,
});

export const undoHint = ({ call_id }: JsonObject) =>
  `To reverse it: unifi undo ${formatValue(call_id).slice(0, 8)}`;

/** A sentence about what a change did, in which `{path}` stands for a field of its result. */
export const sentence = (template: string): View<JsonObject> => ({
  text: (result) =>
    safe(
      template.replace(/\{([\w.]+)\}/g, (_, path: string) => formatValue(valueAt(result, path))),
    ),
});

/** The same, for a change that `unifi undo` can reverse. */
export const reversible = (template: string): View<JsonObject> => ({
  ...sentence(template),
  summary: undoHint,
});
