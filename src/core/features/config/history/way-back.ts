// The entries that take a section back to a snapshot.
import { omit } from '../../../util/objects.ts';
import { valueAt } from '../../../util/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { byPath, type CapturedObject, type CapturedSection } from '../capture.ts';
import type { ConfigEntry } from '../model.ts';
import { type ConfigSection, withEntry } from '../sections.ts';
import { changedPaths, isDuplicated, pairObjects } from './changes.ts';

/** Deletions are listed one by one, since pruning would also take what a snapshot leaves out. */
export function entriesBackTo(section: ConfigSection, then: CapturedSection, now: CapturedSection) {
  const { pairs, added } = pairObjects(then.objects, now.objects);
  const { spec, layout } = section;
  const unwanted = spec.remove ? added.filter((object) => !isDuplicated(then, object)) : [];
  const entries = pairs.flatMap(({ before, after }): ConfigEntry[] => {
    if (!after || after.key === before.key) {
      const changes = after ? changedPaths(before, after) : [];
      // A rule that has not changed still marks a place in the order.
      if (after && changes.length === 0 && !section.resource.ordered) return [];
      const removed = changes.filter(({ from }) => from === null).map(({ field }) => field);
      return [entryFor(section, before, removed)];
    }
    if (layout === 'device') return [];
    const removed = changedPaths(before, after)
      .filter(({ from }) => from === null)
      .map(({ field }) => field);
    const isRenamed =
      layout === 'map' ||
      after.key ===
        before.key.replace(JSON.stringify(before.name), () => JSON.stringify(after.name));
    if (isRenamed && section.nameFlag === 'name')
      return [{ ...entryFor(section, before, removed), was: after.name }];
    unwanted.push(after);
    return [entryFor(section, before)];
  });
  return [
    ...entries,
    ...unwanted.map((object) => ({ ...entryFor(section, object), absent: true })),
  ];
}

/** `removed` are the paths that the object has gained since. */
function entryFor(
  section: ConfigSection,
  object: CapturedObject,
  removed: string[] = [],
): ConfigEntry {
  const { name, device, settings } = object;
  const { singleton, embedded } = section.resource;
  const entry = { name, ...(device !== undefined && { device }), flags: {}, fields: {} };
  const said = [
    ...Object.keys(byPath(withEntry(section, entry))),
    singleton?.key ?? '',
    embedded?.key ?? '',
  ];
  const nulls = removed.map((path) => [highestMissing(settings, path), null] as const);
  return { ...entry, fields: { ...omit(byPath(settings), said), ...Object.fromEntries(nulls) } };
}

/** Removing each field of a filter would leave an empty filter, so the filter itself is removed. */
function highestMissing(settings: JsonObject, path: string): string {
  const keys = path.split('.');
  const parents = keys.map((_, at) => keys.slice(0, at + 1).join('.'));
  return parents.find((parent) => valueAt(settings, parent) === undefined) ?? path;
}
