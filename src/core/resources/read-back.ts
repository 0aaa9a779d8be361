// Comparing what was asked for with what a controller then holds.
import { diffFields, holds, type Sets } from '../tool/diff.ts';
import type { Verification } from '../tool/plan.ts';
import { hasCode } from '../util/errors.ts';
import { valueAt } from '../util/fields.ts';
import { isSecretField, REDACTED } from '../util/redact.ts';
import type { JsonObject } from '../util/values.ts';
import type { Collection } from './collection.ts';

/** Each field of `wanted` that `actual` does not hold, and each of `before` that did not go. */
export function mismatchesOf(
  actual: JsonObject,
  wanted: JsonObject,
  before: JsonObject,
  sets?: Sets,
) {
  const fields = [...diffFields({}, wanted), ...diffFields(before, wanted)].map(
    ({ field }) => field,
  );
  return [...new Set(fields)]
    .map((field) => ({
      field,
      expected: valueAt(wanted, field) ?? null,
      actual: valueAt(actual, field) ?? null,
    }))
    .filter(({ field, expected, actual }) => !holds(actual, expected, sets, field))
    .map((one) =>
      isSecretField(one.field) ? { ...one, expected: REDACTED, actual: REDACTED } : one,
    );
}

export function compare(
  actual: JsonObject,
  wanted: JsonObject,
  before = {},
  sets?: Sets,
): Verification {
  const mismatches = mismatchesOf(actual, wanted, before, sets);
  return mismatches.length > 0 ? { status: 'mismatch', mismatches } : { status: 'verified' };
}

/** The object as it is stored; undefined if the controller has none with this id. */
export function fetchIfThere(collection: Collection, id: string) {
  return collection.fetch(id).catch((error: unknown) => {
    if (hasCode(error, 'not_found')) return undefined;
    throw error;
  });
}

export async function verifyGone(collection: Collection, id: string): Promise<Verification> {
  if (!(await fetchIfThere(collection, id))) return { status: 'verified' };
  return { status: 'mismatch', detail: `The ${collection.resource.nouns[0]} is still there.` };
}
