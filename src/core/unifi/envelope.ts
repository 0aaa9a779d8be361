// What the cloud's APIs and InnerSpace have in common: ids in paths, and replies in envelopes.
import { isObject, type JsonObject } from '../values.ts';
import { object } from './decode/fields.ts';
import { nonsense } from './failures.ts';

/** A template tag that keeps each value within its own segment of the path. */
export function apiPath(parts: TemplateStringsArray, ...values: string[]): string {
  const encoded = values.map((value) => encodeURIComponent(value).replaceAll('%3A', ':'));
  return String.raw(parts, ...encoded);
}

export function recordIn(reply: unknown, title: string): JsonObject {
  const { data } = object(reply);
  if (isObject(data)) return data;
  throw nonsense(title, 'the reply holds no data');
}

/** The cloud writes an empty list as null. A reply without the key is not an empty list. */
export function rowsIn(reply: unknown, title: string, key = 'data'): JsonObject[] {
  const rows = object(reply)[key];
  if (rows === null) return [];
  if (Array.isArray(rows)) return rows.filter(isObject);
  throw nonsense(title, 'the reply is not a list');
}
