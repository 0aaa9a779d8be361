// A site's settings as the classic API keeps them, to and from the Integration API's shapes.
import {
  boolean,
  epochTime,
  number,
  object,
  objects,
  text,
  texts,
} from '../../unifi/decode/fields.ts';
import { isObject, type JsonObject, withoutBlanks } from '../../util/values.ts';

/** Switches that differ only in name: the Integration API's, then the classic API's. */
const WIFI_SWITCHES = Object.entries({
  enabled: 'enabled',
  hideName: 'hide_ssid',
  clientIsolationEnabled: 'l2_isolation',
  uapsdEnabled: 'uapsd_enabled',
  multicastToUnicastConversionEnabled: 'mcastenhance_enabled',
  arpProxyEnabled: 'proxy_arp',
  bssTransitionEnabled: 'bss_transition',
});

const BANDS = Object.entries({ '2g': 2.4, '5g': 5, '6g': 6 });

function securityType(row: JsonObject): string | null {
  const audience = { wpapsk: 'PERSONAL', wpaeap: 'ENTERPRISE' }[String(row.security)];
  if (!audience) return text(row.security)?.toUpperCase() ?? null;
  if (!boolean(row.wpa3_support)) return `WPA2_${audience}`;
  return boolean(row.wpa3_transition) ? `WPA2_WPA3_${audience}` : `WPA3_${audience}`;
}

/** Whether clients join with keys of their own. It takes a Wi-Fi network as either API stores it. */
export function hasPerUserKeys(stored: JsonObject): boolean {
  if (stored.security !== 'wpapsk') {
    return objects(object(stored.securityConfiguration).presharedKeys).length > 0;
  }
  return (
    boolean(stored.private_preshared_keys_enabled) === true ||
    (boolean(stored.wpa3_support) === true && objects(stored.sae_psk).length > 0) ||
    ['optional', 'required'].includes(String(stored.wpa_psk_radius))
  );
}

function networkReference(row: JsonObject): JsonObject {
  const networkId = text(row.networkconf_id);
  return networkId ? { type: 'SPECIFIC', networkId } : { type: 'NATIVE' };
}

/** With per-user keys a row still has `x_passphrase`, but nobody joins with it. */
function personalKeys(row: JsonObject): JsonObject {
  if (!boolean(row.private_preshared_keys_enabled)) {
    return withoutBlanks({ passphrase: text(row.x_passphrase) ?? undefined });
  }
  const presharedKeys = objects(row.private_preshared_keys).map((key) => ({
    network: networkReference(key),
    passphrase: text(key.password),
  }));
  return { presharedKeys };
}

function classicSecurity(row: JsonObject): JsonObject {
  const type = securityType(row);
  // The Integration API has no PMF mode where it is off, nor for WPA3 alone, which requires it.
  const hasPmf =
    type?.startsWith('WPA2') && ['optional', 'required'].includes(String(row.pmf_mode));
  return {
    type,
    ...(type?.endsWith('PERSONAL') && personalKeys(row)),
    ...(hasPmf && { pmfMode: String(row.pmf_mode).toUpperCase() }),
  };
}

function securityAsClassic({ type, passphrase, presharedKeys, pmfMode }: JsonObject): JsonObject {
  const has = (word: string) => String(type).includes(word);
  const protection = has('ENTERPRISE') ? 'wpaeap' : 'wpapsk';
  const wpa3Pmf = has('WPA2') ? 'optional' : 'required';
  const keys = objects(presharedKeys).map((key) => ({
    networkconf_id: object(key.network).networkId ?? '',
    password: key.passphrase,
  }));
  return {
    security: has('WPA') ? protection : text(type)?.toLowerCase(),
    wpa_mode: 'wpa2',
    wpa3_support: has('WPA3'),
    wpa3_transition: has('WPA2_WPA3'),
    pmf_mode: text(pmfMode)?.toLowerCase() ?? (has('WPA3') ? wpa3Pmf : 'disabled'),
    x_passphrase: passphrase,
    private_preshared_keys_enabled: presharedKeys !== undefined,
    ...(keys.length > 0 && { private_preshared_keys: keys }),
  };
}

export function classicWifi(row: JsonObject): JsonObject {
  const bands = BANDS.filter(([band]) => texts(row.wlan_bands).includes(band));
  return {
    type: 'STANDARD',
    id: text(row._id),
    name: text(row.name),
    ...Object.fromEntries(WIFI_SWITCHES.map(([ours, theirs]) => [ours, !!boolean(row[theirs])])),
    network: networkReference(row),
    securityConfiguration: classicSecurity(row),
    ...(bands.length > 0 && { broadcastingFrequenciesGHz: bands.map(([, ghz]) => ghz) }),
  };
}

export function wifiAsClassic(wifi: JsonObject): JsonObject {
  const frequencies = wifi.broadcastingFrequenciesGHz;
  return withoutBlanks({
    name: wifi.name,
    ...Object.fromEntries(WIFI_SWITCHES.map(([ours, theirs]) => [theirs, wifi[ours]])),
    networkconf_id: object(wifi.network).networkId,
    ...securityAsClassic(object(wifi.securityConfiguration)),
    wlan_bands: Array.isArray(frequencies)
      ? BANDS.filter(([, ghz]) => frequencies.includes(ghz)).map(([band]) => band)
      : undefined,
  });
}

export const isLan = ({ purpose }: JsonObject) =>
  ['corporate', 'guest', 'vlan-only'].includes(String(purpose));

export const isDefaultLan = (row: JsonObject) =>
  row.attr_hidden_id === 'LAN' || row.attr_no_delete === true;

export function classicNetwork(row: JsonObject): JsonObject {
  const routed = row.purpose !== 'vlan-only';
  const [hostIpAddress, prefix] = text(row.ip_subnet)?.split('/') ?? [];
  const dhcpConfiguration = {
    mode: 'SERVER',
    ipAddressRange: { start: text(row.dhcpd_start), stop: text(row.dhcpd_stop) },
    leaseTimeSeconds: number(row.dhcpd_leasetime),
  };
  return {
    management: routed ? 'GATEWAY' : 'UNMANAGED',
    id: text(row._id),
    name: text(row.name),
    // Rows from before these switches existed lack them, and are on.
    enabled: boolean(row.enabled) ?? true,
    vlanId: boolean(row.vlan_enabled) === false || !row.vlan ? 1 : number(row.vlan),
    default: isDefaultLan(row),
    ...(routed && {
      isolationEnabled: boolean(row.network_isolation_enabled) ?? row.purpose === 'guest',
      internetAccessEnabled: boolean(row.internet_access_enabled) ?? true,
      ipv4Configuration: {
        hostIpAddress: hostIpAddress ?? null,
        prefixLength: number(prefix),
        ...(boolean(row.dhcpd_enabled) && { dhcpConfiguration }),
      },
    }),
  };
}

export function networkAsClassic(network: JsonObject): JsonObject {
  const { name, enabled, vlanId, ipv4Configuration: ip } = network;
  const common = {
    name,
    enabled,
    vlan_enabled: vlanId !== 1,
    ...(vlanId !== 1 && { vlan: vlanId }),
  };
  if (!isObject(ip)) return { ...common, purpose: 'vlan-only' };
  const dhcp = object(ip.dhcpConfiguration);
  return withoutBlanks({
    ...common,
    purpose: 'corporate',
    network_isolation_enabled: network.isolationEnabled,
    internet_access_enabled: network.internetAccessEnabled,
    ip_subnet: `${String(ip.hostIpAddress)}/${String(ip.prefixLength)}`,
    dhcpd_enabled: dhcp.mode === 'SERVER',
    dhcpd_start: object(dhcp.ipAddressRange).start,
    dhcpd_stop: object(dhcp.ipAddressRange).stop,
    dhcpd_leasetime: dhcp.leaseTimeSeconds,
  });
}

export const classicNamed = (row: JsonObject) => ({ id: text(row._id), name: text(row.name) });

export function classicVpn(row: JsonObject): JsonObject {
  const type = text(row.vpn_type)?.replace(/-(server|vpn)$/, '');
  const enabled = boolean(row.enabled);
  return { type: type?.toUpperCase() ?? null, ...classicNamed(row), enabled };
}

/** A classic tag knows its devices by MAC. */
export function classicTag(row: JsonObject): JsonObject {
  return { ...classicNamed(row), deviceIds: null, macAddresses: texts(row.member_table) };
}

export function classicVoucher(row: JsonObject): JsonObject {
  const limits = {
    authorizedGuestLimit: number(row.quota),
    dataUsageLimitMBytes: number(row.qos_usage_quota),
    rxRateLimitKbps: number(row.qos_rate_max_down),
    txRateLimitKbps: number(row.qos_rate_max_up),
  };
  return {
    id: text(row._id),
    createdAt: epochTime(row.create_time),
    name: text(row.note),
    code: text(row.code),
    authorizedGuestCount: number(row.used),
    activatedAt: epochTime(row.start_time),
    expiresAt: epochTime(row.end_time),
    expired: row.status === 'EXPIRED',
    timeLimitMinutes: number(row.duration),
    // Zero is no limit, which the Integration API leaves out.
    ...Object.fromEntries(Object.entries(limits).filter(([, limit]) => limit)),
  };
}
