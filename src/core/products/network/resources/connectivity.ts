// Networks, and the ways into and out of them.
import { type Resource, siteOf } from '../../../resources/resource.ts';
import { classicCommand, classicSitePath, classicV2Path } from '../../../unifi/api-router.ts';
import { classicDnsRecord, dnsRecordAsClassic } from '../../../unifi/decode/classic-dns.ts';
import { integrationNetwork, integrationWifi } from '../../../unifi/decode/integration-settings.ts';
import type { JsonObject } from '../../../util/values.ts';
import {
  classicNamed,
  classicNetwork,
  classicVoucher,
  classicVpn,
  classicWifi,
  isDefaultLan,
  isLan,
  networkAsClassic,
  wifiAsClassic,
} from '../classic-mappers.ts';
import { onSite } from './common.ts';

/** The classic API keeps LANs, WANs and VPNs in one list. */
const NETWORKS = '/rest/networkconf';
const withPurpose = (purpose: string) => (row: JsonObject) => row.purpose === purpose;

export const networks: Resource = {
  ...onSite,
  names: ['network', 'networks'],
  cacheSeconds: 300,
  nouns: ['network', 'networks'],
  path: '/networks',
  needs: { integration: '10' },
  tags: ['VLAN', 'LAN', 'subnet', 'DHCP'],
  fields: ['id', 'name', 'vlanId', 'enabled', 'management', 'default'],
  list: {
    description: "List a site's networks and their VLANs.",
    aliases: ['list_integration_networks'],
    filter: '10',
  },
  get: { description: 'Show one network, with its subnet and DHCP settings.' },
  decode: integrationNetwork,
  classic: { path: NETWORKS, only: isLan, show: classicNetwork, store: networkAsClassic },
};

export const wifiBroadcasts: Resource = {
  ...onSite,
  names: ['wifi_broadcast', 'wifi_broadcasts'],
  cacheSeconds: 300,
  nouns: ['Wi-Fi network', 'Wi-Fi networks'],
  path: '/wifi/broadcasts',
  needs: { integration: '10' },
  tags: ['SSID', 'WLAN', 'wireless', 'wifi'],
  fields: ['id', 'name', 'enabled', 'securityConfiguration.type', 'network_name'],
  argument: 'broadcast_id',
  list: {
    description: "List a site's Wi-Fi networks (SSIDs).",
    aliases: ['list_integration_wifi_broadcasts'],
    filter: '10',
    named: { network_name: ['network.networkId', networks] },
  },
  get: {
    description: 'Show one Wi-Fi network, with its security and radio settings.',
    aliases: ['get_integration_wifi_broadcast'],
  },
  decode: integrationWifi,
  classic: {
    path: '/rest/wlanconf',
    show: classicWifi,
    store: wifiAsClassic,
    async starter(place) {
      const site = siteOf(place);
      const usual = async (path: string, test = (row: JsonObject) => row.attr_no_delete === true) =>
        (await place.api.classic.rows({ path })).find(test)?._id;
      const everyAp = await usual(`${classicV2Path(site)}/apgroups`);
      return {
        ap_group_ids: everyAp ? [everyAp] : [],
        usergroup_id: await usual(`${classicSitePath(site)}/rest/usergroup`),
        networkconf_id: await usual(
          classicSitePath(site) + NETWORKS,
          (row) => isLan(row) && isDefaultLan(row),
        ),
      };
    },
  },
};

export const dnsPolicies: Resource = {
  ...onSite,
  names: ['dns_policy', 'dns_policies'],
  nouns: ['DNS record', 'DNS records'],
  path: '/dns/policies',
  needs: { integration: '10.1.68' },
  tags: ['DNS record', 'hostname', 'CNAME', 'static DNS', 'forwarding'],
  naming: { names: ['domain'] },
  argument: 'policy_id',
  list: {
    description: "List a site's DNS records and forwarded domains.",
    aliases: ['list_integration_dns_policies'],
    filter: '10.1.68',
  },
  get: {
    description: 'Show one DNS record or forwarded domain.',
    aliases: ['get_integration_dns_policy'],
  },
  classic: { path: '/static-dns', v2: true, show: classicDnsRecord, store: dnsRecordAsClassic },
};

export const wans: Resource = {
  ...onSite,
  names: ['wan', 'wans'],
  nouns: ['WAN', 'WANs'],
  path: '/wans',
  needs: { integration: '10' },
  tags: ['internet', 'uplink', 'interface'],
  list: {
    description: "List a site's WAN interfaces by name and id.",
    aliases: ['list_integration_wans'],
  },
  classic: { path: NETWORKS, only: withPurpose('wan'), show: classicNamed },
};

export const vpnServers: Resource = {
  ...onSite,
  names: ['vpn_server', 'vpn_servers'],
  nouns: ['VPN server', 'VPN servers'],
  path: '/vpn/servers',
  needs: { integration: '10' },
  tags: ['WireGuard', 'OpenVPN', 'L2TP', 'remote access'],
  list: {
    description: "List a site's VPN servers.",
    aliases: ['list_integration_vpn_servers'],
    filter: '10',
  },
  classic: { path: NETWORKS, only: withPurpose('remote-user-vpn'), show: classicVpn },
};

export const vpnTunnels: Resource = {
  ...onSite,
  names: ['vpn_tunnel', 'vpn_tunnels'],
  nouns: ['VPN tunnel', 'VPN tunnels'],
  path: '/vpn/site-to-site-tunnels',
  needs: { integration: '10' },
  tags: ['site-to-site', 'IPsec', 'branch'],
  list: { description: "List a site's site-to-site VPN tunnels.", filter: '10' },
  classic: { path: NETWORKS, only: withPurpose('site-vpn'), show: classicVpn },
};

export const radiusProfiles: Resource = {
  ...onSite,
  names: ['radius_profile', 'radius_profiles'],
  nouns: ['RADIUS profile', 'RADIUS profiles'],
  path: '/radius/profiles',
  needs: { integration: '10' },
  tags: ['802.1X', 'enterprise', 'authentication'],
  list: { description: "List a site's RADIUS profiles.", filter: '10' },
  classic: { path: '/rest/radiusprofile', show: classicNamed },
};

export const vouchers: Resource = {
  ...onSite,
  names: ['voucher', 'vouchers'],
  nouns: ['voucher', 'vouchers'],
  path: '/hotspot/vouchers',
  needs: { integration: '9.1' },
  tags: ['hotspot', 'guest code', 'captive portal', 'ticket'],
  fields: ['id', 'code', 'name', 'timeLimitMinutes', 'authorizedGuestCount', 'expired'],
  naming: { names: ['code', 'name'] },
  list: { description: "List a site's hotspot vouchers, with their codes.", filter: '9.1' },
  get: { description: 'Show one hotspot voucher, with its limits and use.' },
  classic: {
    path: '/stat/voucher',
    show: classicVoucher,
    removal: (_id, place) => classicCommand(siteOf(place), 'hotspot', 'delete-voucher', { _id }),
  },
};
