import { isDeepStrictEqual } from 'node:util';
import { isObject, type JsonObject } from './values.ts';

export const omit = (object: JsonObject, keys: string[]): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));

/**
 * A three-way merge: `base` with whatever differs between `from` and `to`. Lists are replaced whole.
 * A field that `to` lacks is removed, unless `keepsRemoved`.
 */
export function withChanges(
  base: JsonObject,
  from: JsonObject,
  to: JsonObject,
  keepsRemoved = false,
): JsonObject {
  const merged = new Map(Object.entries(base));
  const [before, after] = [new Map(Object.entries(from)), new Map(Object.entries(to))];
  for (const key of new Set([...before.keys(), ...after.keys()])) {
    const [own, old, value] = [merged.get(key), before.get(key), after.get(key)];
    if (isDeepStrictEqual(old, value)) continue;
    if (value === undefined) {
      if (!keepsRemoved) merged.delete(key);
    } else if (isObject(own) && isObject(value)) {
      merged.set(key, withChanges(own, isObject(old) ? old : {}, value, keepsRemoved));
    } else merged.set(key, value);
  }
  return Object.fromEntries(merged);
}
