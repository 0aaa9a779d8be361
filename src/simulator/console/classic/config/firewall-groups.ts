// Traffic matching lists as the classic API's firewall groups, and back.
import type { Entity } from '../../../state/configuration.ts';
import type { Site } from '../../../state/types.ts';
import type { Fields } from '../../network/collections.ts';
import { trafficLists } from '../../network/firewall.ts';
import { type Collection, refusal } from './collection.ts';
import { sharedRows } from './rows.ts';

const GROUP_TYPES: Record<string, string> = {
  PORTS: 'port-group',
  IPV4_ADDRESSES: 'address-group',
  IPV6_ADDRESSES: 'ipv6-address-group',
};

type Item = Partial<Record<'value' | 'start' | 'stop', string | number>>;

/** A port, an address or a range of either, as the classic API writes it. */
export function memberOf(item: unknown): string {
  const { value, start, stop } = item as Item;
  return String(value ?? `${start}-${stop}`);
}

export function itemOf(member: string, kind: 'PORT_NUMBER' | 'IP_ADDRESS'): Fields {
  const [start, stop] = member.split('-').map((end) => (kind === 'PORT_NUMBER' ? +end : end));
  if (stop !== undefined) return { type: `${kind}_RANGE`, start, stop };
  return { type: member.includes('/') ? 'SUBNET' : kind, value: start };
}

const groupRow = (list: Entity): Fields => ({
  external_id: list.id,
  name: list.name,
  group_type: GROUP_TYPES[String(list.type)],
  group_members: (list.items as Item[]).map(memberOf),
});

function listFromRow(row: Fields, _: Site, old?: Entity): Fields {
  const type = Object.keys(GROUP_TYPES).find((one) => GROUP_TYPES[one] === row.group_type);
  const members: unknown = row.group_members;
  const isText = Array.isArray(members) && members.every((one) => typeof one === 'string');
  // A group's type cannot be changed.
  if (!type || !isText || (old && old.type !== type)) {
    throw refusal('InvalidPayload', 'Not a firewall group');
  }
  const items = members.map((one) => itemOf(one, type === 'PORTS' ? 'PORT_NUMBER' : 'IP_ADDRESS'));
  return { type, name: row.name, items };
}

export const firewallGroups: Collection = {
  name: 'firewallgroup',
  store: sharedRows({ kind: trafficLists, toRow: groupRow, fromRow: listFromRow }),
  required: ['name'],
  admit(row, site, old) {
    const rival = firewallGroups.store.list(site).find(({ name }) => name === row.name);
    if (rival && rival._id !== old?._id) throw refusal('FirewallGroupExisted');
  },
};
