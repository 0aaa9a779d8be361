// Takes a list of rules, in which the first to match wins, to the order of the files.
//
// Rules are settled from the top. Traffic that a settled rule matches gets its new verdict, and any
// other traffic still gets its old one, so no moment allows what both states refuse. Three things
// keep that true: unwanted rules that allow are deleted first, those that block are deleted last,
// and a blocking rule that is edited leaves a copy in force until the rules below it are settled.
import { object as objectIn } from '../../unifi/decode/fields.ts';
import type { LiveObject } from './live-object.ts';
import type { EntryMatch, SectionDiff } from './section-diff.ts';

const COPY_SUFFIX = ' (being replaced)';

/** These do not alter which traffic a rule decides. */
const COSMETIC = ['name', 'description', 'loggingEnabled', 'logging'];

export const nameOfCopy = ({ name }: LiveObject) => name + COPY_SUFFIX;

/** A copy that an interrupted apply did not get to delete. */
export const isLeftoverCopy = ({ name }: LiveObject) => name.endsWith(COPY_SUFFIX);

export function allows({ shown: { action } }: LiveObject): boolean {
  return /^(allow|accept)$/i.test(String(objectIn(action).type ?? action));
}

/** Gives `aheadOf` to each rule that must pass one which the files list after it. */
export function withPlaces({ matches, live }: SectionDiff): EntryMatch[] {
  const positions = new Map(live.objects.map((object, at) => [object, at]));
  const positionOf = (object?: LiveObject) => (object && positions.get(object)) ?? Infinity;
  const highest = new Map<string, LiveObject | undefined>();
  const placed = matches.toReversed().map((match) => {
    const below = highest.get(match.scope);
    if (positionOf(below) < positionOf(match.object)) return { ...match, aheadOf: below };
    highest.set(match.scope, match.object);
    return match;
  });
  return placed.reverse();
}

/** Whether editing this rule could let through traffic that a rule below it has yet to block. */
export function needsCopy(match: EntryMatch, { matches, live }: SectionDiff): boolean {
  const { object, changes, scope } = match;
  if (!object || allows(object) || object.shown.enabled === false) return false;
  if (changes.every(({ field }) => COSMETIC.includes(field))) return false;
  if (live.objects.some(({ name }) => name === nameOfCopy(object))) return false;
  return matches
    .slice(matches.indexOf(match) + 1)
    .filter((later) => later.scope === scope)
    .some((later) => !later.object || later.changes.length > 0 || later.aheadOf !== undefined);
}
