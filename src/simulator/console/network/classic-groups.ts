// Traffic matching lists as the classic API's firewall groups, and back.
import { Refusal } from '../../server/messages.ts';
import type { Entity } from '../../state/configuration.ts';
import type { Site } from '../../state/types.ts';
import type { Fields } from './collections.ts';

const GROUP_TYPES: Record<string, string> = {
  PORTS: 'port-group',
  IPV4_ADDRESSES: 'address-group',
  IPV6_ADDRESSES: 'ipv6-address-group',
};

type Item = Partial<Record<'value' | 'start' | 'stop', string | number>>;

export const groupRow = (list: Entity): Fields => ({
  name: list.name,
  group_type: GROUP_TYPES[String(list.type)],
  group_members: (list.items as Item[]).map((item) =>
    String(item.value ?? `${item.start}-${item.stop}`),
  ),
});

export function listFromRow(row: Fields, _: Site, old?: Entity): Fields {
  const type = Object.keys(GROUP_TYPES).find((one) => GROUP_TYPES[one] === row.group_type);
  const members: unknown = row.group_members;
  const isText = Array.isArray(members) && members.every((one) => typeof one === 'string');
  // A group's type cannot be changed.
  if (!type || !isText || (old && old.type !== type)) {
    throw new Refusal(400, 'Not a firewall group', 'api.err.InvalidPayload');
  }
  const items = members.map((member) => {
    const [start, stop] = member.split('-').map((end) => (type === 'PORTS' ? Number(end) : end));
    const kind = type === 'PORTS' ? 'PORT_NUMBER' : 'IP_ADDRESS';
    if (stop !== undefined) return { type: `${kind}_RANGE`, start, stop };
    return { type: member.includes('/') ? 'SUBNET' : kind, value: start };
  });
  return { type, name: row.name, items };
}
