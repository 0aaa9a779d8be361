// Turns a site's differences into calls of the resources' own tools, in a safe order.
import { openCollection } from '../../resources/collection.ts';
import { portableForms } from '../../resources/portable.ts';
import { referenceAt, withReferenceNames } from '../../resources/references.ts';
import { diffFields, type FieldChange } from '../../tool/diff.ts';
import { valueAt } from '../../util/fields.ts';
import { nameKey } from '../../util/nearest.ts';
import { omit } from '../../util/objects.ts';
import { redact, secretsIn } from '../../util/redact.ts';
import { isObject, type JsonObject } from '../../util/values.ts';
import { withoutSecretReferences } from './entry-diff.ts';
import { keyText } from './key-text.ts';
import type { LiveObject } from './live-object.ts';
import { type ConfigEntry, secretReferencesIn, titleOfEntry } from './model.ts';
import { allows, nameOfCopy, needsCopy } from './rule-order.ts';
import type { EntryMatch, SectionDiff } from './section-diff.ts';
import { type ConfigSection, inputOf, withEntry } from './sections.ts';
import type { SiteDiff } from './site-diff.ts';

export interface ConfigOperation {
  verb: 'Create' | 'Update' | 'Move' | 'Delete';
  section: ConfigSection;
  name: string;
  tool: string;
  input: JsonObject;
  /** Redacted. The plan shows it where the call can be planned only in its turn. */
  diff: FieldChange[];
  /** Whether the site has no object of this name until it is done. */
  introducesName?: boolean;
  /** The other objects that its input names. */
  refersTo?: { resource: string; name: string }[];
  /** Secrets that it needs, and that were not supplied. */
  missingSecrets?: string[];
  source?: string | undefined;
}

export async function operationsOf({ sections }: SiteDiff): Promise<ConfigOperation[]> {
  const first: ConfigOperation[] = [];
  const changes: ConfigOperation[] = [];
  const last: ConfigOperation[] = [];
  for (const diff of sections) {
    const { ordered } = diff.section.resource;
    for (const { object } of diff.deletions) {
      const deletion = deletionOf(diff.section, object.name, object.id ?? object.name);
      (ordered && allows(object) ? first : last).unshift(deletion);
    }
    for (const match of diff.matches) {
      const { object, aheadOf } = match;
      if (!object) {
        changes.push(creationOf(diff.section, match));
        continue;
      }
      if (ordered && needsCopy(match, diff)) {
        const copy = await copyOf(diff, object);
        changes.push(copy);
        last.unshift(deletionOf(diff.section, copy.name, copy.name));
      }
      if (match.changes.length > 0) changes.push(await updateOf(diff, match, object));
      if (aheadOf) changes.push(await moveOf(diff, match.entry, object, aheadOf));
    }
  }
  return [...first, ...afterWhatTheyName(changes), ...last];
}

/** The operations that bring about the names which this one refers to. */
export function prerequisitesOf(operation: ConfigOperation, all: ConfigOperation[]) {
  // `gateway_interfaces` is another view of the networks.
  const resourceOf = (name: string) => (name === 'gateway_interfaces' ? 'networks' : name);
  return all.filter(({ introducesName, section, name }) =>
    operation.refersTo?.some(
      (to) =>
        introducesName &&
        resourceOf(to.resource) === section.resource.names[1] &&
        nameKey(to.name) === nameKey(name),
    ),
  );
}

/** The order of sections cannot settle this alone, since networks and zones refer to each other. */
function afterWhatTheyName(operations: ConfigOperation[]): ConfigOperation[] {
  const [seen, sorted] = [new Set<ConfigOperation>(), [] as ConfigOperation[]];
  const visit = (operation: ConfigOperation) => {
    if (seen.has(operation)) return;
    seen.add(operation);
    prerequisitesOf(operation, operations).forEach(visit);
    sorted.push(operation);
  };
  operations.forEach(visit);
  return sorted;
}

function namesReferredTo({ resource }: ConfigSection, object: JsonObject) {
  const walk = (value: unknown, path: string): { resource: string; name: string }[] => {
    if (Array.isArray(value)) return value.flatMap((item) => walk(item, path));
    if (isObject(value)) {
      return Object.entries(value).flatMap(([key, inner]) => walk(inner, `${path}.${key}`));
    }
    const to = referenceAt(resource.references ?? {}, path);
    return to && typeof value === 'string' ? [{ resource: to.resource, name: value }] : [];
  };
  return walk(object, '');
}

function toolOf({ spec, resource }: ConfigSection, verb: 'create' | 'update' | 'remove') {
  return spec[verb]?.name ?? `${verb === 'remove' ? 'delete' : verb}_${resource.names[0]}`;
}

/** A name lets the tool choose its API. An id belongs to the API that it was read from. */
function addressOf({ section, live, matches }: SectionDiff, object: LiveObject): string {
  // Those that earlier steps will have made count too.
  const others = [
    ...live.objects.filter((one) => one !== object),
    ...matches.filter((match) => match.object !== object).map(({ entry }) => entry),
  ];
  const isUnique = !others.some(({ name }) => nameKey(name) === nameKey(object.name));
  return section.resource.integration && isUnique ? object.name : (object.id ?? object.name);
}

function creationOf(section: ConfigSection, { entry, aheadOf }: EntryMatch): ConfigOperation {
  const known = withoutSecretReferences(entry);
  const object = withEntry(section, known);
  return {
    verb: 'Create',
    section,
    name: entry.name,
    tool: toolOf(section, 'create'),
    input: { ...inputOf(section, known), ...(aheadOf && { before: aheadOf.name }) },
    diff: diffFields({}, redact(object)),
    introducesName: true,
    refersTo: namesReferredTo(section, object),
    missingSecrets: secretReferencesIn([entry.flags, entry.fields]),
    source: entry.sources?.[''],
  };
}

async function updateOf(diff: SectionDiff, { entry, changes }: EntryMatch, object: LiveObject) {
  const { section } = diff;
  const { argument, embedded } = section.resource;
  const before = await object.settings();
  const changed = new Set(changes.map(({ key }) => key));
  // A list is sent whole, so one that is already right would lose the secrets that it leaves out.
  const settled = Object.keys(entry.fields).filter(
    (path) => !changed.has(path) && secretsIn(valueAt(before, path)).length > 0,
  );
  const sent = { ...entry, fields: omit(entry.fields, settled) };
  const isRenamed = entry.was !== undefined && object.name !== entry.name;
  const named = isRenamed ? section : { ...section, nameFlag: undefined };
  const address = embedded
    ? { device_id: object.shown.device_mac, [argument]: entry.name }
    : { [argument]: addressOf(diff, object) };
  const changedValues = [...changed].map((key) => entry.fields[key]);
  return {
    verb: 'Update',
    section,
    name: titleOfEntry(entry),
    tool: toolOf(section, 'update'),
    input: { ...address, ...inputOf(named, withoutSecretReferences(sent)) },
    diff: changes.map(({ field, from, to }) => ({ field, from, to })),
    introducesName: isRenamed,
    refersTo: namesReferredTo(section, withEntry(section, withoutSecretReferences(entry), before)),
    missingSecrets: secretReferencesIn(changedValues),
    source: entry.sources?.[''],
  } satisfies ConfigOperation;
}

function deletionOf(section: ConfigSection, name: string, address: string): ConfigOperation {
  const input = { [section.resource.argument]: address };
  return { verb: 'Delete', section, name, tool: toolOf(section, 'remove'), input, diff: [] };
}

async function copyOf({ section, live }: SectionDiff, object: LiveObject) {
  const [portable = {}] = await portableForms(live.collection, [await object.stored()]);
  const name = nameOfCopy(object);
  const copy = { ...omit(portable, ['rule_index', 'classic']), name };
  return {
    verb: 'Create',
    section,
    name,
    tool: toolOf(section, 'create'),
    input: { input: copy, before: object.name },
    diff: diffFields({}, copy),
  } satisfies ConfigOperation;
}

async function moveOf(diff: SectionDiff, entry: ConfigEntry, rule: LiveObject, below: LiveObject) {
  const { section } = diff;
  const { names, argument } = section.resource;
  return {
    verb: 'Move',
    section,
    name: entry.name,
    tool: `move_${names[0]}`,
    input: { [argument]: (await idForMove(diff, rule)) ?? entry.name, before: below.name },
    diff: [{ field: 'order', from: `after ${below.name}`, to: `before ${below.name}` }],
    source: entry.sources?.[''],
  } satisfies ConfigOperation;
}

/** Names repeat between zone pairs, and a move takes only the ids of the API that it prefers. */
async function idForMove({ section: { resource }, live }: SectionDiff, rule: LiveObject) {
  const preferred = await openCollection(resource, live.collection.place);
  if (preferred.way === live.collection.way) return rule.id;
  const rows = (await preferred.list()).data.filter(({ name }) => name === rule.name);
  const [own = {}] = await withReferenceNames([rule.shown], live.collection);
  const keys = (await withReferenceNames(rows, preferred)).map((row) => keyText(resource.key(row)));
  return rows[keys.indexOf(keyText(resource.key(own)))]?.id;
}
