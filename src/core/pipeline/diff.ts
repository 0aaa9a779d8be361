import { isDeepStrictEqual } from 'node:util';
import { isObject, type JsonObject } from '../values.ts';
import type { FieldChange } from './plan.ts';

/** The fields that differ, by dotted path. Lists are compared whole, and absent is null. */
export function diffFields(before: JsonObject, after: JsonObject, prefix = ''): FieldChange[] {
  const names = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...names].flatMap((name) => {
    const [field, from, to] = [prefix + name, before[name] ?? null, after[name] ?? null];
    const [fromFields, toFields] = [from ?? {}, to ?? {}];
    if (isObject(fromFields) && isObject(toFields)) {
      return diffFields(fromFields, toFields, `${field}.`);
    }
    return isDeepStrictEqual(from, to) ? [] : [{ field, from, to }];
  });
}
