import { titleOf } from '../../../fleet/model.ts';
import { listOfAll } from '../../../resources/collection.ts';
import { defineResource } from '../../../resources/resource.ts';
import type { DraftContext } from '../../../resources/write-spec.ts';
import { integrationNetwork } from '../../../unifi/decode/integration-settings.ts';
import { choose } from '../../../util/choose.ts';
import { hasCode } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { classicSchema } from '../classic-schema.ts';
import { onSite } from '../modules.ts';
import { schemas } from '../schemas.ts';
import { completeNetwork, isLan, NETWORK_ROWS, networkFields } from './classic-fields.ts';
import { refuseConflicts } from './conflicts.ts';
import { DHCP } from './dhcp-fields.ts';
import { keepDhcpWorking, networkFlags } from './flags.ts';
import { networkRisks, networkWarnings } from './impact.ts';
import { rejoinWifi, rememberWifi } from './wifi-users.ts';

export const networks = defineResource({
  ...onSite,
  names: ['network', 'networks'],
  cacheSeconds: 300,
  nouns: ['network', 'networks'],
  tags: ['VLAN', 'LAN', 'subnet', 'DHCP'],
  fields: ['id', 'name', 'vlanId', 'enabled', 'management', 'default'],
  integration: { path: '/networks', since: '10', filterSince: '10', decode: integrationNetwork },
  classic: { path: NETWORK_ROWS, only: isLan, fields: networkFields, complete: completeNetwork },
  section: 'networks',
  references: {
    zoneId: 'firewall_zones',
    deviceId: 'devices',
    wanInterfaceId: 'wans',
    prefixDelegationWanInterfaceId: 'wans',
    gateway_device: { resource: 'devices', by: 'macAddress' },
    switch_mac: { resource: 'devices', by: 'macAddress' },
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
    flags: networkFlags,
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
      'ipv6Configuration.clientAddressAssignment.slaacEnabled': true,
    },
    adjust: keepDhcpWorking,
    veto: refuseConflicts,
    risks: networkRisks,
    warnings: networkWarnings,
    remember: rememberWifi,
    followUps: rejoinWifi,
    create: {
      description: 'Create a network: a VLAN alone or, with a subnet, one that the gateway routes.',
      tags: ['add', 'new'],
    },
    update: {
      description:
        "Change a network's name, VLAN, subnet, DHCP, DNS servers or isolation. Other settings are kept.",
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
