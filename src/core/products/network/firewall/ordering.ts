// Reading the order of firewall policies and of ACL rules, in which the first to match wins.
import type { Collection } from '../../../resources/collection.ts';
import { nameOf, type Resource } from '../../../resources/resource.ts';
import type { Query } from '../../../unifi/api.ts';
import { number, object, text } from '../../../unifi/decode/fields.ts';
import { valueAt } from '../../../util/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { aclRules, firewallPolicies } from '../resources/security.ts';

export interface OrderLayout {
  resource: Resource;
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
  resource: firewallPolicies,
  sections: {
    before_system: 'orderedFirewallPolicyIds.beforeSystemDefined',
    after_system: 'orderedFirewallPolicyIds.afterSystemDefined',
  },
  scopeOf: (row) => between(object(row.source).zoneId, object(row.destination).zoneId),
};

export const aclLayout: OrderLayout = {
  resource: aclRules,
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

export const namesOf = ({ resource }: OrderLayout, entries: OrderEntry[]) =>
  entries.map(({ row }) => nameOf(resource, row));
