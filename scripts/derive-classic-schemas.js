// Derives a schema for each resource of the classic and v2 APIs from the controller's own field
// validators, and likewise the simulator's validators.
//
//     node scripts/derive-classic-schemas.js FOLDER
//
// FOLDER holds classic-fields.json.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { deriveValidators, validatorsSource } from './derive-classic-validators.js';

/** What an error says in place of a long pattern, by the pattern's name. The first match counts. */
const MEANINGS = [
  [/^ipv4_cidr4_range4_any/, 'any, or an IPv4 address, range or subnet'],
  [/^ipv4_range4/, 'an IPv4 address or range'],
  [/^(mac_)?ipv4_ipv6/, 'an IP address'],
  [/^ipv4_any/, 'an IPv4 address, or any'],
  [/^ipv4/, 'an IPv4 address'],
  [/^ipv6_empty/, 'an IPv6 address'],
  [/^ipv6_ra_/, 'a number of seconds, up to 31536000'],
  [/^cidr4_cidr6/, 'a subnet, as in 10.9.0.0/24'],
  [/^cidr4/, 'an IPv4 address with a prefix length, as in 10.0.20.1/24'],
  [/^mac/, 'a MAC address, as in 02:00:5e:20:00:09'],
  [/^(dst_)?port$/, 'ports, as in 443 or 80,8000-8080'],
  [/^domain_name/, 'a domain name'],
  [/^(dhcpd_boot_server|pptpc_server_ip|openvpn_remote_host)/, 'a host name or an IPv4 address'],
  [/^protocol/, "a protocol's name or number, as in tcp or 47"],
  [/^channel$/, 'a channel number, or auto'],
  [/^channels_6e/, 'a 6 GHz channel number'],
  [/^wan_netmask/, 'a netmask, as in 255.255.255.0'],
  [/^date/, 'a date, as in 2030-12-31'],
];

function patternOf({ pattern, pattern_ref: name }, patterns) {
  // The repeated group in this one lets 99999 pass as two ports, and takes exponential time to fail.
  const source = name === 'dst_port' ? patterns[name].replace(')+(', ')(') : patterns[name];
  return source ?? pattern;
}

/** One value, or one item of a list. Whatever any compared version allows is allowed. */
function scalarSchema(field, type, patterns) {
  const versions = [field, field['in_9.5'], field['in_10.4']].filter(Boolean);
  const all = (pick) => [...new Set(versions.flatMap((version) => pick(version) ?? []))];
  const sources = all((version) => patternOf(version, patterns));
  // A name may stand for an id, so an id's pattern says only whether it may be empty.
  if (field.ref && !field.ref.endsWith('.mac') && sources.length > 0) {
    return { type, minLength: new RegExp(`^(?:${sources[0]})$`).test('') ? undefined : 1 };
  }
  const ranges = field.ranges && all((version) => version.ranges);
  const [minLength, maxLength] = field.measured_length ?? [];
  return {
    // Where replies hold numbers and text alike, so may a request.
    type: field.recorded_as || type === 'unknown' ? undefined : type,
    values: field.enum && [...all((version) => version.enum), ...(field.also_reported ?? [])],
    open: field.enum && true,
    ...(ranges?.length === 1 ? { minimum: ranges[0][0], maximum: ranges[0][1] } : { ranges }),
    // The controller matches a pattern against the whole value.
    pattern: sources.length > 0 ? `^(?:${sources.join('|')})$` : undefined,
    meaning: MEANINGS.find(([name]) => name.test(field.pattern_ref ?? ''))?.[1],
    minLength,
    maxLength,
    orEmpty: field.empty_string || (type === 'integer' && sources[0]?.includes('^$')) || undefined,
  };
}

const objectSchema = () => ({ type: 'object', open: true, fields: {} });

function fieldSchema(field, patterns) {
  if (field.type === 'array') return { type: 'array' };
  const type = field.type.replace('[]', '');
  const one = type === 'object' ? objectSchema() : scalarSchema(field, type, patterns);
  return field.type.endsWith('[]') ? { type: 'array', items: one } : one;
}

/** How many of a numbered field, such as `allowed_subnet_1`, are known. More only earn a warning. */
const NUMBERED = 8;

function resourceSchema({ fields }, patterns) {
  const root = objectSchema();
  // What the controller alone sets is described loosely, and is never sent.
  for (const [dotted, field] of Object.entries(fields).filter(([, one]) => !one.read_only)) {
    const path = dotted.replaceAll('[]', '').split('.');
    const name = path.pop();
    const parent = path.reduce((outer, key) => outer.fields[key].items ?? outer.fields[key], root);
    const names = field.numbered_suffix
      ? Array.from({ length: NUMBERED }, (_, index) => `${name}${index + 1}`)
      : [name];
    for (const one of names) parent.fields[one] = fieldSchema(field, patterns);
  }
  return root;
}

/** By resource. The fields of `setting` are the settings, by key. */
export function deriveClassicSchemas({ resources, settings, patterns }) {
  const each = (group) =>
    Object.fromEntries(
      Object.entries(group).map(([name, one]) => [name, resourceSchema(one, patterns)]),
    );
  const setting = { ...objectSchema(), fields: each(settings.keys) };
  return JSON.parse(JSON.stringify({ ...each(resources), setting }));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const folder = process.argv[2];
  if (!folder) throw new Error('Name the folder that holds classic-fields.json.');
  const described = JSON.parse(readFileSync(join(folder, 'classic-fields.json'), 'utf8'));
  const source = fileURLToPath(new URL('../src', import.meta.url));
  const schemas = join(source, 'core/products/network/classic-schemas');
  mkdirSync(schemas, { recursive: true });
  for (const [name, schema] of Object.entries(deriveClassicSchemas(described))) {
    writeFileSync(join(schemas, `${name}.json`), `${JSON.stringify(schema)}\n`);
  }
  writeFileSync(
    join(source, 'simulator/console/classic/config/validators.generated.ts'),
    validatorsSource(deriveValidators(described)),
  );
}
