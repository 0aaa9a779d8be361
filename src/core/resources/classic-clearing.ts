// A classic PUT merges, so a field cannot be removed. It can only be given an empty value.
import type { JsonObject } from '../util/values.ts';
import type { ClassicAdapter } from './classic-adapter.ts';
import { problemsOf, type Schema, shapesAt } from './schema.ts';

/**
 * `wanted`, with a value for each field of `stored` that it lacks: the one that means "not set" if
 * the controller's validators accept one, and otherwise the one that the field has now.
 */
export function withGoneFieldsCleared(
  adapter: ClassicAdapter,
  schema: Schema,
  stored: JsonObject,
  wanted: JsonObject,
): JsonObject {
  const implied = adapter.store(adapter.show(wanted));
  const cleared = Object.entries(stored)
    .filter(([key]) => !Object.hasOwn(wanted, key))
    .map(([key, value]): [string, unknown] => {
      if (adapter.readOnly.includes(key)) return [key, value];
      return [key, implied[key] ?? emptyValue(value, shapesAt(schema, [key])[0]) ?? value];
    });
  return { ...Object.fromEntries(cleared), ...wanted };
}

function emptyValue(value: unknown, validator: Schema | undefined): unknown {
  if (typeof value === 'boolean') return false;
  if (Array.isArray(value)) return [];
  if (!validator || typeof value === 'object') return undefined;
  const isListed = validator.values?.includes('') ?? true;
  return isListed && problemsOf(validator, '').length === 0 ? '' : undefined;
}
