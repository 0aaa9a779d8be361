import { Flags } from '@oclif/core';
import type { ToolEntry } from '../core/tool/entry.ts';
import type { View } from './render/view.ts';

export const SORT_VALUE = 'COLUMN';

export const sortFlag = Flags.string({
  description: 'Sort by these columns or fields, separated by commas. -NAME is descending',
  helpValue: SORT_VALUE,
  helpGroup: 'GLOBAL',
});

/** Any read that lists rows, unless they arrive one by one, or the tool sorts for itself. */
export function takesSort(
  { mutates, inputSchema, command }: ToolEntry,
  { view = {}, follows }: { view?: Pick<View, 'columns'>; follows?: boolean },
): boolean {
  if (mutates || follows || 'sort' in inputSchema.properties) return false;
  return view.columns !== undefined || command?.endsWith(' list') === true;
}
