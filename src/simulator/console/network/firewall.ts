import { fieldsOf, json, Refusal } from '../../server/messages.ts';
import type { Call, Route } from '../../server/router.ts';
import { type Entity, networksOf, zoneNamed, zonesOf } from '../../state/configuration.ts';
import {
  aclRulesOf,
  latePoliciesOf,
  policiesOf,
  type Policy,
  trafficListsOf,
} from '../../state/firewall.ts';
import { generatedPolicies, policyIndex } from '../../state/generated-policies.ts';
import { slot } from '../../state/slot.ts';
import type { Site } from '../../state/types.ts';
import type { ConsoleContext, ConsoleModule } from '../context.ts';
import { byId, network, networkSite } from './api.ts';
import { type EditableKind, editRoutes, mentioning, requireKnown, save } from './collections.ts';
import { needingZones, vetPolicy } from './console-rules.ts';

const NAMED = ['id', 'name', 'metadata.origin'];
const SITE = '/v1/sites/{siteId}';

const networksIn = ({ id }: Entity, site: Site) =>
  networksOf(site).filter(({ zoneId }) => zoneId === id);

function vacate(zone: Entity, site: Site): void {
  for (const lan of networksIn(zone, site)) lan.zoneId = zoneNamed(site, 'Internal');
}

/** Each zone's networks as they were before the latest change, and until when they are shown. */
const staleZonesOf = slot<Site, { until: number; networkIds: Record<string, string[]> }>(
  'stale-zones',
  () => ({ until: 0, networkIds: {} }),
);

function shownNetworkIds(zone: Entity, site: Site): string[] {
  const { until, networkIds } = staleZonesOf(site);
  return Date.now() < until
    ? (networkIds[zone.id] ?? [])
    : networksIn(zone, site).map(({ id }) => id);
}

const lagging = (route: Route<ConsoleContext>): Route<ConsoleContext> => ({
  ...route,
  handle(call) {
    const { zoneLagMs } = call.faults;
    if (zoneLagMs && !route.on.startsWith('GET')) {
      const site = networkSite(call);
      const shown = zonesOf(site).map((zone) => [zone.id, shownNetworkIds(zone, site)] as const);
      Object.assign(staleZonesOf(site), {
        until: Date.now() + zoneLagMs,
        networkIds: Object.fromEntries(shown),
      });
    }
    return route.handle(call);
  },
});

export const zones: EditableKind<Entity> = {
  path: 'firewall/zones',
  thingsOf: zonesOf,
  filterable: [...NAMED, 'metadata.configurable'],
  view: (zone, site) => ({ ...zone, networkIds: shownNetworkIds(zone, site) }),
  admit(zone, site) {
    const ids = listIn(zone.networkIds);
    requireKnown('network', ids, networksOf(site));
    vacate(zone, site);
    for (const lan of networksOf(site)) if (ids.includes(lan.id)) lan.zoneId = zone.id;
  },
  builtInsChange: true,
  usedBy: ({ id }, site) => mentioning(id, policiesOf(site)),
  removed: vacate,
};

const policyView = (policy: Policy, site: Site) => ({
  ...policy,
  index: policyIndex(policy, site),
});

export const policies: EditableKind<Policy> = {
  path: 'firewall/policies',
  thingsOf: policiesOf,
  generated: (site) => generatedPolicies(site).map(({ policy }) => policy),
  filterable: [...NAMED, 'source.zoneId', 'destination.zoneId'],
  view: policyView,
  vet: vetPolicy,
  admit: ({ source, destination }, site) =>
    requireKnown('zone', [source.zoneId, destination.zoneId], zonesOf(site)),
};

export const trafficLists: EditableKind<Entity> = {
  path: 'traffic-matching-lists',
  thingsOf: trafficListsOf,
  filterable: ['id', 'name'],
  view: ({ metadata, ...list }) => list,
  // A console lets one go that only disabled policies use, and leaves them broken.
  usedBy: ({ id }, site) =>
    mentioning(
      id,
      policiesOf(site).filter(({ enabled }) => enabled),
    ),
};

const ACL_ENDPOINT = [
  'type',
  'ipAddressesOrSubnets',
  'portFilter',
  'networkIds',
  'macAddresses',
  'prefixLength',
];

const aclRules: EditableKind<Entity> = {
  path: 'acl-rules',
  thingsOf: aclRulesOf,
  filterable: [
    ...NAMED,
    'type',
    'enabled',
    'description',
    'action',
    'index',
    'protocolFilter',
    'networkId',
    'enforcingDeviceFilter.deviceIds',
    ...ACL_ENDPOINT.flatMap((field) => [`sourceFilter.${field}`, `destinationFilter.${field}`]),
  ],
  view: (rule, site) => ({ ...rule, index: aclRulesOf(site).indexOf(rule) }),
};

function listIn(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  throw new Refusal(400, 'Expected a list of ids');
}

/** Puts `some` of `all` in the order of `ids`, in the places that they held. */
function reorder<T extends Entity>(all: T[], some: T[], ids: unknown[]): void {
  if (ids.length !== some.length || some.some(({ id }) => !ids.includes(id))) {
    throw new Refusal(400, 'The ordering must name each user-defined entry once');
  }
  const places = some.map((thing) => all.indexOf(thing));
  for (const thing of some) all[places[ids.indexOf(thing.id)] ?? 0] = thing;
}

const ZONE_PAIR = ['sourceFirewallZoneId', 'destinationFirewallZoneId'];

const zonePair = ({ query }: Call) => ZONE_PAIR.map((name) => query.get(name));

function policiesBetween([from, to]: unknown[], site: Site): Policy[] {
  requireKnown('zone', [from, to], zonesOf(site));
  return policiesOf(site).filter(
    ({ source, destination, metadata }) =>
      metadata.origin === 'USER_DEFINED' && source.zoneId === from && destination.zoneId === to,
  );
}

/** `early` and `late` are the pair's policies before and after the system's own. */
export function orderPolicies(site: Site, pair: unknown[], early: unknown[], late: unknown[]) {
  reorder(policiesOf(site), policiesBetween(pair, site), [...early, ...late]);
  const kept = latePoliciesOf(site);
  kept.ids = [...new Set([...kept.ids, ...late.map(String)])].filter((id) => !early.includes(id));
}

function policyOrder(call: Call, site: Site) {
  const ids = policiesBetween(zonePair(call), site).map(({ id }) => id);
  const late = latePoliciesOf(site).ids;
  return json({
    orderedFirewallPolicyIds: {
      beforeSystemDefined: ids.filter((id) => !late.includes(id)),
      afterSystemDefined: ids.filter((id) => late.includes(id)),
    },
  });
}

const aclOrder = (site: Site) => json({ orderedAclRuleIds: aclRulesOf(site).map(({ id }) => id) });

const otherRoutes: Route<ConsoleContext>[] = [
  {
    on: `GET ${SITE}/firewall/policies/ordering`,
    query: ZONE_PAIR,
    handle: (call) => policyOrder(call, networkSite(call)),
  },
  {
    on: `PUT ${SITE}/firewall/policies/ordering`,
    query: ZONE_PAIR,
    handle(call) {
      const site = networkSite(call);
      const order = fieldsOf(fieldsOf(call.body).orderedFirewallPolicyIds);
      const [early, late] = [listIn(order.beforeSystemDefined), listIn(order.afterSystemDefined)];
      orderPolicies(site, zonePair(call), early, late);
      return policyOrder(call, site);
    },
  },
  {
    on: `PATCH ${SITE}/firewall/policies/{id}`,
    handle(call) {
      const site = networkSite(call);
      const old = byId(call, 'id', policiesOf(site));
      const { loggingEnabled = old.loggingEnabled } = fieldsOf(call.body);
      return json(policyView(save(policies, site, { ...old, loggingEnabled }, old), site));
    },
  },
  { on: `GET ${SITE}/acl-rules/ordering`, handle: (call) => aclOrder(networkSite(call)) },
  {
    on: `PUT ${SITE}/acl-rules/ordering`,
    handle(call) {
      const site = networkSite(call);
      const rules = aclRulesOf(site);
      reorder(rules, [...rules], listIn(fieldsOf(call.body).orderedAclRuleIds));
      return aclOrder(site);
    },
  },
];

export const networkFirewall: ConsoleModule = {
  api: network,
  routes: [
    // First, or `ordering` would be taken for an id.
    ...otherRoutes,
    ...editRoutes(zones).map(lagging),
    ...editRoutes(policies),
    ...editRoutes(trafficLists),
    ...editRoutes(aclRules),
  ].map((route) => (route.on.includes('/firewall/') ? needingZones(route) : route)),
};
