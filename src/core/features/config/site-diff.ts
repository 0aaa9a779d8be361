// Wanted configuration + live state → what differs, and the operations that would end that.
import { referenceAt } from '../../resources/references.ts';
import { type ErrorCode, hasCode, UnifiError } from '../../util/errors.ts';
import { yieldToRequests } from '../../util/event-loop.ts';
import { memoize } from '../../util/memoize.ts';
import { omit } from '../../util/objects.ts';
import {
  changedFields,
  type ComparedSection,
  findObject,
  keyAtSite,
  pathsByKey,
  readable,
  withoutSecretReferences,
} from './entry-diff.ts';
import { keyText } from './key-text.ts';
import type { LiveObject } from './live-object.ts';
import type { LiveSection, LiveSite } from './live.ts';
import {
  type ConfigDifference,
  type ConfigEntry,
  secretReferencesIn,
  type SiteConfig,
  titleOfEntry,
} from './model.ts';
import { isLeftoverCopy, withPlaces } from './rule-order.ts';
import type { EntryMatch, SectionDiff } from './section-diff.ts';
import { type ConfigSection, loadSections } from './sections.ts';

/** Something in the files that the site cannot take. With a `code`, the site falls short of them. */
export interface ConfigOmission {
  section: string;
  name: string | null;
  reason: string;
  code?: ErrorCode | undefined;
}

export interface SiteDiff {
  /** In the order of creation. */
  sections: SectionDiff[];
  differences: ConfigDifference[];
  omissions: ConfigOmission[];
  /** The secrets of existing objects that were given only as references. */
  uncompared: { section: string; name: string; field: string; reference: string }[];
}

export async function diffSite(
  site: LiveSite,
  wanted: SiteConfig,
  {
    prune = false,
    secrets = {},
  }: { prune?: boolean; secrets?: Record<string, string> | undefined } = {},
): Promise<SiteDiff> {
  const all = await loadSections(site.place.runtime);
  const sections = all.filter(({ name }) => wanted[name]);
  // One after another, so that they share a connection: a TLS handshake costs more than a read.
  const reads: (LiveSection | UnifiError)[] = [];
  for (const section of sections) reads.push(await readOrRefusal(site, section));
  await yieldToRequests();
  const formerNames = new Map(
    Object.values(wanted).flatMap((entries) =>
      entries.flatMap(({ name, was }) => (was === undefined ? [] : [[name, was] as const])),
    ),
  );
  // Files may describe both kinds of firewall. A site that takes one does not lack the other.
  const takesAlternative = sections.some(
    ({ resource }, at) => resource.requires && !(reads[at] instanceof UnifiError),
  );
  const diff: SiteDiff = { sections: [], differences: [], omissions: [], uncompared: [] };
  for (const [at, section] of sections.entries()) {
    const live = reads[at] as LiveSection | UnifiError;
    if (live instanceof UnifiError) {
      const code = section.resource.requires && takesAlternative ? undefined : live.code;
      diff.omissions.push({ section: section.name, name: null, reason: live.message, code });
      continue;
    }
    const entries: ConfigEntry[] = [];
    for (const entry of wanted[section.name] ?? []) {
      entries.push(await withoutInapplicableKeys({ site, all, section, entry }, diff));
    }
    const compared = { formerNames, suppliedSecrets: Object.values(secrets), ...live };
    const found = await diffSection({ section, live: compared, entries, prune }, diff);
    diff.sections.push(found);
    diff.differences.push(...differencesOf(found));
  }
  return diff;
}

function readOrRefusal(site: LiveSite, section: ConfigSection) {
  return site.read(section).catch((error: unknown) => {
    if (hasCode(error, 'unsupported')) return error;
    throw error;
  });
}

interface EntryAtSite {
  site: LiveSite;
  all: ConfigSection[];
  section: ConfigSection;
  entry: ConfigEntry;
}

/** The resources that each of an entry's keys refers to. */
const referredByKey = memoize((section: ConfigSection) =>
  memoize((entry: ConfigEntry) =>
    pathsByKey(section, withoutSecretReferences(entry), {}).flatMap(({ key, paths }) => {
      const { references = {} } = section.resource;
      const referred = paths.flatMap((path) => referenceAt(references, path)?.resource ?? []);
      return referred.length > 0 ? { key, referred } : [];
    }),
  ),
);

/** Leaves out, and names, a key such as a network's `zone` at a site that has no zones. */
async function withoutInapplicableKeys({ site, all, section, entry }: EntryAtSite, diff: SiteDiff) {
  const { references, ordered } = section.resource;
  // A rule without one of its keys would match more traffic.
  if (!references || ordered) return entry;
  const dropped: string[] = [];
  for (const { key, referred } of referredByKey(section)(entry)) {
    const other = all.find(
      ({ resource }) => resource.requires && referred.includes(resource.names[1]),
    );
    const refusal = other && (await readOrRefusal(site, other));
    if (!(refusal instanceof UnifiError)) continue;
    dropped.push(key);
    const reason = `${key} is left out. ${refusal.message}`;
    diff.omissions.push({ section: section.name, name: titleOfEntry(entry), reason });
  }
  if (dropped.length === 0) return entry;
  return { ...entry, flags: omit(entry.flags, dropped), fields: omit(entry.fields, dropped) };
}

const secretsOf = memoize(({ flags, fields }: ConfigEntry) =>
  Object.entries({ ...flags, ...fields }).flatMap(([field, value]) => {
    const [reference] = secretReferencesIn(value);
    return reference ? { field, reference } : [];
  }),
);

interface SectionAtSite {
  section: ConfigSection;
  live: ComparedSection;
  entries: ConfigEntry[];
  prune: boolean;
}

async function diffSection({ section, live, entries, prune }: SectionAtSite, diff: SiteDiff) {
  const { resource, spec } = section;
  const found: SectionDiff = { section, live, matches: [], deletions: [] };
  const mentioned = new Set<LiveObject | undefined>();
  let isComplete = true;

  for (const entry of entries) {
    const name = titleOfEntry(entry);
    try {
      const known = withoutSecretReferences(entry);
      const key = await keyAtSite(section, known, live);
      const object =
        findObject(section, key, live) ??
        (entry.was === undefined ? undefined : findObject(section, key.with(-1, entry.was), live));
      if (object && mentioned.has(object)) {
        throw new UnifiError('conflict', `Two entries mean ${object.name}. Remove one of them.`);
      }
      mentioned.add(object);
      if (entry.absent) {
        if (object) found.deletions.push({ object, source: entry.sources?.[''] ?? null });
        continue;
      }
      if (!object && !spec.create) {
        throw new UnifiError('not_found', `The site has no ${resource.nouns[0]} ${name}.`);
      }
      const changes = object ? await changedFields(section, known, object, live) : [];
      found.matches.push({
        entry,
        object,
        changes: changes.length > 0 ? await readable(changes, live.collection) : [],
        scope: keyText(key.slice(0, -1)),
      });
      for (const { field, reference } of object ? secretsOf(entry) : []) {
        diff.uncompared.push({ section: section.name, name, field, reference });
      }
    } catch (error) {
      if (!hasCode(error, 'unsupported', 'conflict', 'not_found', 'invalid_input')) throw error;
      diff.omissions.push({ section: section.name, name, reason: error.message, code: error.code });
      isComplete = false;
    }
  }

  // An entry that failed may be the one that means an object, so nothing is pruned beside it.
  const prunes = prune && isComplete && spec.remove !== undefined;
  for (const object of live.objects.filter((one) => !mentioned.has(one))) {
    const isUnwanted = prunes ? !object.builtIn() : resource.ordered && isLeftoverCopy(object);
    if (isUnwanted) found.deletions.push({ object, source: null });
  }
  return resource.ordered ? { ...found, matches: withPlaces(found) } : found;
}

function differencesOf({ section, matches, deletions }: SectionDiff): ConfigDifference[] {
  const row = (name: string, field: string | null, wanted: unknown, found: unknown) => {
    return { section: section.name, name, field, wanted, found };
  };
  const ofMatch = ({ entry, object, changes, aheadOf }: EntryMatch) => {
    const name = titleOfEntry(entry);
    const source = entry.sources?.[''] ?? null;
    if (!object) return [{ ...row(name, null, 'present', 'absent'), source }];
    const fields = changes.map(({ key, field, from, to }) => {
      const isOwnFlag = key in entry.flags && changes.filter((one) => one.key === key).length === 1;
      return {
        ...row(name, isOwnFlag ? key : field, to, from),
        source: entry.sources?.[key] ?? source,
      };
    });
    if (!aheadOf) return fields;
    const order = row(name, 'order', `before ${aheadOf.name}`, `after ${aheadOf.name}`);
    return [...fields, { ...order, source }];
  };
  return [
    ...matches.flatMap(ofMatch),
    ...deletions.map(({ object, source }) => {
      return { ...row(object.name, null, 'absent', 'present'), source };
    }),
  ];
}
