// Lets a name stand wherever a field wants an id.
import { isObject, type JsonObject } from '../values.ts';
import { openCollection, pick } from './collection.ts';
import type { Place, Resource } from './resource.ts';

/** The resource whose ids a field of this name holds, at any depth. */
export type References = Record<string, Resource>;

/** `wanted` with ids in place of names. What `before` already refers to is not looked up. */
export async function resolveNames(
  wanted: JsonObject,
  before: JsonObject,
  references: References,
  place: Place,
): Promise<JsonObject> {
  const finders = new Map<Resource, (query: string) => unknown>();
  const find = async (resource: Resource, query: string) => {
    if (!finders.has(resource)) {
      const collection = await openCollection(resource, place);
      const { data } = await collection.list();
      finders.set(resource, (name) => pick(collection, data, name).id);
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
