// A traffic matching list as the classic API keeps it, where it is a firewall group.
import { enumField, type FieldTable, textField } from '../../../resources/field-table.ts';
import { objects, texts } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';

export function portMember(member: string): JsonObject {
  const [start, stop] = member.split('-').map(Number);
  return stop === undefined
    ? { type: 'PORT_NUMBER', value: start }
    : { type: 'PORT_NUMBER_RANGE', start, stop };
}

export function addressMember(member: string): JsonObject {
  const [start, stop] = member.split('-');
  if (stop !== undefined) return { type: 'IP_ADDRESS_RANGE', start, stop };
  return { type: member.includes('/') ? 'SUBNET' : 'IP_ADDRESS', value: member };
}

export const memberText = ({ value, start, stop }: JsonObject) =>
  (value === undefined ? [start, stop] : [value]).map(String).join('-');

export const groupFields: FieldTable = {
  type: enumField('group_type', {
    PORTS: 'port-group',
    IPV4_ADDRESSES: 'address-group',
    IPV6_ADDRESSES: 'ipv6-address-group',
  }),
  name: textField('name'),
  items: {
    show: (row) =>
      texts(row.group_members).map(row.group_type === 'port-group' ? portMember : addressMember),
    store: (items) => ({ group_members: objects(items).map(memberText) }),
  },
};
