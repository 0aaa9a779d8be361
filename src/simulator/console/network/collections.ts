// The routes of one kind of a site's settings, from a description of that kind.
import { randomUUID } from 'node:crypto';
import { fieldsOf, json, Refusal } from '../../server/messages.ts';
import type { Route } from '../../server/router.ts';
import { type Entity, userDefined } from '../../state/configuration.ts';
import type { Faults } from '../../state/faults.ts';
import type { Site } from '../../state/types.ts';
import type { ConsoleContext } from '../context.ts';
import { byId, FILTERED, networkSite, page, PAGED } from './api.ts';

export type Fields = Record<string, unknown>;

export interface Kind<T extends { id: string }> {
  /** Below a site's path. */
  path: string;
  thingsOf: (site: Site) => T[];
  /** Those that the console makes from other settings. They are shown, and never stored. */
  generated?: (site: Site) => T[];
  filterable: string[];
  view?: (thing: T, site: Site) => object;
  /** Where a list shows less. */
  overview?: (thing: T) => object;
}

export interface EditableKind<T extends Entity> extends Kind<T> {
  /** Refuses what only the Integration API refuses, beyond its spec. */
  vet?: (fields: Fields, site: Site) => void;
  /** Refuses what the schema allows and the site does not, and fills in what the console decides. */
  admit?: (thing: T, site: Site, old: T | undefined) => void;
  /** Whether one that the console itself defined can be changed. None can be deleted. */
  builtInsChange?: boolean;
  /** The name of something that keeps it from being deleted. */
  usedBy?: (thing: T, site: Site) => string | undefined;
  /** Its deletion takes `force`. */
  forcible?: boolean;
  removed?: (thing: T, site: Site) => void;
}

const SITE = '/v1/sites/{siteId}';

const viewOf = <T extends { id: string }>({ view }: Kind<T>, thing: T, site: Site) =>
  view?.(thing, site) ?? thing;

const allOf = <T extends { id: string }>({ thingsOf, generated }: Kind<T>, site: Site) => [
  ...thingsOf(site),
  ...(generated?.(site) ?? []),
];

export const listRoute = <T extends { id: string }>(kind: Kind<T>): Route<ConsoleContext> => ({
  on: `GET ${SITE}/${kind.path}`,
  query: kind.filterable.length > 0 ? FILTERED : PAGED,
  handle(call) {
    const site = networkSite(call);
    const view = kind.overview ?? ((thing: T) => viewOf(kind, thing, site));
    return page(call, allOf(kind, site), view, { filterable: kind.filterable });
  },
});

export const readRoutes = <T extends { id: string }>(kind: Kind<T>): Route<ConsoleContext>[] => [
  listRoute(kind),
  {
    on: `GET ${SITE}/${kind.path}/{id}`,
    handle(call) {
      const site = networkSite(call);
      return json(viewOf(kind, byId(call, 'id', allOf(kind, site)), site));
    },
  },
];

export function editRoutes<T extends Entity>(kind: EditableKind<T>): Route<ConsoleContext>[] {
  const { path } = kind;
  return [
    ...readRoutes(kind),
    {
      on: `POST ${SITE}/${path}`,
      handle(call) {
        const site = networkSite(call);
        const fields = vetted(kind, site, call.body);
        return json(viewOf(kind, save(kind, site, fields), site), 201);
      },
    },
    {
      on: `PUT ${SITE}/${path}/{id}`,
      handle(call) {
        const site = networkSite(call);
        const old = byId(call, 'id', allOf(kind, site));
        const fields = vetted(kind, site, call.body);
        return json(viewOf(kind, save(kind, site, heeded(fields, old, call.faults), old), site));
      },
    },
    {
      on: `DELETE ${SITE}/${path}/{id}`,
      query: kind.forcible ? ['force'] : [],
      handle(call) {
        const site = networkSite(call);
        remove(kind, site, byId(call, 'id', allOf(kind, site)), call.query.get('force') === 'true');
        return { status: 200 };
      },
    },
  ];
}

function vetted<T extends Entity>({ vet }: EditableKind<T>, site: Site, body: unknown): Fields {
  const fields = fieldsOf(body);
  vet?.(fields, site);
  return fields;
}

/** An update's fields, less those that the faults say do not stick. */
export const heeded = (fields: Fields, old: Fields, { ignoredFields = [] }: Faults): Fields => ({
  ...fields,
  ...Object.fromEntries(ignoredFields.map((field) => [field, old[field]])),
});

const isBuiltIn = ({ metadata }: Entity) => metadata.origin !== 'USER_DEFINED';

/** Adds one or, given the old one, replaces it whole. */
export function save<T extends Entity>(kind: EditableKind<T>, site: Site, fields: Fields, old?: T) {
  if (old && isBuiltIn(old) && !kind.builtInsChange) {
    throw new Refusal(400, 'A system-defined entry cannot be modified');
  }
  const identity = { id: old?.id ?? randomUUID(), metadata: old?.metadata ?? userDefined() };
  const thing = { ...fields, ...identity } as T;
  kind.admit?.(thing, site, old);
  const things = kind.thingsOf(site);
  things[old ? things.indexOf(old) : things.length] = thing;
  return thing;
}

export function remove<T extends Entity>(kind: EditableKind<T>, site: Site, old: T, force = false) {
  if (isBuiltIn(old)) {
    throw new Refusal(400, 'A system-defined entry cannot be deleted', 'api.err.NoDelete');
  }
  const user = force ? undefined : kind.usedBy?.(old, site);
  if (user) throw new Refusal(400, `It is in use by ${user}`, 'api.err.ObjectReferredBy');
  const things = kind.thingsOf(site);
  things.splice(things.indexOf(old), 1);
  kind.removed?.(old, site);
}

export function requireKnown(what: string, ids: unknown[], things: { id: string }[]): void {
  const unknown = ids.find((id) => !things.some((thing) => thing.id === id));
  if (unknown === undefined) return;
  throw new Refusal(400, `Unknown ${what} ${JSON.stringify(unknown)}`, 'api.err.IdInvalid');
}

/** The name of the first of these that mentions the id anywhere. */
export const mentioning = (id: string, things: Entity[]) =>
  things.find((thing) => JSON.stringify(thing).includes(id))?.name as string | undefined;
