// What the vendor's schemas allow in a request body, and how a value falls short of that.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { listed } from '../util/choose.ts';
import { UnifiError } from '../util/errors.ts';
import { nearest } from '../util/nearest.ts';
import { isObject, type JsonObject } from '../util/values.ts';

export interface Schema {
  type?: 'string' | 'integer' | 'number' | 'boolean' | 'array' | 'object';
  nullable?: boolean;
  values?: unknown[];
  minimum?: number;
  maximum?: number;
  /** In place of `minimum` and `maximum`, where the numbers allowed have gaps. */
  ranges?: [least: number, most: number][];
  minLength?: number;
  maxLength?: number;
  /** A number is matched as it is written. */
  pattern?: string;
  /** What `pattern` allows, in words. */
  meaning?: string;
  /** The empty string is allowed too, and means unset. */
  orEmpty?: boolean;
  /** A newer controller may know more `fields` or `values`, so others only earn a warning. */
  open?: boolean;
  format?: keyof typeof FORMATS;
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  unique?: boolean;
  fields?: Record<string, Schema>;
  required?: string[];
  /** The field whose value picks one of `variants`. */
  tag?: string;
  variants?: Record<string, Schema>;
}

/** By operation, as in `PUT /v1/sites/{id}/networks/{id}`. */
export type Schemas = Record<string, Schema>;

/** A run of Network's versions whose request bodies are alike. */
export interface Release {
  since: string;
  /** The first version that it does not describe. */
  until: string;
  /** The version whose spec it is derived from. */
  specVersion: string;
  /** Only those that differ from the newest release's. */
  shapes: Schemas;
}

export type Path = string[];

export interface SchemaProblem {
  path: Path;
  kind: 'missing' | 'unknown' | 'wrong';
  /** Follows the field's name. It never quotes the value, which may be a secret. */
  message: string;
  value?: unknown;
}

const MOST_LISTED = 30;
const TYPES = {
  string: ['text', (value) => typeof value === 'string'],
  integer: ['a whole number', Number.isInteger],
  number: ['a number', Number.isFinite],
  boolean: ['true or false', (value) => typeof value === 'boolean'],
  array: ['a list', Array.isArray],
  object: ['an object', isObject],
} satisfies Record<string, [string, (value: unknown) => boolean]>;

const FORMATS = {
  date: ['that is a date, as in 2030-12-31', z.iso.date()],
  int32: ['that fits in 32 bits', z.int32()],
} satisfies Record<string, [string, z.ZodType]>;

/** A field named `constructor` must not find what every object inherits. */
export const ownShape = (shapes: Record<string, Schema> | undefined, key: unknown) =>
  shapes && typeof key === 'string' && Object.hasOwn(shapes, key) ? shapes[key] : undefined;

/** The variant that `value` is, or the shape itself where it has no variants. */
export function variantOf(shape: Schema, value: JsonObject): Schema | undefined {
  return shape.tag === undefined ? shape : ownShape(shape.variants, value[shape.tag]);
}

/** Every shape that the field at `path` can have, in any variant. */
export function shapesAt(shape: Schema, [key, ...rest]: Path): Schema[] {
  if (key === undefined) return [shape];
  if (key === shape.tag) return shapesAt(tagShape(shape), rest);
  if (shape.variants) {
    return Object.values(shape.variants).flatMap((variant) => shapesAt(variant, [key, ...rest]));
  }
  const inner = /^\d+$/.test(key) && shape.items ? shape.items : ownShape(shape.fields, key);
  return inner ? shapesAt(inner, rest) : [];
}

const tagShape = ({ variants = {} }: Schema): Schema => ({
  type: 'string',
  values: Object.keys(variants),
});

export function problemsOf(shape: Schema, value: unknown, path: Path = []): SchemaProblem[] {
  if ((value === null && shape.nullable) || (value === '' && shape.orEmpty)) return [];
  if (!fits(shape, value)) {
    return [{ path, kind: 'wrong', message: `must be ${expectation(shape)}`, value }];
  }
  if (Array.isArray(value)) {
    const { items = {} } = shape;
    return value.flatMap((item, index) => problemsOf(items, item, [...path, String(index)]));
  }
  return isObject(value) ? objectProblems(shape, value, path) : [];
}

function objectProblems(shape: Schema, value: JsonObject, path: Path): SchemaProblem[] {
  const { tag } = shape;
  const variant = variantOf(shape, value);
  if (!variant && tag !== undefined) {
    const tagAlone = { fields: { [tag]: tagShape(shape) }, required: [tag] };
    return objectProblems(tagAlone, tag in value ? { [tag]: value[tag] } : {}, path);
  }
  const { fields, required = [] } = variant ?? {};
  if (!fields) return [];

  const missing = required
    .filter((key) => value[key] === undefined)
    .map((key): SchemaProblem => {
      const message = `is required, and must be ${expectation(fields[key] ?? {})}`;
      return { path: [...path, key], kind: 'missing', message };
    });
  const when = tag === undefined ? '' : ` when ${tag} is ${String(value[tag])}`;
  const present = Object.entries(value).flatMap(([key, inner]): SchemaProblem[] => {
    const field = ownShape(fields, key);
    if (field) return problemsOf(field, inner, [...path, key]);
    if (shape.open) return [];
    const [guess] = nearest(key, Object.keys(fields), 1);
    const valid = guess ? `did you mean ${guess}?` : `the fields are ${fieldNames(fields)}`;
    return [{ path: [...path, key], kind: 'unknown', message: `is not a field${when} (${valid})` }];
  });
  return [...missing, ...present];
}

const fieldNames = (fields: Schemas) => listed(Object.keys(fields), MOST_LISTED);

function fits(shape: Schema, value: unknown): boolean {
  const within = (size: number, least = -Infinity, most = Infinity) =>
    size >= least && size <= most;
  if (shape.type && !TYPES[shape.type][1](value)) return false;
  if (shape.format && !FORMATS[shape.format][1].safeParse(value).success) return false;
  if (shape.values) return shape.open === true || shape.values.includes(value);
  if (shape.pattern !== undefined) {
    const isText = typeof value === 'string' || typeof value === 'number';
    if (!isText || !new RegExp(shape.pattern).test(String(value))) return false;
  }
  if (typeof value === 'number') {
    const { ranges = [[shape.minimum, shape.maximum]] } = shape;
    return ranges.some(([least, most]) => within(value, least, most));
  }
  if (typeof value === 'string') {
    return within(Array.from(value).length, shape.minLength, shape.maxLength);
  }
  if (!Array.isArray(value)) return true;
  const repeats =
    shape.unique && new Set(value.map((item) => JSON.stringify(item))).size < value.length;
  return !repeats && within(value.length, shape.minItems, shape.maxItems);
}

function expectation(shape: Schema): string {
  if (shape.values) return `one of ${listed(shape.values.map(String), MOST_LISTED)}`;
  if (shape.meaning) return shape.meaning;
  const words = [
    shape.type ? TYPES[shape.type][0] : 'a value',
    span(shape.minimum, shape.maximum, ''),
    shape.ranges &&
      `of ${shape.ranges.map((ends) => [...new Set(ends)].join(' to ')).join(', or ')}`,
    span(shape.minLength, shape.maxLength, ' characters'),
    span(shape.minItems, shape.maxItems, ' items'),
    shape.format && FORMATS[shape.format][0],
    shape.unique && 'with no repeats',
    shape.pattern && `matching ${shape.pattern}`,
    shape.tag && `whose ${shape.tag} is ${expectation(tagShape(shape))}`,
    shape.required && `with ${shape.required.join(', ')}`,
  ];
  return words.filter(Boolean).join(' ');
}

function span(least: number | undefined, most: number | undefined, unit: string) {
  if (least === undefined) return most !== undefined && `of at most ${most}${unit}`;
  return most === undefined ? `of ${least} or more${unit}` : `of ${least} to ${most}${unit}`;
}

/** A warning for each field or value that an `open` schema does not list, and `before` did not have. */
export function unlistedWarnings(
  shape: Schema,
  value: unknown,
  before?: unknown,
  path: Path = [],
): string[] {
  if (isDeepStrictEqual(value, before) || (value === '' && shape.orEmpty)) return [];
  const caution = 'It is sent as given, and the controller may refuse or ignore it.';
  if (Array.isArray(value)) {
    const earlier: unknown[] = Array.isArray(before) ? before : [];
    return value.flatMap((item, index) =>
      unlistedWarnings(shape.items ?? {}, item, earlier[index], [...path, String(index)]),
    );
  }
  if (!isObject(value)) {
    if (!shape.open || !shape.values || shape.values.map(String).includes(String(value))) return [];
    return [`${path.join('.')} is not ${expectation(shape)}. ${caution}`];
  }
  const { fields = {} } = variantOf(shape, value) ?? {};
  return Object.entries(value).flatMap(([key, inner]) => {
    const [field, earlier] = [ownShape(fields, key), isObject(before) ? before[key] : undefined];
    if (field) return unlistedWarnings(field, inner, earlier, [...path, key]);
    if (!shape.open || earlier !== undefined) return [];
    const [guess] = nearest(key, Object.keys(fields), 1);
    const suggestion = guess ? ` (did you mean ${guess}?)` : '';
    return [`${[...path, key].join('.')} is not a known field${suggestion}. ${caution}`];
  });
}

/** Throws if there are any, naming each field and its valid values. */
export function refuse(problems: SchemaProblem[]): void {
  if (problems.length === 0) return;
  const said = problems.map(({ path, message }) => `${path.join('.') || 'The body'} ${message}`);
  const more = said.length > 5 ? `; and ${said.length - 5} more` : '';
  throw new UnifiError('invalid_input', `${said.slice(0, 5).join('; ')}${more}.`, {
    hint: 'Nothing was changed. Correct it with a flag, --set PATH=VALUE or --input.',
  });
}

export function shapeFor(shapes: Schemas, operation: string): Schema {
  const shape = shapes[operation];
  if (!shape) throw new Error(`No request shape is known for ${operation}.`);
  return shape;
}
