// Derives what the simulator knows of each Network release: its operations, and the schemas of their
// requests and replies. It is apart from the client's derivation, so that neither hides the other's
// mistakes.

const CONSTRAINTS = [
  ...['type', 'enum', 'format', 'pattern', 'minimum', 'maximum'],
  ...['minLength', 'maxLength', 'minItems', 'maxItems', 'uniqueItems'],
];

/** Each distinct schema is listed once in `schemas`, and is referred to by its position there. */
export function deriveSimulatorSchemas(releases) {
  const positions = new Map();
  const intern = (schema) => {
    const json = JSON.stringify(schema);
    return positions.get(json) ?? positions.set(json, positions.size).get(json);
  };
  const derived = releases.map(({ since, spec }) => ({
    since,
    operations: operationsOf(spec, intern),
  }));
  const schemas = [...positions.keys()].map((json) => JSON.parse(json));
  return { schemas, releases: JSON.parse(JSON.stringify(derived)) };
}

function operationsOf(spec, intern) {
  const named = (ref) => spec.components.schemas[decodeURIComponent(ref.split('/').pop())];

  /** A schema with all that it inherits, but for the discriminator of a union that it belongs to. */
  function merged({ $ref, allOf = [], ...own }) {
    const whole = $ref ? merged(named($ref)) : { properties: {}, required: [] };
    for (const part of [...allOf.map((one) => ({ ...merged(one), discriminator: null })), own]) {
      const properties = { ...whole.properties, ...part.properties };
      const required = [...new Set([...whole.required, ...(part.required ?? [])])];
      Object.assign(whole, part, { properties, required });
    }
    return whole;
  }

  function variantsOf({ propertyName, mapping }) {
    return Object.entries(mapping).flatMap(([name, $ref]) => {
      const variant = { ...merged({ $ref }), discriminator: null };
      // The firewall's protocol names are upper case in the mapping but lower case in the enum.
      const spellings = variant.properties[propertyName]?.enum ?? [];
      const alias = spellings.filter((spelling) => spelling.toUpperCase() === name);
      variant.properties[propertyName] = { type: 'string' };
      return [name, ...alias].map((spelling) => [spelling, add(variant)]);
    });
  }

  function add(given) {
    const schema = merged(given);
    const { discriminator, properties, required, items } = schema;
    if (discriminator?.mapping) {
      const variants = Object.fromEntries(variantsOf(discriminator));
      return intern({ type: 'object', discriminator: discriminator.propertyName, variants });
    }
    const kept = Object.fromEntries(CONSTRAINTS.map((name) => [name, schema[name]]));
    // Some numeric enums list their values as strings.
    if (['integer', 'number'].includes(kept.type)) kept.enum = kept.enum?.map(Number);
    if (items) kept.items = add(items);
    const fields = Object.entries(properties).map(([name, field]) => [name, add(field)]);
    if (fields.length === 0) return intern(kept);
    return intern({ ...kept, type: 'object', properties: Object.fromEntries(fields), required });
  }

  const content = (holder) => {
    const schema = holder?.content?.['application/json']?.schema;
    return schema && add(schema);
  };
  const entries = Object.entries(spec.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { parameters = [], requestBody, responses }]) => [
      `${method.toUpperCase()} ${path.replace(/\{\w+\}/g, '*')}`,
      {
        query: parameters.filter((one) => one.in === 'query').map(({ name }) => name),
        body: content(requestBody),
        reply: content(responses[200] ?? responses[201]),
      },
    ]),
  );
  return Object.fromEntries(entries);
}

/** TypeScript with a line for each schema and each operation. */
export function simulatorSource({ schemas, releases }) {
  const lines = (items) => items.map((item) => `${item},\n`).join('');
  const release = ({ since, operations }) =>
    `{since:"${since}",operations:{\n${lines(
      Object.entries(operations).map(([key, value]) => `"${key}":${JSON.stringify(value)}`),
    )}}}`;
  return `// Written by scripts/derive-schemas.js. Do not edit.
import type { Release, Schema } from './schema.ts';

// prettier-ignore
export const SCHEMAS: Schema[] = [\n${lines(schemas.map((schema) => JSON.stringify(schema)))}];

// prettier-ignore
export const RELEASES: Release[] = [\n${lines(releases.map(release))}];
`;
}
