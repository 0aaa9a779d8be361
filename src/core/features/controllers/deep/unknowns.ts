// Finds what replies hold that unifi does not know: fields, enum values, and changed types.
import { number } from '../../../unifi/decode/fields.ts';
import { succeeded } from '../../../unifi/failures.ts';
import { isSecretField } from '../../../util/redact.ts';
import { isObject } from '../../../util/values.ts';
import { KEYED_BY_VALUE } from './decoded.ts';
import type { LoggedReply } from './reply-log.ts';
import { routeOf } from './routes.ts';
import { bodyPlace, enumAt, type FieldPlace, placeWithin, typesOf } from './vocabulary.ts';

/** What is unknown in all the replies to one route. */
export interface RouteUnknowns {
  request: string;
  /** Dotted paths, with no list indexes. */
  fields: string[];
  /** As `path=value`. */
  values: string[];
  /** As `path (found for expected)`. */
  types: string[];
}

type Found = Record<'fields' | 'values' | 'types', Set<string>>;

/** An id, an address or a number, as the key of a map. */
const DATA_KEY = /^\d+$|[\da-f]{12}|[:.@\s]/i;
const LONGEST_SHOWN = 60;

export function findUnknowns(replies: LoggedReply[]): RouteUnknowns[] {
  const byRequest = new Map<string, Found>();
  for (const { request, answer } of replies) {
    if (!succeeded(answer)) continue;
    const { api, template, collection } = routeOf(request.path);
    const name = `${request.method} ${template}`;
    const found = byRequest.get(name) ?? { fields: new Set(), values: new Set(), types: new Set() };
    byRequest.set(name, found);
    inspect(answer.json, bodyPlace(api, collection), [], found);
  }
  return [...byRequest]
    .map(([request, { fields, values, types }]) => ({
      request,
      fields: [...fields].sort(),
      values: [...values].sort(),
      types: [...types].sort(),
    }))
    .filter(({ fields, values, types }) => fields.length + values.length + types.length > 0);
}

function inspect(value: unknown, place: FieldPlace, path: string[], found: Found): void {
  if (Array.isArray(value)) {
    for (const item of value) inspect(item, place, path, found);
  } else if (isObject(value)) {
    for (const [name, inner] of Object.entries(value)) {
      if (KEYED_BY_VALUE.includes(place.field) || DATA_KEY.test(name)) {
        inspect(inner, { ...place, field: '*' }, [...path, '*'], found);
      } else {
        const isEnvelope = path.length === 0 && name === 'data';
        inspectField(inner, placeWithin(place, name), isEnvelope ? [] : [...path, name], found);
      }
    }
  } else if (isSet(value) && !isSecretField(place.field)) {
    const listed = enumAt(place);
    const text = String(value);
    const isListed = (known: string) => known.toLowerCase() === text.toLowerCase();
    if (listed?.closed && !listed.values.some(isListed)) {
      found.values.add(`${path.join('.')}=${text.slice(0, LONGEST_SHOWN)}`);
    }
  }
}

function inspectField(value: unknown, place: FieldPlace, path: string[], found: Found): void {
  const expected = typesOf(place);
  // What lies within an unknown field is unknown too, and would only repeat the finding.
  if (!expected) found.fields.add(path.join('.'));
  else if (path.length === 0 || fitsType(value, expected)) inspect(value, place, path, found);
  else found.types.add(`${path.join('.')} (${typeOf(value)} for ${expected.join(' or ')})`);
}

const isSet = (value: unknown) => value !== null && value !== '';
const typeOf = (value: unknown) => (Array.isArray(value) ? 'array' : typeof value);

/** The decoders take a number as text, and text as a number. */
function fitsType(value: unknown, expected: string[]): boolean {
  if (expected.length === 0 || !isSet(value) || expected.includes(typeOf(value))) return true;
  return number(value) !== null && expected.some((type) => ['number', 'string'].includes(type));
}
