// A site's settings as the Integration API reports them, in one form whatever the release.
import { DROP, mapFields } from '../../util/objects.ts';
import { isObject, type JsonObject } from '../../util/values.ts';
import { object } from './fields.ts';

/** Network 10.0 gives bands as text, and every release gives them in any order. */
export function integrationWifi(row: JsonObject): JsonObject {
  const bands = row.broadcastingFrequenciesGHz;
  if (!Array.isArray(bands)) return row;
  return { ...row, broadcastingFrequenciesGHz: bands.map(Number).sort((a, b) => a - b) };
}

export function integrationNetwork(row: JsonObject): JsonObject {
  const network = withoutPadding(row);
  // A console reports "no DHCP guarding" as guarding with no trusted server, but refuses that in a
  // write.
  if (isObject(network.dhcpGuarding) && Object.keys(network.dhcpGuarding).length === 0) {
    delete network.dhcpGuarding;
  }
  // Network 10.0 does not say which is the default. No other can have VLAN 1.
  return 'default' in network || !('vlanId' in network)
    ? network
    : { ...network, default: network.vlanId === 1 };
}

/** A console fills out lists of servers with empty strings, and refuses to be sent those. */
function withoutPadding(fields: JsonObject): JsonObject {
  return mapFields(fields, (value) => {
    if (isObject(value)) return withoutPadding(value);
    if (!Array.isArray(value) || !value.includes('')) return value;
    const items = value.filter((item) => item !== '');
    return items.length > 0 ? items : DROP;
  });
}

/** A policy with the field `from` of its source and its destination renamed. */
export function withZoneField(policy: JsonObject, from: string, to: string): JsonObject {
  const ends = ['source', 'destination'].flatMap((end): [string, JsonObject][] => {
    const { [from]: zone, ...others } = object(policy[end]);
    return zone === undefined ? [] : [[end, { [to]: zone, ...others }]];
  });
  return { ...policy, ...Object.fromEntries(ends) };
}

/** Before Network 10.1.78, `zoneId` was `firewallZoneId`. */
export const integrationPolicy = (row: JsonObject) =>
  withZoneField(row, 'firewallZoneId', 'zoneId');
