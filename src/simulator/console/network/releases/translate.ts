// The routes and the state speak the newest release's language. This translates to and from an
// older one's.
import { SCHEMAS } from './derived.ts';
import { entry, isRecord, type Schema } from './schema.ts';

/** Properties by their newest names, with the names that they once had. */
const FORMER_NAMES = { zoneId: 'firewallZoneId' };
const LATER_NAMES = Object.fromEntries(Object.entries(FORMER_NAMES).map(([a, b]) => [b, a]));

function schemaOf(position: number | undefined, value: unknown): Schema | undefined {
  const schema = SCHEMAS[position ?? -1];
  if (schema?.discriminator === undefined || !isRecord(value)) return schema;
  return schemaOf(entry(schema.variants, value[schema.discriminator]), value);
}

/**
 * A value that fits the schema `from`, as the schema `to` has it: less the properties that only
 * `from` knows, under the names that `to` uses, and with a radio's frequency as text or a number.
 */
export function translate(value: unknown, from?: number, to?: number): unknown {
  const [source, target] = [schemaOf(from, value), schemaOf(to, value)];
  if (from === to || !source || !target) return value;
  if (Array.isArray(value)) return value.map((item) => translate(item, source.items, target.items));
  if (!isRecord(value)) return target.enum?.find((one) => String(one) === String(value)) ?? value;

  const entries = Object.entries(value).flatMap(([name, inner]): [string, unknown][] => {
    const known = entry(source.properties, name);
    if (known === undefined) return [[name, inner]];
    const names = [name, entry(FORMER_NAMES, name), entry(LATER_NAMES, name)];
    const called = names.find((one) => entry(target.properties, one) !== undefined);
    return called ? [[called, translate(inner, known, entry(target.properties, called))]] : [];
  });
  return Object.fromEntries(entries);
}
