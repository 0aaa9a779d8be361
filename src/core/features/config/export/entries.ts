// Turns a site's objects into the entries of a file.
import { valueAt } from '../../../util/fields.ts';
import { omit } from '../../../util/objects.ts';
import { redact } from '../../../util/redact.ts';
import { isObject, type JsonObject } from '../../../util/values.ts';
import { byPath, canonical, type CapturedObject, type CapturedSite } from '../capture.ts';
import type { LiveSite } from '../live.ts';
import type { ConfigEntry } from '../model.ts';
import { type ConfigSection, withEntry } from '../sections.ts';
import { dropWhatWouldDiffer } from './check.ts';
import { FILLED_IN } from './filled-in.ts';
import { describeWithFlags } from './flags.ts';
import type { ExportedEntry, ExportedSections, LeftOutOfExport } from './model.ts';

/** Stands for a secret in a flag's value, until its path is known. */
const PROBE = 'secret-probe';

/** `prefix` starts the names of the variables that stand for the site's secrets. */
export async function exportSite(captured: CapturedSite, site: LiveSite, prefix: string) {
  const sections: ExportedSections = new Map();
  const leftOut: LeftOutOfExport[] = [];
  const variables = new Set<string>();
  for (const [section, found] of captured.sections) {
    const entries = found.objects.map((object) => {
      const stem = [prefix, section.name, object.name];
      return entryOf(section, object, (field) => newVariable([...stem, field], variables));
    });
    // A port or a setting with nothing set is there all the same.
    const says = ({ flags, fields }: ConfigEntry) =>
      Object.keys({ ...flags, ...fields }).length > 0;
    sections.set(section, section.spec.create ? entries : entries.filter(says));
    leftOut.push(...found.leftOut.map(({ key, ...one }) => ({ section: section.name, ...one })));
  }
  for (const [{ name, resource }, reason] of captured.unsupported) {
    // A site has one of the two kinds of firewall, and does not lack the other.
    const hasOtherKind =
      resource.requires && [...sections.keys()].some((one) => one.resource.requires);
    if (!hasOtherKind) leftOut.push({ section: name, name: null, reason });
  }
  leftOut.push(...(await dropWhatWouldDiffer(sections, site)));
  return { sections, leftOut };
}

function entryOf(
  section: ConfigSection,
  { key, name, device, settings }: CapturedObject,
  variableFor: (field: string) => string,
): ExportedEntry {
  const { resource, spec } = section;
  const entry = { key, name, ...(device !== undefined && { device }), flags: {}, fields: {} };
  const identity = [resource.singleton?.key, resource.embedded?.key].flatMap((one) => one ?? []);
  const own = omit(settings, identity);
  const hidden = byPath(redact(own));
  const secrets = Object.entries(byPath(own)).filter(
    ([path, value]) => canonical(value) !== canonical(hidden[path]),
  );
  const plain = withoutPaths(
    own,
    secrets.map(([path]) => path),
  );
  const { flags, fields } = describeWithFlags(section, plain, withEntry(section, entry));

  const defaults = { ...spec.defaults, ...FILLED_IN[section.name] };
  for (const [path, value] of Object.entries(fields)) {
    // A rule is given whole, since each of its fields decides what it matches.
    const isDefault = !resource.ordered && canonical(defaults[path]) === canonical(value);
    const isUnset = path.startsWith('classic.') && ['""', '[]'].includes(canonical(value));
    if (value !== null && (isDefault || isUnset)) Reflect.deleteProperty(fields, path);
  }
  // Only a creation needs a secret. Those of settings are mostly the controller's own.
  for (const [path, value] of spec.create ? secrets : []) {
    if (!resource.secrets?.some((one) => `${one}.`.startsWith(`${path}.`))) continue;
    const flag = secretFlagFor(section, path);
    const reference = asReferences(value, hidden[path], flag ?? path, variableFor);
    if (flag) flags[flag] = reference;
    else fields[path] = reference;
  }
  return { ...entry, flags, fields };
}

function withoutPaths(object: JsonObject, paths: string[], prefix = ''): JsonObject {
  const kept = Object.entries(object).filter(([key]) => !paths.includes(prefix + key));
  return Object.fromEntries(
    kept.map(([key, one]) => [
      key,
      isObject(one) ? withoutPaths(one, paths, `${prefix}${key}.`) : one,
    ]),
  );
}

function secretFlagFor({ flags }: ConfigSection, path: string): string | undefined {
  return Object.entries(flags).find(([, flag]) => {
    return flag.schema.meta()?.writeOnly === true && flag.values(PROBE, {})[path] === PROBE;
  })?.[0];
}

/** `value` with a reference in place of whatever `hidden` hides. */
function asReferences(
  value: unknown,
  hidden: unknown,
  field: string,
  variableFor: (field: string) => string,
): unknown {
  if (canonical(value) === canonical(hidden)) return value;
  const inner = (one: unknown, key: string | number) =>
    asReferences(one, valueAt(hidden, String(key)), String(key), variableFor);
  if (Array.isArray(value)) return value.map(inner);
  if (!isObject(value))
    return { $secret: `env:${variableFor(field.replace(/^(.*\.)?(x_)?/, ''))}` };
  return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, inner(one, key)]));
}

/** Two objects never share a variable, or setting it would give both the same secret. */
function newVariable(words: string[], taken: Set<string>): string {
  const spelled = words
    .join('_')
    .toUpperCase()
    .replace(/[^A-Z\d]+/g, '_');
  const stem = /^\d/.test(spelled) ? `SITE_${spelled}` : spelled;
  let name = stem;
  for (let copy = 2; taken.has(name); copy++) name = `${stem}_${copy}`;
  taken.add(name);
  return name;
}
