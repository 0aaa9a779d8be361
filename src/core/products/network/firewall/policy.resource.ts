import * as z from 'zod';
import { listOfAll, openCollection } from '../../../resources/collection.ts';
import { flag } from '../../../resources/edits.ts';
import type { Place } from '../../../resources/place.ts';
import { defineResource, nameOf } from '../../../resources/resource.ts';
import { alters, type DraftContext, type ObjectChange } from '../../../resources/write-spec.ts';
import { object } from '../../../unifi/decode/fields.ts';
import { integrationPolicy, withZoneField } from '../../../unifi/decode/integration-settings.ts';
import { listed } from '../../../util/choose.ts';
import { invalid, UnifiError } from '../../../util/errors.ts';
import { valueAt } from '../../../util/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { portItem } from '../addresses.ts';
import { description, enabled, name, text, textList, yesNo } from '../flags.ts';
import { onSite } from '../modules.ts';
import { schemas } from '../schemas.ts';
import { compact, WAY_BACK } from '../warnings.ts';
import { keepingPlace, NEW_ID } from './former-place.ts';
import { entriesOf, namesOf, policyLayout, readOrder } from './ordering.ts';

const named = (protocol: string) => ({
  type: 'NAMED_PROTOCOL',
  protocol: { name: protocol },
  matchOpposite: false,
});

const PROTOCOLS = {
  tcp: named('TCP'),
  udp: named('UDP'),
  'tcp-udp': { type: 'PRESET', preset: { name: 'TCP_UDP' } },
  any: null,
};

const logging = yesNo('Log the traffic that it matches');

export const firewallPolicies = defineResource({
  ...onSite,
  names: ['firewall_policy', 'firewall_policies'],
  nouns: ['firewall policy', 'firewall policies'],
  tags: ['firewall rule', 'allow', 'deny', 'traffic'],
  fields: ['id', 'name', 'enabled', 'action.type', 'source_zone', 'destination_zone', 'index'],
  argument: 'policy_id',
  integration: {
    path: '/firewall/policies',
    since: '10.1.68',
    filterSince: '10.1.68',
    decode: integrationPolicy,
  },
  section: 'firewall_policies',
  key: (one) => [valueAt(one, 'source.zoneId'), valueAt(one, 'destination.zoneId'), one.name],
  ordered: true,
  references: {
    zoneId: 'firewall_zones',
    networkIds: 'networks',
    trafficMatchingListId: 'traffic_matching_lists',
    vpnServerIds: 'vpn_servers',
    siteToSiteVpnTunnelId: 'vpn_tunnels',
  },
  sets: 'all',
  restrictions: [
    ...['source', 'destination'].flatMap((side) => [
      `${side}.trafficFilter`,
      `${side}.trafficFilter.portFilter`,
    ]),
    'source.trafficFilter.macAddressFilter',
    ...['ipProtocolScope.protocolFilter', 'connectionStateFilter', 'ipsecFilter', 'schedule'],
  ],
  list: {
    description: "List a site's firewall policies, with the zones that each lies between.",
    named: {
      source_zone: 'source.zoneId',
      destination_zone: 'destination.zoneId',
    },
  },
  get: { description: 'Show one firewall policy, with all that it matches.' },
  write: {
    schemas,
    apiRules: {
      complete: returnTraffic,
      encode: (policy, { isBefore }) =>
        isBefore('10.1.78') ? withZoneField(policy, 'zoneId', 'firewallZoneId') : policy,
    },
    readOnly: ['index'],
    flags: {
      name,
      description,
      enabled,
      action: flag(z.enum(['allow', 'block', 'reject']).describe('What it does'), (action) => ({
        'action.type': action.toUpperCase(),
      })),
      from: flag(text('The source zone: name or id'), 'source.zoneId'),
      to: flag(text('The destination zone: name or id'), 'destination.zoneId'),
      protocol: flag(
        z.enum(['tcp', 'udp', 'tcp-udp', 'any']).describe('The protocol that it matches'),
        (protocol) => ({ 'ipProtocolScope.protocolFilter': PROTOCOLS[protocol] }),
      ),
      ports: flag(textList('The destination ports, such as 22,8000-8080'), (ports, current) => ({
        'destination.trafficFilter.type':
          valueAt(current, 'destination.trafficFilter.type') ?? 'PORT',
        'destination.trafficFilter.portFilter': {
          type: 'PORTS',
          matchOpposite: false,
          items: ports.map(portItem),
        },
      })),
      logging: flag(logging, 'loggingEnabled'),
    },
    defaults: {
      enabled: true,
      loggingEnabled: false,
      'action.allowReturnTraffic': true,
      'ipProtocolScope.ipVersion': 'IPV4_AND_IPV6',
    },
    veto: refuseDerivedPolicy,
    summary: describeNewPolicyPlace,
    warnings: policyWarnings,
    ...keepingPlace(policyLayout),
    create: {
      description:
        'Create a firewall policy that allows or blocks traffic from one zone to another.',
      tags: ['add', 'new', 'open port'],
    },
    update: {
      description: 'Change a firewall policy, or turn it on or off. Other settings are kept.',
      tags: ['disable', 'enable'],
    },
    remove: { description: 'Delete a firewall policy.', tags: ['remove'], caveat: NEW_ID },
    otherUpdates: [
      {
        schemas,
        flags: { enabled: flag(logging, 'loggingEnabled') },
        veto: refuseDerivedPolicy,
        update: {
          method: 'PATCH',
          name: 'set_firewall_policy_logging',
          description:
            "Turn a firewall policy's logging on or off, sending nothing else of the policy.",
          tags: ['syslog'],
        },
      },
    ],
  },
});

function refuseDerivedPolicy({ before }: ObjectChange): void {
  if (!before || object(before.metadata).origin !== 'DERIVED') return;
  throw new UnifiError(
    'unsupported',
    `${nameOf(firewallPolicies, before)} is a derived policy, which cannot be changed or deleted.`,
    { hint: 'Change what it comes from: another policy, a port forward or a network.' },
  );
}

/** A new policy goes last, so it has no effect on what an earlier one matches. */
async function describeNewPolicyPlace(
  { before, after, undo }: ObjectChange,
  place: Place,
): Promise<string | undefined> {
  if (before || !after || undo?.remembered) return undefined;
  const policies = await openCollection(firewallPolicies, place);
  const query = policyLayout.scopeOf(after);
  const order = await readOrder(policyLayout, policies, query);
  const earlier = entriesOf(policyLayout, order, (await policies.list()).data, query).filter(
    ({ section, row }) => section !== 'after_system' && row.enabled !== false,
  );
  if (earlier.length === 0) return undefined;
  return `It goes after these, and the first to match wins: ${listed(namesOf(earlier))}.`;
}

/** The gateway lets replies in from the internet by itself, and refuses to be told to. */
async function returnTraffic(policy: JsonObject, { place, isAsked }: DraftContext) {
  const field = 'action.allowReturnTraffic';
  if (valueAt(policy, field) !== true) return {};
  const zones = await listOfAll('firewall_zones', place);
  const destination = zones.find(({ id }) => id === valueAt(policy, 'destination.zoneId'));
  if (destination?.name !== 'External') return {};
  if (!isAsked(field)) return { [field]: false };
  throw invalid(
    `${field} cannot be true towards the External zone.`,
    'Nothing was changed. Leave it out: replies from the internet are let in without it.',
  );
}

/** Warns where traffic to or from the gateway itself may be stopped that was not before. */
async function policyWarnings(change: ObjectChange, place: Place): Promise<string[]> {
  const effect = ['enabled', 'action', 'source', 'destination', 'ipProtocolScope', 'schedule'];
  if (!alters(change, ...effect, 'connectionStateFilter', 'ipsecFilter')) return [];
  const { before, after } = change;
  const allows = (policy: JsonObject) => object(policy.action).type === 'ALLOW';
  const narrowing = [
    ...(before?.enabled === true && allows(before) ? [before] : []),
    ...(after?.enabled === true && !allows(after) ? [after] : []),
  ];
  return gatewayWarnings(narrowing, place);
}

export async function gatewayWarnings(policies: JsonObject[], place: Place): Promise<string[]> {
  if (policies.length === 0) return [];
  const gateway = (await listOfAll('firewall_zones', place)).find(
    (zone) => zone.name === 'Gateway',
  );
  const ends = policies.flatMap(({ source, destination }) => [source, destination]);
  return compact(
    gateway !== undefined &&
      ends.some((end) => object(end).zoneId === gateway.id) &&
      `It governs the gateway's own traffic, ${WAY_BACK}`,
  );
}
