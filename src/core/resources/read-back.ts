// Comparing what was asked for with what a controller then holds.
import { valueAt } from '../fields.ts';
import { diffFields } from '../pipeline/diff.ts';
import type { Verification } from '../pipeline/plan.ts';
import { isSecretField, REDACTED } from '../redact.ts';
import { isObject, type JsonObject } from '../values.ts';
import { hasCode } from '../errors.ts';
import type { Collection } from './collection.ts';

/** A controller may add fields of its own, and may keep a list of plain values in any order. */
export function holds(actual: unknown, expected: unknown): boolean {
  if (isObject(expected)) {
    return (
      isObject(actual) && Object.keys(expected).every((key) => holds(actual[key], expected[key]))
    );
  }
  if (!Array.isArray(expected)) return (actual ?? null) === (expected ?? null);
  const found: unknown = actual ?? [];
  if (!Array.isArray(found) || found.length !== expected.length) return false;
  return expected.every((item, index) =>
    typeof item === 'object' ? holds(found[index], item) : found.includes(item),
  );
}

/** Names each field of `wanted` that did not stick, and each of `before` that did not go. */
export function compare(actual: JsonObject, wanted: JsonObject, before = {}): Verification {
  const fields = [...diffFields({}, wanted), ...diffFields(before, wanted)].map(
    ({ field }) => field,
  );
  const mismatches = [...new Set(fields)]
    .map((field) => ({
      field,
      expected: valueAt(wanted, field) ?? null,
      actual: valueAt(actual, field) ?? null,
    }))
    .filter(({ expected, actual }) => !holds(actual, expected))
    .map((one) =>
      isSecretField(one.field) ? { ...one, expected: REDACTED, actual: REDACTED } : one,
    );
  return mismatches.length > 0 ? { status: 'mismatch', mismatches } : { status: 'verified' };
}

export async function verifyGone(collection: Collection, id: string): Promise<Verification> {
  try {
    await collection.fetch(id);
    return { status: 'mismatch', detail: `The ${collection.resource.nouns[0]} is still there.` };
  } catch (error) {
    if (hasCode(error, 'not_found')) return { status: 'verified' };
    throw error;
  }
}
