import type { Place } from '../../../resources/place.ts';
import { defineResource, nameOf } from '../../../resources/resource.ts';
import { alters, type ObjectChange } from '../../../resources/write-spec.ts';
import { dropsClients, type PlanWarning } from '../../../tool/warnings.ts';
import { object } from '../../../unifi/decode/fields.ts';
import { integrationWifi } from '../../../unifi/decode/integration-settings.ts';
import { invalid } from '../../../util/errors.ts';
import { compact } from '../../../util/lists.ts';
import type { JsonObject } from '../../../util/values.ts';
import { classicSchema } from '../classic-schema.ts';
import { countClients } from '../clients/client-count.ts';
import { onSite } from '../modules.ts';
import { schemas } from '../schemas.ts';
import { wifiRules } from './api-rules.ts';
import { completeWifi, wifiFields, wifiStarter } from './classic-fields.ts';
import { wifiFlags } from './flags.ts';
import { describeNetworks, isOpen, joinedNetworks, keepSecure } from './safety.ts';

/** These decide which clients can join, and where and when. */
const ADMISSION = [
  ...['broadcastingFrequenciesGHz', 'broadcastingDeviceFilter', 'classic.ap_group_ids'],
  ...['clientFilteringPolicy', 'hotspotConfiguration', 'blackoutScheduleConfiguration'],
  ...['classic.schedule_enabled', 'classic.schedule_with_duration'],
];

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
  classic: {
    path: '/rest/wlanconf',
    fields: wifiFields,
    starter: wifiStarter,
    complete: completeWifi,
  },
  section: 'wifi',
  references: {
    networkId: 'networks',
    bridgingNetworkIds: 'networks',
    deviceIds: 'devices',
    deviceTagIds: 'device_tags',
    profileId: 'radius_profiles',
    radiusprofile_id: 'radius_profiles',
    usergroup_id: 'speed_limits',
    ap_group_ids: 'ap_groups',
    networkconf_id: 'networks',
    networkconf_ids: 'networks',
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
    flags: wifiFlags,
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
    risks: (change) => compact(opens(change) && 'Anyone in range can join an open network.'),
    warnings,
    create: {
      description:
        'Create a Wi-Fi network (SSID). Unless told otherwise it is WPA2, on 2.4 and 5 GHz.',
      tags: ['add', 'new'],
    },
    update: {
      description:
        'Change a Wi-Fi network (SSID): its password, name, security, bands, speed limit, or whether it is on. Other settings are kept.',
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

const opens = ({ before, after }: ObjectChange) => isOpen(after) && !isOpen(before);

async function warnings(change: ObjectChange, place: Place): Promise<PlanWarning[]> {
  const { before, after } = change;
  const isNewWayIn = !before || opens(change) || alters(change, 'network');
  const joined = after && isNewWayIn ? await joinedNetworks(after, place) : [];
  const management = joined.filter(({ isManagement }) => isManagement);
  return [
    ...(before?.enabled === true ? await disturbedClients(change, before, place) : []),
    ...compact(management.length > 0 && `Its clients join ${describeNetworks(management)}.`),
  ];
}

async function disturbedClients(change: ObjectChange, wifi: JsonObject, place: Place) {
  const name = nameOf(wifiBroadcasts, wifi);
  const clients = await countClients(place, ({ ssid }) => ssid === name);
  if (alters(change, 'name', 'enabled', 'securityConfiguration', 'network')) {
    return compact(
      dropsClients(`Every client on ${name} is disconnected, this machine too if it is one.`),
      clients && `${name} has ${clients} now.`,
    );
  }
  if (!clients) return [];
  return alters(change, ...ADMISSION)
    ? [dropsClients(`${clients} on ${name} may be disconnected.`)]
    : [`${clients} on ${name} may have to reconnect while the access points apply this.`];
}
