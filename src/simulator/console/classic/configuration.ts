import {
  networksOf,
  vpnServersOf,
  wifiOf,
  type Network,
  type WifiBroadcast,
} from '../../state/configuration.ts';
import { legacyId, uplinksOf } from '../../state/facts.ts';
import type { Site } from '../../state/types.ts';
import type { ConsoleModule } from '../context.ts';
import { classic, classicSite, rows } from './api.ts';

export function wlanRow(site: Site, wifi: WifiBroadcast) {
  const { type, passphrase } = wifi.securityConfiguration;
  const networkId = wifi.network?.networkId ?? networksOf(site).find((lan) => lan.default)?.id;
  const protection = type.endsWith('ENTERPRISE') ? 'wpaeap' : 'wpapsk';
  return {
    _id: legacyId(wifi.id),
    site_id: site.legacyId,
    name: wifi.name,
    enabled: wifi.enabled,
    security: type === 'OPEN' ? 'open' : protection,
    wpa_mode: 'wpa2',
    wpa3_support: type.includes('WPA3'),
    x_passphrase: passphrase,
    x_iapp_key: `sim-iapp-key-${wifi.id.slice(-12)}`,
    hide_ssid: wifi.hideName,
    l2_isolation: wifi.clientIsolationEnabled,
    networkconf_id: networkId && legacyId(networkId),
  };
}

function lanRow({ id, name, enabled, vlanId, isolationEnabled, ipv4Configuration: ip }: Network) {
  const routed = isolationEnabled ? 'guest' : 'corporate';
  return {
    _id: legacyId(id),
    name,
    enabled,
    purpose: ip ? routed : 'vlan-only',
    vlan_enabled: vlanId !== 1,
    ...(vlanId !== 1 && { vlan: vlanId }),
    ...(ip && {
      ip_subnet: `${ip.hostIpAddress}/${ip.prefixLength}`,
      dhcpd_enabled: ip.dhcpConfiguration !== undefined,
    }),
  };
}

function networkRows(site: Site) {
  const wans = uplinksOf(site).map(({ id, key }, index) => ({
    _id: legacyId(id),
    name: `Internet ${index + 1}`,
    purpose: 'wan',
    wan_networkgroup: key,
    wan_type: 'dhcp',
  }));
  const vpns = vpnServersOf(site).map(({ id, name, enabled }) => ({
    _id: legacyId(id),
    name,
    enabled,
    purpose: 'remote-user-vpn',
    vpn_type: 'wireguard-server',
    x_wireguard_private_key: `sim-private-key-${id.slice(-12)}`,
  }));
  const all = [...networksOf(site).map(lanRow), ...wans, ...vpns];
  return all.map((row) => ({ ...row, site_id: site.legacyId }));
}

export const classicConfiguration: ConsoleModule = {
  api: classic,
  routes: [
    {
      on: 'GET /s/{site}/rest/wlanconf',
      handle: (call) => {
        const site = classicSite(call);
        return rows(wifiOf(site).map((wifi) => wlanRow(site, wifi)));
      },
    },
    {
      on: 'GET /s/{site}/rest/networkconf',
      handle: (call) => rows(networkRows(classicSite(call))),
    },
  ],
};
