// Wi-Fi networks as classic rows, and back. It shares no code with the client's translation, so that
// a mistake in one is not hidden by the same mistake in the other.
import { fieldsOf } from '../../../server/messages.ts';
import { networksOf, radiusProfilesOf, type WifiBroadcast } from '../../../state/configuration.ts';
import { legacyId } from '../../../state/facts.ts';
import type { Site } from '../../../state/types.ts';
import type { Fields } from '../../network/collections.ts';
import { wifiBroadcasts } from '../../network/configuration.ts';
import { type Collection, refusal, requireRows, uuidOf } from './collection.ts';
import { allApsId, apGroups, defaultUserGroupId, userGroups } from './groups.ts';
import { radiusProfiles } from './radius.ts';
import { itemsIn, objectIn, sharedRows } from './rows.ts';
import { settingOf } from './settings.ts';

const AUTOMATIC_RATES = { minrate_ng_data_rate_kbps: 1000, minrate_na_data_rate_kbps: 6000 };

/** What a controller adds to every WLAN. */
const filledIn = (site: Site) => ({
  dtim_mode: 'default',
  dtim_ng: 1,
  dtim_na: 3,
  dtim_6e: 3,
  minrate_setting_preference: 'auto',
  ...AUTOMATIC_RATES,
  iapp_enabled: true,
  wpa_enc: 'ccmp',
  schedule_enabled: false,
  schedule_with_duration: [],
  usergroup_id: defaultUserGroupId(site),
  radiusprofile_id: radiusProfilesOf(site).map(({ id }) => legacyId(id))[0],
});

const BANDS = Object.entries({ '2g': 2.4, '5g': 5, '6g': 6 });

type Security = WifiBroadcast['securityConfiguration'] & {
  pmfMode?: string;
  fastRoamingEnabled?: boolean;
  radiusConfiguration?: { profileId: string };
  presharedKeys?: { network: WifiBroadcast['network']; passphrase: string }[];
};

function lanIdOf(network: WifiBroadcast['network'], site: Site) {
  const id = network?.networkId ?? networksOf(site).find((lan) => lan.default)?.id;
  return id && legacyId(id);
}

function lanNamed({ networkconf_id }: Fields, site: Site) {
  return { type: 'SPECIFIC', networkId: uuidOf(networkconf_id, networksOf(site)) };
}

function wlanRow(wifi: WifiBroadcast, site: Site) {
  const {
    type,
    passphrase,
    pmfMode,
    presharedKeys,
    fastRoamingEnabled,
    radiusConfiguration,
  }: Security = wifi.securityConfiguration;
  const protection = type.endsWith('ENTERPRISE') ? 'wpaeap' : 'wpapsk';
  const filter = objectIn(wifi.clientFilteringPolicy);
  const frequencies = wifi.broadcastingFrequenciesGHz ?? [2.4];
  return {
    ...filledIn(site),
    external_id: wifi.id,
    ap_group_ids: [allApsId(site)],
    ap_group_mode: 'all',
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
    fast_roaming_enabled: fastRoamingEnabled ?? false,
    ...(radiusConfiguration && { radiusprofile_id: legacyId(radiusConfiguration.profileId) }),
    mlo_enabled: wifi.mloEnabled,
    no2ghz_oui: wifi.bandSteeringEnabled,
    is_guest: wifi.hotspotConfiguration !== undefined,
    mac_filter_enabled: wifi.clientFilteringPolicy !== undefined,
    mac_filter_policy: filter.action === 'BLOCK' ? 'deny' : 'allow',
    mac_filter_list: itemsIn(filter.macAddressFilter),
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

function wifiFromRow(row: Fields, site: Site, old?: WifiBroadcast): Fields {
  const network = lanNamed(row, site);
  const portal = { type: 'CAPTIVE_PORTAL' };
  const filter = {
    action: row.mac_filter_policy === 'deny' ? 'BLOCK' : 'ALLOW',
    macAddressFilter: itemsIn(row.mac_filter_list),
  };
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
    hotspotConfiguration: row.is_guest ? (old?.hotspotConfiguration ?? portal) : undefined,
    clientFilteringPolicy: row.mac_filter_enabled ? filter : undefined,
    mloEnabled: row.mlo_enabled,
    bandSteeringEnabled: row.no2ghz_oui,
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
    throw refusal('InvalidPayload', 'The passphrase is too short');
  }
  const pmf = typeof row.pmf_mode === 'string' ? row.pmf_mode : 'disabled';
  if (row.wpa3_support && pmf === 'disabled') {
    throw refusal('InvalidSecurityPmfModeCombination', 'WPA3 needs PMF');
  }
  const same: Security =
    old?.securityConfiguration.type === type ? old.securityConfiguration : { type };
  const { pmfMode, presharedKeys, ...kept } = same;
  return {
    ...kept,
    fastRoamingEnabled: row.fast_roaming_enabled === true,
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

function requireRadius({ radiusprofile_id: id }: Fields, site: Site): void {
  const profile = radiusProfiles.store.list(site).find(({ _id }) => _id === id);
  if (!profile) throw refusal('WlanConfRadiusProfileNull');
  if (profile.use_usg_auth_server && settingOf(site, 'radius')?.enabled !== true) {
    throw refusal('RadiusServerNotEnabled');
  }
}

export const wlans: Collection = {
  name: 'wlanconf',
  store: sharedRows({ kind: wifiBroadcasts, toRow: wlanRow, fromRow: wifiFromRow }),
  required: ['name'],
  admit(row, site, old) {
    const groups = itemsIn(row.ap_group_ids);
    if (groups.length === 0) throw refusal('ApGroupMissing', 'No AP group');
    requireRows(groups, apGroups.store.list(site));
    requireRows([row.usergroup_id], userGroups.store.list(site));
    const radiusChanged = ['security', 'radiusprofile_id'].some((key) => row[key] !== old?.[key]);
    if (row.security === 'wpaeap' && radiusChanged) requireRadius(row, site);

    row.ap_group_mode = groups.includes(allApsId(site)) ? 'all' : 'groups';
    if (row.minrate_setting_preference !== 'manual') Object.assign(row, AUTOMATIC_RATES);
    if (row.enhanced_iot) {
      Object.assign(row, { wpa3_support: false, wpa3_transition: false, pmf_mode: 'disabled' });
    }
  },
};
