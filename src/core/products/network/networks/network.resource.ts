import { titleOf } from '../../../fleet/model.ts';
import { listOfAll } from '../../../resources/collection.ts';
import { flag } from '../../../resources/edits.ts';
import type { Place } from '../../../resources/place.ts';
import { defineResource, nameOf } from '../../../resources/resource.ts';
import { alters, type DraftContext, type ObjectChange } from '../../../resources/write-spec.ts';
import { number, object, text as textOf } from '../../../unifi/decode/fields.ts';
import { integrationNetwork } from '../../../unifi/decode/integration-settings.ts';
import { choose } from '../../../util/choose.ts';
import { hasCode } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { contains, parseRange, parseSubnet, type Subnet, usualDhcpRange } from '../addresses.ts';
import { classicSchema } from '../classic-schema.ts';
import { enabled, name, text, whole, yesNo } from '../flags.ts';
import { onSite } from '../modules.ts';
import { schemas } from '../schemas.ts';
import { compact, WAY_BACK } from '../warnings.ts';
import { isLan, NETWORK_ROWS, networkFields } from './classic-fields.ts';
import { rejoinWifi, rememberWifi, wifiOn } from './wifi-users.ts';

const DHCP = 'ipv4Configuration.dhcpConfiguration';

export const networks = defineResource({
  ...onSite,
  names: ['network', 'networks'],
  cacheSeconds: 300,
  nouns: ['network', 'networks'],
  tags: ['VLAN', 'LAN', 'subnet', 'DHCP'],
  fields: ['id', 'name', 'vlanId', 'enabled', 'management', 'default'],
  integration: { path: '/networks', since: '10', filterSince: '10', decode: integrationNetwork },
  classic: { path: NETWORK_ROWS, only: isLan, fields: networkFields },
  section: 'networks',
  references: {
    zoneId: 'firewall_zones',
    deviceId: 'devices',
    wanInterfaceId: 'wans',
    prefixDelegationWanInterfaceId: 'wans',
  },
  // DNS, NTP and WINS servers are tried in turn, so those lists are ordered.
  sets: ['trustedDhcpServerIpAddresses', 'additionalHostIpSubnets'],
  restrictions: [DHCP],
  list: { description: "List a site's networks and their VLANs." },
  get: { description: 'Show one network, with its subnet and DHCP settings.' },
  write: {
    schemas,
    classicSchema: () => classicSchema('networkconf'),
    apiRules: { complete: zoned },
    readOnly: ['default'],
    flags: {
      name,
      enabled,
      vlan: flag(whole('Its VLAN id'), 'vlanId'),
      subnet: flag(
        text(
          "The gateway's address and prefix, such as 10.40.0.1/24. Without one it is only a VLAN",
        ),
        routedAs,
      ),
      dhcp: flag(yesNo('Hand out addresses, as a new subnet does'), (on, current) => {
        const subnet = subnetOf(current);
        if (!on) return { [DHCP]: null };
        return dhcpOf(current).mode === 'SERVER' ? {} : serving(subnet && usualDhcpRange(subnet));
      }),
      dhcp_range: flag(
        text('The addresses to hand out, such as 10.40.0.100-10.40.0.199'),
        (range) => serving(parseRange(range)),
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
    remember: rememberWifi,
    followUps: rejoinWifi,
    create: {
      description: 'Create a network: a VLAN alone or, with a subnet, one that the gateway routes.',
      tags: ['add', 'new'],
    },
    update: {
      description:
        "Change a network's name, VLAN, subnet, DHCP or isolation. Other settings are kept.",
      tags: ['rename', 'renumber', 'disable', 'lease time', 'DNS server'],
    },
    remove: {
      description: 'Delete a network and its VLAN.',
      tags: ['remove'],
      force: true,
      caveat:
        'It comes back with a new id. Anything else that referred to it, such as a port, must be set again.',
    },
  },
});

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
  const zones = await listOfAll('firewall_zones', place).catch((error: unknown) => {
    if (hasCode(error, 'unsupported')) return [];
    throw error;
  });
  return zones.length > 0
    ? { zoneId: choose(zones, 'Internal', { kind: 'firewall zone', where: titleOf(place) }).id }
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
  const users = after ? [] : (await wifiOn(change)).map(({ name }) => name);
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
  const managed = await listOfAll('devices', place);
  const within = managed.some(({ ipAddress }) => contains(subnet, ipAddress));
  return within ? "holds the addresses of this site's devices" : undefined;
}
