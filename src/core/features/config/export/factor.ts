// Splits several sites' entries into what they all share, and what each adds.
import { omit } from '../../../util/objects.ts';
import type { JsonObject } from '../../../util/values.ts';
import { canonical } from '../capture.ts';
import { withoutSecretReferences } from '../entry-diff.ts';
import { keyText } from '../key-text.ts';
import { type ConfigSection, withEntry } from '../sections.ts';
import type { ExportedEntry, ExportedSections } from './model.ts';

/** Merging `standard` with one of `own` gives back that site's entries, in their order. */
export function factor(sites: ExportedSections[]) {
  const standard: ExportedSections = new Map();
  for (const section of sites[0]?.keys() ?? []) {
    standard.set(
      section,
      sharedEntries(
        section,
        sites.map((site) => site.get(section) ?? []),
      ),
    );
  }
  const own = sites.map((site): ExportedSections => {
    const sections = [...site].map(([section, entries]) => {
      return [section, beyond(section, entries, standard.get(section) ?? [])] as const;
    });
    return new Map(sections);
  });
  return { standard, own };
}

const byKey = (entries: ExportedEntry[]) => new Map(entries.map((entry) => [entry.key, entry]));

function sharedEntries(section: ConfigSection, lists: ExportedEntry[][]): ExportedEntry[] {
  const sites = lists.map(byKey);
  const shared = (lists[0] ?? []).flatMap((entry) => {
    const copies = sites.flatMap((site) => site.get(entry.key) ?? []);
    if (copies.length < sites.length) return [];
    const flags = sharedValues(copies.map((copy) => copy.flags));
    const common = { ...entry, flags, fields: sharedValues(copies.map((copy) => copy.fields)) };
    const isSameEntry = copies.every(
      (copy) => identityOf(section, copy) === identityOf(section, common),
    );
    const isEmpty = !section.spec.create && keysOf(common).length === 0;
    return isSameEntry && !isEmpty ? [common] : [];
  });
  if (!section.resource.ordered) return shared;
  // Rules that come in another order at some site are no standard.
  const keys = new Set(shared.map(({ key }) => key));
  const orders = lists.map((list) =>
    canonical(list.map(({ key }) => key).filter((key) => keys.has(key))),
  );
  return new Set(orders).size === 1 ? shared : [];
}

function sharedValues([first = {}, ...others]: JsonObject[]): JsonObject {
  return Object.fromEntries(
    Object.entries(first).filter(([key, value]) =>
      others.every((other) => key in other && canonical(other[key]) === canonical(value)),
    ),
  );
}

function beyond(section: ConfigSection, entries: ExportedEntry[], standard: ExportedEntry[]) {
  const shared = byKey(standard);
  const hasOwnRules = section.resource.ordered && entries.length > shared.size;
  return entries.flatMap((entry) => {
    const common = shared.get(entry.key);
    if (!common) return [entry];
    const own = without(entry, keysOf(common));
    // Naming the standard's rules says where the site's own go among them.
    if (keysOf(own).length === 0 && !hasOwnRules) return [];
    const identity = identityOf(section, entry);
    const identifies = (key: string) => identityOf(section, without(entry, [key])) !== identity;
    return [
      without(
        entry,
        keysOf(common).filter((key) => !identifies(key)),
      ),
    ];
  });
}

export const keysOf = ({ flags, fields }: ExportedEntry) => Object.keys({ ...flags, ...fields });

export const without = (entry: ExportedEntry, keys: string[]): ExportedEntry => ({
  ...entry,
  flags: omit(entry.flags, keys),
  fields: omit(entry.fields, keys),
});

/** What files are merged by. In a list that is more than the name, such as a policy's zones. */
function identityOf(section: ConfigSection, entry: ExportedEntry): string | undefined {
  if (section.layout !== 'list') return entry.name;
  try {
    return keyText(section.resource.key(withEntry(section, withoutSecretReferences(entry))));
  } catch {
    // One flag may need another, as a DNS record's value needs its type.
    return undefined;
  }
}
