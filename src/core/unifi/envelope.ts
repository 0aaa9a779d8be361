// What the cloud's APIs and InnerSpace have in common: ids in paths, and replies in envelopes.
import { UnifiError } from '../util/errors.ts';
import { REDACTED } from '../util/redact.ts';
import { isObject, type JsonObject } from '../util/values.ts';
import type { ApiRequest } from './api.ts';
import { object } from './decode/fields.ts';
import { badResponse } from './failures.ts';

/** What a missing value looks like after conversion to a string. */
const MISSING = ['', 'null', 'undefined'];

/** An id as one segment of a path. A missing one would address the whole list, or nothing. */
export function pathSegment(id: string | null | undefined): string {
  if (typeof id === 'string' && !MISSING.includes(id)) return encodeURIComponent(id);
  throw new UnifiError('unsupported', 'An id is missing, so the request was not sent.', {
    hint: "Check the id given. If the controller lists the object with none, use UniFi's own interface.",
  });
}

/** A template tag that keeps each value within its own segment of the path. */
export function apiPath(parts: TemplateStringsArray, ...values: (string | null)[]): string {
  const encoded = values.map((value) => pathSegment(value).replaceAll('%3A', ':'));
  return String.raw(parts, ...encoded);
}

/** A request's path without the secrets in it. */
export function shownPath({ path, pathSecrets = [] }: ApiRequest): string {
  const hidden = (segment: string) => pathSecrets.some((secret) => apiPath`${secret}` === segment);
  return path
    .split('/')
    .map((segment) => (hidden(segment) ? REDACTED : segment))
    .join('/');
}

export function recordIn(reply: unknown, title: string): JsonObject {
  const { data } = object(reply);
  if (isObject(data)) return data;
  throw badResponse(title, 'the reply holds no data');
}

/** The cloud writes an empty list as null. A reply without the key is not an empty list. */
export function rowsIn(reply: unknown, title: string, key = 'data'): JsonObject[] {
  const rows = object(reply)[key];
  if (rows === null) return [];
  if (Array.isArray(rows)) return rows.filter(isObject);
  throw badResponse(title, 'the reply is not a list');
}
