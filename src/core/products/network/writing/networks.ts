import { listOfAll, pick } from '../../../resources/collection.ts';
import type { DraftContext } from '../../../resources/dialect.ts';
import { flag } from '../../../resources/edits.ts';
import { nameOf, type Place } from '../../../resources/resource.ts';
import { alters, type ObjectChange, type WriteSpec } from '../../../resources/write-spec.ts';
import { number, object, text as textOf } from '../../../unifi/decode/fields.ts';
import { hasCode } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { networks, wans, wifiBroadcasts } from '../resources/connectivity.ts';
import { devices } from '../resources/inventory.ts';
import { firewallZones } from '../resources/security.ts';
import { compact, WAY_BACK } from '../warnings.ts';
import { contains, parseRange, parseSubnet, type Subnet, usualDhcpRange } from './addresses.ts';
import { apiRules, enabled, name, shapes, text, whole, yesNo } from './common.ts';

const DHCP = 'ipv4Configuration.dhcpConfiguration';

export const networkWriting: WriteSpec = {
  shapes,
  apiRules: { ...apiRules, complete: zoned },
  readOnly: ['id', 'metadata', 'default'],
  references: {
    zoneId: firewallZones,
    deviceId: devices,
    wanInterfaceId: wans,
    prefixDelegationWanInterfaceId: wans,
  },
  flags: {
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
    zone: flag(text('Its firewall zone: name or id'), 'zoneId'),
    isolated: flag(yesNo('Keep it from the other networks'), 'isolationEnabled'),
    internet: flag(yesNo('Let it reach the internet'), 'internetAccessEnabled'),
  },
  defaults: {
    management: 'UNMANAGED',
    enabled: true,
    isolationEnabled: false,
    cellularBackupEnabled: false,
    internetAccessEnabled: true,
    mdnsForwardingEnabled: false,
    'ipv4Configuration.autoScaleEnabled': false,
    [`${DHCP}.leaseTimeSeconds`]: 86_400,
    [`${DHCP}.pingConflictDetectionEnabled`]: true,
  },
  warnings,
  create: {
    description: 'Create a network: a VLAN alone or, with a subnet, one that the gateway routes.',
    tags: ['add', 'new'],
  },
  update: {
    method: 'PUT',
    description:
      "Change a network's name, VLAN, subnet, DHCP or isolation. Other settings are kept.",
    tags: ['rename', 'renumber', 'disable', 'lease time', 'DNS server'],
  },
  remove: { description: 'Delete a network and its VLAN.', tags: ['remove'], force: true },
};

const dhcpOf = (network: JsonObject) => object(object(network.ipv4Configuration).dhcpConfiguration);

const serving = (range?: JsonObject) => ({
  [`${DHCP}.mode`]: 'SERVER',
  [`${DHCP}.ipAddressRange`]: range ?? null,
});

function subnetOf(network: JsonObject): Subnet | undefined {
  const ip = object(network.ipv4Configuration);
  const [hostIpAddress, prefixLength] = [textOf(ip.hostIpAddress), number(ip.prefixLength)];
  return hostIpAddress && prefixLength ? { hostIpAddress, prefixLength } : undefined;
}

/** A range of leases that the new subnet leaves behind moves with it. */
function routedAs(given: string, current: JsonObject): JsonObject {
  const subnet = parseSubnet(given);
  const { mode, ipAddressRange } = dhcpOf(current);
  const { start, stop } = object(ipAddressRange);
  const stranded = mode === 'SERVER' && !(contains(subnet, start) && contains(subnet, stop));
  return {
    management: current.management === 'SWITCH' ? 'SWITCH' : 'GATEWAY',
    'ipv4Configuration.hostIpAddress': subnet.hostIpAddress,
    'ipv4Configuration.prefixLength': subnet.prefixLength,
    ...((stranded || !subnetOf(current)) && serving(usualDhcpRange(subnet))),
  };
}

/** Once a site has zones, a routed network must name one. The console's own form offers Internal. */
async function zoned(network: JsonObject, { place }: DraftContext): Promise<JsonObject> {
  if (network.management !== 'GATEWAY' || network.zoneId !== undefined) return {};
  const zones = await listOfAll(firewallZones, place).catch((error: unknown) => {
    if (hasCode(error, 'unsupported')) return [];
    throw error;
  });
  return zones.length > 0
    ? { zoneId: pick({ resource: firewallZones, place }, zones, 'Internal').id }
    : {};
}

async function warnings(change: ObjectChange, place: Place): Promise<string[]> {
  const { before, after } = change;
  const disruptive = [
    ...['enabled', 'management', 'vlanId', 'zoneId', 'isolationEnabled', 'internetAccessEnabled'],
    ...['hostIpAddress', 'prefixLength'].map((field) => `ipv4Configuration.${field}`),
    `${DHCP}.mode`,
  ];
  if (!before || !alters(change, ...disruptive)) return [];
  const role = await roleOf(before, place);
  const users = after ? [] : await wifiOn(before, place);
  return compact(
    role && `${nameOf(networks, before)} ${role}, ${WAY_BACK}`,
    users.length > 0 && `These Wi-Fi networks use it: ${users.join(', ')}.`,
  );
}

/** Why the way to the controller may lead through this network, if it may. */
async function roleOf(network: JsonObject, place: Place): Promise<string | undefined> {
  if (network.default === true) return 'is the management network';
  const subnet = subnetOf(network);
  if (!subnet) return undefined;
  if (contains(subnet, new URL(place.controller.url).hostname)) {
    return "holds the controller's address";
  }
  const managed = await listOfAll(devices, place);
  const within = managed.some(({ ipAddress }) => contains(subnet, ipAddress));
  return within ? "holds the addresses of this site's devices" : undefined;
}

async function wifiOn({ id }: JsonObject, place: Place): Promise<string[]> {
  const all = await listOfAll(wifiBroadcasts, place);
  return all
    .filter(({ network }) => object(network).networkId === id)
    .map((wifi) => nameOf(wifiBroadcasts, wifi));
}
