// Whether an earlier rule matches all the traffic that a later one does, so that the later never applies.
import { isIPv4 } from 'node:net';
import { object, objects, text, texts } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { addressBounds } from '../addresses.ts';
import { memberText } from './group-classic-fields.ts';

/** A word that must be equal, or a range of ports or of IPv4 addresses. */
type Item = string | [first: number, last: number];

/** The traffic that a rule matches: for each condition, any one of its items. One left out matches all. */
export type TrafficMatch = Record<string, Item[] | undefined>;

const isWithin = (inner: Item, outer: Item) =>
  typeof inner === 'string' || typeof outer === 'string'
    ? inner === outer
    : outer[0] <= inner[0] && inner[1] <= outer[1];

/** It is true only where that is certain. A network, for one, is not compared with an address. */
export const covers = (earlier: TrafficMatch, later: TrafficMatch) =>
  Object.entries(earlier).every(
    ([condition, allowed]) =>
      !allowed || later[condition]?.every((item) => allowed.some((one) => isWithin(item, one))),
  );

/** `443`, `80-90`, `10.0.0.5`, `10.0.0.0/24` or `10.0.0.5-10.0.0.9`. Anything else stays a word. */
function itemOf(member: string): Item {
  const [first = '', last = first] = member.trim().split('-');
  if (/^\d+$/.test(first)) return [Number(first), Number(last)];
  return isIPv4(first.replace(/\/\d+$/, ''))
    ? [addressBounds(first)[0], addressBounds(last)[1]]
    : member.toLowerCase();
}

/** A condition that is not understood covers only its exact copy. */
const exactly = (value: unknown) => (value === undefined ? undefined : [JSON.stringify(value)]);

const orAll = (items: Item[]) => (items.length > 0 ? items : undefined);

const protocolsOf = (name: string) => (name === 'tcp_udp' ? ['tcp', 'udp'] : [name]);

const membersOf = (group: JsonObject | undefined) =>
  objects(group?.items).map(memberText).map(itemOf);

function filterItems(filter: unknown, groups: JsonObject[]): Item[] | undefined {
  const { matchOpposite, trafficMatchingListId, networkIds } = object(filter);
  if (filter === undefined || matchOpposite === true) return exactly(filter);
  if (networkIds) return texts(networkIds);
  const group = groups.find(({ id }) => id === trafficMatchingListId);
  return orAll(membersOf(group ?? object(filter))) ?? exactly(filter);
}

export function policyMatch(policy: JsonObject, groups: JsonObject[]): TrafficMatch {
  const { ipVersion, protocolFilter } = object(policy.ipProtocolScope);
  const { protocol, preset, matchOpposite } = object(protocolFilter);
  const { name, typenameFilter } = object(protocol ?? preset);
  const sides = ['source', 'destination'].flatMap((side) => {
    const { type = 'PORT', ...filters } = object(object(policy[side]).trafficFilter);
    const conditions = Object.entries(filters).map(([key, one]) => [key, filterItems(one, groups)]);
    return [...conditions, ['type', type === 'PORT' ? undefined : exactly(type)]].map(
      ([key, items]) => [`${side}.${String(key)}`, items],
    );
  });
  return {
    ...(Object.fromEntries(sides) as TrafficMatch),
    versions: String(ipVersion).split('_AND_'),
    protocols:
      typeof name === 'string' && matchOpposite !== true
        ? protocolsOf(name.toLowerCase())
        : exactly(protocolFilter),
    icmpType: exactly(typenameFilter),
    states: orAll(texts(policy.connectionStateFilter)),
    ipsec: exactly(policy.ipsecFilter),
    schedule: exactly(policy.schedule),
  };
}

/** With none of these set, a legacy rule matches every state. */
export const statesOf = (rule: JsonObject) =>
  ['new', 'established', 'related', 'invalid'].filter((state) => rule[`state_${state}`] === true);

export function ruleMatch(rule: JsonObject, groups: JsonObject[]): TrafficMatch {
  const listed = (field: string) =>
    (text(rule[field]) ?? '').split(',').filter(Boolean).map(itemOf);
  const sides = ['src', 'dst'].flatMap((side) => {
    const grouped = (ofPorts: boolean) =>
      texts(rule[`${side}_firewallgroup_ids`]).flatMap((id) => {
        const group = groups.find((one) => one.id === id);
        return (group?.type === 'PORTS') === ofPorts ? (orAll(membersOf(group)) ?? [id]) : [];
      });
    const network = text(rule[`${side}_networkconf_id`]);
    return Object.entries({
      addresses: [
        ...listed(`${side}_address`),
        ...listed(`${side}_address_ipv6`),
        ...grouped(false),
      ],
      ports: [...listed(`${side}_port`), ...grouped(true)],
      mac: listed(`${side}_mac_address`),
      network: network ? [`${network} ${text(rule[`${side}_networkconf_type`]) ?? 'NETv4'}`] : [],
    }).map(([key, items]) => [`${side}.${key}`, orAll(items)]);
  });
  const isIpv6 = String(rule.ruleset).includes('v6');
  const protocol = text(isIpv6 ? rule.protocol_v6 : rule.protocol) ?? 'all';
  const protocols = protocol === 'all' ? undefined : protocolsOf(protocol);
  return {
    ...(Object.fromEntries(sides) as TrafficMatch),
    protocols: rule.protocol_match_excepted === true ? [`not ${protocol}`] : protocols,
    icmpType: orAll(
      listed(isIpv6 ? 'icmpv6_typename' : 'icmp_typename').filter((one) => one !== 'any'),
    ),
    states: orAll(statesOf(rule)),
    ipsec: orAll(listed('ipsec')),
  };
}
