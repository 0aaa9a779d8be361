// The part of a classic request that a diff in the Integration API's shape would leave out.
import { isDeepStrictEqual } from 'node:util';
import type { FieldChange } from '../tool/diff.ts';
import type { JsonObject } from '../util/values.ts';
import type { ClassicAdapter } from './resource.ts';

interface ClassicWrite {
  body: JsonObject;
  /** The row before the write. Absent for a creation. */
  stored: JsonObject | undefined;
  next: JsonObject;
}

/** A change, named `classic.FIELD`, for each field that is sent and makes no difference to `show`. */
export function classicOnlyChanges(
  { show }: ClassicAdapter,
  { body, stored, next }: ClassicWrite,
): FieldChange[] {
  const shown = show(next);
  return Object.entries(body).flatMap(([key, to]) => {
    if (to === undefined) return [];
    const from = stored?.[key];
    // A new row has no old value to try, and an absent switch is shown as its default.
    const other = !stored && typeof to === 'boolean' ? !to : from;
    const isShown = !isDeepStrictEqual(show({ ...next, [key]: other }), shown);
    return isShown ? [] : { field: `classic.${key}`, from: from ?? null, to };
  });
}
