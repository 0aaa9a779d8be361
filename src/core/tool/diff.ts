// The one comparison behind diffs, read-backs and undo's check that nothing has changed since.
import { mapFields } from '../util/objects.ts';
import { isObject, type JsonObject } from '../util/values.ts';

/** The lists whose order means nothing, by field name at any depth. Every other list is ordered. */
export type Sets = readonly string[] | 'all';

/** `field` is a name or a dotted path. */
const isSet = (sets: Sets, field: string) =>
  sets === 'all' || sets.includes(field.slice(field.lastIndexOf('.') + 1));

/** A controller pads some lists with "", which is no item. */
const itemsOf = (list: unknown[]) => list.filter((item) => item !== '');

/**
 * Whether `actual` has all that `expected` has. It may have more fields, since a controller adds
 * its own. An absent list counts as an empty one.
 */
export function holds(actual: unknown, expected: unknown, sets: Sets = [], field = ''): boolean {
  if (isObject(expected)) {
    return (
      isObject(actual) &&
      Object.keys(expected).every((key) => holds(actual[key], expected[key], sets, key))
    );
  }
  const [found, wanted] = [actual ?? [], expected ?? []];
  if (!Array.isArray(found) || !Array.isArray(wanted)) return actual === expected;

  const [unmatched, items] = [itemsOf(found), itemsOf(wanted)];
  if (unmatched.length !== items.length) return false;
  if (!isSet(sets, field)) return items.every((item, at) => holds(unmatched[at], item, sets));
  return items.every((item) => {
    const at = unmatched.findIndex((candidate) => holds(candidate, item, sets));
    return at >= 0 && unmatched.splice(at, 1).length > 0;
  });
}

/** The fields that differ, by dotted path. Lists are compared whole, and absent is null. */
export function diffFields(
  before: JsonObject,
  after: JsonObject,
  prefix = '',
  sets: Sets = [],
): FieldChange[] {
  const added = Object.keys(after).filter((name) => !Object.hasOwn(before, name));
  const names = [...Object.keys(before), ...added];
  // An edit shares all that it leaves alone with the original.
  return names
    .filter((name) => ownField(before, name) !== ownField(after, name))
    .flatMap((name) => {
      const [field, from, to] = [prefix + name, ownField(before, name), ownField(after, name)];
      const [fromFields, toFields] = [from ?? {}, to ?? {}];
      if (isObject(fromFields) && isObject(toFields)) {
        return diffFields(fromFields, toFields, `${field}.`, sets);
      }
      // A list that is sent empty is shown, though the controller may then leave it out.
      const isAdded = from === null && to !== null;
      const same = !isAdded && holds(from, to, sets, name) && holds(to, from, sets, name);
      return same ? [] : [{ field, from, to }];
    });
}

/** A field named `constructor` or `toString` must not find what every object inherits. */
function ownField(object: JsonObject, name: string): unknown {
  return Object.hasOwn(object, name) ? (object[name] ?? null) : null;
}

/** A copy with its sets sorted, so that its hash does not depend on the order that they came in. */
export function withSetsSorted(value: unknown, sets: Sets, field = ''): unknown {
  if (isObject(value)) return mapFields(value, (one, key) => withSetsSorted(one, sets, key));
  if (!Array.isArray(value)) return value;
  const items = value.map((item) => withSetsSorted(item, sets));
  return isSet(sets, field) ? items.map((item) => JSON.stringify(item)).sort() : items;
}

export interface FieldChange {
  /** A dotted path. */
  field: string;
  from: unknown;
  to: unknown;
}
