import { placeOf, type Target } from '../fleet/model.ts';
import { rowsOf } from '../util/fields.ts';
import type { JsonObject } from '../util/values.ts';

/** A result's rows, or the result as one row, each saying where it came from. */
export function placedRows({ target, result }: { target: Target; result: object }): JsonObject[] {
  const place = placeOf(target);
  // The place comes first, and wins over a vendor's field of the same name.
  const winning = target.console ? place : { controller: place.controller };
  return (rowsOf(result) ?? [result]).map((row) => ({ ...place, ...row, ...winning }));
}
