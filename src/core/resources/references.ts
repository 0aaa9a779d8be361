// Lets a name stand wherever a field wants an id.
import type { FieldChange } from '../tool/diff.ts';
import { isObject, type JsonObject } from '../util/values.ts';
import { type Collection, idIn, openCollection } from './collection.ts';
import { nameOf, type Resource } from './resource.ts';

/** The resource whose ids a field of this name holds, at any depth. */
export type References = Record<string, Resource>;

type Referrer = Pick<Collection, 'place' | 'way'>;

/** Each API has ids of its own, so a classic row refers to other classic rows. */
async function rowsOf(resource: Resource, { place, way }: Referrer): Promise<JsonObject[]> {
  const sameWay = way === 'classic' && resource.classic ? way : undefined;
  return (await (await openCollection(resource, place, sameWay)).list()).data;
}

/** `wanted` with ids in place of names. What `before` already refers to is not looked up. */
export async function resolveNames(
  wanted: JsonObject,
  before: JsonObject,
  references: References,
  { place, way }: Referrer,
): Promise<JsonObject> {
  const finders = new Map<Resource, (query: string) => unknown>();
  const find = async (resource: Resource, query: string) => {
    if (!finders.has(resource)) {
      const rows = await rowsOf(resource, { place, way });
      finders.set(resource, (name) => idIn({ resource, place }, rows, name));
    }
    return finders.get(resource)?.(query);
  };

  const known = new Set<string>();
  await replaceReferences(before, references, (_, id) => (known.add(id), id));
  const resolved = await replaceReferences(wanted, references, (resource, text) =>
    known.has(text) ? text : find(resource, text),
  );
  return resolved as JsonObject;
}

/** By id, the names of what these changes refer to, for a person to read the plan by. */
export async function namesIn(
  diff: FieldChange[],
  references: References,
  { place, way }: Referrer,
) {
  const mentioned = new Map<Resource, Set<unknown>>();
  const sides = diff.map(({ field, from, to }) => ({ [field.replace(/.*\./, '')]: [from, to] }));
  await replaceReferences(sides, references, (resource, id) =>
    mentioned.set(resource, new Set(mentioned.get(resource)).add(id)),
  );
  const names: Record<string, string> = {};
  for (const [resource, ids] of mentioned) {
    for (const row of await rowsOf(resource, { place, way }))
      if (ids.has(row.id)) names[String(row.id)] = nameOf(resource, row);
  }
  return names;
}

async function replaceReferences(
  value: unknown,
  references: References,
  replace: (resource: Resource, text: string) => unknown,
  resource?: Resource,
): Promise<unknown> {
  if (typeof value === 'string') return resource ? replace(resource, value) : value;
  if (!isObject(value) && !Array.isArray(value)) return value;
  const entries: [string, unknown][] = [];
  for (const [key, inner] of Object.entries(value)) {
    const named = Object.hasOwn(references, key) ? references[key] : undefined;
    const kind = isObject(value) ? named : resource;
    entries.push([key, await replaceReferences(inner, references, replace, kind)]);
  }
  return isObject(value) ? Object.fromEntries(entries) : entries.map(([, item]) => item);
}
