// The part of a classic request that a diff in the Integration API's shape would leave out.
import { isDeepStrictEqual } from 'node:util';
import { diffFields, type FieldChange, type Sets } from '../tool/diff.ts';
import { valueAt } from '../util/fields.ts';
import type { JsonObject } from '../util/values.ts';
import type { ClassicAdapter } from './classic-adapter.ts';
import { setAt } from './edits.ts';

/**
 * A change, named `classic.FIELD`, for each field that differs and makes no difference to `show`.
 * `stored` is absent for a creation.
 */
export function classicOnlyChanges(
  adapter: ClassicAdapter,
  stored: JsonObject | undefined,
  next: JsonObject,
  sets?: Sets,
): FieldChange[] {
  if (!adapter.backEnd.fields) return [];
  const shown = adapter.show(next);
  const changes = diffFields(adapter.sendable(stored ?? {}), adapter.sendable(next), '', sets);
  return changes.flatMap(({ field, from, to }) => {
    // A new row has no old value to try, and an absent switch is shown as its default.
    const other = !stored && typeof to === 'boolean' ? !to : (valueAt(stored, field) ?? null);
    const without = setAt(next, field.split('.'), other) as JsonObject;
    const isShown = !isDeepStrictEqual(adapter.show(without), shown);
    return isShown ? [] : { field: `classic.${field}`, from, to };
  });
}
