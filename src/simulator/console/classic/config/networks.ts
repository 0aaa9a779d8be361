// `networkconf`, which holds a site's LANs, WANs and VPNs in one list.
import {
  type Entity,
  type Network,
  networksOf,
  vpnServersOf,
  vpnTunnelsOf,
  zoneNamed,
  zonesOf,
} from '../../../state/configuration.ts';
import { legacyId, reading, uplinksOf } from '../../../state/facts.ts';
import type { Site } from '../../../state/types.ts';
import type { Fields } from '../../network/collections.ts';
import { networks } from '../../network/configuration.ts';
import { type Collection, refusal, uuidOf } from './collection.ts';
import {
  dhcpOptionFields,
  dhcpOptionsFromRow,
  ipv6Fields,
  ipv6FromRow,
  numbered,
  unnumbered,
} from './lan-options.ts';
import { defined, itemsIn, objectIn, overlaidRows, sharedRows } from './rows.ts';

/** What a controller adds to a routed network, even one that has no IPv6. */
const FILLED_IN = {
  networkgroup: 'LAN',
  is_nat: true,
  setting_preference: 'manual',
  ipv6_interface_type: 'none',
  dhcpdv6_start: '::2',
  dhcpdv6_stop: '::7d1',
  dhcpdv6_leasetime: 86_400,
  ipv6_ra_preferred_lifetime: 14_400,
};

function lanRow(lan: Network, site: Site): Fields {
  const { id, name, enabled, vlanId, zoneId, ipv4Configuration: ip } = lan;
  const dhcp = ip?.dhcpConfiguration;
  const trusted = objectIn(lan.dhcpGuarding).trustedDhcpServerIpAddresses;
  return defined({
    external_id: id,
    name,
    enabled,
    purpose: ip ? 'corporate' : 'vlan-only',
    vlan_enabled: vlanId !== 1,
    ...(vlanId !== 1 && { vlan: vlanId }),
    ...(lan.default && { attr_hidden_id: 'LAN', attr_no_delete: true }),
    dhcpguard_enabled: trusted && true,
    ...numbered('dhcpd_ip', trusted),
    ...(ip && {
      ...FILLED_IN,
      ip_subnet: `${ip.hostIpAddress}/${ip.prefixLength}`,
      firewall_zone_id: zoneId && legacyId(zoneId),
      network_isolation_enabled: lan.isolationEnabled,
      internet_access_enabled: lan.internetAccessEnabled,
      mdns_enabled: lan.mdnsForwardingEnabled,
      lte_lan_enabled: lan.cellularBackupEnabled,
      auto_scale_enabled: objectIn(ip).autoScaleEnabled,
      ip_aliases: objectIn(ip).additionalHostIpSubnets,
      ...(lan.ipv6Configuration !== undefined && ipv6Fields(objectIn(lan.ipv6Configuration), site)),
      dhcpd_enabled: dhcp?.mode === 'SERVER',
      dhcp_relay_enabled: dhcp?.mode === 'RELAY',
      dhcp_relay_servers: dhcp?.dhcpServerIpAddresses,
    }),
    ...(dhcp?.mode === 'SERVER' && {
      dhcpd_start: dhcp.ipAddressRange?.start,
      dhcpd_stop: dhcp.ipAddressRange?.stop,
      dhcpd_leasetime: dhcp.leaseTimeSeconds,
      dhcpd_conflict_checking: dhcp.pingConflictDetectionEnabled,
      ...dhcpOptionFields(dhcp),
    }),
  });
}

function dhcpFromRow(row: Fields): Fields | undefined {
  if (row.dhcp_relay_enabled) {
    return { mode: 'RELAY', dhcpServerIpAddresses: itemsIn(row.dhcp_relay_servers) };
  }
  if (!row.dhcpd_enabled) return undefined;
  return defined({
    mode: 'SERVER',
    ipAddressRange: { start: row.dhcpd_start, stop: row.dhcpd_stop },
    leaseTimeSeconds: row.dhcpd_leasetime ?? 86_400,
    pingConflictDetectionEnabled: row.dhcpd_conflict_checking !== false,
    ...dhcpOptionsFromRow(row),
  });
}

function lanFromRow(row: Fields, site: Site, old?: Network): Fields {
  const vlanId = row.vlan_enabled ? Number(row.vlan) : 1;
  const trusted = unnumbered('dhcpd_ip', row, row.dhcpguard_enabled === true);
  const dhcpGuarding = trusted && { trustedDhcpServerIpAddresses: trusted };
  const common = { name: row.name, enabled: row.enabled !== false, vlanId, dhcpGuarding };
  if (row.purpose === 'vlan-only') return { management: 'UNMANAGED', ...common };
  const [hostIpAddress, prefix] = String(row.ip_subnet).split('/');
  if (!prefix) throw refusal('InvalidPayload', 'No subnet');
  return {
    ...old,
    management: 'GATEWAY',
    ...common,
    zoneId: row.firewall_zone_id ? uuidOf(row.firewall_zone_id, zonesOf(site)) : undefined,
    isolationEnabled: row.network_isolation_enabled === true,
    internetAccessEnabled: row.internet_access_enabled !== false,
    mdnsForwardingEnabled: row.mdns_enabled === true,
    cellularBackupEnabled: row.lte_lan_enabled === true,
    ipv4Configuration: defined({
      ...old?.ipv4Configuration,
      autoScaleEnabled: row.auto_scale_enabled === true,
      additionalHostIpSubnets: itemsIn(row.ip_aliases).length > 0 ? row.ip_aliases : undefined,
      hostIpAddress,
      prefixLength: Number(prefix),
      dhcpConfiguration: dhcpFromRow(row),
    }),
    ipv6Configuration: ipv6FromRow(row, site),
  };
}

const identity = ({ id, name }: Entity) => ({ _id: legacyId(id), name });

const wansAndVpns = (site: Site) => [
  ...uplinksOf(site).map(({ id, key }, index) => ({
    _id: legacyId(id),
    external_id: id,
    name: `Internet ${index + 1}`,
    purpose: 'wan',
    wan_networkgroup: key,
    wan_failover_priority: index + 1,
    wan_type: 'dhcp',
    wan_type_v6: 'disabled',
    wan_dns_preference: 'auto',
    wan_load_balance_type: index === 0 ? 'weighted' : 'failover-only',
    wan_vlan_enabled: false,
    wan_smartq_enabled: false,
    wan_provider_capabilities: {
      download_kilobits_per_second: reading(id, 2, 9) * 100_000,
      upload_kilobits_per_second: 100_000,
    },
    ...(index === 0 && { attr_hidden_id: 'WAN', attr_no_delete: true }),
  })),
  ...vpnServersOf(site).map((server) => ({
    ...identity(server),
    enabled: server.enabled,
    purpose: 'remote-user-vpn',
    vpn_type: 'wireguard-server',
    x_wireguard_private_key: `sim-private-key-${server.id.slice(-12)}`,
  })),
  ...vpnTunnelsOf(site).map((tunnel) => ({
    ...identity(tunnel),
    enabled: true,
    purpose: 'site-vpn',
    vpn_type: 'ipsec-vpn',
  })),
];

const lans = sharedRows({ kind: networks, toRow: lanRow, fromRow: lanFromRow });
const others = overlaidRows('wans-and-vpns', wansAndVpns);

const isLan = ({ purpose }: Fields) =>
  ['corporate', 'guest', 'vlan-only'].includes(String(purpose));
const storeOf = (row: Fields) => (isLan(row) ? lans : others);

/** Whether an IPv4 address lies in a subnet such as 10.0.20.1/24. */
export function isInSubnet(address: unknown, subnet: unknown): boolean {
  const [gateway = '', prefix] = String(subnet).split('/');
  const block = (ip: string) =>
    Math.floor(
      ip.split('.').reduce((sum, part) => sum * 256 + +part, 0) / 2 ** (32 - Number(prefix)),
    );
  return block(String(address)) === block(gateway);
}

export const lanIdOnVlan = (site: Site, vlan: number) =>
  networksOf(site).flatMap(({ id, vlanId }) => (vlanId === vlan ? legacyId(id) : []))[0];

export const networkConfs: Collection = {
  name: 'networkconf',
  store: {
    list: (site) => [...lans.list(site), ...others.list(site)],
    put: (row, site, old) => storeOf(row).put(row, site, old),
    drop: (row, site) => storeOf(row).drop(row, site),
  },
  required: ['name', 'purpose'],
  admit(row, site, old) {
    if (old && isLan(old) !== isLan(row)) throw refusal('InvalidPayload', 'Another purpose');
    if (row.attr_hidden_id === 'LAN' && row.enabled === false) {
      throw refusal('DisablingDefaultNetworkNotAllowed');
    }
    if (row.dhcpd_enabled && row.dhcp_relay_enabled)
      throw refusal('DhcpServerAndRelayCannotCoexist');
    const range = row.dhcpd_enabled ? [row.dhcpd_start, row.dhcpd_stop].filter(Boolean) : [];
    if (isLan(row) && row.ip_subnet && !range.every((end) => isInSubnet(end, row.ip_subnet))) {
      throw refusal('InvalidDHCPRange');
    }

    // While a preference is `auto`, the controller's own values win.
    if (row.setting_preference === 'auto' && row.dhcp_relay_enabled) row.dhcp_relay_enabled = false;
    if (row.wan_dns_preference === 'auto') {
      for (const field of ['wan_dns1', 'wan_dns2']) if (row[field]) row[field] = '';
    }
    const hotspot = zoneNamed(site, 'Hotspot');
    if (row.purpose === 'guest' && hotspot && row.firewall_zone_id !== legacyId(hotspot)) {
      row.purpose = 'corporate';
    }
  },
};
