// Derives the shapes of request bodies from Ubiquiti's OpenAPI files, leaving out all their prose.
//
//     node scripts/derive-shapes.js FOLDER    where FOLDER holds network.json and protect.json
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { format, resolveConfig } from 'prettier';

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
      type,
      nullable: types.length > 1 || undefined,
      // Some numeric enums list their values as strings.
      values: ['integer', 'number'].includes(type) ? values?.map(Number) : values,
      ...Object.fromEntries(LIMITS.map((limit) => [limit, schema[limit]])),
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

/** TypeScript in which each sizeable shape that recurs is written once, named after its field. */
function asSource(shapes, exported) {
  const whole = JSON.stringify(shapes);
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

  const entries = Object.entries(shapes).map(([key, shape]) => `'${key}':${write(shape, 'body')}`);
  return [
    '// Written by scripts/derive-shapes.js. Do not edit.',
    "import type { Shape, Shapes } from '../shape.ts';\n",
    ...declarations,
    `\nexport const ${exported}: Shapes = {${entries}};`,
  ].join('\n');
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const folder = process.argv[2];
  if (!folder) throw new Error('Name the folder that holds network.json and protect.json.');
  for (const name of ['network', 'protect']) {
    const spec = JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8'));
    const filepath = fileURLToPath(
      new URL(`../src/core/resources/shapes/${name}.ts`, import.meta.url),
    );
    const source = asSource(deriveShapes(spec), `${name}Shapes`);
    writeFileSync(filepath, await format(source, { ...(await resolveConfig(filepath)), filepath }));
  }
}
