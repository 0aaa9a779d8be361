// The classic API's firewall groups, to and from the Integration API's traffic matching lists.
import type { JsonObject } from '../../util/values.ts';
import { objects, text, texts } from './fields.ts';

const TYPES = Object.entries({
  PORTS: 'port-group',
  IPV4_ADDRESSES: 'address-group',
  IPV6_ADDRESSES: 'ipv6-address-group',
});

function portMember(member: string): JsonObject {
  const [start, stop] = member.split('-').map(Number);
  return stop === undefined
    ? { type: 'PORT_NUMBER', value: start }
    : { type: 'PORT_NUMBER_RANGE', start, stop };
}

function addressMember(member: string): JsonObject {
  const [start, stop] = member.split('-');
  if (stop !== undefined) return { type: 'IP_ADDRESS_RANGE', start, stop };
  return { type: member.includes('/') ? 'SUBNET' : 'IP_ADDRESS', value: member };
}

export function classicFirewallGroup(row: JsonObject): JsonObject {
  const [type = text(row.group_type)] = TYPES.find(([, theirs]) => theirs === row.group_type) ?? [];
  const items = texts(row.group_members).map(type === 'PORTS' ? portMember : addressMember);
  return { type, id: text(row._id), name: text(row.name), items };
}

export function trafficListAsClassic({ type, name, items }: JsonObject): JsonObject {
  return {
    name,
    group_type: TYPES.find(([ours]) => ours === type)?.[1] ?? type,
    group_members: objects(items).map(({ value, start, stop }) =>
      (value === undefined ? [start, stop] : [value]).map(String).join('-'),
    ),
  };
}
