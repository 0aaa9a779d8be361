// Reading the order of firewall policies and of ACL rules, in which the first to match wins.
import type { Collection } from '../../../resources/collection.ts';
import { setAt } from '../../../resources/edits.ts';
import type { Place } from '../../../resources/place.ts';
import { type ApiKind, isRecentEnough } from '../../../tool/needs.ts';
import type { ApiRequest, Query } from '../../../unifi/api.ts';
import { number, object, text } from '../../../unifi/decode/fields.ts';
import { valueAt } from '../../../util/fields.ts';
import type { JsonObject } from '../../../util/values.ts';

export const ORDER_NEEDS = { integration: '10.1.68' };

export const canOrder = async ({ api }: Place, way: ApiKind) =>
  way === 'integration' && isRecentEnough(await api.capabilities(), ORDER_NEEDS);

export interface OrderLayout {
  /** The resource's plural name. */
  name: string;
  /** Where the vendor's object keeps each part of the order. */
  sections: Record<string, string>;
  /** Picks the order that this one is in, where there are several. */
  scopeOf: (row: JsonObject) => Query;
}

/** Ids by section. One that has no id, as a policy from the older firewall may not, is null. */
export type RuleOrder = Record<string, (string | null)[]>;

export interface OrderEntry {
  id: string | null;
  /** Null for one that the controller lists, and leaves out of the order. */
  section: string | null;
  /** Its row in the list. Empty where there is none. */
  row: JsonObject;
}

export const between = (from: unknown, to: unknown) => ({
  sourceFirewallZoneId: text(from) ?? undefined,
  destinationFirewallZoneId: text(to) ?? undefined,
});

export const policyLayout: OrderLayout = {
  name: 'firewall_policies',
  sections: {
    before_system: 'orderedFirewallPolicyIds.beforeSystemDefined',
    after_system: 'orderedFirewallPolicyIds.afterSystemDefined',
  },
  scopeOf: (row) => between(object(row.source).zoneId, object(row.destination).zoneId),
};

export const aclLayout: OrderLayout = {
  name: 'acl_rules',
  sections: { order: 'orderedAclRuleIds' },
  scopeOf: () => ({}),
};

export async function readOrder({ sections }: OrderLayout, collection: Collection, query: Query) {
  const stored = await collection.send({ path: collection.path('ordering'), query });
  const entries = Object.entries(sections).map(([name, at]) => {
    const ids = valueAt(stored, at);
    return [name, Array.isArray(ids) ? ids.map(text) : []];
  });
  return Object.fromEntries(entries) as RuleOrder;
}

/** The order with each one's row. Rows with no id fill its null places, by their own `index`. */
export function entriesOf(layout: OrderLayout, order: RuleOrder, rows: JsonObject[], query: Query) {
  const isInScope = (row: JsonObject) =>
    Object.entries(layout.scopeOf(row)).every(([name, value]) => query[name] === value);
  const isUsers = ({ metadata }: JsonObject) =>
    (object(metadata).origin ?? 'USER_DEFINED') === 'USER_DEFINED';
  const withoutId = rows
    .filter((row) => !text(row.id) && isUsers(row) && isInScope(row))
    .sort((one, other) => (number(one.index) ?? 0) - (number(other.index) ?? 0));
  const byId = new Map(rows.map((row) => [row.id, row]));
  const placed = Object.entries(order).flatMap(([section, ids]) =>
    ids.map((id): OrderEntry => {
      return { id, section, row: (id === null ? withoutId.shift() : byId.get(id)) ?? {} };
    }),
  );
  return [...placed, ...withoutId.map((row): OrderEntry => ({ id: null, section: null, row }))];
}

export const namesOf = (entries: OrderEntry[]) =>
  entries.map(({ row }) => text(row.name) ?? text(row.id) ?? '(unnamed)');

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

export function orderRequest(
  { sections }: OrderLayout,
  collection: Collection,
  query: Query,
  order: RuleOrder,
): ApiRequest {
  const body = Object.entries(sections).reduce<unknown>(
    (whole, [section, at]) => setAt(whole, at.split('.'), order[section]),
    {},
  );
  return { method: 'PUT', path: collection.path('ordering'), query, body };
}
