// A site's LANs, VPNs and Wi-Fi networks.
import { boolean, objects, text } from '../../../unifi/decode/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { defineSource } from '../../findings/source.ts';
import { identityOf, siteRows } from './site-rows.ts';

export type ReviewedLan = ReturnType<typeof decodeLan>;
export type ReviewedWifi = ReturnType<typeof decodeWifi>;

const LAN_PURPOSES: unknown[] = ['corporate', 'guest', 'vlan-only'];

const isEnabled = (row: JsonObject) => boolean(row.enabled) !== false;

const decodeLan = (row: JsonObject) => ({
  ...identityOf(row),
  isDefault: row.attr_hidden_id === 'LAN',
  isGuest: row.purpose === 'guest',
  /** False where another maker's router serves it. */
  routed: row.purpose !== 'vlan-only',
  subnet: text(row.ip_subnet),
  zoneId: text(row.firewall_zone_id),
  isolated: boolean(row.network_isolation_enabled) === true,
});

const decodeVpn = (row: JsonObject) => ({
  ...identityOf(row),
  type: text(row.vpn_type),
  algorithms: Object.entries(row).flatMap(([field, value]) => {
    const [, kind] = /^ipsec_(?:ike_|esp_)?(encryption|hash|dh_group)$/.exec(field) ?? [];
    const isUnused = field === 'ipsec_esp_dh_group' && boolean(row.ipsec_pfs) === false;
    return kind === undefined || isUnused ? [] : `${kind} ${text(value) ?? ''}`;
  }),
});

export const networks = defineSource('the networks', async (reader) => {
  const rows = (await siteRows(reader, '/rest/networkconf')).filter(isEnabled);
  return {
    lans: rows.filter(({ purpose }) => LAN_PURPOSES.includes(purpose)).map(decodeLan),
    vpns: rows.filter(({ purpose }) => text(purpose)?.includes('vpn')).map(decodeVpn),
    /** Newer versions keep the switch on each WAN. */
    upnpOnWan: rows.some((row) => row.purpose === 'wan' && boolean(row.upnp_enabled)),
  };
});

function decodeWifi(row: JsonObject) {
  const hasPrivateKeys = boolean(row.private_preshared_keys_enabled) === true;
  return {
    ...identityOf(row),
    security: text(row.security),
    wpaMode: text(row.wpa_mode),
    wpa3: boolean(row.wpa3_support) === true,
    /** Access points keep a hotspot's clients from private addresses. */
    isHotspot: boolean(row.is_guest) === true,
    lanId: text(row.networkconf_id),
    hasPrivateKeys,
    // With private keys, the row's own passphrase is one that nobody joins with.
    passphrases: hasPrivateKeys
      ? objects(row.private_preshared_keys).map(({ password }) => text(password))
      : [text(row.x_passphrase)],
  };
}

export const wifis = defineSource('the Wi-Fi networks', async (reader) =>
  (await siteRows(reader, '/rest/wlanconf')).filter(isEnabled).map(decodeWifi),
);
