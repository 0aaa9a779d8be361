// A resource on one console, by whichever API serves it there.
import { titleOf } from '../fleet/model.ts';
import { type ApiKind, isRecentEnough, wayFor } from '../tool/needs.ts';
import { classicSitePath, classicV2Path } from '../unifi/api-router.ts';
import type { ApiRequest, Page, Window } from '../unifi/api.ts';
import { object, objects, text } from '../unifi/decode/fields.ts';
import { pathSegment } from '../unifi/envelope.ts';
import { badResponse } from '../unifi/failures.ts';
import { windowOf } from '../unifi/paging.ts';
import { choose, noId } from '../util/choose.ts';
import { hasCode, UnifiError } from '../util/errors.ts';
import { isObject, type JsonObject } from '../util/values.ts';
import {
  type ClassicAdapter,
  nameOf,
  needsOf,
  type Place,
  type Resource,
  siteOf,
} from './resource.ts';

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

export interface Located {
  id: string;
  stored: JsonObject;
  shown: JsonObject;
}

const ID = /^([\da-f]{24}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})$/;

const below = (base: string) => (id?: string) =>
  id === undefined ? base : `${base}/${pathSegment(id)}`;

export async function openCollection(
  resource: Resource,
  place: Place,
  way?: ApiKind,
): Promise<Collection> {
  way ??= await wayFor(needsOf(resource), place, `reading ${resource.nouns[1]}`);
  return way === 'classic' && resource.classic
    ? classicCollection(resource, place, resource.classic)
    : integrationCollection(resource, place);
}

export async function listOfAll(resource: Resource, place: Place): Promise<JsonObject[]> {
  return (await (await openCollection(resource, place)).list()).data;
}

async function integrationCollection(resource: Resource, place: Place): Promise<Collection> {
  const api = place.api.integration(resource.needs.application);
  const base = resource.target === 'site' ? await place.api.sitePath(siteOf(place)) : '/v1';
  const path = below(base + resource.path);
  const show = resource.decode ?? ((stored) => stored);
  const collection: Collection = {
    resource,
    place,
    way: 'integration',
    path,
    show,
    async list(window = {}, filter) {
      if (!resource.list.bare) {
        const page = await api.list(path(), window, { filter });
        return { ...page, data: page.data.map(show) };
      }
      const rows = await api.request({ path: path() });
      if (Array.isArray(rows)) return windowOf(objects(rows).map(show), window);
      throw badResponse(titleOf(place), `the reply to ${path()} is not a list`);
    },
    async fetch(id) {
      if (!(await readsOne(resource, place)))
        return withId((await collection.list()).data, 'id', id, collection);
      const stored = await api.request({ path: path(id) });
      if (isObject(stored)) return stored;
      throw badResponse(titleOf(place), `the reply to ${path(id)} is not an object`);
    },
    send: async (request) => object(await api.request(request)),
  };
  return collection;
}

async function readsOne({ get }: Resource, { api }: Place): Promise<boolean> {
  if (get?.since === undefined) return get !== undefined;
  return isRecentEnough(await api.capabilities(), { integration: get.since });
}

function classicCollection(resource: Resource, place: Place, adapter: ClassicAdapter): Collection {
  const { classic } = place.api;
  const site = siteOf(place);
  const base = adapter.v2 ? classicV2Path(site) : classicSitePath(site);
  const path = below(base + adapter.path);
  const rows = async () =>
    (await (adapter.rows?.(place) ?? classic.rows({ path: path() }))).filter(
      adapter.only ?? Boolean,
    );
  return {
    resource,
    place,
    way: 'classic',
    adapter,
    path,
    show: adapter.show,
    list: async (window = {}) => windowOf((await rows()).map(adapter.show), window),
    async fetch(id) {
      return withId(await rows(), '_id', id, this);
    },
    // A v2 write is answered with its object alone, or with nothing.
    send: async (request) =>
      adapter.v2
        ? object(await classic.request(request))
        : ((await classic.rows(request))[0] ?? {}),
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

/** Like `locate`, but turns to the classic API for one that the Integration API lists with no id. */
export async function locateByEitherApi(
  preferred: Collection,
  query: string,
): Promise<Located & { collection: Collection }> {
  const { collection, located, row } = await searchEitherApi(preferred, query);
  if (located) return { ...located, collection };
  throw unaddressable(collection, row);
}

/** The one that a person means, for reading only. With no id in either API, it is its list row. */
export async function lookUp(collection: Collection, query: string): Promise<JsonObject> {
  const { located, row } = await searchEitherApi(collection, query);
  return located?.shown ?? { ...row, id: null };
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
  // An id saves listing thousands. One that is refused may yet be a name.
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
