import { isDeepStrictEqual } from 'node:util';
import { isObject, type JsonObject } from './values.ts';

/**
 * A copy with each value replaced, less the fields for which `replace` gives `DROP`. A loop is
 * several times faster than `Object.fromEntries`, and a sweep does this for every row.
 */
export function mapFields(
  object: JsonObject,
  replace: (value: unknown, key: string) => unknown,
): JsonObject {
  let copy: JsonObject = {};
  for (const key of Object.keys(object)) {
    const value = replace(object[key], key);
    if (value === DROP) continue;
    // Assigning to this name would set the prototype.
    if (key === '__proto__') copy = { ...copy, [key]: value };
    else copy[key] = value;
  }
  return copy;
}

export const DROP = Symbol('drop');

export const omit = (object: JsonObject, keys: string[]): JsonObject =>
  mapFields(object, (value, key) => (keys.includes(key) ? DROP : value));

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
