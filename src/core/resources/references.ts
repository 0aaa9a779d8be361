// Lets a name stand wherever a field wants an id.
import type { FieldChange } from '../tool/diff.ts';
import { memoize } from '../util/memoize.ts';
import { mapFields } from '../util/objects.ts';
import { isObject, type JsonObject } from '../util/values.ts';
import { type Collection, listBeside, pick, requireId } from './collection.ts';
import { loadResource } from './registry.ts';
import { nameOf, type References, type ResourceReference } from './resource.ts';

const spelledOut = (reference: ResourceReference) => ({
  by: 'id',
  keywords: [] as string[],
  ...(typeof reference === 'string' ? { resource: reference } : reference),
});

const endingsOf = memoize((references: References) =>
  Object.entries(references).map(([end, to]) => ({ end, reference: spelledOut(to) })),
);

/** The reference that a dotted path holds, if it holds one. */
export function referenceAt(references: References, path: string) {
  const endsPath = (end: string) =>
    path === end || (path.endsWith(end) && path.at(-end.length - 1) === '.');
  return endingsOf(references).find(({ end }) => endsPath(end))?.reference;
}

type Reference = ReturnType<typeof spelledOut>;

/** Lists each resource that a collection refers to, once. */
function listsBeside(collection: Collection) {
  const load = async (name: string) => ({
    resource: await loadResource(collection.place.runtime, name),
    rows: await listBeside(collection, name),
  });
  const lists = new Map<string, ReturnType<typeof load>>();
  return (name: string) => {
    const list = lists.get(name) ?? load(name);
    lists.set(name, list);
    return list;
  };
}

/** `wanted` with ids in place of names. What `before` already refers to is not looked up. */
export async function resolveNames(
  wanted: JsonObject,
  before: JsonObject,
  collection: Collection,
): Promise<JsonObject> {
  const { place, resource: referrer } = collection;
  const { references = {} } = referrer;
  const listOf = listsBeside(collection);
  const known = new Set<string>();
  mapReferences(before, references, (_, id) => known.add(id));
  const resolved = await replaceReferences(wanted, references, async (reference, text) => {
    if (known.has(text)) return text;
    const { resource, rows } = await listOf(reference.resource);
    const row = pick({ resource, place }, rows, text);
    return reference.by === 'id' ? requireId({ resource, place }, row) : row[reference.by];
  });
  return resolved as JsonObject;
}

/** The reverse of `resolveNames`. An id stays unless a name means that object and no other. */
export async function withReferenceNames(objects: JsonObject[], collection: Collection) {
  const listOf = listsBeside(collection);
  const { references = {} } = collection.resource;
  const named = await replaceReferences(objects, references, async (to, id) => {
    const { resource, rows } = await listOf(to.resource);
    const row = rows.find((one) => one[to.by] === id);
    const name = row && nameOf(resource, row);
    return rows.filter((one) => nameOf(resource, one) === name).length === 1 ? name : id;
  });
  return named as JsonObject[];
}

export interface ReferredObject {
  path: string;
  id: string;
  /** The plural name of its resource. */
  resource: string;
  /** Undefined where the site has no such object. */
  name: string | undefined;
}

/** Every object that `object` refers to. */
export async function referredBy(object: unknown, collection: Collection) {
  const listOf = listsBeside(collection);
  const found: ReferredObject[] = [];
  await replaceReferences(object, collection.resource.references ?? {}, async (to, id, path) => {
    const { resource, rows } = await listOf(to.resource);
    const row = rows.find((one) => one[to.by] === id);
    found.push({ path, id, resource: to.resource, name: row && nameOf(resource, row) });
  });
  return found;
}

/** By id, the names of what these changes refer to, for a person to read the plan by. */
export async function namesIn(diff: FieldChange[], collection: Collection) {
  const sides = diff.map(({ field, from, to }) => ({ [field]: [from, to] }));
  const referred = await referredBy(sides, collection);
  return Object.fromEntries(referred.flatMap(({ id, name }) => (name ? [[id, name]] : [])));
}

type Replace = (reference: Reference, text: string, path: string) => unknown;

/** Finds them first, so that only a reference costs a wait, and not every field. */
async function replaceReferences(value: unknown, references: References, replace: Replace) {
  const found: Parameters<Replace>[] = [];
  mapReferences(value, references, (...one) => found.push(one));
  if (found.length === 0) return value;
  const replacements: unknown[] = [];
  for (const one of found) replacements.push(await replace(...one));
  const next = replacements.values();
  return mapReferences(value, references, () => next.next().value);
}

function mapReferences(
  value: unknown,
  references: References,
  replace: Replace,
  path = '',
): unknown {
  if (typeof value === 'string') {
    const reference = referenceAt(references, path);
    // The classic API writes "none" as "".
    const refers = reference && value !== '' && !reference.keywords.includes(value);
    return refers ? replace(reference, value, path) : value;
  }
  if (Array.isArray(value))
    return value.map((one) => mapReferences(one, references, replace, path));
  if (!isObject(value)) return value;
  return mapFields(value, (one, key) =>
    mapReferences(one, references, replace, path ? `${path}.${key}` : key),
  );
}
