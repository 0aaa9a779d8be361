// The order of the firewall policies between two zones, through either API.
import { isClassicId } from '../../../resources/collection.ts';
import { siteOf } from '../../../resources/place.ts';
import { classicV2Path } from '../../../unifi/api-router.ts';
import { number, object, text } from '../../../unifi/decode/fields.ts';
import { UnifiError } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { classicPolicyFinder } from './classic-ids.ts';
import {
  integrationOrder,
  ORDER_SINCE,
  type OrderLayout,
  ownRules,
  type RuleOrder,
} from './ordering.ts';

/** The controller's generated policies start at this index. The user's lie on either side. */
const GENERATED_FROM = 30_000;

export const between = (from: unknown, to: unknown) => ({
  sourceFirewallZoneId: text(from) ?? undefined,
  destinationFirewallZoneId: text(to) ?? undefined,
});

const scopeOf = (policy: JsonObject) =>
  between(object(policy.source).zoneId, object(policy.destination).zoneId);

const official = integrationOrder({
  before_system: 'orderedFirewallPolicyIds.beforeSystemDefined',
  after_system: 'orderedFirewallPolicyIds.afterSystemDefined',
});

function byIndex(policies: JsonObject[]): RuleOrder {
  const ids = (early: boolean) =>
    policies
      .filter(({ index }) => (number(index) ?? 0) < GENERATED_FROM === early)
      .map(({ id }) => text(id));
  return { before_system: ids(true), after_system: ids(false) };
}

export const policyLayout: OrderLayout = {
  name: 'firewall_policies',
  needs: { integration: ORDER_SINCE, classic: true },
  scopeOf,

  async read(collection, scope, rows) {
    const own = ownRules(policyLayout, rows, scope);
    if (collection.way === 'classic') return byIndex(own);
    if (!own.some(({ id }) => isClassicId(id))) return official.read(collection, scope, rows);
    const find = await classicPolicyFinder(collection.place);
    const indexed = own.map((policy) => ({ ...policy, index: (find(policy) ?? policy).index }));
    return byIndex(ownRules(policyLayout, indexed, scope));
  },

  async write(collection, scope, order, rows) {
    const { place, way } = collection;
    const ids = Object.values(order).flat();
    if (way === 'integration' && !ids.some(isClassicId)) {
      return official.write(collection, scope, order, rows);
    }
    const find = way === 'classic' ? (row: JsonObject) => row : await classicPolicyFinder(place);
    const inV2 = (id: unknown) => {
      const row = rows.find((one) => one.id === id);
      const found = row && find(row);
      if (found) return found;
      throw new UnifiError(
        'conflict',
        `The v2 API has no one policy that is ${String(row?.name ?? id)}.`,
        {
          hint: 'Give each policy between these zones a name of its own, or reorder them in UniFi Network.',
        },
      );
    };
    const { source, destination } = inV2(ids[0]);
    const body = {
      source_zone_id: object(source).zoneId,
      destination_zone_id: object(destination).zoneId,
      before_predefined_ids: order.before_system?.map((id) => inV2(id).id),
      after_predefined_ids: order.after_system?.map((id) => inV2(id).id),
    };
    const path = `${classicV2Path(siteOf(place))}/firewall-policies/batch-reorder`;
    return { way: 'classic', request: { method: 'PUT', path, body } };
  },
};
