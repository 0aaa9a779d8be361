// Reading and changing the order of policies and rules, in which the first to match wins.
import { type Collection, idIn } from '../../../resources/collection.ts';
import { setAt } from '../../../resources/edits.ts';
import type { Place } from '../../../resources/place.ts';
import type { Resource } from '../../../resources/resource.ts';
import type { ApiKind, Needs } from '../../../tool/needs.ts';
import type { ApiRequest, Query } from '../../../unifi/api.ts';
import { number, object, text } from '../../../unifi/decode/fields.ts';
import { listed } from '../../../util/choose.ts';
import { UnifiError } from '../../../util/errors.ts';
import { valueAt } from '../../../util/fields.ts';
import type { JsonObject } from '../../../util/values.ts';

/** The first version of Network whose Integration API has orderings. */
export const ORDER_SINCE = '10.1.68';

/** Ids by section. One that has no id, as a policy from the legacy firewall may not, is null. */
export type RuleOrder = Record<string, (string | null)[]>;

export interface OrderRequest {
  way: ApiKind;
  request: ApiRequest;
}

/** `rows` is the collection's whole list. */
export interface OrderLayout {
  /** The resource's plural name. */
  name: string;
  needs: Needs;
  /** Picks the order that this one is in, where there are several. */
  scopeOf: (row: JsonObject) => Query;
  read: (
    collection: Collection,
    scope: Query,
    rows: JsonObject[],
  ) => RuleOrder | Promise<RuleOrder>;
  write: (
    collection: Collection,
    scope: Query,
    order: RuleOrder,
    rows: JsonObject[],
  ) => OrderRequest | Promise<OrderRequest>;
}

export interface OrderEntry {
  id: string | null;
  /** Null for one that the controller lists, and leaves out of the order. */
  section: string | null;
  /** Its row in the list. Empty where there is none. */
  row: JsonObject;
}

/** An ordering of the Integration API. `sections` says where its object keeps each part. */
export const integrationOrder = (
  sections: Record<string, string>,
): Pick<OrderLayout, 'read' | 'write'> => ({
  async read(collection, query) {
    const stored = await collection.send({ path: collection.path('ordering'), query });
    const entries = Object.entries(sections).map(([name, at]) => {
      const ids = valueAt(stored, at);
      return [name, Array.isArray(ids) ? ids.map(text) : []];
    });
    return Object.fromEntries(entries) as RuleOrder;
  },
  write(collection, query, order) {
    const body = Object.entries(sections).reduce<unknown>(
      (whole, [section, at]) => setAt(whole, at.split('.'), order[section]),
      {},
    );
    const path = collection.path('ordering');
    return { way: 'integration', request: { method: 'PUT', path, query, body } };
  },
});

export const aclLayout: OrderLayout = {
  name: 'acl_rules',
  needs: { integration: ORDER_SINCE },
  scopeOf: () => ({}),
  ...integrationOrder({ order: 'orderedAclRuleIds' }),
};

/** The user's own rules in one scope, by their `index`. */
export const ownRules = ({ scopeOf }: OrderLayout, rows: JsonObject[], scope: Query) =>
  rows
    .filter(({ metadata }) => (object(metadata).origin ?? 'USER_DEFINED') === 'USER_DEFINED')
    .filter((row) => Object.entries(scopeOf(row)).every(([name, value]) => scope[name] === value))
    .sort((one, other) => (number(one.index) ?? 0) - (number(other.index) ?? 0));

/** The order, and each one's row. Rows with no id fill its null places. */
export async function readOrder(
  layout: OrderLayout,
  collection: Collection,
  scope: Query,
  listedRows?: JsonObject[],
) {
  const rows = listedRows ?? (await collection.list()).data;
  const order = await layout.read(collection, scope, rows);
  const withoutId = ownRules(layout, rows, scope).filter((row) => !text(row.id));
  const byId = new Map(rows.map((row) => [row.id, row]));
  const placed = Object.entries(order).flatMap(([section, ids]) =>
    ids.map((id): OrderEntry => {
      return { id, section, row: (id === null ? withoutId.shift() : byId.get(id)) ?? {} };
    }),
  );
  const unplaced = withoutId.map((row): OrderEntry => ({ id: null, section: null, row }));
  return { order, rows, entries: [...placed, ...unplaced] };
}

export async function sendOrder({ api }: Place, { way, request }: OrderRequest): Promise<void> {
  await (way === 'classic' ? api.classic : api.integration()).request(request);
}

/** A new order must list every one of the user's, and one with no id cannot be listed. */
export function requireEveryId({ nouns }: Resource, entries: OrderEntry[], name: string): void {
  const missing = namesOf(entries.filter(({ id }) => id === null));
  if (missing.length === 0) return;
  throw new UnifiError(
    'unsupported',
    `${name} cannot be moved: a new order must list every ${nouns[0]} by id, and the controller gives none for ${listed(missing)}.`,
    { hint: `Reorder these ${nouns[1]} in UniFi Network.` },
  );
}

export const namesOf = (entries: OrderEntry[]) =>
  entries.map(({ row }) => text(row.name) ?? text(row.id) ?? '(unnamed)');

/** Names repeat from one zone pair or ruleset to the next, so one in the same order is preferred. */
export function neighbourId(
  collection: Collection,
  entries: OrderEntry[],
  rows: JsonObject[],
  query: string,
) {
  const peers = entries.map(({ row }) => row).filter(({ name }) => name === query);
  return idIn(collection, peers.length > 0 ? peers : rows, query);
}

/** Where one is to go. `before` and `after` are ids by the time that it is moved. */
export interface Move {
  before?: string | undefined;
  after?: string | undefined;
  first?: boolean | undefined;
  last?: boolean | undefined;
  section?: string | undefined;
}

/** Undefined where it, or its new neighbour, is not in this order. */
export function moved(order: RuleOrder, id: string, { before, after, first, section }: Move) {
  const neighbour = before ?? after;
  const sectionOf = (one: string) => Object.keys(order).find((name) => order[name]?.includes(one));
  const target = section ?? sectionOf(neighbour ?? id);
  if (!target || !sectionOf(id)) return undefined;
  if (neighbour === id) return order;
  const entries = Object.entries(order).map(([name, ids]) => {
    const others = ids.filter((other) => other !== id);
    const beside = neighbour && others.indexOf(neighbour) + (after ? 1 : 0);
    const at = typeof beside === 'number' ? beside : first ? 0 : others.length;
    return [name, name === target ? others.toSpliced(at, 0, id) : others];
  });
  return Object.fromEntries(entries) as RuleOrder;
}
