// What makes two of Network's objects the same: their keys, their sets and their restrictions.
import type { Comparison } from '../../../resources/write-spec.ts';
import { text } from '../../../unifi/decode/fields.ts';
import { valueAt } from '../../../util/fields.ts';
import type { JsonObject } from '../../../util/values.ts';

const below = (parents: string[], fields: string[]) =>
  parents.flatMap((parent) => fields.map((field) => `${parent}.${field}`));

export const wifi: Comparison = {
  sets: [
    ...['broadcastingFrequenciesGHz', 'deviceIds', 'deviceTagIds', 'bridgingNetworkIds'],
    ...['macAddressFilter', 'sourceMacAddressFilter', 'serviceFilter', 'presharedKeys', 'days'],
    // The classic API's.
    ...['wlan_bands', 'ap_group_ids', 'mac_filter_list'],
  ],
  restrictions: [
    'broadcastingDeviceFilter',
    'clientFilteringPolicy',
    'blackoutScheduleConfiguration',
    'hotspotConfiguration',
    'securityConfiguration.presharedKeys',
  ],
};

/** DNS, NTP and WINS servers are tried in turn, so those lists are ordered. */
export const network: Comparison = {
  sets: ['trustedDhcpServerIpAddresses', 'additionalHostIpSubnets'],
  restrictions: ['ipv4Configuration.dhcpConfiguration'],
};

export const zone: Comparison = { sets: ['networkIds'] };

export const trafficList: Comparison = { sets: ['items'] };

export const policy: Comparison = {
  key: (one) => [valueAt(one, 'source.zoneId'), valueAt(one, 'destination.zoneId'), one.name],
  sets: 'all',
  restrictions: [
    ...below(['source', 'destination'], ['trafficFilter', 'trafficFilter.portFilter']),
    'source.trafficFilter.macAddressFilter',
    ...['ipProtocolScope.protocolFilter', 'connectionStateFilter', 'ipsecFilter', 'schedule'],
  ],
};

const ACL_SIDES = ['sourceFilter', 'destinationFilter'];

export const aclRule: Comparison = {
  sets: 'all',
  restrictions: [
    ...[...ACL_SIDES, ...below(ACL_SIDES, ['portFilter'])],
    ...['protocolFilter', 'enforcingDeviceFilter'],
  ],
};

const DNS_NAME_FIELDS = ['domain', 'service', 'protocol'];
const DNS_VALUE_FIELDS = [
  'ipv4Address',
  'ipv6Address',
  'ipAddress',
  'mailServerDomain',
  'serverDomain',
  'port',
];

/** DNS ignores letter case and a final dot. */
const folded = (record: JsonObject, fields: string[]) =>
  fields.map((field) => text(record[field])?.toLowerCase().replace(/\.$/, ''));

/** A name may have many records, but only one CNAME. */
export function dnsKey(record: JsonObject): unknown[] {
  if (record.type === 'CNAME_RECORD') return folded(record, ['domain']);
  const nameAndValue = folded(record, [...DNS_NAME_FIELDS, ...DNS_VALUE_FIELDS]);
  return [record.type, ...nameAndValue, text(record.text)];
}

export const dnsRecord: Comparison = { key: dnsKey };
