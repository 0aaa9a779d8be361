import * as z from 'zod';
import { listBeside } from '../../../resources/collection.ts';
import { flag } from '../../../resources/edits.ts';
import { defineResource, nameOf } from '../../../resources/resource.ts';
import type { ApiKind } from '../../../tool/needs.ts';
import type { DraftContext, ObjectChange } from '../../../resources/write-spec.ts';
import { object, objects, text as textOf } from '../../../unifi/decode/fields.ts';
import { integrationPolicy, withZoneField } from '../../../unifi/decode/integration-settings.ts';
import { invalid, UnifiError } from '../../../util/errors.ts';
import { valueAt } from '../../../util/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { portItem } from '../addresses.ts';
import { classicSchema } from '../classic-schema.ts';
import { description, enabled, name, text, textList, yesNo } from '../flags.ts';
import { onSite } from '../modules.ts';
import { schemas } from '../schemas.ts';
import { withClassicIds } from './classic-ids.ts';
import { requireZones } from './firewall-kind.ts';
import { memberText } from './group-classic-fields.ts';
import { NEW_ID, placeInputs, placing } from './placement.ts';
import { policyFields } from './policy-classic-fields.ts';
import { policyLayout } from './policy-order.ts';
import { requirePorts } from './ports.ts';
import { judgedBy, policyEffects } from './risks.ts';
import { policyMatch } from './shadowing.ts';

const PROTOCOL_NAME = 'ipProtocolScope.protocolFilter.protocol.name';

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
    withIds: withClassicIds,
  },
  classic: {
    path: '/firewall-policies',
    v2: true,
    fields: policyFields,
    readOnly: ['index', 'hits', 'last_hit'],
    // The Integration API takes a protocol's name in either case. A row is shown in upper case.
    async complete(policy, draft) {
      const protocol = textOf(valueAt(policy, PROTOCOL_NAME))?.toUpperCase();
      return {
        ...(protocol && { [PROTOCOL_NAME]: protocol }),
        ...(await returnTraffic(policy, draft, 'classic')),
      };
    },
  },
  requires: requireZones,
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
    classicSchema: () => classicSchema('firewall_policy'),
    apiRules: {
      complete: (policy, draft) => returnTraffic(policy, draft, 'integration'),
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
    veto: refuseBadPolicy,
    ...judgedBy(policyEffects),
    ...placing(policyLayout, { matchOf: policyMatch }),
    create: {
      description:
        'Create a firewall policy that allows or blocks traffic from one zone to another.',
      tags: ['add', 'new', 'open port'],
      input: placeInputs,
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
        veto: refuseBadPolicy,
        update: {
          method: 'PATCH',
          name: 'set_firewall_policy_logging',
          description: "Turn a firewall policy's logging on or off, and change nothing else of it.",
          tags: ['syslog'],
        },
      },
    ],
  },
});

function refuseBadPolicy({ before, after, way }: ObjectChange): void {
  const origin = valueAt(before, 'metadata.origin');
  if (before && (origin === 'DERIVED' || (origin === 'SYSTEM_DEFINED' && way === 'classic'))) {
    const [kind, hint] =
      origin === 'DERIVED'
        ? ['derived', 'Change what it comes from: another policy, a port forward or a network.']
        : ['built-in', 'Create a policy of your own between the same zones, which applies first.'];
    throw new UnifiError(
      'unsupported',
      `${nameOf(firewallPolicies, before)} is a ${kind} policy, which cannot be changed or deleted.`,
      { hint },
    );
  }
  for (const side of ['source', 'destination']) {
    const portsOf = (policy?: JsonObject) =>
      objects(valueAt(policy, `${side}.trafficFilter.portFilter.items`))
        .map(memberText)
        .join();
    requirePorts(`The ${side} ports`, portsOf(after), portsOf(before));
    const raw = `classic.${side}.port`;
    requirePorts(raw, valueAt(after, raw), valueAt(before, raw));
  }
}

/** The gateway refuses to be told to let in replies from the internet, or replies to ICMP. */
async function returnTraffic(policy: JsonObject, { place, isAsked }: DraftContext, way: ApiKind) {
  const field = 'action.allowReturnTraffic';
  if (valueAt(policy, field) !== true) return {};
  const zones = await listBeside({ place, way }, 'firewall_zones');
  const destination = zones.find(({ id }) => id === object(policy.destination).zoneId);
  const isIcmp = /^icmp/i.test(String(valueAt(policy, PROTOCOL_NAME)));
  if (destination?.name !== 'External' && !isIcmp) return {};
  if (!isAsked(field)) return { [field]: false };
  throw invalid(
    `${field} cannot be true ${isIcmp ? 'for ICMP' : 'towards the External zone'}.`,
    `Nothing was changed. Leave it out${isIcmp ? '' : ': replies from the internet are let in without it'}.`,
  );
}
