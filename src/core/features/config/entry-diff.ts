// Finds an entry's object at a site, and the fields in which the two differ.
import { type Collection, locate, openCollection } from '../../resources/collection.ts';
import { related } from '../../resources/conform.ts';
import { splitClassic } from '../../resources/loaded-spec.ts';
import { namesIn, referenceAt, resolveNames } from '../../resources/references.ts';
import { diffFields, type FieldChange, holds, type Sets } from '../../tool/diff.ts';
import { withGuessesWrong } from '../../tool/secret-guesses.ts';
import { text } from '../../unifi/decode/fields.ts';
import { hasCode, UnifiError } from '../../util/errors.ts';
import { valueAt } from '../../util/fields.ts';
import { memoize } from '../../util/memoize.ts';
import { DROP, mapFields } from '../../util/objects.ts';
import { redact } from '../../util/redact.ts';
import { isObject, type JsonObject } from '../../util/values.ts';
import { keyText } from './key-text.ts';
import type { LiveObject } from './live-object.ts';
import type { LiveSection } from './live.ts';
import { type ConfigEntry, isSecretReference, titleOfEntry } from './model.ts';
import { type ConfigSection, withEntry } from './sections.ts';

/** A field that differs, and the entry's flag or path that asks for it. */
export interface EntryFieldChange extends FieldChange {
  key: string;
}

/** The entry without the secrets that were not supplied. */
export const withoutSecretReferences = memoize((entry: ConfigEntry): ConfigEntry => {
  const strip = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(strip);
    if (!isObject(value)) return value;
    const known = Object.entries(value).filter(([, one]) => !isSecretReference(one));
    return Object.fromEntries(known.map(([key, one]) => [key, strip(one)]));
  };
  const [flags, fields] = [strip(entry.flags), strip(entry.fields)] as [JsonObject, JsonObject];
  return { ...entry, flags, fields };
});

export interface ComparedSection extends LiveSection {
  /** By its new name, the former name of each object that the files rename. */
  formerNames: Map<string, string>;
  /** The secrets that the caller gave, which may be guesses. */
  suppliedSecrets: string[];
}

/** With ids in place of names. A name that the site does not have yet stays. */
async function withIds(values: JsonObject, before: JsonObject, live: ComparedSection) {
  const { collection, formerNames } = live;
  const resolve = (one: JsonObject) =>
    resolveNames(one, before, collection).catch((error: unknown) => {
      if (!hasCode(error, 'not_found')) throw error;
    });
  const resolved = { ...values };
  for (const [field, value] of Object.entries(values)) {
    if (typeof value !== 'object' && !referenceAt(collection.resource.references ?? {}, field))
      continue;
    const one = { [field]: value };
    const asNow = () => replacingTexts(one, (name) => formerNames.get(name)) as JsonObject;
    Object.assign(resolved, (await resolve(one)) ?? (await resolve(asNow())));
  }
  return resolved;
}

function replacingTexts(value: unknown, replace: (text: string) => string | undefined): unknown {
  return JSON.parse(JSON.stringify(value ?? null), (_, one: unknown) =>
    typeof one === 'string' ? (replace(one) ?? one) : one,
  );
}

/** What identifies the entry's object at this site, with ids for the references in it. */
export async function keyAtSite(section: ConfigSection, entry: ConfigEntry, live: ComparedSection) {
  if (section.layout === 'device') return [entry.device, entry.name];
  if (section.layout === 'map') return [entry.flags[section.nameFlag ?? ''] ?? entry.name];
  const { object, sides } = keyFieldsOf(section)(entry);
  return section.resource.key({ ...object, ...(await withIds(sides, {}, live)) });
}

/** A rule's key may hold its zones, and must not depend on what else the rule refers to. */
const keyFieldsOf = memoize((section: ConfigSection) =>
  memoize((entry: ConfigEntry) => {
    const object = withEntry(section, entry);
    const sides = mapFields(object, (value) =>
      isObject(value) && 'zoneId' in value ? { zoneId: value.zoneId } : DROP,
    );
    return { object, sides };
  }),
);

/** Throws where several objects have the key, since a file cannot say which one it means. */
export function findObject(section: ConfigSection, key: unknown[], live: LiveSection) {
  const { resource, layout } = section;
  const wanted = keyText(key);
  let found = live.objects.filter((object) => object.key === wanted);
  if (found.length === 0 && layout === 'map') {
    found = live.objects.filter(({ name }) => name === key[0]);
  }
  // Generated rules repeat the names of those that they come from.
  if (resource.ordered) found = found.filter((one) => !one.builtIn());
  if (found.length < 2) return found[0];
  throw new UnifiError(
    'conflict',
    `${found.length} ${resource.nouns[1]} are named ${found[0]?.name ?? ''}. Rename or delete all but one.`,
  );
}

/** The dotted paths that each of the entry's flags and fields sets. */
export function pathsByKey({ flags }: ConfigSection, entry: ConfigEntry, object: JsonObject) {
  return [
    ...Object.entries(entry.flags).map(([key, value]) => {
      return { key, paths: Object.keys(flags[key]?.values(value, object) ?? {}) };
    }),
    ...Object.keys(entry.fields).map((key) => ({ key, paths: [key] })),
  ];
}

/** A controller stores some numbers as text, writes "unset" as "", and adds fields to list items. */
function isSatisfied({ field, from, to }: FieldChange, sets: Sets | undefined): boolean {
  const asText = (value: unknown) => (typeof value === 'number' ? String(value) : (value ?? ''));
  return asText(from) === asText(to) || (Array.isArray(to) && holds(from, to, sets, field));
}

/** Whether a field is lost on its way to a classic row and back, so that no row can show it. */
function isBeyondClassicTable(field: string, wanted: JsonObject, { adapter }: Collection): boolean {
  if (!adapter?.backEnd.fields || field.startsWith('classic.')) return false;
  return valueAt(adapter.show(adapter.store(splitClassic(wanted).mapped)), field) === undefined;
}

async function valueInIntegrationApi(field: string, object: LiveObject, classic: Collection) {
  const collection = await openCollection(classic.resource, classic.place);
  if (collection.adapter)
    throw new UnifiError('unsupported', `${field} needs the Integration API.`);
  const { shown } = await locate(
    collection,
    text((await object.stored()).external_id) ?? object.name,
  );
  return valueAt(shown, field) ?? null;
}

const withoutNameFlag = memoize((section: ConfigSection) => ({ ...section, nameFlag: undefined }));

/** With ids and secrets. `entry` holds no secret references. */
export async function changedFields(
  section: ConfigSection,
  entry: ConfigEntry,
  object: LiveObject,
  live: ComparedSection,
): Promise<EntryFieldChange[]> {
  const { collection } = live;
  const { resource, spec } = section;
  const mapped = await object.mappedSettings();
  const keys = pathsByKey(section, entry, mapped);
  const setsClassic = keys.some(({ paths }) => paths.some((path) => related(path, 'classic')));
  const held = setsClassic ? await object.settings() : mapped;
  const before = withGuessesWrong(held, live.suppliedSecrets, collection.place) ?? held;
  const isRenamed = entry.was !== undefined && object.name !== entry.name;
  let after = withEntry(isRenamed ? section : withoutNameFlag(section), entry, before);
  if (resource.singleton && spec.adjust) {
    // A setting may be stored and yet ignored, until the preference that this sets is manual.
    const current = { id: entry.name, stored: await object.stored(), shown: object.shown };
    const gives = (path: string) => Object.hasOwn(entry.fields, path);
    const edited = { wanted: after, current, gives, removes: () => false };
    after = await spec.adjust(edited, collection.place);
  }

  const changes: FieldChange[] = [];
  for (const { field, from, to } of diffFields(before, after, '', resource.sets)) {
    if (field.startsWith('classic.') && !collection.adapter) {
      const message = `${titleOfEntry(entry)}: ${field} needs the classic API.`;
      throw new UnifiError('unsupported', message);
    }
    const resolved = await withIds({ [field]: to }, { [field]: from }, live);
    const change = { field, from, to: resolved[field] };
    if (isSatisfied(change, resource.sets)) continue;
    if (from === null && isBeyondClassicTable(field, after, collection)) {
      change.from = await valueInIntegrationApi(field, object, collection);
    }
    if (!isSatisfied(change, resource.sets)) changes.push(change);
  }
  return changes.map((change) => {
    const asker = keys.findLast(({ paths }) => paths.some((path) => related(path, change.field)));
    return { ...change, key: asker?.key ?? '' };
  });
}

/** The changes as a person may read them: redacted, and with names in place of ids. */
export async function readable<Change extends FieldChange>(
  changes: Change[],
  collection: Collection,
): Promise<Change[]> {
  const names = new Map(Object.entries(await namesIn(changes, collection)));
  const show = (field: string, value: unknown) =>
    replacingTexts(redact({ [field]: value })[field], (id) => names.get(id));
  return changes.map((change) => {
    const { field, from, to } = change;
    return { ...change, from: show(field, from), to: show(field, to) };
  });
}
