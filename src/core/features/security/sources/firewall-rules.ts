// A zone-based policy or a legacy rule, in terms that fit both.
import { policyFields } from '../../../products/network/firewall/policy-classic-fields.ts';
import {
  policyMatch,
  ruleMatch,
  statesOf,
  type TrafficMatch,
} from '../../../products/network/firewall/shadowing.ts';
import { showRow } from '../../../resources/field-table.ts';
import { number, object, text, texts } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { identityOf } from './site-rows.ts';

/** By id. `key` is `internal`, `external`, `gateway`, `vpn`, `hotspot`, `dmz`, or else the id. */
export type FirewallZones = Map<string | null, { key: string; name: string }>;
type Groups = Map<string | null, { ofPorts: boolean; members: string[] }>;

/** The hosts at one end of a rule. `some` are particular clients, countries or applications. */
export type RuleHosts =
  | { kind: 'any' | 'some' }
  | { kind: 'networks' | 'addresses'; members: string[]; opposite: boolean };

export interface ReviewedRule {
  id: string | null;
  name: string;
  kind: 'policy' | 'rule';
  /** False for a policy that the controller generates. */
  custom: boolean;
  index: number;
  /** It applies before the controller's own rules, such as those that isolate a network. */
  early: boolean;
  /** Its pair of zones or its ruleset, within which rules are ordered. */
  chain: string;
  /** Zones' keys. A ruleset that covers both the LANs and the internet goes to `any`. */
  from: string;
  to: string;
  /** It filters what leaves the gateway for `to`, from anywhere, once other rules have let it in. */
  outbound: boolean;
  allows: boolean;
  source: RuleHosts;
  destination: RuleHosts;
  protocol: string;
  /** Destination ports, or undefined for every port. */
  ports: string[] | undefined;
  ipv4: boolean;
  /** It matches only at some times, or only replies, IPsec traffic or the like. */
  conditional: boolean;
  /** Computed on demand, since few rules need it. */
  match(): TrafficMatch;
}

const ANY: RuleHosts = { kind: 'any' };
const SOME: RuleHosts = { kind: 'some' };

const membersOf = (id: unknown, groups: Groups) => groups.get(text(id))?.members ?? [];

function policyHosts(side: JsonObject, groups: Groups): RuleHosts {
  if (side.match_mac === true) return SOME;
  if (side.matching_target === 'NETWORK') {
    const opposite = side.match_opposite_networks === true;
    return { kind: 'networks', members: texts(side.network_ids), opposite };
  }
  if (side.matching_target === 'IP') {
    const byGroup = side.matching_target_type === 'OBJECT';
    const members = byGroup ? membersOf(side.ip_group_id, groups) : texts(side.ips);
    return { kind: 'addresses', members, opposite: side.match_opposite_ips === true };
  }
  return side.matching_target === 'ANY' ? ANY : SOME;
}

function policyPorts(side: JsonObject, groups: Groups): string[] | undefined {
  if (side.port_matching_type === 'ANY') return undefined;
  if (side.port_matching_type === 'OBJECT') return membersOf(side.port_group_id, groups);
  return text(side.port)?.split(',');
}

export function decodePolicy(row: JsonObject, zones: FirewallZones, groups: Groups): ReviewedRule {
  const [source, destination] = [object(row.source), object(row.destination)];
  const [from, to] = [source, destination].map(({ zone_id }) => zones.get(text(zone_id)));
  const index = number(row.index) ?? 0;
  const states = row.connection_state_type;
  return {
    ...identityOf(row),
    kind: 'policy',
    custom: row.predefined !== true,
    index,
    early: index < 30_000,
    chain: `${from?.name ?? 'an unknown zone'} to ${to?.name ?? 'an unknown zone'}`,
    from: from?.key ?? '',
    to: to?.key ?? '',
    outbound: false,
    allows: row.action === 'ALLOW',
    source: policyHosts(source, groups),
    destination: policyHosts(destination, groups),
    protocol: text(row.protocol) ?? 'all',
    ports: policyPorts(destination, groups),
    ipv4: row.ip_version !== 'IPV6',
    conditional:
      states === 'RESPOND_ONLY' ||
      (states === 'CUSTOM' && !texts(row.connection_states).includes('NEW')) ||
      (object(row.schedule).mode ?? 'ALWAYS') !== 'ALWAYS' ||
      (row.match_ip_sec === true && row.match_ip_sec_type === 'MATCH_IP_SEC') ||
      row.match_opposite_protocol === true ||
      destination.match_opposite_ports === true ||
      policyPorts(source, groups) !== undefined,
    match: () => policyMatch(showRow(policyFields, row), []),
  };
}

const RULESET_ZONES: Record<string, string> = {
  WAN: 'external',
  LAN: 'internal',
  GUEST: 'hotspot',
};

function endsOfRuleset(zone: string, direction: string | undefined) {
  return direction === 'OUT'
    ? { from: '', to: zone, outbound: true }
    : { from: zone, to: direction === 'LOCAL' ? 'gateway' : 'any', outbound: false };
}

function legacySide(row: JsonObject, side: 'src' | 'dst', groups: Groups) {
  const used = texts(row[`${side}_firewallgroup_ids`]).map(
    (id) => groups.get(id) ?? { ofPorts: false, members: [] },
  );
  const listed = (ofPorts: boolean, own: string | null) => {
    const lists = used.filter((group) => group.ofPorts === ofPorts).map(({ members }) => members);
    return own === null && lists.length === 0
      ? undefined
      : [own?.split(',') ?? [], ...lists].flat();
  };
  const addresses = listed(
    false,
    text(row[`${side}_address`]) ?? text(row[`${side}_address_ipv6`]),
  );
  const network = text(row[`${side}_networkconf_id`]);

  let hosts = ANY;
  // `ADDRv4` is only the gateway's own address in that network.
  if (text(row[`${side}_mac_address`])) hosts = SOME;
  else if (network && row[`${side}_networkconf_type`] === 'ADDRv4') hosts = SOME;
  else if (network) hosts = { kind: 'networks', members: [network], opposite: false };
  else if (addresses) hosts = { kind: 'addresses', members: addresses, opposite: false };
  return { hosts, ports: listed(true, text(row[`${side}_port`])) };
}

export function decodeLegacyRule(row: JsonObject, groups: Groups): ReviewedRule {
  const chain = text(row.ruleset) ?? '';
  const [, network = '', v6, direction] = /^(WAN|LAN|GUEST)(v6)?_(IN|OUT|LOCAL)$/.exec(chain) ?? [];
  const [source, destination] = [legacySide(row, 'src', groups), legacySide(row, 'dst', groups)];
  const index = number(row.rule_index) ?? 0;
  const states = statesOf(row);
  // Groups are compared whole, by their ids.
  const groupIds = (side: string) => {
    const ids = texts(row[`${side}_firewallgroup_ids`]);
    return ids.length > 0 ? [ids.sort().join()] : undefined;
  };
  return {
    ...identityOf(row),
    kind: 'rule',
    custom: true,
    index,
    early: String(index).startsWith('2'),
    chain,
    ...endsOfRuleset(RULESET_ZONES[network] ?? '', direction),
    allows: row.action === 'accept',
    source: source.hosts,
    destination: destination.hosts,
    protocol: text(v6 ? row.protocol_v6 : row.protocol) ?? 'all',
    ports: destination.ports,
    ipv4: v6 === undefined,
    conditional:
      (states.length > 0 && !states.includes('new')) ||
      row.ipsec === 'match-ipsec' ||
      row.protocol_match_excepted === true ||
      source.ports !== undefined,
    match: () => ({ ...ruleMatch(row, []), from: groupIds('src'), to: groupIds('dst') }),
  };
}
