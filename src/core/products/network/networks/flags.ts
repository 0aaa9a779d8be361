// The flags of `network create` and `network update`.
import * as z from 'zod';
import { flag, setAt } from '../../../resources/edits.ts';
import { objectName } from '../../../resources/resource.ts';
import { alters, type EditedObject } from '../../../resources/write-spec.ts';
import { invalid } from '../../../util/errors.ts';
import { duration, type JsonObject } from '../../../util/values.ts';
import { parseRange, parseSubnet, usualDhcpRange } from '../addresses.ts';
import { enabled, name, text, whole, yesNo } from '../flags.ts';
import { DHCP, dhcpOf } from './dhcp-fields.ts';
import { addressesIn, servers } from './server-list.ts';
import { hasRangeOutside, SUBNET_FIELDS, subnetOf } from './subnets.ts';

/** An empty value removes the option. */
const option = (field: string) => (given: string | string[]) => {
  const value = Array.isArray(given) ? addressesIn(given) : given;
  return { [`${DHCP}.${field}`]: value.length > 0 ? value : null };
};

export const networkFlags = {
  name,
  enabled,
  vlan: flag(whole('Its VLAN id'), 'vlanId'),
  subnet: flag(
    text("The gateway's address and prefix, such as 10.40.0.1/24. Without one it is only a VLAN"),
    routedAs,
  ),
  dhcp: flag(yesNo('Hand out addresses, as a new subnet does'), (on, current) => {
    const subnet = subnetOf(current);
    if (!on) return { [DHCP]: null };
    return dhcpOf(current).mode === 'SERVER' ? {} : serving(subnet && usualDhcpRange(subnet));
  }),
  dhcp_range: flag(text('The addresses to hand out, such as 10.40.0.100-10.40.0.199'), (range) =>
    serving(parseRange(range)),
  ),
  dhcp_relay: flag(
    servers('The DHCP servers to relay requests to, in place of its own'),
    (given, current) => {
      const list = addressesIn(given);
      if (list.length > 0) return { [DHCP]: { mode: 'RELAY', dhcpServerIpAddresses: list } };
      return dhcpOf(current).mode === 'RELAY' ? { [DHCP]: null } : {};
    },
  ),
  dns: flag(
    servers('The DNS servers that DHCP hands out, in order. `auto` is the gateway'),
    option('dnsServerIpAddressesOverride'),
  ),
  ntp: flag(
    servers('The time servers that DHCP hands out. `none` removes them'),
    option('ntpServerIpAddresses'),
  ),
  lease: flag(
    duration.meta({ description: 'How long a DHCP lease lasts, such as 12h', format: 'seconds' }),
    `${DHCP}.leaseTimeSeconds`,
  ),
  domain: flag(
    z.string().trim().describe('The domain name that DHCP hands out. "" removes it'),
    option('domainName'),
  ),
  zone: flag(text('Its firewall zone: name or id'), 'zoneId'),
  isolated: flag(yesNo('Keep it from the other networks'), 'isolationEnabled'),
  internet: flag(yesNo('Let it reach the internet'), 'internetAccessEnabled'),
};

const serving = (range?: JsonObject) => ({
  [`${DHCP}.mode`]: 'SERVER',
  [`${DHCP}.ipAddressRange`]: range ?? null,
});

function routedAs(given: string, current: JsonObject): JsonObject {
  const subnet = parseSubnet(given);
  return {
    management: current.management === 'SWITCH' ? 'SWITCH' : 'GATEWAY',
    'ipv4Configuration.hostIpAddress': subnet.hostIpAddress,
    'ipv4Configuration.prefixLength': subnet.prefixLength,
    ...((!subnetOf(current) || hasRangeOutside(subnet, current)) &&
      serving(usualDhcpRange(subnet))),
  };
}

/** Refuses DHCP options without a DHCP server, and moves the range of leases with its subnet. */
export function keepDhcpWorking({ wanted, current }: EditedObject): JsonObject {
  const { mode, dhcpServerIpAddresses, ...options } = dhcpOf(wanted);
  const before = dhcpOf(current?.shown);
  if (mode !== 'SERVER' && Object.keys(options).some((field) => !(field in before))) {
    throw invalid(
      `${objectName(wanted)} has no DHCP server, so it hands out no DHCP options.`,
      subnetOf(wanted) ? 'Add --dhcp to turn one on.' : 'Give it a subnet with --subnet.',
    );
  }
  const subnet = subnetOf(wanted);
  const change = { before: current?.shown, after: wanted };
  const isLeftBehind =
    subnet &&
    alters(change, ...SUBNET_FIELDS) &&
    !alters(change, `${DHCP}.ipAddressRange`) &&
    hasRangeOutside(subnet, wanted);
  if (!isLeftBehind) return wanted;
  return setAt(wanted, `${DHCP}.ipAddressRange`.split('.'), usualDhcpRange(subnet)) as JsonObject;
}
