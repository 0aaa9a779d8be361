// Wi-Fi networks and LANs as classic rows, and back. It shares no code with the product's own
// translation, so that a mistake in one is not hidden by the same mistake in the other.
import { fieldsOf, Refusal } from '../../server/messages.ts';
import { type Network, networksOf, type WifiBroadcast } from '../../state/configuration.ts';
import { legacyId } from '../../state/facts.ts';
import type { Site } from '../../state/types.ts';
import { InvalidField } from '../classic/api.ts';
import type { Fields } from './collections.ts';

const BANDS = Object.entries({ '2g': 2.4, '5g': 5, '6g': 6 });

type Security = WifiBroadcast['securityConfiguration'] & {
  pmfMode?: string;
  presharedKeys?: { network: WifiBroadcast['network']; passphrase: string }[];
};

function lanIdOf(network: WifiBroadcast['network'], site: Site) {
  const id = network?.networkId ?? networksOf(site).find((lan) => lan.default)?.id;
  return id && legacyId(id);
}

function lanNamed({ networkconf_id }: Fields, site: Site) {
  const lan = networksOf(site).find(({ id }) => legacyId(id) === networkconf_id);
  if (!lan) throw new Refusal(400, 'No such network', 'api.err.IdInvalid');
  return { type: 'SPECIFIC', networkId: lan.id };
}

export function wlanRow(wifi: WifiBroadcast, site: Site) {
  const { type, passphrase, pmfMode, presharedKeys }: Security = wifi.securityConfiguration;
  const protection = type.endsWith('ENTERPRISE') ? 'wpaeap' : 'wpapsk';
  const frequencies = wifi.broadcastingFrequenciesGHz ?? [2.4];
  return {
    name: wifi.name,
    enabled: wifi.enabled,
    security: type === 'OPEN' ? 'open' : protection,
    wpa_mode: 'wpa2',
    wpa3_support: type.includes('WPA3'),
    wpa3_transition: type.includes('WPA2_WPA3'),
    pmf_mode: type.startsWith('WPA3') ? 'required' : (pmfMode?.toLowerCase() ?? 'disabled'),
    ...(passphrase && { x_passphrase: passphrase }),
    private_preshared_keys_enabled: presharedKeys !== undefined,
    ...(presharedKeys && {
      // The row keeps a passphrase that nobody joins with.
      x_passphrase: passphrase ?? `sim-unused-${wifi.id.slice(-12)}`,
      private_preshared_keys: presharedKeys.map((key) => ({
        networkconf_id: lanIdOf(key.network, site),
        password: key.passphrase,
      })),
    }),
    x_iapp_key: `sim-iapp-key-${wifi.id.slice(-12)}`,
    hide_ssid: wifi.hideName,
    l2_isolation: wifi.clientIsolationEnabled,
    uapsd_enabled: wifi.uapsdEnabled,
    mcastenhance_enabled: wifi.multicastToUnicastConversionEnabled,
    proxy_arp: wifi.arpProxyEnabled,
    bss_transition: wifi.bssTransitionEnabled,
    wlan_bands: BANDS.filter(([, ghz]) => frequencies.includes(ghz)).map(([band]) => band),
    networkconf_id: lanIdOf(wifi.network, site),
  };
}

export function wifiFromRow(row: Fields, site: Site, old?: WifiBroadcast): Fields {
  if (!/^.{1,32}$/u.test(String(row.name))) throw new InvalidField('name', '.{1,32}');
  const network = lanNamed(row, site);
  if (!old && !row.ap_group_ids) throw new Refusal(400, 'No AP group', 'api.err.ApGroupMissing');
  const bands = Array.isArray(row.wlan_bands) ? row.wlan_bands : ['2g', '5g'];
  return {
    type: 'STANDARD',
    channel2gLockedTo6: false,
    dtimPeriod2gLockedTo3: false,
    advertiseDeviceName: false,
    ...old,
    name: row.name,
    enabled: row.enabled !== false,
    network,
    securityConfiguration: securityFromRow(row, site, old),
    hideName: row.hide_ssid === true,
    clientIsolationEnabled: row.l2_isolation === true,
    uapsdEnabled: row.uapsd_enabled === true,
    multicastToUnicastConversionEnabled: row.mcastenhance_enabled === true,
    arpProxyEnabled: row.proxy_arp === true,
    bssTransitionEnabled: row.bss_transition === true,
    broadcastingFrequenciesGHz: BANDS.filter(([band]) => bands.includes(band)).map(
      ([, ghz]) => ghz,
    ),
  };
}

function securityFromRow(row: Fields, site: Site, old?: WifiBroadcast): Fields {
  if (row.security === 'open') return { type: 'OPEN' };
  const withWpa3 = row.wpa3_transition ? 'WPA2_WPA3' : 'WPA3';
  const personal = row.security === 'wpapsk';
  const type = `${row.wpa3_support ? withWpa3 : 'WPA2'}_${personal ? 'PERSONAL' : 'ENTERPRISE'}`;
  const passphrase = row.x_passphrase;
  const keys = row.private_preshared_keys_enabled === true && row.private_preshared_keys;
  if (personal && !keys && (typeof passphrase !== 'string' || passphrase.length < 8)) {
    throw new Refusal(400, 'The passphrase is too short', 'api.err.InvalidPayload');
  }
  const pmf = typeof row.pmf_mode === 'string' ? row.pmf_mode : 'disabled';
  if (row.wpa3_support && pmf === 'disabled') {
    throw new Refusal(400, 'WPA3 needs PMF', 'api.err.InvalidSecurityPmfModeCombination');
  }
  const same: Security =
    old?.securityConfiguration.type === type ? old.securityConfiguration : { type };
  const { pmfMode, presharedKeys, ...kept } = same;
  return {
    ...kept,
    ...(personal && { passphrase }),
    ...(pmf !== 'disabled' && !type.startsWith('WPA3') && { pmfMode: pmf.toUpperCase() }),
    ...(personal &&
      Array.isArray(keys) && {
        presharedKeys: keys
          .map(fieldsOf)
          .map((key) => ({ network: lanNamed(key, site), passphrase: key.password })),
      }),
  };
}

export function lanRow(lan: Network) {
  const { name, enabled, vlanId, ipv4Configuration: ip } = lan;
  const dhcp = ip?.dhcpConfiguration;
  return {
    name,
    enabled,
    purpose: ip ? 'corporate' : 'vlan-only',
    vlan_enabled: vlanId !== 1,
    ...(vlanId !== 1 && { vlan: vlanId }),
    ...(lan.default && { attr_hidden_id: 'LAN', attr_no_delete: true }),
    ...(ip && {
      ip_subnet: `${ip.hostIpAddress}/${ip.prefixLength}`,
      network_isolation_enabled: lan.isolationEnabled,
      internet_access_enabled: lan.internetAccessEnabled,
      dhcpd_enabled: dhcp?.mode === 'SERVER',
    }),
    ...(dhcp?.mode === 'SERVER' && {
      dhcpd_start: dhcp.ipAddressRange?.start,
      dhcpd_stop: dhcp.ipAddressRange?.stop,
      dhcpd_leasetime: dhcp.leaseTimeSeconds,
    }),
  };
}

export function lanFromRow(row: Fields, _: Site, old?: Network): Fields {
  const vlanId = row.vlan_enabled ? Number(row.vlan) : 1;
  const common = { name: row.name, enabled: row.enabled !== false, vlanId };
  if (row.purpose === 'vlan-only') return { management: 'UNMANAGED', ...common };
  const [hostIpAddress, prefix] = String(row.ip_subnet).split('/');
  if (!prefix) throw new Refusal(400, 'No subnet', 'api.err.InvalidPayload');
  const dhcpConfiguration = {
    mode: 'SERVER',
    ipAddressRange: { start: row.dhcpd_start, stop: row.dhcpd_stop },
    leaseTimeSeconds: row.dhcpd_leasetime ?? 86_400,
    pingConflictDetectionEnabled: true,
  };
  return {
    cellularBackupEnabled: false,
    ...old,
    management: 'GATEWAY',
    ...common,
    isolationEnabled: row.network_isolation_enabled === true,
    internetAccessEnabled: row.internet_access_enabled !== false,
    ipv4Configuration: {
      autoScaleEnabled: false,
      hostIpAddress,
      prefixLength: Number(prefix),
      ...(row.dhcpd_enabled === true && { dhcpConfiguration }),
    },
  };
}
