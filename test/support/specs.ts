// Judges requests and replies by the vendor's OpenAPI specs, which are not part of the project.
// Without them every check here throws, so guard a test with `it.skipIf(!haveSpecs)`.
import addFormats from 'ajv-formats';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { readReleases } from '../../scripts/network-releases.js';

const shared = process.env.SPECS_DIR ?? fileURLToPath(new URL('../../../shared', import.meta.url));

export const haveSpecs = existsSync(join(shared, 'api/network.json'));

/** A check that has no spec to check against must not pass. */
function requireSpecs() {
  if (haveSpecs) return;
  throw new Error(`No specs in ${shared}. Guard this test with skipIf(!haveSpecs).`);
}

function readShared(path) {
  requireSpecs();
  return JSON.parse(readFileSync(join(shared, path), 'utf8'));
}

/** For example `readSample('site-manager/hosts/get_ucore.json')`. */
export const readSample = (path) => readShared(`samples/${path}`);

/** The tools whose names, parameters, tiers and modules are fixed. */
export const readContract = () => readShared('tool-contract.json');

function memoize(make) {
  const made = new Map();
  return (key?) => made.get(key) ?? made.set(key, make(key)).get(key);
}

/** `site-manager`, `network`, `network-9`, `protect`, `mobility`, `carrier`, `innerspace` or `access`. */
export const readSpec = memoize((name) => readShared(`api/${name}.json`));

/** Each release of Network as `{ since, spec }`, oldest first. */
export const networkReleases = memoize(() => {
  requireSpecs();
  return readReleases(join(shared, 'api'));
});

/** The spec of a version of Network, or the newest where the version is not known. */
function networkSpec(version) {
  const isReached = ({ since }) => since.localeCompare(version, 'en', { numeric: true }) <= 0;
  return (version && networkReleases().findLast(isReached)?.spec) || readSpec('network');
}

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

const lookUp = (spec, ref) =>
  ref
    .split('/')
    .slice(1)
    .reduce((node, key) => node[decodeURIComponent(key)], spec);

const resolved = (spec, node) => (node?.$ref ? resolved(spec, lookUp(spec, node.$ref)) : node);

/** Turns an OpenAPI schema into JSON Schema, with the definitions that it needs and no others. */
function toJsonSchema(spec, root) {
  const $defs = {};
  const ids = new Map();

  function define(ref) {
    if (!ids.has(ref)) {
      const id = `d${ids.size}`;
      ids.set(ref, id);
      $defs[id] = convert(lookUp(spec, ref));
    }
    return { $ref: `#/$defs/${ids.get(ref)}` };
  }

  // A variant extends its union, so within `allOf` a union stands for its common fields alone.
  // A variant's field replaces the union's field of the same name.
  function flatten(schema) {
    const { allOf = [], ...own } = resolved(spec, schema);
    delete own.discriminator;
    const parts = [...allOf.map(flatten), own];
    return Object.assign({}, ...parts, {
      properties: Object.assign({}, ...parts.map((part) => part.properties)),
      required: [...new Set(parts.flatMap((part) => part.required ?? []))],
    });
  }

  function union({ propertyName, mapping }) {
    const oneOf = Object.entries(mapping).map(([tag, $ref]) => {
      const variant = flatten({ $ref });
      // The firewall's protocol names are upper case in the mapping but lower case in the enum.
      const listed = variant.properties[propertyName]?.enum ?? [];
      const spelling = listed.find((value) => String(value).toUpperCase() === tag) ?? tag;
      variant.properties[propertyName] = { enum: [...new Set([tag, spelling])] };
      return convert(variant);
    });
    return { type: 'object', required: [propertyName], discriminator: { propertyName }, oneOf };
  }

  function convert(schema) {
    if (typeof schema !== 'object') return schema;
    if (schema.discriminator?.mapping && !schema.oneOf) return union(schema.discriminator);
    const extendsUnion = schema.allOf?.some((part) => resolved(spec, part).discriminator);
    // Protect closes objects from outside `allOf`, which read strictly would allow no field at all.
    const closesParts = schema.allOf && schema.additionalProperties === false;
    const { $ref, nullable, ...result } = extendsUnion || closesParts ? flatten(schema) : schema;
    delete result.discriminator;
    if ($ref) Object.assign(result, define($ref));
    if (result.properties) {
      // The Network 9 spec never says that an object is one.
      result.type ??= 'object';
      result.properties = mapValues(result.properties, convert);
    }
    for (const key of ['items', 'additionalProperties', 'not']) {
      if (key in result) result[key] = convert(result[key]);
    }
    for (const key of ['allOf', 'anyOf', 'oneOf', 'prefixItems']) {
      if (key in result) result[key] = result[key].map(convert);
    }
    // Some numeric enums list their values as strings.
    if (result.enum && ['integer', 'number'].includes(result.type)) {
      result.enum = result.enum.map(Number);
    }
    return nullable ? { anyOf: [{ type: 'null' }, result] } : result;
  }

  return { ...convert(root), $defs };
}

const ajvFor = memoize((coerceTypes) =>
  addFormats(
    new Ajv2020({
      strict: false,
      logger: false,
      validateSchema: false,
      allErrors: true,
      discriminator: true,
      unicodeRegExp: false,
      coerceTypes,
    }),
  ),
);

const validators = new WeakMap();

function schemaProblems(spec, schema, value, where, coerceTypes: false | 'array' = false) {
  if (!validators.has(schema)) {
    // Wrapped in an object, since ajv can coerce only a value that has a parent.
    const wrapped = toJsonSchema(spec, { properties: { value: schema } });
    validators.set(schema, ajvFor(coerceTypes).compile(wrapped));
  }
  const validate = validators.get(schema);
  if (validate({ value })) return [];
  return validate.errors.map(
    ({ instancePath, message }) => `${instancePath.replace('/value', where)} ${message}`,
  );
}

/** Which spec covers a path, and the path as that spec writes it. Null for the classic API. */
function locate({ path, networkVersion }) {
  const [, inAccess] = /^\/api\/v1\/developer(\/.*)$/.exec(path) ?? [];
  if (inAccess) return { name: 'access.json', spec: readSpec('access'), path: inAccess };
  const connector = /^\/v1\/connector\/consoles\/[^/]+(?:\/proxy)?(\/.*)$/.exec(path);
  const local = connector ? `/proxy${connector[1]}` : path;
  const [, app, rest] =
    /^\/proxy\/(network|protect|innerspace)\/integration(.*)$/.exec(local) ?? [];
  if (app) {
    if (app !== 'network') return { name: `${app}.json`, spec: readSpec(app), path: rest };
    const spec = networkSpec(networkVersion);
    return { name: `the spec of Network ${spec.info.version}`, spec, path: rest };
  }
  if (!/^\/(v1|ea)\//.test(local)) return null;
  const api = /^\/v1\/(mobility|carrier)\//.exec(path)?.[1] ?? 'site-manager';
  return { name: `${api}.json`, spec: readSpec(api), path };
}

const templatesOf = memoize((spec) =>
  Object.keys(spec.paths)
    // A literal segment wins over a parameter.
    .sort((a, b) => a.split('{').length - b.split('{').length)
    .map((template) => ({
      template,
      pattern: new RegExp(
        `^${template.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)').replace(/\*(\w+)/, '(?<$1>.+)')}$`,
      ),
    })),
);

function operationFor(request, { spec, path }) {
  for (const { template, pattern } of templatesOf(spec)) {
    const match = pattern.exec(path);
    const operation = match && spec.paths[template][request.method.toLowerCase()];
    if (!operation) continue;
    const parameters = [spec.paths[template], operation]
      .flatMap((holder) => holder.parameters ?? [])
      .map((parameter) => resolved(spec, parameter));
    return { spec, operation, parameters, path: mapValues(match.groups ?? {}, decodeURIComponent) };
  }
  return null;
}

function judge(request, problemsOf): string[] {
  requireSpecs();
  const place = locate(request);
  if (!place) return [];
  const found = operationFor(request, place);
  const problems = found ? problemsOf(found) : [`is not in ${place.name}`];
  return problems.map((problem) => `${request.method} ${request.path}: ${problem}`);
}

function parameterProblems({ spec, parameters, path }, query) {
  const given = { path, query };
  const unknown = Object.keys(query)
    .filter((name) => !parameters.some((known) => known.in === 'query' && known.name === name))
    .map((name) => `query ${name} is not a parameter`);
  const wrong = parameters.flatMap(({ in: place, name, required, schema }) => {
    if (!(place in given)) return [];
    const value = given[place][name];
    if (value === undefined) return required ? [`${place} ${name} is required`] : [];
    return schemaProblems(spec, schema, value, `${place} ${name}`, 'array');
  });
  return [...unknown, ...wrong];
}

function bodyProblems({ spec, operation }, body) {
  const expected = resolved(spec, operation.requestBody);
  if (body === undefined) return expected?.required ? ['a body is required'] : [];
  if (!expected) return ['takes no body'];
  const schema = expected.content['application/json']?.schema;
  return schema ? schemaProblems(spec, schema, body, 'body') : [];
}

/**
 * How a request departs from its spec, in path, query and body. It takes an entry of the
 * simulator's log, or `{method, path, query?, body?, networkVersion?}`. Classic paths have no spec.
 */
export const requestViolations = (request): string[] =>
  judge(request, (found) => [
    ...parameterProblems(found, request.query ?? {}),
    ...bodyProblems(found, request.body),
  ]);

/** For `expect(specViolations(simulator.requests)).toEqual([])`. */
export function specViolations(requests): string[] {
  requireSpecs();
  return [...new Set<string>(requests.flatMap(requestViolations))];
}

/**
 * For hooks that hold the requests of every test in a file to the specs. Call it outside any test.
 * Without the specs those tests still run, and this check is reported as one skipped test.
 */
export function specCheck(): (requests) => void {
  if (haveSpecs) return (requests) => expect(specViolations(requests)).toEqual([]);
  test.skip("the requests of these tests keep to the vendor's specs");
  return () => undefined;
}

/** How the reply to a request departs from its spec. An error is judged where it has a schema. */
export const replyViolations = (request, { status, body }): string[] =>
  judge(request, ({ spec, operation }) => {
    const response = resolved(spec, operation.responses[status]);
    if (!response) return status < 400 ? [`does not answer ${status}`] : [];
    const schema = response.content?.['application/json']?.schema;
    if (!schema) return [];
    return schemaProblems(spec, schema, JSON.parse(JSON.stringify(body ?? null)), 'reply');
  });

/** Judges every successful reply from now on. The list that it returns grows as they are sent. */
export function watchReplies(simulator): string[] {
  requireSpecs();
  const violations: string[] = [];
  simulator.transform((reply, request) => {
    const succeeded = reply.status >= 200 && reply.status < 300;
    if (succeeded) violations.push(...replyViolations(request, reply));
  });
  return violations;
}
