// An object as `create` takes it at another site.
import { isDeepStrictEqual } from 'node:util';
import { wayFor } from '../tool/needs.ts';
import { omit } from '../util/objects.ts';
import { redact } from '../util/redact.ts';
import { isObject, type JsonObject } from '../util/values.ts';
import { type Collection, isClassicId, locate, locateAgain, openCollection } from './collection.ts';
import { ResourceEditor } from './editor.ts';
import { loadSpec, splitClassic } from './loaded-spec.ts';
import type { Place } from './place.ts';
import { referenceAt, withReferenceNames } from './references.ts';
import { needsForOne, type Resource } from './resource.ts';

/**
 * The collection to read portable forms from. Where both APIs know an object, the classic one has
 * all of its settings, and every way in can take them.
 */
export async function openPortable(resource: Resource, place: Place): Promise<Collection> {
  const { classic, nouns } = resource;
  const prefersClassic = classic?.fields && (await place.api.capabilities()).classic;
  const way = prefersClassic
    ? 'classic'
    : await wayFor(needsForOne(resource), place, `reading ${nouns[1]}`);
  return openCollection(resource, place, way);
}

/**
 * Each stored object with names in place of ids, and without its secrets or whatever the controller
 * sets. An id that refers to nothing stays, since a rule without it could match more.
 */
export async function portableForms(collection: Collection, stored: JsonObject[]) {
  const { resource, adapter } = collection;
  const editor = new ResourceEditor(collection, await loadSpec(resource, resource.write ?? {}));
  const withoutOtherIds = (fields: JsonObject) =>
    omit(
      fields,
      Object.keys(fields).filter(
        (key) => isClassicId(fields[key]) && !referenceAt(resource.references ?? {}, key),
      ),
    );
  const settings = stored.map((one) => {
    const own = withoutOtherIds(editor.settings(one));
    if (!adapter?.backEnd.fields) return own;
    const classic = withoutOtherIds(adapter.sendable(splitClassic(adapter.showWhole(one)).classic));
    return { ...own, classic };
  });
  const named = await withReferenceNames(settings, collection);
  return named.map((one) => {
    const { mapped, classic } = splitClassic(withoutSecrets(one, redact(one)));
    return Object.keys(classic).length > 0 ? { ...mapped, classic } : mapped;
  });
}

/** The portable form of the one that a person means. */
export async function lookUpPortable(preferred: Collection, query: string): Promise<JsonObject> {
  const found = await locate(preferred, query);
  const collection = await openPortable(preferred.resource, preferred.place);
  const { stored } =
    collection.way === preferred.way ? found : await locateAgain(collection, found);
  const [portable = {}] = await portableForms(collection, [stored]);
  return portable;
}

/** Leaves out the fields that `redacted` hides, and the null ones, which no request can set. */
function withoutSecrets(object: JsonObject, redacted: JsonObject): JsonObject {
  const entries = Object.entries(object).flatMap(([key, value]): [string, unknown][] => {
    const shown = redacted[key];
    if (isObject(value) && isObject(shown)) return [[key, withoutSecrets(value, shown)]];
    if (Array.isArray(value) && Array.isArray(shown) && value.every(isObject)) {
      return [[key, value.map((item, at) => withoutSecrets(item, shown[at] as JsonObject))]];
    }
    return value !== null && isDeepStrictEqual(value, shown) ? [[key, value]] : [];
  });
  return Object.fromEntries(entries);
}
