import * as z from 'zod';
import { flag } from '../../../resources/edits.ts';
import type { Place } from '../../../resources/place.ts';
import { defineResource, nameOf } from '../../../resources/resource.ts';
import { alters, type ObjectChange } from '../../../resources/write-spec.ts';
import { oneLine, secret } from '../../../tool/inputs.ts';
import { object } from '../../../unifi/decode/fields.ts';
import { integrationWifi } from '../../../unifi/decode/integration-settings.ts';
import { invalid } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { classicSchema } from '../classic-schema.ts';
import { enabled, text, yesNo } from '../flags.ts';
import { onSite } from '../modules.ts';
import { schemas } from '../schemas.ts';
import { compact } from '../warnings.ts';
import { wifiRules } from './api-rules.ts';
import { wifiFields, wifiStarter } from './classic-fields.ts';
import { describeNetworks, isOpen, joinedNetworks, keepSecure } from './safety.ts';

const SECURITY = {
  open: 'OPEN',
  wpa2: 'WPA2_PERSONAL',
  wpa3: 'WPA3_PERSONAL',
  'wpa2-wpa3': 'WPA2_WPA3_PERSONAL',
  'wpa2-enterprise': 'WPA2_ENTERPRISE',
  'wpa3-enterprise': 'WPA3_ENTERPRISE',
  'wpa2-wpa3-enterprise': 'WPA2_WPA3_ENTERPRISE',
};

const securities = Object.keys(SECURITY) as (keyof typeof SECURITY)[];

export const wifiBroadcasts = defineResource({
  ...onSite,
  names: ['wifi_broadcast', 'wifi_broadcasts'],
  cacheSeconds: 300,
  nouns: ['Wi-Fi network', 'Wi-Fi networks'],
  tags: ['SSID', 'WLAN', 'wireless', 'wifi'],
  fields: ['id', 'name', 'enabled', 'securityConfiguration.type', 'network_name'],
  argument: 'broadcast_id',
  integration: {
    path: '/wifi/broadcasts',
    since: '10',
    filterSince: '10',
    decode: integrationWifi,
  },
  classic: { path: '/rest/wlanconf', fields: wifiFields, starter: wifiStarter },
  section: 'wifi',
  references: {
    networkId: 'networks',
    bridgingNetworkIds: 'networks',
    deviceIds: 'devices',
    deviceTagIds: 'device_tags',
    profileId: 'radius_profiles',
  },
  secrets: ['securityConfiguration.passphrase', 'securityConfiguration.presharedKeys.passphrase'],
  sets: [
    ...['broadcastingFrequenciesGHz', 'deviceIds', 'deviceTagIds', 'bridgingNetworkIds'],
    ...['macAddressFilter', 'sourceMacAddressFilter', 'serviceFilter', 'presharedKeys', 'days'],
    // The classic API's.
    ...['wlan_bands', 'ap_group_ids', 'mac_filter_list'],
  ],
  restrictions: [
    'broadcastingDeviceFilter',
    'clientFilteringPolicy',
    'blackoutScheduleConfiguration',
    'hotspotConfiguration',
    'securityConfiguration.presharedKeys',
  ],
  list: {
    description: "List a site's Wi-Fi networks (SSIDs).",
    named: { network_name: 'network.networkId' },
  },
  get: { description: 'Show one Wi-Fi network, with its security and radio settings.' },
  write: {
    schemas,
    classicSchema: () => classicSchema('wlanconf'),
    apiRules: wifiRules,
    flags: {
      name: flag(z.string().min(1).describe('The SSID'), 'name'),
      enabled,
      passphrase: flag(
        secret('The Wi-Fi password, of 8 to 63 characters', oneLine.min(1)),
        'securityConfiguration.passphrase',
      ),
      security: flag(z.enum(securities).describe('How clients authenticate'), (security) => ({
        'securityConfiguration.type': SECURITY[security],
      })),
      network: flag(
        text('The network that its clients join: name or id. Required if it is open'),
        (networkId) => ({
          network: { type: 'SPECIFIC', networkId },
        }),
      ),
      hidden: flag(yesNo('Hide the SSID'), 'hideName'),
      isolated: flag(yesNo('Keep its clients from reaching each other'), 'clientIsolationEnabled'),
    },
    defaults: {
      type: 'STANDARD',
      enabled: true,
      hideName: false,
      clientIsolationEnabled: false,
      broadcastingFrequenciesGHz: [2.4, 5],
      multicastToUnicastConversionEnabled: false,
      uapsdEnabled: false,
      channel2gLockedTo6: false,
      dtimPeriod2gLockedTo3: false,
      arpProxyEnabled: false,
      bssTransitionEnabled: true,
      advertiseDeviceName: false,
      'securityConfiguration.type': 'WPA2_PERSONAL',
      'securityConfiguration.pmfMode': 'OPTIONAL',
      'securityConfiguration.wpa3FastRoamingEnabled': false,
      'securityConfiguration.saeConfiguration': {
        anticloggingThresholdSeconds: 5,
        syncTimeSeconds: 5,
      },
      'securityConfiguration.coaEnabled': false,
      'securityConfiguration.securityMode': 'DEFAULT',
      'securityConfiguration.radiusConfiguration.nasId': { type: 'DERIVED', source: 'BSSID' },
    },
    adjust: keepSecure,
    check: requireKey,
    summary,
    warnings,
    create: {
      description:
        'Create a Wi-Fi network (SSID). Unless told otherwise it is WPA2, on 2.4 and 5 GHz.',
      tags: ['add', 'new'],
    },
    update: {
      description:
        'Change a Wi-Fi network (SSID): its password, name, security, or whether it is on. Other settings are kept.',
      tags: ['password', 'passphrase', 'rename', 'disable', 'enable', 'turn off', 'hide'],
    },
    remove: { description: 'Delete a Wi-Fi network (SSID).', tags: ['remove'], force: true },
  },
});

/** The schema makes each of the two optional, and a request with neither would erase the key. */
function requireKey({ securityConfiguration }: JsonObject): void {
  const { type, passphrase, presharedKeys } = object(securityConfiguration);
  if (type !== 'WPA2_PERSONAL' || passphrase || presharedKeys) return;
  throw invalid(
    'A WPA2 network needs a passphrase.',
    'Give one with --passphrase-file, --passphrase-env or --ask-passphrase, or use --security open.',
  );
}

async function summary({ before, after }: ObjectChange, place: Place): Promise<string> {
  return `Network: ${describeNetworks(await joinedNetworks(after ?? before ?? {}, place))}`;
}

async function warnings(change: ObjectChange, place: Place): Promise<string[]> {
  const { before, after } = change;
  const opens = isOpen(after) && !isOpen(before);
  const isNewWayIn = !before || opens || alters(change, 'network');
  const joined = after && isNewWayIn ? await joinedNetworks(after, place) : [];
  const management = joined.filter(({ isManagement }) => isManagement);
  const dropsClients =
    before?.enabled === true &&
    alters(change, 'name', 'enabled', 'securityConfiguration', 'network');
  return compact(
    dropsClients &&
      `Every client on ${nameOf(wifiBroadcasts, before)} is disconnected, this machine too if it is one.`,
    opens && 'Anyone in range can join an open network.',
    management.length > 0 && `Its clients join ${describeNetworks(management)}.`,
  );
}
