// Derives what `doctor --deep` expects in replies: each API's path segments, field names and enums.
//
//     node scripts/derive-reply-vocabulary.js SPECS_FOLDER SAMPLES_FOLDER
//
// The classic API's status replies and parts of Site Manager's have no spec. Their field names come
// from the real replies in gneitzke/UnifiOptimizer (MIT) and lexfrei/go-unifi (BSD 3-Clause). No
// value is taken from those.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readReleases } from './network-releases.js';

const inSource = (path) => fileURLToPath(new URL(`../src/core/${path}`, import.meta.url));
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const jsonFilesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.json'))
    .map((name) => join(folder, name));

/** The classic collections whose path does not end with their schema's name. */
const COLLECTIONS = {
  firewall_policy: 'firewall-policies',
  firewall_zone: 'zone',
  static_dns: 'static-dns',
};

/** Rows belong to their collection, whether or not an envelope holds them. */
const ownerWithin = (owner, field) => (field === 'data' ? owner : field);

function addTo(sets, key, values) {
  sets.set(key, new Set([...(sets.get(key) ?? []), ...values]));
}

class Vocabulary {
  segments = new Set();
  types = new Map();
  enums = new Map();
  /** Fields that are an enum in one place and free in another. */
  free = new Set();

  note(owner, field, types, values) {
    const kinds = types.map((type) => (type === 'integer' ? 'number' : type));
    addTo(this.types, field, kinds);
    // Site Manager's spec writes some enums as one string, with commas.
    if (values) addTo(this.enums, `${owner}.${field}`, values.join().split(','));
    else if (kinds.includes('string') || kinds.includes('number'))
      this.free.add(`${owner}.${field}`);
  }

  addSpec(spec) {
    const resolve = ({ $ref, ...own }) =>
      $ref
        ? resolve(
            $ref
              .split('/')
              .slice(1)
              .reduce((at, key) => at[decodeURIComponent(key)], spec),
          )
        : own;
    const seen = new Set();
    const visit = (given, owner, field, tags = {}) => {
      const place = `${given.$ref} ${owner} ${field}`;
      if (given.$ref && seen.has(place)) return;
      seen.add(place);
      const schema = resolve(given);
      const { propertyName, mapping = {} } = schema.discriminator ?? {};
      const variants = Object.values(mapping).map(($ref) => ({ $ref }));
      const ownTags =
        variants.length > 0 ? { ...tags, [propertyName]: Object.keys(mapping) } : tags;
      const { allOf = [], oneOf = [], anyOf = [], items, properties = {} } = schema;
      const types = [schema.type ?? (schema.properties ? 'object' : [])].flat();
      const values = 'const' in schema ? [schema.const] : (schema.enum ?? given.tagValues);
      if (field) this.note(owner, field, types, values);
      for (const part of [
        ...allOf,
        ...oneOf,
        ...anyOf,
        ...variants,
        items,
        schema.additionalProperties,
      ]) {
        if (typeof part === 'object') visit(part, owner, field, ownTags);
      }
      const inner = field ? ownerWithin(owner, field) : owner;
      for (const [name, child] of Object.entries(properties)) {
        visit({ ...child, tagValues: ownTags[name] }, inner, name);
      }
    };
    for (const [path, operations] of Object.entries(spec.paths)) {
      const literals = path.split('/').filter((segment) => /^[\w-]+$/.test(segment));
      for (const segment of literals) this.segments.add(segment);
      for (const { responses = {}, parameters = [] } of Object.values(operations)) {
        for (const { name } of parameters.map(resolve)) addTo(this.types, name, []);
        for (const response of Object.values(responses)) {
          const schema = resolve(response).content?.['application/json']?.schema;
          if (schema) visit(schema, literals.at(-1));
        }
      }
    }
  }

  /** One of the schemas that derive-classic-schemas.js writes. */
  addSchema({ type, values, items, fields = {} }, owner, field) {
    if (field) this.note(owner, field, type ? [type] : ['string', 'number'], values);
    if (items) this.addSchema(items, owner, field);
    for (const [name, child] of Object.entries(fields)) this.addSchema(child, field ?? owner, name);
  }

  addSample(value, field) {
    if (field)
      addTo(
        this.types,
        field,
        value === null ? [] : [Array.isArray(value) ? 'array' : typeof value],
      );
    if (Array.isArray(value)) for (const item of value) this.addSample(item, field);
    // The keys under `stat` are made from the names of interfaces.
    else if (value && typeof value === 'object' && field !== 'stat') {
      for (const [name, child] of Object.entries(value)) {
        // Anything else is an id or an address that serves as a key.
        if (/^[a-z_][\w-]*$/i.test(name) && !/[\da-f]{12}/i.test(name)) this.addSample(child, name);
      }
    }
  }

  toJSON() {
    const words = (set) => [...set].filter((word) => word !== 'null').sort();
    const table = (entries) =>
      Object.fromEntries(entries.map(([key, set]) => [key, words(set)]).sort());
    return {
      segments: words(this.segments),
      types: table([...this.types]),
      enums: table([...this.enums]),
      openEnums: words([...this.free].filter((key) => this.enums.has(key))),
    };
  }
}

const [specs, samples] = process.argv.slice(2);
if (!samples) throw new Error('Name the folder of specs, and the folder of sample replies.');
const specNamed = (name) => readJson(join(specs, `${name}.json`));
const apis = Object.fromEntries(
  ['network', 'classic', 'protect', 'access', 'cloud'].map((api) => [api, new Vocabulary()]),
);

for (const { spec } of readReleases(specs)) apis.network.addSpec(spec);
for (const name of ['protect', 'access']) apis[name].addSpec(specNamed(name));
for (const name of ['site-manager', 'mobility', 'carrier', 'innerspace']) {
  apis.cloud.addSpec(specNamed(name));
}
for (const file of jsonFilesIn(inSource('products/network/classic-schemas'))) {
  const name = basename(file, '.json');
  const collection = COLLECTIONS[name] ?? name;
  const schema = readJson(file);
  apis.classic.segments.add(collection);
  // Each field of `setting` is the schema of one row.
  for (const row of name === 'setting' ? Object.values(schema.fields) : [schema]) {
    apis.classic.addSchema(row, collection);
  }
  if (name === 'setting') addTo(apis.classic.enums, 'setting.key', Object.keys(schema.fields));
}
apis.classic.free.add('setting.key');
for (const [api, folder] of Object.entries({ classic: 'classic', cloud: 'site-manager' })) {
  for (const file of jsonFilesIn(join(samples, folder))) apis[api].addSample(readJson(file));
}

writeFileSync(
  inSource('features/controllers/deep/vocabulary.generated.json'),
  `${JSON.stringify(apis)}\n`,
);
