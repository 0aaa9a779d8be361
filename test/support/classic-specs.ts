// Judges requests to the classic and v2 APIs by classic-fields.json itself, so that a mistake shared
// by the client's schemas and the simulator's validators still shows.
import { expect, test } from 'vitest';
import { haveSpecs, readSpec } from './specs.ts';

/** Each write that the file describes, as `{ method, pattern, resourceOf }`. */
function operations() {
  const { resources, settings, bases } = readSpec('classic-fields');
  const operation = (route, resourceOf) => {
    const [method, path] = route.split(' ');
    const source = path
      .replace(/^\{[SV]\}/, (base) => bases[base])
      .replace(/\{(\w+)\}/g, '(?<$1>[^/]+)');
    return { method, pattern: new RegExp(`${source}$`), resourceOf };
  };
  return [
    ...Object.values(resources).flatMap((resource) =>
      Object.entries(resource.methods).map(([verb, route]) =>
        operation(route, () => (['create', 'update'].includes(verb) ? resource : undefined)),
      ),
    ),
    ...[settings.methods.update, ...settings.methods.update_also].map((route) =>
      operation(route, ({ key }) => settings.keys[key] ?? { fields: {} }),
    ),
    // A literal segment wins over a parameter.
  ].sort((a, b) => a.pattern.source.split('?<').length - b.pattern.source.split('?<').length);
}

const TYPES = { integer: Number.isInteger, array: Array.isArray, unknown: () => true };
const hasType = (value, type) => TYPES[type]?.(value) ?? (value !== null && typeof value === type);

function allows(field, value) {
  if (value === '' && field.empty_string) return true;
  const types = [field.type, field.recorded_as].map((type) => type?.replace('[]', ''));
  if (!types.some((type) => hasType(value, type))) return false;
  return [field, field['in_9.5'], field['in_10.4']].some((version) => {
    if (!version) return false;
    const pattern = readSpec('classic-fields').patterns[version.pattern_ref] ?? version.pattern;
    if (pattern) return new RegExp(`^(?:${pattern})$`).test(value);
    if (version.ranges) return version.ranges.some(([from, to]) => value >= from && value <= to);
    const listed = version.enum && [...version.enum, ...(field.also_reported ?? [])];
    return listed?.map(String).includes(String(value)) ?? true;
  });
}

/** `radio_table` is replaced whole, so the capabilities that a device reports in it go back as read. */
const RADIO_CAPABILITIES = /^radio_table\[\]\.(min_txpower|max_txpower|nss)$/;

function fieldProblems(fields, object, prefix = '') {
  return Object.entries(object).flatMap(([key, value]) => {
    const name = prefix + key;
    if (readSpec('classic-fields').server_owned_fields.includes(name)) return [];
    if (RADIO_CAPABILITIES.test(name)) return [];
    const numbered = fields[name.replace(/\d+$/, '')];
    const field = fields[name] ?? (numbered?.numbered_suffix && numbered);
    if (!field) return [`${name} is not a field`];
    if (field.read_only) return [];
    const isList = field.type.endsWith('[]');
    if (isList && !Array.isArray(value)) return [`${name} must be a list`];
    return (isList ? value : [value]).flatMap((item) => {
      if (!allows(field, item)) return [`${name} may not be ${JSON.stringify(item)}`];
      if (!field.type.startsWith('object')) return [];
      return fieldProblems(fields, item, `${name}${isList ? '[]' : ''}.`);
    });
  });
}

/** Routes below these hold configuration, so a write there that the file lacks is a mistake. */
const CONFIGURATION =
  /\/api\/s\/[^/]+\/(rest|set)\/|\/v2\/api\/site\/[^/]+\/(firewall|nat|traffic|static-dns|apgroups)/;

function problemsOf({ method, path, body }) {
  if (method === 'GET') return [];
  const found = operations().find((one) => one.method === method && one.pattern.test(path));
  if (!found) return CONFIGURATION.test(path) ? ['is not a known route'] : [];
  const resource = found.resourceOf(found.pattern.exec(path).groups);
  if (!resource) return [];
  const refused = Object.keys(body).filter((key) => resource.accepts_only?.includes(key) === false);
  return [...refused.map((key) => `${key} is refused`), ...fieldProblems(resource.fields, body)];
}

/** For `expect(classicViolations(simulator.requests)).toEqual([])`. Guard with `skipIf(!haveSpecs)`. */
export const classicViolations = (requests): string[] => [
  ...new Set<string>(
    requests.flatMap((one) => problemsOf(one).map((text) => `${one.method} ${one.path}: ${text}`)),
  ),
];

/** Like `specCheck`: for hooks, and reported as one skipped test without the specs. */
export function classicCheck(): (requests) => void {
  if (haveSpecs) return (requests) => expect(classicViolations(requests)).toEqual([]);
  test.skip("the requests of these tests keep to the controller's validators");
  return () => undefined;
}
