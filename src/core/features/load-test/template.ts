// Fills in `{{variables}}`. A value is escaped for where it lands, so that it stays a value.
import { invalid } from '../../util/errors.ts';
import { isSecretField } from '../../util/redact.ts';
import { isObject } from '../../util/values.ts';
import { CapturedVariable, type ValuePlacement, unquoteJsonMarkers } from './flow.ts';
import { type HeaderMap, headerOf, percentEncode, type Request } from './request.ts';
import type { Value } from './scenario.ts';

const PLACEHOLDER = /\{\{ *([\p{L}\p{N}_.-]+) *\}\}/gu;
const ONLY_PLACEHOLDER = new RegExp(`^${PLACEHOLDER.source}$`, 'u');

export interface Template extends Omit<Request, 'body'> {
  /** Text, or a value to be sent as JSON. */
  body?: unknown;
}

type Lookup = (name: string) => Value | CapturedVariable;

export function placeholderFor(name: string): string | undefined {
  return ONLY_PLACEHOLDER.test(`{{${name}}}`) ? `{{${name}}}` : undefined;
}

export function variablesIn({ path, headers = {}, body }: Partial<Template>): string[] {
  const text = JSON.stringify([path, Object.values(headers), body]);
  return [...new Set(Array.from(text.matchAll(PLACEHOLDER), ([, name = '']) => name))];
}

export function fill({ method, path, headers, body }: Template, lookup: Lookup): Request {
  const filled = Object.entries(headers).map(([name, text]) => [
    name,
    fillText(text, lookup, () => (name.toLowerCase() === 'cookie' ? 'cookie' : 'line')),
  ]);
  return {
    method,
    path: fillText(path, lookup, (before) => (before.includes('?') ? 'form' : 'path'), inPath),
    headers: Object.fromEntries(filled) as HeaderMap,
    body: body === undefined ? undefined : Buffer.from(fillBody(body, headers, lookup)),
  };
}

/** `id`, `userId` or `site_id`. A variable with any other name may hold a secret. */
export const isIdVariable = (name: string) =>
  /(^|[_.-])(id|ID)$|[a-z]I[dD]$/.test(name) && !/session/i.test(name) && !isSecretField(name);

/** Shows which user `DELETE /users/{{id}}` means. The query stays unfilled: it may hold a key. */
export function shownPath({ path }: Template, variables: Map<string, Value[]>): string {
  return path.replace(/^[^?]*/, (segments) =>
    segments.replace(PLACEHOLDER, (whole, name: string) => {
      const values = variables.get(name) ?? [];
      return values.length === 1 && isIdVariable(name) ? inPath(String(values[0])) : whole;
    }),
  );
}

/** `escape` is for a value known now. A captured one is escaped by the script, for its placement. */
function fillText(
  text: string,
  lookup: Lookup,
  placementAfter: (before: string) => ValuePlacement,
  escape = (value: string) => value,
): string {
  return text.replace(PLACEHOLDER, (_, name: string, offset: number) => {
    const value = lookup(name);
    return value instanceof CapturedVariable
      ? value.marker(placementAfter(text.slice(0, offset)))
      : escape(String(value));
  });
}

function inPath(value: string): string {
  if (value !== '.' && value !== '..') return percentEncode(value);
  throw invalid(`A variable in a path is "${value}", which leads to another path.`, 'Remove it.');
}

function fillBody(body: unknown, headers: HeaderMap, lookup: Lookup): string {
  if (typeof body !== 'string') return unquoteJsonMarkers(JSON.stringify(fillJson(body, lookup)));
  const type = headerOf(headers, 'content-type') ?? '';
  if (/json/i.test(type)) {
    return fillText(body, lookup, placementInJson, (text) => JSON.stringify(text).slice(1, -1));
  }
  if (/urlencoded/i.test(type)) return fillText(body, lookup, () => 'form', percentEncode);
  // A line break in a multipart body could start another part.
  const placement = /multipart/i.test(type) ? 'line' : /xml|html/i.test(type) ? 'xml' : 'text';
  return fillText(body, lookup, () => placement);
}

/** An odd number of unescaped quotes so far means that a string is open. */
function placementInJson(before: string): ValuePlacement {
  return before.replace(/\\./g, '').split('"').length % 2 === 0 ? 'string' : 'json';
}

/** A string that is one variable and nothing else takes that variable's type. */
function fillJson(value: unknown, lookup: Lookup): unknown {
  const fillString = (text: string) => fillText(text, lookup, () => 'string');
  if (typeof value === 'string') {
    const name = ONLY_PLACEHOLDER.exec(value)?.[1];
    if (name === undefined) return fillString(value);
    const found = lookup(name);
    return found instanceof CapturedVariable ? found.marker('json') : found;
  }
  if (Array.isArray(value)) return value.map((item) => fillJson(item, lookup));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [fillString(key), fillJson(inner, lookup)]),
  );
}
