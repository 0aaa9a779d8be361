// A resource on one console, by whichever API serves it there.
import { titleOf } from '../fleet/model.ts';
import { type ApiKind, isRecentEnough, wayFor } from '../tool/needs.ts';
import type { ApiRequest, Page, Window } from '../unifi/api.ts';
import { object, objects, text } from '../unifi/decode/fields.ts';
import { pathSegment } from '../unifi/envelope.ts';
import { badResponse } from '../unifi/failures.ts';
import { windowOf } from '../unifi/paging.ts';
import { choose, noId } from '../util/choose.ts';
import { hasCode, orElse, UnifiError } from '../util/errors.ts';
import { isObject, type JsonObject } from '../util/values.ts';
import type { IntegrationBackEnd } from './back-ends.ts';
import { ClassicAdapter } from './classic-adapter.ts';
import { type Place, siteOf } from './place.ts';
import { loadResource } from './registry.ts';
import { nameOf, type Resource } from './resource.ts';
import type { Located } from './write-spec.ts';

/** An object is "stored" as its API gives it, and "shown" in the Integration API's shape. */
export interface Collection {
  resource: Resource;
  place: Place;
  way: ApiKind;
  /** Present where the way is classic. */
  adapter?: ClassicAdapter;
  /** The path of the list, or of one in it. */
  path(id?: string): string;
  list(window?: Window, filter?: string): Promise<Page<JsonObject>>;
  /** One as stored, read afresh. */
  fetch(id: string): Promise<JsonObject>;
  show(stored: JsonObject): JsonObject;
  /** The object in the reply, as stored; empty where there is none. */
  send(request: ApiRequest): Promise<JsonObject>;
}

/** Enough to name a row in a message. */
type Source = Pick<Collection, 'resource' | 'place'>;

const ID = /^([\da-f]{24}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})$/;

export const isClassicId = (id: unknown) => /^[\da-f]{24}$/.test(String(id));

/** `named` is a resource, or its plural name. Without a `way`, the Integration API is preferred. */
export async function openCollection(
  named: Resource | string,
  place: Place,
  way?: ApiKind,
): Promise<Collection> {
  const resource = typeof named === 'string' ? await loadResource(place.runtime, named) : named;
  const { integration, classic, needs, nouns } = resource;
  way ??= await wayFor(needs, place, `reading ${nouns[1]}`);
  await resource.requires?.(place, way);
  if (integration && !(way === 'classic' && classic)) {
    return integrationCollection(resource, place, integration);
  }
  if (!classic) throw new Error(`The resource ${resource.names[1]} has no back end.`);
  return classicCollection(resource, place, new ClassicAdapter(resource, classic));
}

export async function listOfAll(
  named: Resource | string,
  place: Place,
  way?: ApiKind,
): Promise<JsonObject[]> {
  return (await (await openCollection(named, place, way)).list()).data;
}

/** Lists another resource by the same API where it can, since each API has ids of its own. */
export async function listBeside({ place, way }: Pick<Collection, 'place' | 'way'>, name: string) {
  const resource = await loadResource(place.runtime, name);
  const sameWay = way === 'classic' && resource.classic ? way : undefined;
  const key = `${name} ${sameWay}`;
  const rows = place.lists?.get(key) ?? listOfAll(resource, place, sameWay);
  place.lists?.set(key, rows);
  return rows;
}

async function integrationCollection(
  resource: Resource,
  place: Place,
  backEnd: IntegrationBackEnd,
): Promise<Collection> {
  const api = place.api.integration(backEnd.application);
  const root = resource.target === 'site' ? await place.api.sitePath(siteOf(place)) : '/v1';
  const base = root + backEnd.path;
  const path = (id?: string) => (id === undefined ? base : `${base}/${pathSegment(id)}`);
  const show = backEnd.decode ?? ((stored) => stored);
  const collection: Collection = {
    resource,
    place,
    way: 'integration',
    path,
    show,
    async list(window = {}, filter) {
      if (!backEnd.bare) {
        const page = await api.list(path(), window, { filter });
        const rows = page.data.map(show);
        return { ...page, data: (await backEnd.withIds?.(rows, place)) ?? rows };
      }
      const rows = await api.request({ path: path() });
      if (Array.isArray(rows)) return windowOf(objects(rows).map(show), window);
      throw badResponse(titleOf(place), `the reply to ${path()} is not a list`);
    },
    async fetch(id) {
      if ((backEnd.withIds && isClassicId(id)) || !(await readsOne(resource, place)))
        return withId((await collection.list()).data, 'id', id, collection);
      const stored = await api.request({ path: path(id) });
      if (isObject(stored)) return stored;
      throw badResponse(titleOf(place), `the reply to ${path(id)} is not an object`);
    },
    send: async (request) => object(await api.request(request)),
  };
  return collection;
}

async function readsOne({ get, integration }: Resource, { api }: Place): Promise<boolean> {
  if (integration?.getSince === undefined) return get !== undefined;
  return isRecentEnough(await api.capabilities(), { integration: integration.getSince });
}

function classicCollection(resource: Resource, place: Place, adapter: ClassicAdapter): Collection {
  const { classic } = place.api;
  const show = (stored: JsonObject) => adapter.show(stored);
  return {
    resource,
    place,
    way: 'classic',
    adapter,
    path: (id) => adapter.path(place, id),
    show,
    list: async (window = {}) => windowOf((await adapter.rows(place)).map(show), window),
    async fetch(id) {
      return withId(await adapter.rows(place), '_id', id, this);
    },
    async send(request) {
      // A v2 write is answered with its object alone, or with nothing.
      if (adapter.backEnd.v2) return object(await classic.request(request));
      const [row = {}] = await classic.rows(request);
      // For the other kinds the reply is the device, or a row whose id is not the one that we use.
      return resource.kind === 'collection' ? adapter.ownPart(row) : {};
    },
  };
}

function withId(rows: JsonObject[], field: string, id: string, collection: Collection): JsonObject {
  const row = rows.find((candidate) => candidate[field] === id);
  if (row) return row;
  const { resource, place } = collection;
  throw new UnifiError(
    'not_found',
    `${titleOf(place)} has no ${resource.nouns[0]} with id ${id}.`,
    {
      hint: `List the ${resource.nouns[1]} to see what is there now.`,
    },
  );
}

/** The row of `rows` that a person means by an id, a name or an address. */
export function pick({ resource, place }: Source, rows: JsonObject[], query: string) {
  const naming = { ...resource.naming, kind: resource.nouns[0], where: titleOf(place) };
  return choose(rows, query, naming);
}

const unaddressable = ({ resource, place }: Source, row: JsonObject) =>
  noId(resource.nouns[0], nameOf(resource, row), titleOf(place));

/** A listed row's id. A row with none is refused by name. */
export function requireId(source: Source, row: JsonObject): string {
  const id = text(row.id);
  if (id === null) throw unaddressable(source, row);
  return id;
}

/** The id of the row that a person means. */
export const idIn = (source: Source, rows: JsonObject[], query: string) =>
  requireId(source, pick(source, rows, query));

/** The one that a person means, in full and read afresh. */
export async function locate(collection: Collection, query: string): Promise<Located> {
  const { located, row } = await search(collection, query);
  if (located) return located;
  throw unaddressable(collection, row);
}

/** In a classic collection, the object that the Integration API gave. */
export async function locateAgain(collection: Collection, found: Located): Promise<Located> {
  const { adapter, resource, place } = collection;
  const row = adapter && sameObjectIn(await adapter.rows(place), adapter, resource, found);
  return locate(collection, text(row?._id) ?? nameOf(resource, found.shown));
}

/** Like `locate`, but turns to the classic API for one that the Integration API lists with no id. */
export async function locateByEitherApi(
  preferred: Collection,
  query: string,
): Promise<Located & { collection: Collection }> {
  const { collection, located, row } = await searchEitherApi(preferred, query);
  if (located) return { ...located, collection };
  throw unaddressable(collection, row);
}

/**
 * The one that a person means, for reading only, with its `classic` fields where that API is open.
 * With no id in either API, it is its list row.
 */
export async function lookUp(preferred: Collection, query: string): Promise<JsonObject> {
  const { collection, located, row } = await searchEitherApi(preferred, query);
  if (!located) return { ...row, id: null };
  if (collection.adapter) return collection.adapter.showWhole(located.stored);
  const classic = await orElse(classicFieldsOf(collection, located), undefined);
  return classic ? { ...located.shown, classic } : located.shown;
}

/** The classic fields of an object that the Integration API gave, and that its shape lacks. */
export async function classicFieldsOf({ resource, place }: Collection, { id, shown }: Located) {
  if (!resource.classic?.fields || !(await place.api.capabilities()).classic) return undefined;
  const adapter = new ClassicAdapter(resource, resource.classic);
  const row = sameObjectIn(await adapter.rows(place), adapter, resource, { id, shown });
  return row && object(adapter.showWhole(row).classic);
}

/** The classic row of an object that the Integration API gave. Only some rows carry its id. */
function sameObjectIn(
  rows: JsonObject[],
  adapter: ClassicAdapter,
  resource: Resource,
  { id, shown }: Pick<Located, 'id' | 'shown'>,
): JsonObject | undefined {
  const name = nameOf(resource, shown);
  const named = rows.filter((row) => nameOf(resource, adapter.show(row)) === name);
  return (
    rows.find((row) => row.external_id === id || row._id === id) ??
    (named.length === 1 ? named[0] : undefined)
  );
}

async function searchEitherApi(collection: Collection, query: string) {
  const found = { ...(await search(collection, query)), collection };
  const { resource, place, way } = collection;
  if (found.located || way === 'classic' || !resource.classic) return found;
  if (!(await place.api.capabilities()).classic) return found;
  const classic = await openCollection(resource, place, 'classic');
  const mac = resource.naming?.mac && text(found.row[resource.naming.mac]);
  const other = await search(classic, mac ?? query).catch(unlessUnknown);
  return other ? { ...other, collection: classic } : found;
}

async function read(collection: Collection, id: string): Promise<Located> {
  const stored = await collection.fetch(id);
  return { id, stored, shown: collection.show(stored) };
}

/** `located` is absent where the row that the person means has no id. */
async function search(collection: Collection, query: string) {
  // Fetch directly if the query looks like an id. On 400 or 404, search by name.
  const direct = ID.test(query) && (await read(collection, query).catch(unlessUnknown));
  if (direct) return { located: direct, row: direct.shown };
  const row = pick(collection, (await collection.list()).data, query);
  const id = text(row.id);
  return { located: id === null ? undefined : await read(collection, id), row };
}

function unlessUnknown(error: unknown): undefined {
  if (hasCode(error, 'not_found') || (hasCode(error, 'api_error') && error.status === 400)) return;
  throw error;
}
