// Fills in `{{variables}}`. A value is escaped for where it lands, so that it stays a value.
import { invalid } from '../../util/errors.ts';
import { isSecretField } from '../../util/redact.ts';
import { isObject } from '../../util/values.ts';
import { type HeaderMap, headerOf, percentEncode, type Request } from './request.ts';
import type { Value } from './scenario.ts';

const PLACEHOLDER = /\{\{ *([\p{L}\p{N}_.-]+) *\}\}/gu;
const ONLY_PLACEHOLDER = new RegExp(`^${PLACEHOLDER.source}$`, 'u');

export interface Template extends Omit<Request, 'body'> {
  /** Text, or a value to be sent as JSON. */
  body?: unknown;
}

type Lookup = (name: string) => Value;

export function placeholderFor(name: string): string | undefined {
  return ONLY_PLACEHOLDER.test(`{{${name}}}`) ? `{{${name}}}` : undefined;
}

export function variablesIn({ path, headers, body }: Template): string[] {
  const text = JSON.stringify([path, Object.values(headers), body]);
  return [...new Set(Array.from(text.matchAll(PLACEHOLDER), ([, name = '']) => name))];
}

export function fill({ method, path, headers, body }: Template, lookup: Lookup): Request {
  const filled = Object.entries(headers).map(([name, text]) => [name, fillText(text, lookup)]);
  return {
    method,
    path: fillText(path, lookup, inPath),
    headers: Object.fromEntries(filled) as HeaderMap,
    body: body === undefined ? undefined : Buffer.from(fillBody(body, headers, lookup)),
  };
}

/** Whoever confirms `DELETE /users/{{id}}` must see which. A query is where a key would be. */
export function shownPath({ path }: Template, variables: Map<string, Value[]>): string {
  return path.replace(/^[^?]*/, (segments) =>
    segments.replace(PLACEHOLDER, (whole, name: string) => {
      const values = variables.get(name) ?? [];
      return values.length === 1 && !isSecretField(name) ? inPath(String(values[0])) : whole;
    }),
  );
}

function fillText(text: string, lookup: Lookup, escape = (value: string) => value): string {
  return text.replace(PLACEHOLDER, (_, name: string) => escape(String(lookup(name))));
}

function inPath(value: string): string {
  if (value !== '.' && value !== '..') return percentEncode(value);
  throw invalid(`A variable in a path is "${value}", which leads to another path.`, 'Remove it.');
}

function fillBody(body: unknown, headers: HeaderMap, lookup: Lookup): string {
  if (typeof body !== 'string') return JSON.stringify(fillJson(body, lookup));
  const type = headerOf(headers, 'content-type') ?? '';
  if (/json/i.test(type))
    return fillText(body, lookup, (text) => JSON.stringify(text).slice(1, -1));
  return fillText(body, lookup, /urlencoded/i.test(type) ? percentEncode : undefined);
}

/** A string that is one variable and nothing else takes that variable's type. */
function fillJson(value: unknown, lookup: Lookup): unknown {
  if (typeof value === 'string') {
    const name = ONLY_PLACEHOLDER.exec(value)?.[1];
    return name === undefined ? fillText(value, lookup) : lookup(name);
  }
  if (Array.isArray(value)) return value.map((item) => fillJson(item, lookup));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [fillText(key, lookup), fillJson(inner, lookup)]),
  );
}
