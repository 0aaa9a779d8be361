// What differs between two snapshots of a section.
import { referenceAt } from '../../../resources/references.ts';
import type { FieldChange } from '../../../tool/diff.ts';
import { omit } from '../../../util/objects.ts';
import {
  canonical,
  type CapturedObject,
  type CapturedSection,
  differingPaths,
  hidingSecrets,
  inOrder,
  titleOfObject,
} from '../capture.ts';
import type { ConfigSection } from '../sections.ts';

/** It holds no secret: one that changed is hidden on both sides. */
export interface SnapshotChange {
  /** Null for the order of a section's rules. */
  name: string | null;
  /** A dotted path, or `order`. Null where the whole object came or went. */
  field: string | null;
  from: unknown;
  to: unknown;
}

export interface ObservedChange extends SnapshotChange {
  before?: CapturedObject | undefined;
  after?: CapturedObject | undefined;
}

/** Pairs each earlier object with what it is now: by key or, where that was changed, by id. */
export function pairObjects(earlier: CapturedObject[], now: CapturedObject[]) {
  const byKey = new Map(now.map((object) => [object.key, object]));
  const earlierKeys = new Set(earlier.map(({ key }) => key));
  const newcomers = now.filter(({ key }) => !earlierKeys.has(key));
  const pairs = earlier.map((before) => {
    const renamed = newcomers.find(({ id }) => id !== null && id === before.id);
    return { before, after: byKey.get(before.key) ?? renamed };
  });
  return { pairs, added: newcomers.filter((one) => !pairs.some(({ after }) => after === one)) };
}

/** Losing or gaining the classic API changes what is seen, and nothing at the site. */
export function changedPaths(
  { settings: before }: CapturedObject,
  { settings: after }: CapturedObject,
) {
  const unseen = before.classic && after.classic ? [] : ['classic'];
  return differingPaths(omit(before, unseen), omit(after, unseen));
}

/** A classic field comes and goes as the mapped fields cease or begin to say the same thing. */
function withoutEchoes(changes: FieldChange[]): FieldChange[] {
  const isClassic = ({ field }: FieldChange) => field.startsWith('classic.');
  if (changes.every(isClassic)) return changes;
  const isBlank = (value: unknown) => value === null || value === false || value === '';
  return changes.filter((one) => !(isClassic(one) && isBlank(one.from) && isBlank(one.to)));
}

export const isDuplicated = ({ leftOut }: CapturedSection, { key }: CapturedObject) =>
  leftOut.some((duplicate) => duplicate.key === key);

export function changesBetween(
  section: ConfigSection,
  earlier: CapturedSection,
  now: CapturedSection,
) {
  const { pairs, added } = pairObjects(earlier.objects, now.objects);
  const changes = pairs.flatMap(({ before, after }): ObservedChange[] => {
    if (!after) {
      const to = isDuplicated(now, before) ? 'duplicated' : 'absent';
      return [{ name: titleOfObject(before), field: null, from: 'present', to, before }];
    }
    return withoutEchoes(changedPaths(before, after)).map(({ field, from, to }) => {
      const values = { from: hidingSecrets(field, from), to: hidingSecrets(field, to) };
      return { name: titleOfObject(after), field, ...values, before, after };
    });
  });
  for (const after of added) {
    const from = isDuplicated(earlier, after) ? 'duplicated' : 'absent';
    changes.push({ name: titleOfObject(after), field: null, from, to: 'present', after });
  }
  if (section.resource.ordered) {
    const kept = new Set(
      pairs.flatMap(({ before, after }) => (after?.key === before.key ? [before.key] : [])),
    );
    const [from, to] = [earlier, now].map(({ objects }) =>
      inOrder(objects.filter(({ key }) => kept.has(key))).map(({ name }) => name),
    );
    if (canonical(from) !== canonical(to)) changes.push({ name: null, field: 'order', from, to });
  }
  return changes;
}

/** New names by old. */
export function renamesIn(changes: ObservedChange[]): Map<unknown, string> {
  return new Map(
    changes.flatMap(({ before, after }) =>
      before && after && before.name !== after.name ? [[before.name, after.name] as const] : [],
    ),
  );
}

/** Snapshots hold names for ids, so a rename also shows in whatever refers to the object. */
export function followsRename(
  { resource }: ConfigSection,
  { field, from, to }: ObservedChange,
  renames: Map<unknown, string>,
): boolean {
  if (field === null || !referenceAt(resource.references ?? {}, field)) return false;
  const renamed = [from].flat().map((name) => renames.get(name) ?? name);
  return canonical(renamed.sort()) === canonical([to].flat().sort());
}
