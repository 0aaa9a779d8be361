// Zones, the policies between them, and the lists that policies match.
import * as z from 'zod';
import { listOfAll } from '../../../resources/collection.ts';
import type { DraftContext } from '../../../resources/dialect.ts';
import { flag } from '../../../resources/edits.ts';
import { nameOf, type Place } from '../../../resources/resource.ts';
import { alters, type ObjectChange, type WriteSpec } from '../../../resources/write-spec.ts';
import { object, texts as textsOf } from '../../../unifi/decode/fields.ts';
import { withZoneField } from '../../../unifi/decode/integration-settings.ts';
import { invalid } from '../../../util/errors.ts';
import { valueAt } from '../../../util/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { networks, vpnServers, vpnTunnels } from '../resources/connectivity.ts';
import { firewallZones, trafficLists } from '../resources/security.ts';
import { compact, WAY_BACK } from '../warnings.ts';
import { addressItem, portItem } from './addresses.ts';
import {
  apiRules,
  COMES_BACK_LAST,
  description,
  enabled,
  name,
  shapes,
  text,
  texts,
  yesNo,
} from './common.ts';
import {
  describeNewPolicyPlace,
  refuseDeletingUsedList,
  refuseDerivedPolicy,
  refuseLeavingInternal,
  ZONE_LAG_MS,
} from './firewall-rules.ts';

export const zoneWriting: WriteSpec = {
  shapes,
  apiRules,
  references: { networkIds: networks },
  flags: { name, networks: flag(texts('All the networks in it: names or ids'), 'networkIds') },
  defaults: { networkIds: [] },
  veto: refuseLeavingInternal,
  warnings: zoneWarnings,
  lagMs: ZONE_LAG_MS,
  create: { description: 'Create a firewall zone.', tags: ['add', 'new'] },
  update: {
    method: 'PUT',
    description: 'Rename a firewall zone, or set which networks are in it.',
  },
  remove: { description: 'Delete a custom firewall zone.', tags: ['remove'] },
};

async function zoneWarnings({ before, after }: ObjectChange, place: Place): Promise<string[]> {
  const [was, is] = [textsOf(before?.networkIds), textsOf(after?.networkIds)];
  const moved = new Set([...was, ...is].filter((id) => was.includes(id) !== is.includes(id)));
  if (moved.size === 0) return [];
  const movers = (await listOfAll(networks, place)).filter(({ id }) => moved.has(String(id)));
  return movers.flatMap((network) => {
    const title = nameOf(networks, network);
    return compact(
      is.includes(String(network.id))
        ? `${title} leaves the zone that it is in, and an undo moves it to Internal.`
        : `${title} moves to the Internal zone, and falls under its policies.`,
      network.default === true && `${title} is the management network, ${WAY_BACK}`,
    );
  });
}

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

export const policyWriting: WriteSpec = {
  shapes,
  apiRules: {
    ...apiRules,
    complete: returnTraffic,
    encode: (policy, { isBefore }) =>
      isBefore('10.1.78') ? withZoneField(policy, 'zoneId', 'firewallZoneId') : policy,
  },
  readOnly: ['id', 'metadata', 'index'],
  references: {
    zoneId: firewallZones,
    networkIds: networks,
    trafficMatchingListId: trafficLists,
    vpnServerIds: vpnServers,
    siteToSiteVpnTunnelId: vpnTunnels,
  },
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
    ports: flag(texts('The destination ports, such as 22,8000-8080'), (ports, current) => ({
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
  create: {
    description: 'Create a firewall policy that allows or blocks traffic from one zone to another.',
    tags: ['add', 'new', 'open port'],
  },
  update: {
    method: 'PUT',
    description: 'Change a firewall policy, or turn it on or off. Other settings are kept.',
    tags: ['disable', 'enable'],
  },
  remove: { description: 'Delete a firewall policy.', tags: ['remove'], caveat: COMES_BACK_LAST },
};

export const policyLogging: WriteSpec = {
  shapes,
  flags: { enabled: flag(logging, 'loggingEnabled') },
  veto: refuseDerivedPolicy,
  update: {
    method: 'PATCH',
    name: 'set_firewall_policy_logging',
    description: "Turn a firewall policy's logging on or off, sending nothing else of the policy.",
    tags: ['syslog'],
  },
};

/** The gateway lets replies in from the internet by itself, and refuses to be told to. */
async function returnTraffic(policy: JsonObject, { place, isAsked }: DraftContext) {
  const field = 'action.allowReturnTraffic';
  if (valueAt(policy, field) !== true) return {};
  const zones = await listOfAll(firewallZones, place);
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
  const gateway = (await listOfAll(firewallZones, place)).find((zone) => zone.name === 'Gateway');
  const ends = policies.flatMap(({ source, destination }) => [source, destination]);
  return compact(
    gateway !== undefined &&
      ends.some((end) => object(end).zoneId === gateway.id) &&
      `It governs the gateway's own traffic, ${WAY_BACK}`,
  );
}

export const trafficListWriting: WriteSpec = {
  shapes,
  apiRules,
  flags: {
    name,
    ports: flag(texts('All its ports, such as 80,8000-8080'), (ports) => ({
      type: 'PORTS',
      items: ports.map(portItem),
    })),
    addresses: flag(texts('All its addresses, subnets and ranges'), (addresses) => {
      const items = addresses.map(addressItem);
      const [isIpv6, ...others] = new Set(addresses.map((address) => address.includes(':')));
      if (others.length === 0) return { type: isIpv6 ? 'IPV6_ADDRESSES' : 'IPV4_ADDRESSES', items };
      throw invalid('One list cannot hold both IPv4 and IPv6.', 'Make a list for each.');
    }),
  },
  veto: refuseDeletingUsedList,
  create: {
    description: 'Create a named list of ports or addresses, for firewall policies to match.',
    tags: ['add', 'new'],
  },
  update: { method: 'PUT', description: 'Rename a list of ports or addresses, or set its items.' },
  remove: { description: 'Delete a list of ports or addresses.', tags: ['remove'] },
};
