import { defineResource } from '../../../resources/resource.ts';
import { boolean, text } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { classicNamed } from '../classic-named.ts';
import { onSite } from '../modules.ts';
import { NETWORK_ROWS, withPurpose } from './classic-fields.ts';
import { withTunnelStates } from './tunnel-state.ts';

export const vpnServers = defineResource({
  ...onSite,
  names: ['vpn_server', 'vpn_servers'],
  nouns: ['VPN server', 'VPN servers'],
  tags: ['WireGuard', 'OpenVPN', 'L2TP', 'remote access'],
  integration: { path: '/vpn/servers', since: '10', filterSince: '10' },
  classic: { path: NETWORK_ROWS, only: withPurpose('remote-user-vpn'), show: classicVpn },
  list: { description: "List a site's VPN servers." },
});

export const vpnTunnels = defineResource({
  ...onSite,
  names: ['vpn_tunnel', 'vpn_tunnels'],
  nouns: ['VPN tunnel', 'VPN tunnels'],
  tags: ['site-to-site', 'IPsec', 'branch'],
  integration: { path: '/vpn/site-to-site-tunnels', since: '10', filterSince: '10' },
  classic: { path: NETWORK_ROWS, only: withPurpose('site-vpn'), show: classicVpn },
  complete: withTunnelStates,
  list: { description: "List a site's site-to-site VPN tunnels, and whether each is up." },
});

function classicVpn(row: JsonObject): JsonObject {
  const type = text(row.vpn_type)?.replace(/-(server|vpn)$/, '');
  const enabled = boolean(row.enabled);
  return { type: type?.toUpperCase() ?? null, ...classicNamed(row), enabled };
}
