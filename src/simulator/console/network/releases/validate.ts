// Refuses a request body that its schema does not allow.
import { Refusal } from '../../../server/messages.ts';
import { SCHEMAS } from './derived.ts';
import { entry, isRecord, type Schema } from './schema.ts';

const TYPES: Record<string, (value: unknown) => boolean> = {
  string: (value) => typeof value === 'string',
  integer: Number.isInteger,
  number: Number.isFinite,
  boolean: (value) => typeof value === 'boolean',
  array: Array.isArray,
  object: isRecord,
};

const FORMATS: Record<string, RegExp> = {
  uuid: /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i,
  date: /^\d{4}-\d\d-\d\d$/,
};

const between = (size: number, least = -Infinity, most = Infinity) => size >= least && size <= most;

function isAllowed(schema: Schema, value: unknown): boolean {
  if (value === null || entry(TYPES, schema.type)?.(value) === false) return false;
  if (schema.enum) return schema.enum.includes(value);
  if (typeof value === 'number') return between(value, schema.minimum, schema.maximum);
  if (typeof value === 'string') {
    const patterns = [entry(FORMATS, schema.format), new RegExp(schema.pattern ?? '')];
    const fits = patterns.every((pattern) => pattern?.test(value) ?? true);
    return fits && between(Array.from(value).length, schema.minLength, schema.maxLength);
  }
  if (!Array.isArray(value)) return true;
  const distinct = new Set(value.map((item) => JSON.stringify(item))).size === value.length;
  return (
    (distinct || !schema.uniqueItems) && between(value.length, schema.minItems, schema.maxItems)
  );
}

/** With `open`, a property that the schema lacks is let through. */
export function validate(position: number | undefined, value: unknown, open: boolean, at = '$') {
  const schema = SCHEMAS[position ?? -1];
  if (!schema) return;
  if (!isAllowed(schema, value)) throw new Refusal(400, `Invalid value of '${at}'`);
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      validate(schema.items, item, open, `${at}[${index}]`);
    }
  }
  if (!isRecord(value)) return;

  const { discriminator, variants, properties, required = [] } = schema;
  if (discriminator !== undefined) {
    const variant = entry(variants, value[discriminator]);
    if (variant === undefined) throw new Refusal(400, `Invalid value of '${at}.${discriminator}'`);
    validate(variant, value, open, at);
  }
  if (!properties) return;
  for (const [name, inner] of Object.entries(value)) {
    const property = entry(properties, name);
    if (property === undefined && !open) {
      const message = `Unknown request body property '${at}.${name}'`;
      throw new Refusal(400, message, 'api.request.unknown-property');
    }
    validate(property, inner, open, `${at}.${name}`);
  }
  const missing = required.find((name) => value[name] === undefined);
  if (missing) throw new Refusal(400, `${at}.${missing} must not be null`);
}
