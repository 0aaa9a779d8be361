// The routes of one classic (`rest/`) or v2 collection, from a declaration of it.
import { isDeepStrictEqual } from 'node:util';
import { fieldsOf, json, Refusal } from '../../../server/messages.ts';
import type { Call, Route } from '../../../server/router.ts';
import { withoutZones } from '../../../state/configuration.ts';
import { atLeast, legacyId } from '../../../state/facts.ts';
import type { Site } from '../../../state/types.ts';
import type { ConsoleContext, ConsoleModule } from '../../context.ts';
import { type Fields, heeded } from '../../network/collections.ts';
import { classic, classicSite, classicV2, InvalidField, rows } from '../api.ts';
import { defined, type RowStore } from './rows.ts';
import { isServerOwned, validate } from './validate.ts';

export interface Collection {
  /** The name of its validators, and of its `rest/` path. */
  name: string;
  /** Its path below a site, if it belongs to the v2 API. */
  v2?: string;
  store: RowStore;
  /** A PUT resets the fields that it leaves out. By default they stay. */
  replaces?: boolean;
  /** The v2 API answers a GET by id with 405, unless this is set. */
  readsOne?: boolean;
  undeletable?: boolean;
  required?: string[];
  /** What a create fills in. */
  defaults?: (site: Site) => Fields;
  /** Refuses a request by what it sends, before that is merged with the stored row. */
  vet?: (sent: Fields, site: Site) => void;
  /** Refuses what the validators allow and the site does not, and rewrites `row` as a controller does. */
  admit?: (row: Fields, site: Site, old: Fields | undefined) => void;
  /** Refuses to delete a row that is in use. */
  release?: (row: Fields, site: Site) => void;
}

type SiteCall = Call & ConsoleContext;

/** A 400 with one of the controller's error names, given without `api.err.`. */
export const refusal = (name: string, message = name) =>
  new Refusal(400, message, `api.err.${name}`);

/** The site in a route. Zones came with Network 9, so before it every site has the legacy firewall. */
export function configuredSite(call: SiteCall): Site {
  const site = classicSite(call);
  if (!atLeast(call.console.networkVersion, '9')) withoutZones(site);
  return site;
}

/** Refuses an id that is not one of these rows'. The empty string refers to nothing. */
export function requireRows(ids: unknown[], known: Fields[]): void {
  const isKnown = (id: unknown) => !id || known.some(({ _id }) => _id === id);
  if (!ids.every(isKnown)) throw refusal('IdInvalid', 'No such id');
}

/** The UUID of the thing with this classic id. */
export function uuidOf(id: unknown, things: { id: string }[]): string {
  const thing = things.find((one) => legacyId(one.id) === id);
  if (!thing) throw refusal('IdInvalid', 'No such id');
  return thing.id;
}

export const mentions = ({ _id }: Fields, others: unknown[]) =>
  JSON.stringify(others).includes(JSON.stringify(_id));

const MAC = /^([\da-f]{2}:){5}[\da-f]{2}$/i;

/** A request's fields with MACs in lower case. The v2 API reads null as a field left out. */
export const received = (body: unknown, dropNulls = false) =>
  JSON.parse(JSON.stringify(fieldsOf(body)), (key, value: unknown) => {
    if (value === null && dropNulls) return undefined;
    const isMac = key !== 'name' && typeof value === 'string' && MAC.test(value);
    return isMac ? value.toLowerCase() : value;
  }) as Fields;

const only = (row: Fields, keep: (field: string) => boolean) =>
  Object.fromEntries(Object.entries(row).filter(([field]) => keep(field)));

function write(collection: Collection, call: SiteCall, site: Site, old?: Fields): unknown {
  const { name, required = [], replaces, store } = collection;
  const body = received(call.body, collection.v2 !== undefined);
  collection.vet?.(body, site);
  const isOwned = (field: string) => isServerOwned(name, field);
  const sent = only(body, (field) => !isOwned(field));
  validate(name, sent, old);
  const kept = old && !replaces ? old : collection.defaults?.(site);
  const row = defined({
    ...heeded({ ...kept, ...sent }, old ?? {}, call.faults),
    ...only(old ?? {}, isOwned),
  });
  const missing = required.find((field) => row[field] === undefined);
  if (missing) throw new InvalidField(missing, '.+');
  collection.admit?.(row, site, old);
  return store.put(row, site, old);
}

export function collectionModule(collection: Collection): ConsoleModule {
  const { name, v2, store } = collection;
  const path = v2 ? (`/site/{site}/${v2}` as const) : (`/s/{site}/rest/${name}` as const);
  const shown = (row: Fields, call: SiteCall, site: Site) => ({
    ...only(row, (field) => field !== 'external_id' || atLeast(call.console.networkVersion, '9')),
    ...(!v2 && { site_id: site.legacyId }),
  });
  const find = (id: unknown, site: Site) => {
    const row = store.list(site).find(({ _id }) => _id === id);
    if (row) return row;
    throw v2 ? new Refusal(404, 'No such id') : refusal('IdInvalid', 'No such id');
  };
  const one = (row: Fields, call: SiteCall, site: Site) =>
    v2 ? json(shown(row, call, site)) : rows([shown(row, call, site)]);
  const route = (
    on: Route<ConsoleContext>['on'],
    handle: (call: SiteCall, site: Site) => ReturnType<typeof json>,
  ): Route<ConsoleContext> => ({ on, handle: (call) => handle(call, configuredSite(call)) });
  const editable = (call: SiteCall, site: Site) => {
    const row = find(call.param('id'), site);
    // A generated policy is listed, but is not stored.
    if (row.predefined === true) throw new Refusal(404, 'No such id');
    return row;
  };

  const routes = [
    route(`GET ${path}`, (call, site) => {
      const all = store.list(site).map((row) => shown(row, call, site));
      return v2 ? json(all) : rows(all);
    }),
    route(`POST ${path}`, (call, site) =>
      one(find(write(collection, call, site), site), call, site),
    ),
    route(`PUT ${path}/{id}`, (call, site) => {
      const old = editable(call, site);
      const row = find(write(collection, call, site, old), site);
      return !v2 && isDeepStrictEqual(row, old) ? rows([]) : one(row, call, site);
    }),
  ];
  const readOne = route(`GET ${path}/{id}`, (call, site) =>
    one(find(call.param('id'), site), call, site),
  );
  const deleteOne = route(`DELETE ${path}/{id}`, (call, site) => {
    const row = editable(call, site);
    if (row.attr_no_delete || row.default_zone || row.is_predefined) throw refusal('NoDelete');
    collection.release?.(row, site);
    store.drop(row, site);
    return v2 ? { status: 200 } : rows([]);
  });
  if (!v2 || collection.readsOne) routes.push(readOne);
  if (!collection.undeletable) routes.push(deleteOne);
  return { api: v2 ? classicV2 : classic, routes };
}
