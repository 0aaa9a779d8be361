// A Wi-Fi network as the classic API keeps it.
import {
  behindSwitch,
  type FieldTable,
  optionalSwitch,
  rewrittenFields,
  switchField,
  textField,
} from '../../../resources/field-table.ts';
import { type Place, siteOf } from '../../../resources/place.ts';
import { alters, type DraftContext } from '../../../resources/write-spec.ts';
import { classicSitePath, classicV2Path } from '../../../unifi/api-router.ts';
import { boolean, object, objects, text, texts } from '../../../unifi/decode/fields.ts';
import { type JsonObject, withoutBlanks } from '../../../util/values.ts';
import { isDefaultLan, isLan, NETWORK_ROWS } from '../networks/classic-fields.ts';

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
  const profileId = text(row.radiusprofile_id);
  // The Integration API has no PMF mode where it is off, nor for WPA3 alone, which requires it.
  const hasPmf =
    type?.startsWith('WPA2') && ['optional', 'required'].includes(String(row.pmf_mode));
  return {
    type,
    ...(type?.endsWith('PERSONAL') && personalKeys(row)),
    ...(hasPmf && { pmfMode: String(row.pmf_mode).toUpperCase() }),
    ...(type?.startsWith('WPA') &&
      typeof row.fast_roaming_enabled === 'boolean' && {
        fastRoamingEnabled: row.fast_roaming_enabled,
      }),
    // Every row has a RADIUS profile, which only an enterprise network uses.
    ...(type?.endsWith('ENTERPRISE') && profileId && { radiusConfiguration: { profileId } }),
  };
}

function securityAsClassic(security: JsonObject): JsonObject {
  const { type, passphrase, presharedKeys, pmfMode, fastRoamingEnabled } = security;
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
    fast_roaming_enabled: fastRoamingEnabled,
    radiusprofile_id: object(security.radiusConfiguration).profileId,
    private_preshared_keys_enabled: presharedKeys !== undefined,
    ...(keys.length > 0 && { private_preshared_keys: keys }),
  };
}

export const wifiFields: FieldTable = {
  type: { show: () => 'STANDARD' },
  name: textField('name'),
  enabled: switchField('enabled'),
  hideName: switchField('hide_ssid'),
  clientIsolationEnabled: switchField('l2_isolation'),
  uapsdEnabled: switchField('uapsd_enabled'),
  multicastToUnicastConversionEnabled: switchField('mcastenhance_enabled'),
  arpProxyEnabled: switchField('proxy_arp'),
  bssTransitionEnabled: switchField('bss_transition'),
  network: {
    show: networkReference,
    store: (network) => ({ networkconf_id: object(network).networkId }),
  },
  securityConfiguration: {
    show: classicSecurity,
    store: (security) => securityAsClassic(object(security)),
  },
  broadcastingFrequenciesGHz: {
    show(row) {
      const bands = BANDS.filter(([band]) => texts(row.wlan_bands).includes(band));
      return bands.length > 0 ? bands.map(([, ghz]) => ghz) : undefined;
    },
    store: (frequencies) => ({
      wlan_bands: Array.isArray(frequencies)
        ? BANDS.filter(([, ghz]) => frequencies.includes(ghz)).map(([band]) => band)
        : undefined,
    }),
  },
  mloEnabled: optionalSwitch('mlo_enabled'),
  bandSteeringEnabled: optionalSwitch('no2ghz_oui'),
  hotspotConfiguration: {
    show(row) {
      if (boolean(row.hotspot2conf_enabled)) return { type: 'PASSPOINT' };
      return boolean(row.is_guest) ? { type: 'CAPTIVE_PORTAL' } : undefined;
    },
    store(hotspot) {
      if (hotspot === undefined) return {};
      return { [object(hotspot).type === 'PASSPOINT' ? 'hotspot2conf_enabled' : 'is_guest']: true };
    },
    blanks: () => ({ is_guest: false, hotspot2conf_enabled: false }),
  },
  clientFilteringPolicy: behindSwitch('mac_filter_enabled', {
    show: (row) => ({
      action: row.mac_filter_policy === 'deny' ? 'BLOCK' : 'ALLOW',
      macAddressFilter: texts(row.mac_filter_list),
    }),
    store: (filter) => ({
      mac_filter_policy: object(filter).action === 'BLOCK' ? 'deny' : 'allow',
      mac_filter_list: object(filter).macAddressFilter,
    }),
  }),
};

/** What a change needs in the classic row, beyond its own fields. */
export function completeWifi(wanted: JsonObject, { current, isAsked }: DraftContext): JsonObject {
  const row = current?.stored ?? {};
  const classic = object(wanted.classic);
  const changes = (pattern: RegExp) =>
    Object.keys(classic).some((field) => pattern.test(field) && classic[field] !== row[field]);
  const implied = {
    // While these two modes are automatic, the controller's own values win.
    ...(changes(/^minrate_(na|ng)_/) && { minrate_setting_preference: 'manual' }),
    ...(changes(/^dtim_(ng|na|6e)$/) && { dtim_mode: 'custom' }),
    // A row may also have this older field, which must agree with `wlan_bands`.
    ...(row.wlan_band !== undefined &&
      alters({ before: current?.shown, after: wanted }, 'broadcastingFrequenciesGHz') && {
        wlan_band: legacyBand(wanted.broadcastingFrequenciesGHz),
      }),
  };
  const unasked = Object.entries(implied)
    .map(([field, value]) => [`classic.${field}`, value] as const)
    .filter(([path]) => !isAsked(path));
  return { ...rewrittenFields(wifiFields, row, wanted), ...Object.fromEntries(unasked) };
}

function legacyBand(frequencies: unknown): string {
  if (!Array.isArray(frequencies) || !frequencies.includes(2.4)) return '5g';
  return frequencies.includes(5) ? 'both' : '2g';
}

/** A new row must name an AP group, a user group and a network, so it takes the site's defaults. */
export async function wifiStarter(place: Place): Promise<JsonObject> {
  const site = siteOf(place);
  const usual = async (path: string, test = (row: JsonObject) => row.attr_no_delete === true) =>
    (await place.api.classic.rows({ path })).find(test)?._id;
  const everyAp = await usual(`${classicV2Path(site)}/apgroups`);
  return {
    ap_group_ids: everyAp ? [everyAp] : [],
    usergroup_id: await usual(`${classicSitePath(site)}/rest/usergroup`),
    networkconf_id: await usual(
      classicSitePath(site) + NETWORK_ROWS,
      (row) => isLan(row) && isDefaultLan(row),
    ),
  };
}
