// Derives the shapes of request bodies from Ubiquiti's OpenAPI files, leaving out all their prose,
// and likewise the simulator's schemas.
//
//     node scripts/derive-schemas.js FOLDER
//
// FOLDER holds protect.json and the files that network-releases.js names.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { format, resolveConfig } from 'prettier';
import { deriveSimulatorSchemas, simulatorSource } from './derive-simulator-schemas.js';
import { readReleases } from './network-releases.js';

const LIMITS = ['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems', 'pattern'];

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

/** A UUID is left out because a name may stand for it, and an int32 that has narrower limits. */
const isChecked = ({ format, minimum, maximum, enum: values }) =>
  format === 'date' ||
  (format === 'int32' && !values && (minimum === undefined || maximum === undefined));

/** The shape of each JSON request body, by `METHOD /path/{id}`. */
export function deriveShapes(spec) {
  const lookUp = (ref) => spec.components.schemas[decodeURIComponent(ref.split('/').pop())];

  // A variant extends its union, so within `allOf` a union stands for its common fields alone.
  function flatten({ $ref, allOf = [], ...own }) {
    const inherited = allOf.map((part) => ({ ...flatten(part), discriminator: undefined }));
    const parts = [...($ref ? [flatten(lookUp($ref))] : []), ...inherited, own];
    return Object.assign({}, ...parts, {
      properties: Object.assign({}, ...parts.map((part) => part.properties)),
      required: [...new Set(parts.flatMap((part) => part.required ?? []))],
    });
  }

  function union({ propertyName: tag, mapping }) {
    const variants = Object.entries(mapping).flatMap(([name, $ref]) => {
      const variant = { ...flatten({ $ref }), discriminator: undefined };
      // The firewall's protocol names are upper case in the mapping but lower case in the enum.
      const listed = variant.properties[tag]?.enum?.find((value) => value.toUpperCase() === name);
      variant.properties[tag] = { type: 'string' };
      return [...new Set([listed ?? name, name])].map((spelling) => [spelling, convert(variant)]);
    });
    return { type: 'object', tag, variants: Object.fromEntries(variants) };
  }

  function alternatives(choices) {
    const shapes = choices.map(convert);
    const [first, ...others] = shapes.filter(({ type }) => type !== 'null');
    const some = [first, ...others];
    const nullable = some.length < shapes.length && { nullable: true };
    if (others.length === 0) return { ...first, ...nullable };
    if (some.every(({ values }) => values)) {
      return { type: first.type, values: some.flatMap(({ values }) => values), ...nullable };
    }
    const tag = Object.keys(first.fields ?? {}).find((name) =>
      some.every(({ fields }) => fields?.[name]?.values?.length === 1),
    );
    if (!tag) throw new Error(`These alternatives cannot be told apart: ${JSON.stringify(some)}`);
    const variants = Object.fromEntries(some.map((shape) => [shape.fields[tag].values[0], shape]));
    return { type: 'object', tag, variants, ...nullable };
  }

  function convert(given) {
    const schema = flatten(given);
    if (schema.oneOf ?? schema.anyOf) return alternatives(schema.oneOf ?? schema.anyOf);
    if (schema.discriminator?.mapping) return union(schema.discriminator);
    const types = [schema.type ?? []].flat();
    const type = types.find((one) => one !== 'null') ?? types[0];
    const values = 'const' in schema ? [schema.const] : schema.enum;
    // The vendor accepts a deprecated field and ignores it, so it is better refused.
    const fields = Object.entries(schema.properties).filter(([, field]) => !field.deprecated);
    return {
      // The older specs never say that an object is one.
      type: type ?? (fields.length > 0 ? 'object' : undefined),
      nullable: types.length > 1 || undefined,
      // Some numeric enums list their values as strings.
      values: ['integer', 'number'].includes(type) ? values?.map(Number) : values,
      ...Object.fromEntries(LIMITS.map((limit) => [limit, schema[limit]])),
      maxItems: schema.maxItems === 2 ** 31 - 1 ? undefined : schema.maxItems,
      format: isChecked(schema) ? schema.format : undefined,
      unique: schema.uniqueItems || undefined,
      items: schema.items && convert(schema.items),
      fields: fields.length > 0 ? mapValues(Object.fromEntries(fields), convert) : undefined,
      required: schema.required.length > 0 ? schema.required : undefined,
    };
  }

  const shapes = Object.entries(spec.paths).flatMap(([path, operations]) =>
    Object.entries(operations).flatMap(([method, { requestBody }]) => {
      const schema = requestBody?.content['application/json']?.schema;
      const operation = `${method.toUpperCase()} ${path.replace(/\{\w+\}/g, '{id}')}`;
      return schema ? [[operation, convert(schema)]] : [];
    }),
  );
  return JSON.parse(JSON.stringify(Object.fromEntries(shapes)));
}

/** Every release but the newest, each with only the shapes in which it differs from the newest. */
export function deriveOlderReleases(releases) {
  const newest = deriveShapes(releases.at(-1).spec);
  return releases.slice(0, -1).map(({ since, spec }, index) => {
    const shapes = Object.entries(deriveShapes(spec)).filter(
      ([operation, shape]) => !isDeepStrictEqual(shape, newest[operation]),
    );
    const until = releases[index + 1].since;
    return { since, until, specVersion: spec.info.version, shapes: Object.fromEntries(shapes) };
  });
}

/** TypeScript in which each sizeable shape that recurs is written once, named after its field. */
function asSource(application, shapes, older) {
  const whole = JSON.stringify([shapes, older]);
  const names = new Map();
  const declarations = [];

  function write(shape, hint) {
    const json = JSON.stringify(shape);
    if (names.has(json)) return names.get(json);
    const each = (children, hintOf) =>
      `{${Object.entries(children).map(([key, child]) => `${JSON.stringify(key)}:${write(child, hintOf(key))}`)}}`;
    const parts = mapValues(shape, (value, key) => {
      if (key === 'items') return write(value, `${hint}Item`);
      if (key === 'fields') return each(value, (name) => name);
      return key === 'variants' ? each(value, () => `${hint}Variant`) : JSON.stringify(value);
    });
    const source = `{${Object.entries(parts).map(([key, part]) => `${key}:${part}`)}}`;
    if (json.length < 70 || whole.indexOf(json) === whole.lastIndexOf(json)) return source;
    const name = `${hint.replace(/^\W*\d|\W/g, '_')}${names.size + 1}`;
    names.set(json, name);
    declarations.push(`const ${name}: Shape = ${source};`);
    return name;
  }

  const table = (some) =>
    `{${Object.entries(some).map(([key, shape]) => `'${key}':${write(shape, 'body')}`)}}`;
  const release = ({ shapes: own, ...versions }) =>
    `{${JSON.stringify(versions).slice(1, -1)},shapes:${table(own)}}`;
  const exported = [
    `\nexport const ${application}Shapes: Shapes = ${table(shapes)};`,
    older ? `\nexport const olderReleases: Release[] = [${older.map(release)}];` : '',
  ];
  return [
    '// Written by scripts/derive-schemas.js. Do not edit.',
    `import type { ${older ? 'Release, ' : ''}Shape, Shapes } from '../shape.ts';\n`,
    ...declarations,
    ...exported,
  ].join('\n');
}

async function save(path, source) {
  const filepath = fileURLToPath(new URL(`../src/${path}`, import.meta.url));
  writeFileSync(filepath, await format(source, { ...(await resolveConfig(filepath)), filepath }));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const folder = process.argv[2];
  if (!folder) throw new Error('Name the folder that holds network.json and protect.json.');
  const releases = readReleases(folder);
  const protect = JSON.parse(readFileSync(join(folder, 'protect.json'), 'utf8'));
  await save(
    'core/products/network/schemas.generated.ts',
    asSource('network', deriveShapes(releases.at(-1).spec), deriveOlderReleases(releases)),
  );
  await save(
    'core/products/protect/schemas.generated.ts',
    asSource('protect', deriveShapes(protect)),
  );
  await save(
    'simulator/console/network/releases/derived.ts',
    simulatorSource(deriveSimulatorSchemas(releases)),
  );
}
