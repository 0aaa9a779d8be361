// Makes an edited object one that the vendor's schema accepts, or says why it is not.
import { isDeepStrictEqual } from 'node:util';
import { valueAt } from '../util/fields.ts';
import { isObject, type JsonObject } from '../util/values.ts';
import { type Edit, setAt } from './edits.ts';
import {
  problemsOf,
  refuse,
  type Schema,
  type SchemaProblem,
  shapesAt,
  variantOf,
} from './schema.ts';

export interface ConformedDraft {
  shape: Schema;
  /** Absent for a new object. */
  before?: JsonObject | undefined;
  wanted: JsonObject;
  edits: Edit[];
  /** By dotted path. Each is used only where the schema requires the field and it is missing. */
  defaults: JsonObject;
}

/**
 * A console may be newer or older than our schema, so whatever was already amiss in its object is
 * let through untouched. `filled` names the paths that took a default.
 */
export function conform({ shape, before, wanted, edits, defaults }: ConformedDraft) {
  const inherited = new Set((before ? problemsOf(shape, before) : []).map(identity));
  const filled: string[] = [];

  const mend = ({ kind, path }: SchemaProblem): unknown => {
    const field = path.join('.');
    const isAsked = edits.some(([edited]) => related(edited.join('.'), field));
    // A field of the variant that it no longer is, such as an open network's passphrase.
    if (kind === 'unknown') {
      const known = valueAt(before, field) !== undefined && shapesAt(shape, path).length > 0;
      return known && !isAsked ? null : undefined;
    }
    if (kind !== 'missing') return undefined;
    if (edits.some(([edited, value]) => value === null && edited.join('.') === field)) return;
    if (!Object.hasOwn(defaults, field)) {
      return Object.keys(defaults).some((inner) => inner.startsWith(`${field}.`)) ? {} : undefined;
    }
    filled.push(field);
    return defaults[field];
  };

  for (;;) {
    const problems = problemsOf(shape, wanted).filter(
      (problem) => !inherited.has(identity(problem)) && !isNewerField(problem, shape, before),
    );
    const mends = problems.flatMap((problem): Edit[] => {
      const value = mend(problem);
      return value === undefined ? [] : [[problem.path, value]];
    });
    if (mends.length === 0) {
      refuse(problems);
      return { wanted, filled };
    }
    for (const [path, value] of mends) wanted = setAt(wanted, path, value) as JsonObject;
  }
}

const identity = ({ path, kind, value }: SchemaProblem) => JSON.stringify([path, kind, value]);

/** One that the console has and that no variant in our schema does. */
function isNewerField({ kind, path }: SchemaProblem, shape: Schema, before: unknown): boolean {
  const present = valueAt(before, path.join('.')) !== undefined;
  return kind === 'unknown' && present && shapesAt(shape, path).length === 0;
}

/** Whether one dotted path is the other, or lies within it. */
export const related = (one: string, other: string) =>
  one === other || liesWithin(one, other) || liesWithin(other, one);

const liesWithin = (inner: string, outer: string) =>
  inner.charAt(outer.length) === '.' && inner.startsWith(outer);

/** The body of a PATCH: what differs, with whatever the schema requires beside it. */
export function patchOf(shape: Schema, before: JsonObject, after: JsonObject): JsonObject {
  const { fields, required = [] } = variantOf(shape, after) ?? {};
  const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
  const entries = [...keys].flatMap((key): [string, unknown][] => {
    const [from, to, field] = [before[key] ?? null, after[key] ?? null, fields?.[key]];
    if (isDeepStrictEqual(from, to) && !required.includes(key)) return [];
    // What belonged to another variant goes with it.
    if (to === null && !field && shape.tag !== undefined) return [];
    const inPart = field?.fields && isObject(from) && isObject(to);
    return [[key, inPart ? patchOf(field, from, to) : to]];
  });
  return Object.fromEntries(entries);
}
