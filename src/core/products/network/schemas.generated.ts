// Written by scripts/derive-schemas.js. Do not edit.
import type { Release, Schema, Schemas } from '../../resources/schema.ts';

const networkVariant1: Schema = {
  type: 'object',
  fields: { type: { type: 'string' } },
  required: ['type'],
};
const networkVariant2: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, networkId: { type: 'string' } },
  required: ['type', 'networkId'],
};
const network3: Schema = {
  type: 'object',
  tag: 'type',
  variants: { NATIVE: networkVariant1, SPECIFIC: networkVariant2 },
};
const source4: Schema = {
  type: 'string',
  values: ['DEVICE_MAC_ADDRESS', 'DEVICE_NAME', 'SITE_NAME', 'BSSID'],
};
const nasIdVariant5: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, source: source4 },
  required: ['type', 'source'],
};
const nasIdVariant6: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, value: { type: 'string' } },
  required: ['type', 'value'],
};
const nasId7: Schema = {
  type: 'object',
  tag: 'type',
  variants: { DERIVED: nasIdVariant5, USER_DEFINED: nasIdVariant6 },
};
const macAddressFormat8: Schema = {
  type: 'string',
  values: [
    'UPPERCASE_NOT_SEPARATED',
    'UPPERCASE_DASH_SEPARATED',
    'UPPERCASE_COLON_SEPARATED',
    'LOWERCASE_NOT_SEPARATED',
    'LOWERCASE_COLON_SEPARATED',
    'LOWERCASE_DASH_SEPARATED',
  ],
};
const macAuthenticationConfiguration9: Schema = {
  type: 'object',
  fields: { macAddressFormat: macAddressFormat8 },
  required: ['macAddressFormat'],
};
const radiusConfiguration10: Schema = {
  type: 'object',
  fields: {
    profileId: { type: 'string' },
    nasId: nasId7,
    macAuthenticationConfiguration: macAuthenticationConfiguration9,
  },
  required: ['macAuthenticationConfiguration', 'nasId', 'profileId'],
};
const encryption11: Schema = {
  type: 'string',
  values: ['ENHANCED_OPEN', 'ENHANCED_OPEN_WITH_TRANSITION'],
};
const securityConfigurationVariant12: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    radiusConfiguration: radiusConfiguration10,
    encryption: encryption11,
  },
  required: ['type'],
};
const presharedKeysItem13: Schema = {
  type: 'object',
  fields: { network: network3, passphrase: { type: 'string' } },
  required: ['network', 'passphrase'],
};
const presharedKeys14: Schema = { type: 'array', minItems: 1, items: presharedKeysItem13 };
const securityConfigurationVariant15: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    radiusConfiguration: radiusConfiguration10,
    groupRekeyIntervalSeconds: { type: 'integer', minimum: 1, maximum: 86400 },
    fastRoamingEnabled: { type: 'boolean' },
    passphrase: { type: 'string', minLength: 8, maxLength: 63 },
    presharedKeys: presharedKeys14,
    pmfMode: { type: 'string', values: ['REQUIRED', 'OPTIONAL'] },
  },
  required: ['type'],
};
const saeConfiguration16: Schema = {
  type: 'object',
  fields: {
    anticloggingThresholdSeconds: { type: 'integer', minimum: 1, maximum: 60 },
    syncTimeSeconds: { type: 'integer', minimum: 1, maximum: 60 },
  },
  required: ['anticloggingThresholdSeconds', 'syncTimeSeconds'],
};
const securityConfigurationVariant17: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    radiusConfiguration: radiusConfiguration10,
    groupRekeyIntervalSeconds: { type: 'integer', minimum: 1, maximum: 86400 },
    fastRoamingEnabled: { type: 'boolean' },
    passphrase: { type: 'string', minLength: 8, maxLength: 63 },
    saeConfiguration: saeConfiguration16,
  },
  required: ['type', 'passphrase', 'saeConfiguration'],
};
const securityConfigurationVariant18: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    radiusConfiguration: radiusConfiguration10,
    groupRekeyIntervalSeconds: { type: 'integer', minimum: 1, maximum: 86400 },
    fastRoamingEnabled: { type: 'boolean' },
    passphrase: { type: 'string', minLength: 8, maxLength: 63 },
    pmfMode: { type: 'string', values: ['REQUIRED', 'OPTIONAL'] },
    saeConfiguration: saeConfiguration16,
    wpa3FastRoamingEnabled: { type: 'boolean' },
  },
  required: ['type', 'passphrase', 'pmfMode', 'saeConfiguration', 'wpa3FastRoamingEnabled'],
};
const radiusConfiguration19: Schema = {
  type: 'object',
  fields: {
    profileId: { type: 'string' },
    nasId: nasId7,
    macAuthenticationConfiguration: macAuthenticationConfiguration9,
  },
  required: ['nasId', 'profileId'],
};
const securityConfigurationVariant20: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    radiusConfiguration: radiusConfiguration19,
    groupRekeyIntervalSeconds: { type: 'integer', minimum: 1, maximum: 86400 },
    fastRoamingEnabled: { type: 'boolean' },
    coaEnabled: { type: 'boolean' },
    pmfMode: { type: 'string', values: ['REQUIRED', 'OPTIONAL'] },
  },
  required: ['type', 'coaEnabled', 'radiusConfiguration'],
};
const securityConfigurationVariant21: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    radiusConfiguration: radiusConfiguration19,
    groupRekeyIntervalSeconds: { type: 'integer', minimum: 1, maximum: 86400 },
    fastRoamingEnabled: { type: 'boolean' },
    coaEnabled: { type: 'boolean' },
    securityMode: { type: 'string', values: ['DEFAULT', 'HIGH_SECURITY_192_BIT'] },
  },
  required: ['type', 'coaEnabled', 'radiusConfiguration', 'securityMode'],
};
const securityConfigurationVariant22: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    radiusConfiguration: radiusConfiguration19,
    groupRekeyIntervalSeconds: { type: 'integer', minimum: 1, maximum: 86400 },
    fastRoamingEnabled: { type: 'boolean' },
    coaEnabled: { type: 'boolean' },
    pmfMode: { type: 'string', values: ['REQUIRED', 'OPTIONAL'] },
    wpa3FastRoamingEnabled: { type: 'boolean' },
  },
  required: ['type', 'coaEnabled', 'pmfMode', 'radiusConfiguration', 'wpa3FastRoamingEnabled'],
};
const securityConfiguration23: Schema = {
  type: 'object',
  tag: 'type',
  variants: {
    OPEN: securityConfigurationVariant12,
    WPA2_PERSONAL: securityConfigurationVariant15,
    WPA3_PERSONAL: securityConfigurationVariant17,
    WPA2_WPA3_PERSONAL: securityConfigurationVariant18,
    WPA2_ENTERPRISE: securityConfigurationVariant20,
    WPA3_ENTERPRISE: securityConfigurationVariant21,
    WPA2_WPA3_ENTERPRISE: securityConfigurationVariant22,
  },
};
const broadcastingDeviceFilterVariant24: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    deviceIds: { type: 'array', minItems: 1, unique: true, items: { type: 'string' } },
  },
  required: ['type', 'deviceIds'],
};
const broadcastingDeviceFilterVariant25: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    deviceTagIds: { type: 'array', minItems: 1, unique: true, items: { type: 'string' } },
  },
  required: ['type', 'deviceTagIds'],
};
const broadcastingDeviceFilter26: Schema = {
  type: 'object',
  tag: 'type',
  variants: {
    DEVICES: broadcastingDeviceFilterVariant24,
    DEVICE_TAGS: broadcastingDeviceFilterVariant25,
  },
};
const mdnsProxyConfigurationVariant27: Schema = {
  type: 'object',
  fields: { mode: { type: 'string' } },
  required: ['mode'],
};
const name28: Schema = {
  type: 'string',
  values: [
    'AMAZON_DEVICES',
    'ANDROID_TV_REMOTE',
    'APPLE_AIR_DROP',
    'APPLE_AIR_PLAY',
    'APPLE_FILE_SHARING',
    'APPLE_ICHAT',
    'APPLE_ITUNES',
    'AQARA',
    'BOSE',
    'DNS_SERVICE_DISCOVERY',
    'FTP_SERVERS',
    'GOOGLE_CHROMECAST',
    'HOMEKIT',
    'MATTER_NETWORK',
    'PHILIPS_HUE',
    'PRINTERS',
    'ROKU',
    'SCANNERS',
    'SHELLY',
    'SONOS',
    'SPOTIFY_CONNECT',
    'SSH_SERVERS',
    'TIME_CAPSULE',
    'WEB_SERVERS',
    'WINDOWS_FILE_SHARING_SAMBA',
  ],
};
const serviceFilterItemVariant29: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, name: name28 },
  required: ['type', 'name'],
};
const serviceFilterItemVariant30: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    name: { type: 'string', minLength: 1 },
    typeDomain: { type: 'string', minLength: 1 },
  },
  required: ['type', 'name', 'typeDomain'],
};
const serviceFilterItem31: Schema = {
  type: 'object',
  tag: 'type',
  variants: { PREDEFINED: serviceFilterItemVariant29, CUSTOM: serviceFilterItemVariant30 },
};
const serviceFilter32: Schema = { type: 'array', minItems: 1, items: serviceFilterItem31 };
const policiesItemVariant33: Schema = {
  type: 'object',
  fields: {
    action: { type: 'string' },
    deviceFilter: broadcastingDeviceFilter26,
    serviceFilter: serviceFilter32,
    bridgingNetworkIds: { type: 'array', minItems: 1, unique: true, items: { type: 'string' } },
  },
  required: ['action'],
};
const policiesItemVariant34: Schema = {
  type: 'object',
  fields: { action: { type: 'string' }, deviceFilter: broadcastingDeviceFilter26 },
  required: ['action'],
};
const policiesItem35: Schema = {
  type: 'object',
  tag: 'action',
  variants: { ALLOW: policiesItemVariant33, BLOCK: policiesItemVariant34 },
};
const policies36: Schema = { type: 'array', minItems: 1, items: policiesItem35 };
const mdnsProxyConfigurationVariant37: Schema = {
  type: 'object',
  fields: { mode: { type: 'string' }, policies: policies36 },
  required: ['mode', 'policies'],
};
const mdnsProxyConfiguration38: Schema = {
  type: 'object',
  tag: 'mode',
  variants: { AUTO: mdnsProxyConfigurationVariant27, CUSTOM: mdnsProxyConfigurationVariant37 },
};
const sourceMacAddressFilter39: Schema = {
  type: 'array',
  minItems: 0,
  maxItems: 256,
  unique: true,
  items: { type: 'string' },
};
const multicastFilteringPolicyVariant40: Schema = {
  type: 'object',
  fields: { action: { type: 'string' }, sourceMacAddressFilter: sourceMacAddressFilter39 },
  required: ['action', 'sourceMacAddressFilter'],
};
const multicastFilteringPolicyVariant41: Schema = {
  type: 'object',
  fields: { action: { type: 'string' } },
  required: ['action'],
};
const multicastFilteringPolicy42: Schema = {
  type: 'object',
  tag: 'action',
  variants: { ALLOW: multicastFilteringPolicyVariant40, BLOCK: multicastFilteringPolicyVariant41 },
};
const __443: Schema = {
  type: 'integer',
  values: [1000, 2000, 5500, 6000, 9000, 11000, 12000, 24000],
};
const basicDataRateKbpsByFrequencyGHz44: Schema = {
  type: 'object',
  fields: { '5': { type: 'integer', values: [6000, 9000, 12000, 24000] }, '2.4': __443 },
  required: ['2.4', '5'],
};
const macAddressFilter45: Schema = {
  type: 'array',
  minItems: 0,
  maxItems: 512,
  unique: true,
  items: { type: 'string' },
};
const clientFilteringPolicy46: Schema = {
  type: 'object',
  fields: {
    action: { type: 'string', values: ['ALLOW', 'BLOCK'] },
    macAddressFilter: macAddressFilter45,
  },
  required: ['action', 'macAddressFilter'],
};
const day47: Schema = { type: 'string', values: ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'] };
const daysItemVariant48: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, day: day47 },
  required: ['day', 'type'],
};
const timeRangesItem49: Schema = {
  type: 'object',
  fields: { startTime: { type: 'string' }, endTime: { type: 'string' } },
  required: ['endTime', 'startTime'],
};
const timeRanges50: Schema = { type: 'array', minItems: 1, items: timeRangesItem49 };
const daysItemVariant51: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, day: day47, timeRanges: timeRanges50 },
  required: ['day', 'type', 'timeRanges'],
};
const daysItem52: Schema = {
  type: 'object',
  tag: 'type',
  variants: { ALL_DAY: daysItemVariant48, TIME_RANGE: daysItemVariant51 },
};
const days53: Schema = { type: 'array', minItems: 1, items: daysItem52 };
const blackoutScheduleConfiguration54: Schema = {
  type: 'object',
  fields: { days: days53 },
  required: ['days'],
};
const broadcastingFrequenciesGHz55: Schema = {
  type: 'array',
  minItems: 1,
  unique: true,
  items: { type: 'number', values: [2.4, 5, 6] },
};
const hotspotConfiguration56: Schema = {
  type: 'object',
  tag: 'type',
  variants: { CAPTIVE_PORTAL: networkVariant1, PASSPOINT: networkVariant1 },
};
const dtimPeriodByFrequencyGHzOverride57: Schema = {
  type: 'object',
  fields: {
    '5': { type: 'integer', minimum: 1, maximum: 255 },
    '6': { type: 'integer', minimum: 1, maximum: 255 },
    '2.4': { type: 'integer', minimum: 1, maximum: 255 },
  },
  required: ['2.4', '5', '6'],
};
const dnsAssistanceConfigurationVariant58: Schema = {
  type: 'object',
  fields: {
    mode: { type: 'string' },
    servers: { type: 'array', minItems: 0, maxItems: 2, items: { type: 'string' } },
  },
  required: ['mode', 'servers'],
};
const dnsAssistanceConfiguration59: Schema = {
  type: 'object',
  tag: 'mode',
  variants: { AUTO: mdnsProxyConfigurationVariant27, MANUAL: dnsAssistanceConfigurationVariant58 },
};
const handoffSuggestionsConfiguration60: Schema = {
  type: 'object',
  fields: {
    band5GHzRssiThreshold: { type: 'integer', minimum: -80, maximum: -60 },
    band6GHzRssiThreshold: { type: 'integer', minimum: -90, maximum: -70 },
  },
};
const bodyVariant61: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    name: { type: 'string' },
    network: network3,
    enabled: { type: 'boolean' },
    securityConfiguration: securityConfiguration23,
    broadcastingDeviceFilter: broadcastingDeviceFilter26,
    mdnsProxyConfiguration: mdnsProxyConfiguration38,
    multicastFilteringPolicy: multicastFilteringPolicy42,
    multicastToUnicastConversionEnabled: { type: 'boolean' },
    clientIsolationEnabled: { type: 'boolean' },
    hideName: { type: 'boolean' },
    uapsdEnabled: { type: 'boolean' },
    channel2gLockedTo6: { type: 'boolean' },
    dtimPeriod2gLockedTo3: { type: 'boolean' },
    basicDataRateKbpsByFrequencyGHz: basicDataRateKbpsByFrequencyGHz44,
    clientFilteringPolicy: clientFilteringPolicy46,
    blackoutScheduleConfiguration: blackoutScheduleConfiguration54,
    broadcastingFrequenciesGHz: broadcastingFrequenciesGHz55,
    hotspotConfiguration: hotspotConfiguration56,
    mloEnabled: { type: 'boolean' },
    bandSteeringEnabled: { type: 'boolean' },
    arpProxyEnabled: { type: 'boolean' },
    bssTransitionEnabled: { type: 'boolean' },
    advertiseDeviceName: { type: 'boolean' },
    dtimPeriodByFrequencyGHzOverride: dtimPeriodByFrequencyGHzOverride57,
    dnsAssistanceConfiguration: dnsAssistanceConfiguration59,
    handoffSuggestionsConfiguration: handoffSuggestionsConfiguration60,
  },
  required: [
    'channel2gLockedTo6',
    'clientIsolationEnabled',
    'dtimPeriod2gLockedTo3',
    'enabled',
    'hideName',
    'multicastToUnicastConversionEnabled',
    'name',
    'securityConfiguration',
    'type',
    'uapsdEnabled',
    'advertiseDeviceName',
    'arpProxyEnabled',
    'broadcastingFrequenciesGHz',
    'bssTransitionEnabled',
  ],
};
const bodyVariant62: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    name: { type: 'string' },
    network: network3,
    enabled: { type: 'boolean' },
    securityConfiguration: securityConfiguration23,
    broadcastingDeviceFilter: broadcastingDeviceFilter26,
    mdnsProxyConfiguration: mdnsProxyConfiguration38,
    multicastFilteringPolicy: multicastFilteringPolicy42,
    multicastToUnicastConversionEnabled: { type: 'boolean' },
    clientIsolationEnabled: { type: 'boolean' },
    hideName: { type: 'boolean' },
    uapsdEnabled: { type: 'boolean' },
    channel2gLockedTo6: { type: 'boolean' },
    dtimPeriod2gLockedTo3: { type: 'boolean' },
    basicDataRateKbpsByFrequencyGHz: basicDataRateKbpsByFrequencyGHz44,
    clientFilteringPolicy: clientFilteringPolicy46,
    blackoutScheduleConfiguration: blackoutScheduleConfiguration54,
  },
  required: [
    'channel2gLockedTo6',
    'clientIsolationEnabled',
    'dtimPeriod2gLockedTo3',
    'enabled',
    'hideName',
    'multicastToUnicastConversionEnabled',
    'name',
    'securityConfiguration',
    'type',
    'uapsdEnabled',
  ],
};
const body63: Schema = {
  type: 'object',
  tag: 'type',
  variants: { STANDARD: bodyVariant61, IOT_OPTIMIZED: bodyVariant62 },
};
const itemsItemVariant64: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, value: { type: 'integer', minimum: 1, maximum: 65535 } },
  required: ['type', 'value'],
};
const itemsItemVariant65: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    start: { type: 'integer', minimum: 1, maximum: 65535 },
    stop: { type: 'integer', minimum: 1, maximum: 65535 },
  },
  required: ['type', 'start', 'stop'],
};
const itemsItem66: Schema = {
  type: 'object',
  tag: 'type',
  variants: { PORT_NUMBER: itemsItemVariant64, PORT_NUMBER_RANGE: itemsItemVariant65 },
};
const items67: Schema = { type: 'array', minItems: 1, items: itemsItem66 };
const bodyVariant68: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, name: { type: 'string', minLength: 1 }, items: items67 },
  required: ['name', 'type', 'items'],
};
const itemsItemVariant69: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, start: { type: 'string' }, stop: { type: 'string' } },
  required: ['type', 'start', 'stop'],
};
const itemsItem70: Schema = {
  type: 'object',
  tag: 'type',
  variants: {
    IP_ADDRESS: nasIdVariant6,
    SUBNET: nasIdVariant6,
    IP_ADDRESS_RANGE: itemsItemVariant69,
  },
};
const items71: Schema = { type: 'array', minItems: 1, items: itemsItem70 };
const bodyVariant72: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, name: { type: 'string', minLength: 1 }, items: items71 },
  required: ['name', 'type', 'items'],
};
const itemsItem73: Schema = {
  type: 'object',
  tag: 'type',
  variants: { IP_ADDRESS: nasIdVariant6, SUBNET: nasIdVariant6 },
};
const items74: Schema = { type: 'array', minItems: 1, items: itemsItem73 };
const bodyVariant75: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, name: { type: 'string', minLength: 1 }, items: items74 },
  required: ['name', 'type', 'items'],
};
const body76: Schema = {
  type: 'object',
  tag: 'type',
  variants: { PORTS: bodyVariant68, IPV4_ADDRESSES: bodyVariant72, IPV6_ADDRESSES: bodyVariant75 },
};
const dhcpGuarding77: Schema = {
  type: 'object',
  fields: {
    trustedDhcpServerIpAddresses: { type: 'array', minItems: 1, items: { type: 'string' } },
  },
  required: ['trustedDhcpServerIpAddresses'],
};
const bodyVariant78: Schema = {
  type: 'object',
  fields: {
    management: { type: 'string' },
    name: { type: 'string' },
    enabled: { type: 'boolean' },
    vlanId: { type: 'integer', minimum: 1, maximum: 4009 },
    dhcpGuarding: dhcpGuarding77,
  },
  required: ['enabled', 'management', 'name', 'vlanId'],
};
const ipAddressRange79: Schema = {
  type: 'object',
  fields: { start: { type: 'string' }, stop: { type: 'string' } },
  required: ['start', 'stop'],
};
const pxeConfiguration80: Schema = {
  type: 'object',
  fields: { serverIpAddress: { type: 'string' }, filename: { type: 'string', minLength: 1 } },
  required: ['filename', 'serverIpAddress'],
};
const dhcpConfigurationVariant81: Schema = {
  type: 'object',
  fields: {
    mode: { type: 'string' },
    ipAddressRange: ipAddressRange79,
    gatewayIpAddressOverride: { type: 'string' },
    dnsServerIpAddressesOverride: {
      type: 'array',
      minItems: 1,
      maxItems: 4,
      items: { type: 'string' },
    },
    leaseTimeSeconds: { type: 'integer', minimum: 0, maximum: 31536000 },
    domainName: { type: 'string' },
    pingConflictDetectionEnabled: { type: 'boolean' },
    pxeConfiguration: pxeConfiguration80,
    ntpServerIpAddresses: { type: 'array', minItems: 1, maxItems: 2, items: { type: 'string' } },
    option43Value: { type: 'string' },
    tftpServerAddress: { type: 'string' },
    timeOffsetSeconds: { type: 'integer', minimum: -86400, maximum: 86400 },
    wpadUrl: { type: 'string' },
    winsServerIpAddresses: { type: 'array', minItems: 1, maxItems: 2, items: { type: 'string' } },
  },
  required: ['mode', 'ipAddressRange', 'leaseTimeSeconds', 'pingConflictDetectionEnabled'],
};
const dhcpConfigurationVariant82: Schema = {
  type: 'object',
  fields: {
    mode: { type: 'string' },
    dhcpServerIpAddresses: { type: 'array', minItems: 1, items: { type: 'string' } },
  },
  required: ['mode', 'dhcpServerIpAddresses'],
};
const dhcpConfiguration83: Schema = {
  type: 'object',
  tag: 'mode',
  variants: { SERVER: dhcpConfigurationVariant81, RELAY: dhcpConfigurationVariant82 },
};
const natOutboundIpAddressConfigurationItemVariant84: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    wanInterfaceId: { type: 'string' },
    ipAddressSelectionMode: { type: 'string', values: ['MAIN', 'ALL'] },
  },
  required: ['type', 'wanInterfaceId', 'ipAddressSelectionMode'],
};
const ipAddressSelectorsItem85: Schema = {
  type: 'object',
  tag: 'type',
  variants: { IP_ADDRESS: nasIdVariant6, IP_ADDRESS_RANGE: itemsItemVariant69 },
};
const ipAddressSelectors86: Schema = {
  type: 'array',
  minItems: 1,
  items: ipAddressSelectorsItem85,
};
const natOutboundIpAddressConfigurationItemVariant87: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    wanInterfaceId: { type: 'string' },
    ipAddressSelectors: ipAddressSelectors86,
  },
  required: ['type', 'wanInterfaceId', 'ipAddressSelectors'],
};
const natOutboundIpAddressConfigurationItem88: Schema = {
  type: 'object',
  tag: 'type',
  variants: {
    AUTO: natOutboundIpAddressConfigurationItemVariant84,
    STATIC: natOutboundIpAddressConfigurationItemVariant87,
  },
};
const natOutboundIpAddressConfiguration89: Schema = {
  type: 'array',
  minItems: 1,
  items: natOutboundIpAddressConfigurationItem88,
};
const ipv4Configuration90: Schema = {
  type: 'object',
  fields: {
    autoScaleEnabled: { type: 'boolean' },
    hostIpAddress: { type: 'string' },
    prefixLength: { type: 'integer', minimum: 8, maximum: 30 },
    additionalHostIpSubnets: {
      type: 'array',
      minItems: 1,
      maxItems: 64,
      items: { type: 'string' },
    },
    dhcpConfiguration: dhcpConfiguration83,
    natOutboundIpAddressConfiguration: natOutboundIpAddressConfiguration89,
  },
  required: ['autoScaleEnabled', 'hostIpAddress', 'prefixLength'],
};
const dhcpConfiguration91: Schema = {
  type: 'object',
  fields: {
    ipAddressSuffixRange: ipAddressRange79,
    leaseTimeSeconds: { type: 'integer', minimum: 0, maximum: 31536000 },
  },
  required: ['ipAddressSuffixRange', 'leaseTimeSeconds'],
};
const clientAddressAssignment92: Schema = {
  type: 'object',
  fields: { dhcpConfiguration: dhcpConfiguration91, slaacEnabled: { type: 'boolean' } },
  required: ['slaacEnabled'],
};
const routerAdvertisement93: Schema = {
  type: 'object',
  fields: { priority: { type: 'string', values: ['LOW', 'MEDIUM', 'HIGH'] } },
  required: ['priority'],
};
const ipv6ConfigurationVariant94: Schema = {
  type: 'object',
  fields: {
    interfaceType: { type: 'string' },
    clientAddressAssignment: clientAddressAssignment92,
    routerAdvertisement: routerAdvertisement93,
    dnsServerIpAddressesOverride: {
      type: 'array',
      minItems: 1,
      maxItems: 4,
      items: { type: 'string' },
    },
    additionalHostIpSubnets: { type: 'array', minItems: 1, maxItems: 4, items: { type: 'string' } },
    prefixDelegationWanInterfaceId: { type: 'string' },
  },
  required: ['clientAddressAssignment', 'interfaceType', 'prefixDelegationWanInterfaceId'],
};
const ipv6ConfigurationVariant95: Schema = {
  type: 'object',
  fields: {
    interfaceType: { type: 'string' },
    clientAddressAssignment: clientAddressAssignment92,
    routerAdvertisement: routerAdvertisement93,
    dnsServerIpAddressesOverride: {
      type: 'array',
      minItems: 1,
      maxItems: 4,
      items: { type: 'string' },
    },
    additionalHostIpSubnets: { type: 'array', minItems: 1, maxItems: 4, items: { type: 'string' } },
    hostIpAddress: { type: 'string' },
    prefixLength: { type: 'integer', minimum: 64, maximum: 127 },
  },
  required: ['clientAddressAssignment', 'interfaceType', 'hostIpAddress', 'prefixLength'],
};
const ipv6Configuration96: Schema = {
  type: 'object',
  tag: 'interfaceType',
  variants: { PREFIX_DELEGATION: ipv6ConfigurationVariant94, STATIC: ipv6ConfigurationVariant95 },
};
const bodyVariant97: Schema = {
  type: 'object',
  fields: {
    management: { type: 'string' },
    name: { type: 'string' },
    enabled: { type: 'boolean' },
    vlanId: { type: 'integer', minimum: 1, maximum: 4009 },
    dhcpGuarding: dhcpGuarding77,
    isolationEnabled: { type: 'boolean' },
    cellularBackupEnabled: { type: 'boolean' },
    zoneId: { type: 'string' },
    internetAccessEnabled: { type: 'boolean' },
    mdnsForwardingEnabled: { type: 'boolean' },
    ipv4Configuration: ipv4Configuration90,
    ipv6Configuration: ipv6Configuration96,
  },
  required: [
    'enabled',
    'management',
    'name',
    'vlanId',
    'cellularBackupEnabled',
    'internetAccessEnabled',
    'ipv4Configuration',
    'isolationEnabled',
  ],
};
const dhcpConfigurationVariant98: Schema = {
  type: 'object',
  fields: {
    mode: { type: 'string' },
    ipAddressRange: ipAddressRange79,
    gatewayIpAddressOverride: { type: 'string' },
    dnsServerIpAddressesOverride: {
      type: 'array',
      minItems: 1,
      maxItems: 4,
      items: { type: 'string' },
    },
    leaseTimeSeconds: { type: 'integer', minimum: 0, maximum: 31536000 },
    domainName: { type: 'string' },
  },
  required: ['mode', 'ipAddressRange', 'leaseTimeSeconds'],
};
const dhcpConfiguration99: Schema = {
  type: 'object',
  tag: 'mode',
  variants: { SERVER: dhcpConfigurationVariant98, RELAY: dhcpConfigurationVariant82 },
};
const ipv4Configuration100: Schema = {
  type: 'object',
  fields: {
    autoScaleEnabled: { type: 'boolean' },
    hostIpAddress: { type: 'string' },
    prefixLength: { type: 'integer', minimum: 8, maximum: 30 },
    additionalHostIpSubnets: {
      type: 'array',
      minItems: 1,
      maxItems: 64,
      items: { type: 'string' },
    },
    dhcpConfiguration: dhcpConfiguration99,
  },
  required: ['autoScaleEnabled', 'hostIpAddress', 'prefixLength'],
};
const bodyVariant101: Schema = {
  type: 'object',
  fields: {
    management: { type: 'string' },
    name: { type: 'string' },
    enabled: { type: 'boolean' },
    vlanId: { type: 'integer', minimum: 1, maximum: 4009 },
    dhcpGuarding: dhcpGuarding77,
    isolationEnabled: { type: 'boolean' },
    cellularBackupEnabled: { type: 'boolean' },
    deviceId: { type: 'string' },
    ipv4Configuration: ipv4Configuration100,
  },
  required: [
    'enabled',
    'management',
    'name',
    'vlanId',
    'cellularBackupEnabled',
    'deviceId',
    'ipv4Configuration',
    'isolationEnabled',
  ],
};
const body102: Schema = {
  type: 'object',
  tag: 'management',
  variants: { UNMANAGED: bodyVariant78, GATEWAY: bodyVariant97, SWITCH: bodyVariant101 },
};
const body103: Schema = {
  type: 'object',
  fields: {
    name: { type: 'string' },
    networkIds: { type: 'array', minItems: 0, items: { type: 'string' } },
  },
  required: ['name', 'networkIds'],
};
const actionVariant104: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, allowReturnTraffic: { type: 'boolean' } },
  required: ['type', 'allowReturnTraffic'],
};
const action105: Schema = {
  type: 'object',
  tag: 'type',
  variants: { ALLOW: actionVariant104, BLOCK: networkVariant1, REJECT: networkVariant1 },
};
const items106: Schema = { type: 'array', minItems: 1, unique: true, items: itemsItem66 };
const portFilterVariant107: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, matchOpposite: { type: 'boolean' }, items: items106 },
  required: ['matchOpposite', 'type', 'items'],
};
const portFilterVariant108: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    matchOpposite: { type: 'boolean' },
    trafficMatchingListId: { type: 'string' },
  },
  required: ['matchOpposite', 'type', 'trafficMatchingListId'],
};
const portFilter109: Schema = {
  type: 'object',
  tag: 'type',
  variants: { PORTS: portFilterVariant107, TRAFFIC_MATCHING_LIST: portFilterVariant108 },
};
const trafficFilterVariant110: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, portFilter: portFilter109 },
  required: ['type', 'portFilter'],
};
const networkFilter111: Schema = {
  type: 'object',
  fields: {
    networkIds: { type: 'array', minItems: 1, unique: true, items: { type: 'string' } },
    matchOpposite: { type: 'boolean' },
  },
  required: ['matchOpposite', 'networkIds'],
};
const trafficFilterVariant112: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    networkFilter: networkFilter111,
    macAddressFilter: { type: 'string' },
    portFilter: portFilter109,
  },
  required: ['type', 'networkFilter'],
};
const macAddressFilter113: Schema = {
  type: 'object',
  fields: { macAddresses: { type: 'array', minItems: 1, unique: true, items: { type: 'string' } } },
  required: ['macAddresses'],
};
const trafficFilterVariant114: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    macAddressFilter: macAddressFilter113,
    portFilter: portFilter109,
  },
  required: ['type', 'macAddressFilter'],
};
const items115: Schema = { type: 'array', minItems: 1, unique: true, items: itemsItem70 };
const ipAddressFilterVariant116: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, matchOpposite: { type: 'boolean' }, items: items115 },
  required: ['matchOpposite', 'type', 'items'],
};
const ipAddressFilter117: Schema = {
  type: 'object',
  tag: 'type',
  variants: {
    IP_ADDRESSES: ipAddressFilterVariant116,
    TRAFFIC_MATCHING_LIST: portFilterVariant108,
  },
};
const trafficFilterVariant118: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    ipAddressFilter: ipAddressFilter117,
    macAddressFilter: { type: 'string' },
    portFilter: portFilter109,
  },
  required: ['type', 'ipAddressFilter'],
};
const ipv6IidFilter119: Schema = {
  type: 'object',
  fields: { ipv6Iid: { type: 'string', minLength: 1 }, matchOpposite: { type: 'boolean' } },
  required: ['ipv6Iid', 'matchOpposite'],
};
const trafficFilterVariant120: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    ipv6IidFilter: ipv6IidFilter119,
    macAddressFilter: { type: 'string' },
    portFilter: portFilter109,
  },
  required: ['type', 'ipv6IidFilter'],
};
const regionsItem121: Schema = {
  type: 'string',
  values: [
    'AD',
    'AE',
    'AF',
    'AG',
    'AI',
    'AL',
    'AM',
    'AO',
    'AQ',
    'AR',
    'AS',
    'AT',
    'AU',
    'AW',
    'AX',
    'AZ',
    'BA',
    'BB',
    'BD',
    'BE',
    'BF',
    'BG',
    'BH',
    'BI',
    'BJ',
    'BL',
    'BM',
    'BN',
    'BO',
    'BQ',
    'BR',
    'BS',
    'BT',
    'BW',
    'BY',
    'BZ',
    'CA',
    'CC',
    'CD',
    'CF',
    'CG',
    'CH',
    'CI',
    'CK',
    'CL',
    'CM',
    'CN',
    'CO',
    'CR',
    'CU',
    'CV',
    'CW',
    'CX',
    'CY',
    'CZ',
    'DE',
    'DJ',
    'DK',
    'DM',
    'DO',
    'DZ',
    'EC',
    'EE',
    'EG',
    'EH',
    'ER',
    'ES',
    'ET',
    'FI',
    'FJ',
    'FK',
    'FM',
    'FO',
    'FR',
    'GA',
    'GB',
    'GD',
    'GE',
    'GF',
    'GG',
    'GH',
    'GI',
    'GL',
    'GM',
    'GN',
    'GP',
    'GQ',
    'GR',
    'GS',
    'GT',
    'GU',
    'GW',
    'GY',
    'HK',
    'HN',
    'HR',
    'HT',
    'HU',
    'ID',
    'IE',
    'IL',
    'IM',
    'IN',
    'IO',
    'IQ',
    'IR',
    'IS',
    'IT',
    'JE',
    'JM',
    'JO',
    'JP',
    'KE',
    'KG',
    'KH',
    'KI',
    'KM',
    'KN',
    'KP',
    'KR',
    'KW',
    'KY',
    'KZ',
    'LA',
    'LB',
    'LC',
    'LI',
    'LK',
    'LR',
    'LS',
    'LT',
    'LU',
    'LV',
    'LY',
    'MA',
    'MC',
    'MD',
    'ME',
    'MF',
    'MG',
    'MH',
    'MK',
    'ML',
    'MM',
    'MN',
    'MO',
    'MP',
    'MQ',
    'MR',
    'MS',
    'MT',
    'MU',
    'MV',
    'MW',
    'MX',
    'MY',
    'MZ',
    'NA',
    'NC',
    'NE',
    'NF',
    'NG',
    'NI',
    'NL',
    'NO',
    'NP',
    'NR',
    'NU',
    'NZ',
    'OM',
    'PA',
    'PE',
    'PF',
    'PG',
    'PH',
    'PK',
    'PL',
    'PM',
    'PN',
    'PR',
    'PS',
    'PT',
    'PW',
    'PY',
    'QA',
    'RE',
    'RO',
    'RS',
    'RU',
    'RW',
    'SA',
    'SB',
    'SC',
    'SD',
    'SE',
    'SG',
    'SH',
    'SI',
    'SJ',
    'SK',
    'SL',
    'SM',
    'SN',
    'SO',
    'SR',
    'SS',
    'ST',
    'SV',
    'SX',
    'SY',
    'SZ',
    'TC',
    'TD',
    'TF',
    'TG',
    'TH',
    'TJ',
    'TK',
    'TL',
    'TM',
    'TN',
    'TO',
    'TR',
    'TT',
    'TV',
    'TW',
    'TZ',
    'UA',
    'UG',
    'UM',
    'US',
    'UY',
    'UZ',
    'VA',
    'VC',
    'VE',
    'VG',
    'VI',
    'VN',
    'VU',
    'WF',
    'WS',
    'XK',
    'YE',
    'YT',
    'ZA',
    'ZM',
    'ZW',
  ],
};
const regions122: Schema = { type: 'array', minItems: 1, unique: true, items: regionsItem121 };
const regionFilter123: Schema = {
  type: 'object',
  fields: { regions: regions122 },
  required: ['regions'],
};
const trafficFilterVariant124: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, regionFilter: regionFilter123, portFilter: portFilter109 },
  required: ['type', 'regionFilter'],
};
const vpnServerFilter125: Schema = {
  type: 'object',
  fields: {
    vpnServerIds: { type: 'array', minItems: 1, unique: true, items: { type: 'string' } },
    matchOpposite: { type: 'boolean' },
  },
  required: ['matchOpposite', 'vpnServerIds'],
};
const trafficFilterVariant126: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    vpnServerFilter: vpnServerFilter125,
    portFilter: portFilter109,
  },
  required: ['type', 'vpnServerFilter'],
};
const siteToSiteVpnTunnelFilter127: Schema = {
  type: 'object',
  fields: { siteToSiteVpnTunnelId: { type: 'string' } },
  required: ['siteToSiteVpnTunnelId'],
};
const trafficFilterVariant128: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    siteToSiteVpnTunnelFilter: siteToSiteVpnTunnelFilter127,
    portFilter: portFilter109,
  },
  required: ['type', 'siteToSiteVpnTunnelFilter'],
};
const trafficFilter129: Schema = {
  type: 'object',
  tag: 'type',
  variants: {
    PORT: trafficFilterVariant110,
    NETWORK: trafficFilterVariant112,
    MAC_ADDRESS: trafficFilterVariant114,
    IP_ADDRESS: trafficFilterVariant118,
    IPV6_IID: trafficFilterVariant120,
    REGION: trafficFilterVariant124,
    VPN_SERVER: trafficFilterVariant126,
    SITE_TO_SITE_VPN_TUNNEL: trafficFilterVariant128,
  },
};
const source130: Schema = {
  type: 'object',
  fields: { zoneId: { type: 'string' }, trafficFilter: trafficFilter129 },
  required: ['zoneId'],
};
const trafficFilterVariant131: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, networkFilter: networkFilter111, portFilter: portFilter109 },
  required: ['type', 'networkFilter'],
};
const trafficFilterVariant132: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    ipAddressFilter: ipAddressFilter117,
    portFilter: portFilter109,
  },
  required: ['type', 'ipAddressFilter'],
};
const trafficFilterVariant133: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, ipv6IidFilter: ipv6IidFilter119, portFilter: portFilter109 },
  required: ['type', 'ipv6IidFilter'],
};
const domainFilterVariant134: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    domains: { type: 'array', minItems: 1, unique: true, items: { type: 'string' } },
  },
  required: ['type', 'domains'],
};
const domainFilter135: Schema = {
  type: 'object',
  tag: 'type',
  variants: { DOMAINS: domainFilterVariant134 },
};
const trafficFilterVariant136: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, domainFilter: domainFilter135, portFilter: portFilter109 },
  required: ['type', 'domainFilter'],
};
const applicationIds137: Schema = {
  type: 'array',
  minItems: 1,
  maxItems: 100,
  unique: true,
  items: { type: 'integer', format: 'int32' },
};
const applicationFilter138: Schema = {
  type: 'object',
  fields: { applicationIds: applicationIds137 },
  required: ['applicationIds'],
};
const trafficFilterVariant139: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    applicationFilter: applicationFilter138,
    portFilter: portFilter109,
  },
  required: ['type', 'applicationFilter'],
};
const applicationCategoryIds140: Schema = {
  type: 'array',
  minItems: 1,
  unique: true,
  items: { type: 'integer', format: 'int32' },
};
const applicationCategoryFilter141: Schema = {
  type: 'object',
  fields: { applicationCategoryIds: applicationCategoryIds140 },
  required: ['applicationCategoryIds'],
};
const trafficFilterVariant142: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    applicationCategoryFilter: applicationCategoryFilter141,
    portFilter: portFilter109,
  },
  required: ['type', 'applicationCategoryFilter'],
};
const trafficFilter143: Schema = {
  type: 'object',
  tag: 'type',
  variants: {
    PORT: trafficFilterVariant110,
    NETWORK: trafficFilterVariant131,
    IP_ADDRESS: trafficFilterVariant132,
    IPV6_IID: trafficFilterVariant133,
    REGION: trafficFilterVariant124,
    VPN_SERVER: trafficFilterVariant126,
    SITE_TO_SITE_VPN_TUNNEL: trafficFilterVariant128,
    DOMAIN: trafficFilterVariant136,
    APPLICATION: trafficFilterVariant139,
    APPLICATION_CATEGORY: trafficFilterVariant142,
  },
};
const destination144: Schema = {
  type: 'object',
  fields: { zoneId: { type: 'string' }, trafficFilter: trafficFilter143 },
  required: ['zoneId'],
};
const typenameFilter145: Schema = {
  type: 'string',
  values: [
    'ADDRESS_MASK_REPLY',
    'ADDRESS_MASK_REQUEST',
    'COMMUNICATION_PROHIBITED',
    'DESTINATION_UNREACHABLE',
    'ECHO_REPLY',
    'ECHO_REQUEST',
    'FRAGMENTATION_NEEDED',
    'HOST_PRECEDENCE_VIOLATION',
    'HOST_PROHIBITED',
    'HOST_REDIRECT',
    'HOST_UNKNOWN',
    'HOST_UNREACHABLE',
    'IP_HEADER_BAD',
    'NETWORK_PROHIBITED',
    'NETWORK_REDIRECT',
    'NETWORK_UNKNOWN',
    'NETWORK_UNREACHABLE',
    'PARAMETER_PROBLEM',
    'PORT_UNREACHABLE',
    'PRECEDENCE_CUTOFF',
    'PROTOCOL_UNREACHABLE',
    'REDIRECT',
    'REQUIRED_OPTION_MISSING',
    'ROUTER_ADVERTISEMENT',
    'ROUTER_SOLICITATION',
    'SOURCE_QUENCH',
    'SOURCE_ROUTE_FAILED',
    'TIME_EXCEEDED',
    'TIMESTAMP_REPLY',
    'TIMESTAMP_REQUEST',
    'TOS_HOST_REDIRECT',
    'TOS_HOST_UNREACHABLE',
    'TOS_NETWORK_REDIRECT',
    'TOS_NETWORK_UNREACHABLE',
    'TTL_ZERO_DURING_REASSEMBLY',
    'TTL_ZERO_DURING_TRANSIT',
  ],
};
const protocolVariant146: Schema = {
  type: 'object',
  fields: { name: { type: 'string' }, typenameFilter: typenameFilter145 },
};
const protocol147: Schema = {
  type: 'object',
  tag: 'name',
  variants: {
    icmp: protocolVariant146,
    ICMP: protocolVariant146,
    ah: { type: 'object', fields: { name: { type: 'string' } } },
    AH: { type: 'object', fields: { name: { type: 'string' } } },
    AX_25: { type: 'object', fields: { name: { type: 'string' } } },
    dccp: { type: 'object', fields: { name: { type: 'string' } } },
    DCCP: { type: 'object', fields: { name: { type: 'string' } } },
    ddp: { type: 'object', fields: { name: { type: 'string' } } },
    DDP: { type: 'object', fields: { name: { type: 'string' } } },
    egp: { type: 'object', fields: { name: { type: 'string' } } },
    EGP: { type: 'object', fields: { name: { type: 'string' } } },
    eigrp: { type: 'object', fields: { name: { type: 'string' } } },
    EIGRP: { type: 'object', fields: { name: { type: 'string' } } },
    encap: { type: 'object', fields: { name: { type: 'string' } } },
    ENCAP: { type: 'object', fields: { name: { type: 'string' } } },
    esp: { type: 'object', fields: { name: { type: 'string' } } },
    ESP: { type: 'object', fields: { name: { type: 'string' } } },
    etherip: { type: 'object', fields: { name: { type: 'string' } } },
    ETHERIP: { type: 'object', fields: { name: { type: 'string' } } },
    fc: { type: 'object', fields: { name: { type: 'string' } } },
    FC: { type: 'object', fields: { name: { type: 'string' } } },
    ggp: { type: 'object', fields: { name: { type: 'string' } } },
    GGP: { type: 'object', fields: { name: { type: 'string' } } },
    gre: { type: 'object', fields: { name: { type: 'string' } } },
    GRE: { type: 'object', fields: { name: { type: 'string' } } },
    hip: { type: 'object', fields: { name: { type: 'string' } } },
    HIP: { type: 'object', fields: { name: { type: 'string' } } },
    hmp: { type: 'object', fields: { name: { type: 'string' } } },
    HMP: { type: 'object', fields: { name: { type: 'string' } } },
    IDPR_CMTP: { type: 'object', fields: { name: { type: 'string' } } },
    idrp: { type: 'object', fields: { name: { type: 'string' } } },
    IDRP: { type: 'object', fields: { name: { type: 'string' } } },
    igmp: { type: 'object', fields: { name: { type: 'string' } } },
    IGMP: { type: 'object', fields: { name: { type: 'string' } } },
    igp: { type: 'object', fields: { name: { type: 'string' } } },
    IGP: { type: 'object', fields: { name: { type: 'string' } } },
    ip: { type: 'object', fields: { name: { type: 'string' } } },
    IP: { type: 'object', fields: { name: { type: 'string' } } },
    ipcomp: { type: 'object', fields: { name: { type: 'string' } } },
    IPCOMP: { type: 'object', fields: { name: { type: 'string' } } },
    ipencap: { type: 'object', fields: { name: { type: 'string' } } },
    IPENCAP: { type: 'object', fields: { name: { type: 'string' } } },
    ipip: { type: 'object', fields: { name: { type: 'string' } } },
    IPIP: { type: 'object', fields: { name: { type: 'string' } } },
    isis: { type: 'object', fields: { name: { type: 'string' } } },
    ISIS: { type: 'object', fields: { name: { type: 'string' } } },
    ISO_TP4: { type: 'object', fields: { name: { type: 'string' } } },
    l2tp: { type: 'object', fields: { name: { type: 'string' } } },
    L2TP: { type: 'object', fields: { name: { type: 'string' } } },
    manet: { type: 'object', fields: { name: { type: 'string' } } },
    MANET: { type: 'object', fields: { name: { type: 'string' } } },
    MOBILITY_HEADER: { type: 'object', fields: { name: { type: 'string' } } },
    MPLS_IN_IP: { type: 'object', fields: { name: { type: 'string' } } },
    ospf: { type: 'object', fields: { name: { type: 'string' } } },
    OSPF: { type: 'object', fields: { name: { type: 'string' } } },
    pim: { type: 'object', fields: { name: { type: 'string' } } },
    PIM: { type: 'object', fields: { name: { type: 'string' } } },
    pup: { type: 'object', fields: { name: { type: 'string' } } },
    PUP: { type: 'object', fields: { name: { type: 'string' } } },
    rdp: { type: 'object', fields: { name: { type: 'string' } } },
    RDP: { type: 'object', fields: { name: { type: 'string' } } },
    rohc: { type: 'object', fields: { name: { type: 'string' } } },
    ROHC: { type: 'object', fields: { name: { type: 'string' } } },
    rspf: { type: 'object', fields: { name: { type: 'string' } } },
    RSPF: { type: 'object', fields: { name: { type: 'string' } } },
    rsvp: { type: 'object', fields: { name: { type: 'string' } } },
    RSVP: { type: 'object', fields: { name: { type: 'string' } } },
    sctp: { type: 'object', fields: { name: { type: 'string' } } },
    SCTP: { type: 'object', fields: { name: { type: 'string' } } },
    shim6: { type: 'object', fields: { name: { type: 'string' } } },
    SHIM6: { type: 'object', fields: { name: { type: 'string' } } },
    skip: { type: 'object', fields: { name: { type: 'string' } } },
    SKIP: { type: 'object', fields: { name: { type: 'string' } } },
    st: { type: 'object', fields: { name: { type: 'string' } } },
    ST: { type: 'object', fields: { name: { type: 'string' } } },
    tcp: { type: 'object', fields: { name: { type: 'string' } } },
    TCP: { type: 'object', fields: { name: { type: 'string' } } },
    udp: { type: 'object', fields: { name: { type: 'string' } } },
    UDP: { type: 'object', fields: { name: { type: 'string' } } },
    udplite: { type: 'object', fields: { name: { type: 'string' } } },
    UDPLITE: { type: 'object', fields: { name: { type: 'string' } } },
    vmtp: { type: 'object', fields: { name: { type: 'string' } } },
    VMTP: { type: 'object', fields: { name: { type: 'string' } } },
    vrrp: { type: 'object', fields: { name: { type: 'string' } } },
    VRRP: { type: 'object', fields: { name: { type: 'string' } } },
    wesp: { type: 'object', fields: { name: { type: 'string' } } },
    WESP: { type: 'object', fields: { name: { type: 'string' } } },
    XNS_IDP: { type: 'object', fields: { name: { type: 'string' } } },
    xtp: { type: 'object', fields: { name: { type: 'string' } } },
    XTP: { type: 'object', fields: { name: { type: 'string' } } },
  },
};
const protocolFilterVariant148: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, protocol: protocol147, matchOpposite: { type: 'boolean' } },
  required: ['type', 'matchOpposite', 'protocol'],
};
const protocolFilterVariant149: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    protocolNumber: { type: 'integer', minimum: 0, maximum: 255 },
    matchOpposite: { type: 'boolean' },
  },
  required: ['type', 'matchOpposite', 'protocolNumber'],
};
const presetVariant150: Schema = {
  type: 'object',
  fields: { name: { type: 'string' } },
  required: ['name'],
};
const preset151: Schema = { type: 'object', tag: 'name', variants: { TCP_UDP: presetVariant150 } };
const protocolFilterVariant152: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, preset: preset151 },
  required: ['type', 'preset'],
};
const protocolFilter153: Schema = {
  type: 'object',
  tag: 'type',
  variants: {
    NAMED_PROTOCOL: protocolFilterVariant148,
    PROTOCOL_NUMBER: protocolFilterVariant149,
    PRESET: protocolFilterVariant152,
  },
};
const ipProtocolScopeVariant154: Schema = {
  type: 'object',
  fields: { ipVersion: { type: 'string' }, protocolFilter: protocolFilter153 },
  required: ['ipVersion'],
};
const typenameFilter155: Schema = {
  type: 'string',
  values: [
    'ADDRESS_UNREACHABLE',
    'BAD_HEADER',
    'BEYOND_SCOPE',
    'COMMUNICATION_PROHIBITED',
    'DESTINATION_UNREACHABLE',
    'ECHO_REPLY',
    'ECHO_REQUEST',
    'FAILED_POLICY',
    'NEIGHBOR_ADVERTISEMENT',
    'NEIGHBOR_SOLICITATION',
    'NO_ROUTE',
    'PACKET_TOO_BIG',
    'PARAMETER_PROBLEM',
    'PORT_UNREACHABLE',
    'REDIRECT',
    'REJECT_ROUTE',
    'ROUTER_ADVERTISEMENT',
    'ROUTER_SOLICITATION',
    'TIME_EXCEEDED',
    'TTL_ZERO_DURING_REASSEMBLY',
    'TTL_ZERO_DURING_TRANSIT',
    'UNKNOWN_HEADER_TYPE',
    'UNKNOWN_OPTION',
  ],
};
const protocolVariant156: Schema = {
  type: 'object',
  fields: { name: { type: 'string' }, typenameFilter: typenameFilter155 },
};
const protocol157: Schema = {
  type: 'object',
  tag: 'name',
  variants: {
    icmpv6: protocolVariant156,
    ICMPV6: protocolVariant156,
    ah: { type: 'object', fields: { name: { type: 'string' } } },
    AH: { type: 'object', fields: { name: { type: 'string' } } },
    dccp: { type: 'object', fields: { name: { type: 'string' } } },
    DCCP: { type: 'object', fields: { name: { type: 'string' } } },
    eigrp: { type: 'object', fields: { name: { type: 'string' } } },
    EIGRP: { type: 'object', fields: { name: { type: 'string' } } },
    esp: { type: 'object', fields: { name: { type: 'string' } } },
    ESP: { type: 'object', fields: { name: { type: 'string' } } },
    gre: { type: 'object', fields: { name: { type: 'string' } } },
    GRE: { type: 'object', fields: { name: { type: 'string' } } },
    ipcomp: { type: 'object', fields: { name: { type: 'string' } } },
    IPCOMP: { type: 'object', fields: { name: { type: 'string' } } },
    ipv6: { type: 'object', fields: { name: { type: 'string' } } },
    IPV6: { type: 'object', fields: { name: { type: 'string' } } },
    IPV6_FRAG: { type: 'object', fields: { name: { type: 'string' } } },
    IPV6_NONXT: { type: 'object', fields: { name: { type: 'string' } } },
    IPV6_OPTS: { type: 'object', fields: { name: { type: 'string' } } },
    IPV6_ROUTE: { type: 'object', fields: { name: { type: 'string' } } },
    isis: { type: 'object', fields: { name: { type: 'string' } } },
    ISIS: { type: 'object', fields: { name: { type: 'string' } } },
    l2tp: { type: 'object', fields: { name: { type: 'string' } } },
    L2TP: { type: 'object', fields: { name: { type: 'string' } } },
    manet: { type: 'object', fields: { name: { type: 'string' } } },
    MANET: { type: 'object', fields: { name: { type: 'string' } } },
    MOBILITY_HEADER: { type: 'object', fields: { name: { type: 'string' } } },
    MPLS_IN_IP: { type: 'object', fields: { name: { type: 'string' } } },
    ospf: { type: 'object', fields: { name: { type: 'string' } } },
    OSPF: { type: 'object', fields: { name: { type: 'string' } } },
    pim: { type: 'object', fields: { name: { type: 'string' } } },
    PIM: { type: 'object', fields: { name: { type: 'string' } } },
    rsvp: { type: 'object', fields: { name: { type: 'string' } } },
    RSVP: { type: 'object', fields: { name: { type: 'string' } } },
    sctp: { type: 'object', fields: { name: { type: 'string' } } },
    SCTP: { type: 'object', fields: { name: { type: 'string' } } },
    shim6: { type: 'object', fields: { name: { type: 'string' } } },
    SHIM6: { type: 'object', fields: { name: { type: 'string' } } },
    tcp: { type: 'object', fields: { name: { type: 'string' } } },
    TCP: { type: 'object', fields: { name: { type: 'string' } } },
    udp: { type: 'object', fields: { name: { type: 'string' } } },
    UDP: { type: 'object', fields: { name: { type: 'string' } } },
    vrrp: { type: 'object', fields: { name: { type: 'string' } } },
    VRRP: { type: 'object', fields: { name: { type: 'string' } } },
  },
};
const protocolFilterVariant158: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, protocol: protocol157, matchOpposite: { type: 'boolean' } },
  required: ['type', 'matchOpposite', 'protocol'],
};
const protocolFilter159: Schema = {
  type: 'object',
  tag: 'type',
  variants: {
    NAMED_PROTOCOL: protocolFilterVariant158,
    PROTOCOL_NUMBER: protocolFilterVariant149,
    PRESET: protocolFilterVariant152,
  },
};
const ipProtocolScopeVariant160: Schema = {
  type: 'object',
  fields: { ipVersion: { type: 'string' }, protocolFilter: protocolFilter159 },
  required: ['ipVersion'],
};
const protocol161: Schema = {
  type: 'object',
  tag: 'name',
  variants: {
    ah: presetVariant150,
    AH: presetVariant150,
    dccp: presetVariant150,
    DCCP: presetVariant150,
    eigrp: presetVariant150,
    EIGRP: presetVariant150,
    esp: presetVariant150,
    ESP: presetVariant150,
    gre: presetVariant150,
    GRE: presetVariant150,
    ipcomp: presetVariant150,
    IPCOMP: presetVariant150,
    isis: presetVariant150,
    ISIS: presetVariant150,
    l2tp: presetVariant150,
    L2TP: presetVariant150,
    manet: presetVariant150,
    MANET: presetVariant150,
    MOBILITY_HEADER: presetVariant150,
    MPLS_IN_IP: presetVariant150,
    ospf: presetVariant150,
    OSPF: presetVariant150,
    pim: presetVariant150,
    PIM: presetVariant150,
    rsvp: presetVariant150,
    RSVP: presetVariant150,
    sctp: presetVariant150,
    SCTP: presetVariant150,
    shim6: presetVariant150,
    SHIM6: presetVariant150,
    tcp: presetVariant150,
    TCP: presetVariant150,
    udp: presetVariant150,
    UDP: presetVariant150,
    vrrp: presetVariant150,
    VRRP: presetVariant150,
  },
};
const protocolFilterVariant162: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, protocol: protocol161, matchOpposite: { type: 'boolean' } },
  required: ['type', 'matchOpposite', 'protocol'],
};
const protocolFilter163: Schema = {
  type: 'object',
  tag: 'type',
  variants: {
    NAMED_PROTOCOL: protocolFilterVariant162,
    PROTOCOL_NUMBER: protocolFilterVariant149,
    PRESET: protocolFilterVariant152,
  },
};
const ipProtocolScopeVariant164: Schema = {
  type: 'object',
  fields: { ipVersion: { type: 'string' }, protocolFilter: protocolFilter163 },
  required: ['ipVersion'],
};
const ipProtocolScope165: Schema = {
  type: 'object',
  tag: 'ipVersion',
  variants: {
    IPV4: ipProtocolScopeVariant154,
    IPV6: ipProtocolScopeVariant160,
    IPV4_AND_IPV6: ipProtocolScopeVariant164,
  },
};
const connectionStateFilter166: Schema = {
  type: 'array',
  minItems: 1,
  unique: true,
  items: { type: 'string', values: ['NEW', 'INVALID', 'ESTABLISHED', 'RELATED'] },
};
const timeFilter167: Schema = {
  type: 'object',
  fields: { startTime: { type: 'string' }, stopTime: { type: 'string' } },
  required: ['startTime', 'stopTime'],
};
const scheduleVariant168: Schema = {
  type: 'object',
  fields: { mode: { type: 'string' }, timeFilter: timeFilter167 },
  required: ['mode', 'timeFilter'],
};
const repeatOnDaysItem169: Schema = {
  type: 'string',
  values: ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'],
};
const repeatOnDays170: Schema = {
  type: 'array',
  minItems: 1,
  unique: true,
  items: repeatOnDaysItem169,
};
const scheduleVariant171: Schema = {
  type: 'object',
  fields: { mode: { type: 'string' }, timeFilter: timeFilter167, repeatOnDays: repeatOnDays170 },
  required: ['mode', 'repeatOnDays'],
};
const scheduleVariant172: Schema = {
  type: 'object',
  fields: {
    mode: { type: 'string' },
    timeFilter: timeFilter167,
    date: { type: 'string', format: 'date' },
  },
  required: ['mode', 'date', 'timeFilter'],
};
const scheduleVariant173: Schema = {
  type: 'object',
  fields: {
    mode: { type: 'string' },
    timeFilter: timeFilter167,
    repeatOnDays: repeatOnDays170,
    startDate: { type: 'string', format: 'date' },
    stopDate: { type: 'string', format: 'date' },
  },
  required: ['mode', 'repeatOnDays', 'startDate', 'stopDate'],
};
const schedule174: Schema = {
  type: 'object',
  tag: 'mode',
  variants: {
    EVERY_DAY: scheduleVariant168,
    EVERY_WEEK: scheduleVariant171,
    ONE_TIME_ONLY: scheduleVariant172,
    CUSTOM: scheduleVariant173,
  },
};
const body175: Schema = {
  type: 'object',
  fields: {
    enabled: { type: 'boolean' },
    name: { type: 'string', minLength: 1 },
    description: { type: 'string' },
    action: action105,
    source: source130,
    destination: destination144,
    ipProtocolScope: ipProtocolScope165,
    connectionStateFilter: connectionStateFilter166,
    ipsecFilter: { type: 'string', values: ['MATCH_ENCRYPTED', 'MATCH_NOT_ENCRYPTED'] },
    loggingEnabled: { type: 'boolean' },
    schedule: schedule174,
  },
  required: [
    'action',
    'destination',
    'enabled',
    'ipProtocolScope',
    'loggingEnabled',
    'name',
    'source',
  ],
};
const bodyVariant176: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    enabled: { type: 'boolean' },
    domain: { type: 'string', minLength: 1, maxLength: 127 },
    ipv4Address: { type: 'string' },
    ttlSeconds: { type: 'integer', minimum: 0, maximum: 86400 },
  },
  required: ['enabled', 'type', 'domain', 'ipv4Address', 'ttlSeconds'],
};
const bodyVariant177: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    enabled: { type: 'boolean' },
    domain: { type: 'string', minLength: 1, maxLength: 127 },
    ipv6Address: { type: 'string' },
    ttlSeconds: { type: 'integer', minimum: 0, maximum: 86400 },
  },
  required: ['enabled', 'type', 'domain', 'ipv6Address', 'ttlSeconds'],
};
const bodyVariant178: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    enabled: { type: 'boolean' },
    domain: { type: 'string', minLength: 1, maxLength: 127 },
    targetDomain: { type: 'string', minLength: 1, maxLength: 127 },
    ttlSeconds: { type: 'integer', minimum: 0, maximum: 604800 },
  },
  required: ['enabled', 'type', 'domain', 'targetDomain', 'ttlSeconds'],
};
const bodyVariant179: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    enabled: { type: 'boolean' },
    domain: { type: 'string', minLength: 1, maxLength: 127 },
    mailServerDomain: { type: 'string', minLength: 1, maxLength: 127 },
    priority: { type: 'integer', minimum: 0, maximum: 65535 },
  },
  required: ['enabled', 'type', 'domain', 'mailServerDomain', 'priority'],
};
const bodyVariant180: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    enabled: { type: 'boolean' },
    domain: { type: 'string', minLength: 1, maxLength: 127 },
    text: { type: 'string', minLength: 1, maxLength: 1024 },
  },
  required: ['enabled', 'type', 'domain', 'text'],
};
const bodyVariant181: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    enabled: { type: 'boolean' },
    domain: { type: 'string', minLength: 1, maxLength: 127 },
    serverDomain: { type: 'string', minLength: 1, maxLength: 127 },
    service: { type: 'string' },
    protocol: { type: 'string' },
    port: { type: 'integer', minimum: 0, maximum: 65535 },
    priority: { type: 'integer', minimum: 0, maximum: 65535 },
    weight: { type: 'integer', minimum: 0, maximum: 65535 },
  },
  required: [
    'enabled',
    'type',
    'domain',
    'port',
    'priority',
    'protocol',
    'serverDomain',
    'service',
    'weight',
  ],
};
const bodyVariant182: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    enabled: { type: 'boolean' },
    domain: { type: 'string', minLength: 1, maxLength: 127 },
    ipAddress: { type: 'string' },
  },
  required: ['enabled', 'type', 'domain', 'ipAddress'],
};
const body183: Schema = {
  type: 'object',
  tag: 'type',
  variants: {
    A_RECORD: bodyVariant176,
    AAAA_RECORD: bodyVariant177,
    CNAME_RECORD: bodyVariant178,
    MX_RECORD: bodyVariant179,
    TXT_RECORD: bodyVariant180,
    SRV_RECORD: bodyVariant181,
    FORWARD_DOMAIN: bodyVariant182,
  },
};
const enforcingDeviceFilter184: Schema = {
  type: 'object',
  tag: 'type',
  variants: { DEVICES: broadcastingDeviceFilterVariant24 },
};
const portFilter185: Schema = {
  type: 'array',
  minimum: 1,
  maximum: 65535,
  minItems: 1,
  unique: true,
  items: { type: 'integer', minimum: 1, maximum: 65535 },
};
const sourceFilterVariant186: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    ipAddressesOrSubnets: { type: 'array', minItems: 1, items: { type: 'string', minLength: 1 } },
    portFilter: portFilter185,
  },
  required: ['type', 'ipAddressesOrSubnets'],
};
const sourceFilterVariant187: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    networkIds: { type: 'array', minItems: 1, unique: true, items: { type: 'string' } },
    portFilter: portFilter185,
  },
  required: ['type', 'networkIds'],
};
const sourceFilterVariant188: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, portFilter: portFilter185 },
  required: ['type', 'portFilter'],
};
const sourceFilter189: Schema = {
  type: 'object',
  tag: 'type',
  variants: {
    IP_ADDRESSES_OR_SUBNETS: sourceFilterVariant186,
    NETWORKS: sourceFilterVariant187,
    PORTS: sourceFilterVariant188,
  },
};
const protocolFilter190: Schema = {
  type: 'array',
  minItems: 1,
  unique: true,
  items: { type: 'string', values: ['TCP', 'UDP'] },
};
const bodyVariant191: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    enabled: { type: 'boolean' },
    name: { type: 'string', minLength: 1 },
    description: { type: 'string' },
    action: { type: 'string', values: ['ALLOW', 'BLOCK'] },
    enforcingDeviceFilter: enforcingDeviceFilter184,
    sourceFilter: sourceFilter189,
    destinationFilter: sourceFilter189,
    protocolFilter: protocolFilter190,
  },
  required: ['action', 'enabled', 'name', 'type'],
};
const sourceFilterVariant192: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    macAddresses: { type: 'array', minItems: 1, items: { type: 'string' } },
    prefixLength: { type: 'integer', minimum: 1, maximum: 48 },
  },
  required: ['type', 'macAddresses'],
};
const sourceFilter193: Schema = {
  type: 'object',
  tag: 'type',
  variants: { MAC_ADDRESSES: sourceFilterVariant192 },
};
const bodyVariant194: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    enabled: { type: 'boolean' },
    name: { type: 'string', minLength: 1 },
    description: { type: 'string' },
    action: { type: 'string', values: ['ALLOW', 'BLOCK'] },
    enforcingDeviceFilter: enforcingDeviceFilter184,
    sourceFilter: sourceFilter193,
    destinationFilter: sourceFilter193,
    networkIdFilter: { type: 'string' },
  },
  required: ['action', 'enabled', 'name', 'type', 'networkIdFilter'],
};
const body195: Schema = {
  type: 'object',
  tag: 'type',
  variants: { IPV4: bodyVariant191, MAC: bodyVariant194 },
};
const body196: Schema = {
  type: 'object',
  fields: {
    count: { type: 'integer', minimum: 1, maximum: 1000 },
    name: { type: 'string' },
    authorizedGuestLimit: { type: 'integer', minimum: 1 },
    timeLimitMinutes: { type: 'integer', minimum: 1, maximum: 1000000 },
    dataUsageLimitMBytes: { type: 'integer', minimum: 1, maximum: 1048576 },
    rxRateLimitKbps: { type: 'integer', minimum: 2, maximum: 100000 },
    txRateLimitKbps: { type: 'integer', minimum: 2, maximum: 100000 },
  },
  required: ['name', 'timeLimitMinutes'],
};
const securityConfigurationVariant197: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, radiusConfiguration: radiusConfiguration10 },
  required: ['type'],
};
const securityConfiguration198: Schema = {
  type: 'object',
  tag: 'type',
  variants: {
    OPEN: securityConfigurationVariant197,
    WPA2_PERSONAL: securityConfigurationVariant15,
    WPA3_PERSONAL: securityConfigurationVariant17,
    WPA2_WPA3_PERSONAL: securityConfigurationVariant18,
    WPA2_ENTERPRISE: securityConfigurationVariant20,
    WPA3_ENTERPRISE: securityConfigurationVariant21,
    WPA2_WPA3_ENTERPRISE: securityConfigurationVariant22,
  },
};
const name199: Schema = {
  type: 'string',
  values: [
    'AMAZON_DEVICES',
    'ANDROID_TV_REMOTE',
    'APPLE_AIR_DROP',
    'APPLE_AIR_PLAY',
    'APPLE_FILE_SHARING',
    'APPLE_ICHAT',
    'APPLE_ITUNES',
    'AQARA',
    'BOSE',
    'DNS_SERVICE_DISCOVERY',
    'FTP_SERVERS',
    'GOOGLE_CHROMECAST',
    'HOMEKIT',
    'MATTER_NETWORK',
    'PHILIPS_HUE',
    'PRINTERS',
    'ROKU',
    'SCANNERS',
    'SONOS',
    'SPOTIFY_CONNECT',
    'SSH_SERVERS',
    'TIME_CAPSULE',
    'WEB_SERVERS',
    'WINDOWS_FILE_SHARING_SAMBA',
  ],
};
const serviceFilterItemVariant200: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, name: name199 },
  required: ['type', 'name'],
};
const serviceFilterItemVariant201: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, name: { type: 'string' }, typeDomain: { type: 'string' } },
  required: ['type', 'name', 'typeDomain'],
};
const serviceFilterItem202: Schema = {
  type: 'object',
  tag: 'type',
  variants: { PREDEFINED: serviceFilterItemVariant200, CUSTOM: serviceFilterItemVariant201 },
};
const serviceFilter203: Schema = { type: 'array', minItems: 1, items: serviceFilterItem202 };
const policiesItemVariant204: Schema = {
  type: 'object',
  fields: {
    action: { type: 'string' },
    deviceFilter: broadcastingDeviceFilter26,
    serviceFilter: serviceFilter203,
    bridgingNetworkIds: { type: 'array', minItems: 1, unique: true, items: { type: 'string' } },
  },
  required: ['action'],
};
const policiesItem205: Schema = {
  type: 'object',
  tag: 'action',
  variants: { ALLOW: policiesItemVariant204, BLOCK: policiesItemVariant34 },
};
const policies206: Schema = { type: 'array', minItems: 1, items: policiesItem205 };
const mdnsProxyConfigurationVariant207: Schema = {
  type: 'object',
  fields: { mode: { type: 'string' }, policies: policies206 },
  required: ['mode', 'policies'],
};
const mdnsProxyConfiguration208: Schema = {
  type: 'object',
  tag: 'mode',
  variants: { AUTO: mdnsProxyConfigurationVariant27, CUSTOM: mdnsProxyConfigurationVariant207 },
};
const sourceMacAddressFilter209: Schema = {
  type: 'array',
  minItems: 1,
  maxItems: 256,
  unique: true,
  items: { type: 'string' },
};
const multicastFilteringPolicyVariant210: Schema = {
  type: 'object',
  fields: { action: { type: 'string' }, sourceMacAddressFilter: sourceMacAddressFilter209 },
  required: ['action', 'sourceMacAddressFilter'],
};
const multicastFilteringPolicy211: Schema = {
  type: 'object',
  tag: 'action',
  variants: { ALLOW: multicastFilteringPolicyVariant210, BLOCK: multicastFilteringPolicyVariant41 },
};
const macAddressFilter212: Schema = {
  type: 'array',
  minItems: 1,
  maxItems: 512,
  unique: true,
  items: { type: 'string' },
};
const clientFilteringPolicy213: Schema = {
  type: 'object',
  fields: {
    action: { type: 'string', values: ['ALLOW', 'BLOCK'] },
    macAddressFilter: macAddressFilter212,
  },
  required: ['action', 'macAddressFilter'],
};
const broadcastingFrequenciesGHz214: Schema = {
  type: 'array',
  minItems: 1,
  unique: true,
  items: { type: 'string', values: ['2.4', '5', '6'] },
};
const bodyVariant215: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    name: { type: 'string' },
    network: network3,
    enabled: { type: 'boolean' },
    securityConfiguration: securityConfiguration198,
    broadcastingDeviceFilter: broadcastingDeviceFilter26,
    mdnsProxyConfiguration: mdnsProxyConfiguration208,
    multicastFilteringPolicy: multicastFilteringPolicy211,
    multicastToUnicastConversionEnabled: { type: 'boolean' },
    clientIsolationEnabled: { type: 'boolean' },
    hideName: { type: 'boolean' },
    uapsdEnabled: { type: 'boolean' },
    basicDataRateKbpsByFrequencyGHz: basicDataRateKbpsByFrequencyGHz44,
    clientFilteringPolicy: clientFilteringPolicy213,
    blackoutScheduleConfiguration: blackoutScheduleConfiguration54,
    broadcastingFrequenciesGHz: broadcastingFrequenciesGHz214,
    hotspotConfiguration: hotspotConfiguration56,
    mloEnabled: { type: 'boolean' },
    bandSteeringEnabled: { type: 'boolean' },
    arpProxyEnabled: { type: 'boolean' },
    bssTransitionEnabled: { type: 'boolean' },
    dtimPeriodByFrequencyGHzOverride: dtimPeriodByFrequencyGHzOverride57,
  },
  required: [
    'clientIsolationEnabled',
    'enabled',
    'hideName',
    'multicastToUnicastConversionEnabled',
    'name',
    'securityConfiguration',
    'type',
    'uapsdEnabled',
    'arpProxyEnabled',
    'broadcastingFrequenciesGHz',
    'bssTransitionEnabled',
  ],
};
const bodyVariant216: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    name: { type: 'string' },
    network: network3,
    enabled: { type: 'boolean' },
    securityConfiguration: securityConfiguration198,
    broadcastingDeviceFilter: broadcastingDeviceFilter26,
    mdnsProxyConfiguration: mdnsProxyConfiguration208,
    multicastFilteringPolicy: multicastFilteringPolicy211,
    multicastToUnicastConversionEnabled: { type: 'boolean' },
    clientIsolationEnabled: { type: 'boolean' },
    hideName: { type: 'boolean' },
    uapsdEnabled: { type: 'boolean' },
    basicDataRateKbpsByFrequencyGHz: basicDataRateKbpsByFrequencyGHz44,
    clientFilteringPolicy: clientFilteringPolicy213,
    blackoutScheduleConfiguration: blackoutScheduleConfiguration54,
  },
  required: [
    'clientIsolationEnabled',
    'enabled',
    'hideName',
    'multicastToUnicastConversionEnabled',
    'name',
    'securityConfiguration',
    'type',
    'uapsdEnabled',
  ],
};
const body217: Schema = {
  type: 'object',
  tag: 'type',
  variants: { STANDARD: bodyVariant215, IOT_OPTIMIZED: bodyVariant216 },
};
const bodyVariant218: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, name: { type: 'string' }, items: items67 },
  required: ['name', 'type', 'items'],
};
const bodyVariant219: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, name: { type: 'string' }, items: items71 },
  required: ['name', 'type', 'items'],
};
const bodyVariant220: Schema = {
  type: 'object',
  fields: { type: { type: 'string' }, name: { type: 'string' }, items: items74 },
  required: ['name', 'type', 'items'],
};
const body221: Schema = {
  type: 'object',
  tag: 'type',
  variants: {
    PORTS: bodyVariant218,
    IPV4_ADDRESSES: bodyVariant219,
    IPV6_ADDRESSES: bodyVariant220,
  },
};
const bodyVariant222: Schema = {
  type: 'object',
  fields: {
    management: { type: 'string' },
    name: { type: 'string' },
    enabled: { type: 'boolean' },
    vlanId: { type: 'integer', minimum: 2, maximum: 4000 },
    dhcpGuarding: dhcpGuarding77,
  },
  required: ['enabled', 'management', 'name', 'vlanId'],
};
const pxeConfiguration223: Schema = {
  type: 'object',
  fields: { serverIpAddress: { type: 'string' }, filename: { type: 'string' } },
  required: ['filename', 'serverIpAddress'],
};
const dhcpConfigurationVariant224: Schema = {
  type: 'object',
  fields: {
    mode: { type: 'string' },
    ipAddressRange: ipAddressRange79,
    gatewayIpAddressOverride: { type: 'string' },
    dnsServerIpAddressesOverride: {
      type: 'array',
      minItems: 1,
      maxItems: 4,
      items: { type: 'string' },
    },
    leaseTimeSeconds: { type: 'integer', minimum: 0, maximum: 31536000 },
    domainName: { type: 'string' },
    pingConflictDetectionEnabled: { type: 'boolean' },
    pxeConfiguration: pxeConfiguration223,
    ntpServerIpAddresses: { type: 'array', minItems: 1, maxItems: 2, items: { type: 'string' } },
    option43Value: { type: 'string' },
    tftpServerAddress: { type: 'string' },
    timeOffsetSeconds: { type: 'integer', minimum: -86400, maximum: 86400 },
    wpadUrl: { type: 'string' },
    winsServerIpAddresses: { type: 'array', minItems: 1, maxItems: 2, items: { type: 'string' } },
  },
  required: ['mode', 'ipAddressRange', 'leaseTimeSeconds', 'pingConflictDetectionEnabled'],
};
const dhcpConfiguration225: Schema = {
  type: 'object',
  tag: 'mode',
  variants: { SERVER: dhcpConfigurationVariant224, RELAY: dhcpConfigurationVariant82 },
};
const ipv4Configuration226: Schema = {
  type: 'object',
  fields: {
    autoScaleEnabled: { type: 'boolean' },
    hostIpAddress: { type: 'string' },
    prefixLength: { type: 'integer', minimum: 8, maximum: 30 },
    additionalHostIpSubnets: {
      type: 'array',
      minItems: 1,
      maxItems: 64,
      items: { type: 'string' },
    },
    dhcpConfiguration: dhcpConfiguration225,
    natOutboundIpAddressConfiguration: natOutboundIpAddressConfiguration89,
  },
  required: ['autoScaleEnabled', 'hostIpAddress', 'prefixLength'],
};
const bodyVariant227: Schema = {
  type: 'object',
  fields: {
    management: { type: 'string' },
    name: { type: 'string' },
    enabled: { type: 'boolean' },
    vlanId: { type: 'integer', minimum: 2, maximum: 4000 },
    dhcpGuarding: dhcpGuarding77,
    isolationEnabled: { type: 'boolean' },
    cellularBackupEnabled: { type: 'boolean' },
    zoneId: { type: 'string' },
    internetAccessEnabled: { type: 'boolean' },
    mdnsForwardingEnabled: { type: 'boolean' },
    ipv4Configuration: ipv4Configuration226,
    ipv6Configuration: ipv6Configuration96,
  },
  required: [
    'enabled',
    'management',
    'name',
    'vlanId',
    'cellularBackupEnabled',
    'internetAccessEnabled',
    'ipv4Configuration',
    'isolationEnabled',
    'mdnsForwardingEnabled',
    'zoneId',
  ],
};
const bodyVariant228: Schema = {
  type: 'object',
  fields: {
    management: { type: 'string' },
    name: { type: 'string' },
    enabled: { type: 'boolean' },
    vlanId: { type: 'integer', minimum: 2, maximum: 4000 },
    dhcpGuarding: dhcpGuarding77,
    isolationEnabled: { type: 'boolean' },
    cellularBackupEnabled: { type: 'boolean' },
    deviceId: { type: 'string' },
    ipv4Configuration: ipv4Configuration100,
  },
  required: [
    'enabled',
    'management',
    'name',
    'vlanId',
    'cellularBackupEnabled',
    'deviceId',
    'ipv4Configuration',
    'isolationEnabled',
  ],
};
const body229: Schema = {
  type: 'object',
  tag: 'management',
  variants: { UNMANAGED: bodyVariant222, GATEWAY: bodyVariant227, SWITCH: bodyVariant228 },
};
const body230: Schema = {
  type: 'object',
  fields: { name: { type: 'string' }, networkIds: { type: 'array', minItems: 0, items: {} } },
  required: ['name', 'networkIds'],
};
const portFilter231: Schema = {
  type: 'array',
  minimum: 1,
  minItems: 1,
  items: { type: 'integer', format: 'int32' },
};
const sourceFilterVariant232: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    ipAddressesOrSubnets: { type: 'array', minItems: 1, items: { type: 'string' } },
    portFilter: portFilter231,
  },
  required: ['type', 'ipAddressesOrSubnets'],
};
const sourceFilterVariant233: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    networkIds: { type: 'array', minItems: 1, unique: true, items: { type: 'string' } },
  },
  required: ['type', 'networkIds'],
};
const sourceFilter234: Schema = {
  type: 'object',
  tag: 'type',
  variants: { IP_ADDRESSES_OR_SUBNETS: sourceFilterVariant232, NETWORKS: sourceFilterVariant233 },
};
const bodyVariant235: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    enabled: { type: 'boolean' },
    name: { type: 'string' },
    description: { type: 'string' },
    action: { type: 'string', values: ['ALLOW', 'BLOCK'] },
    enforcingDeviceFilter: enforcingDeviceFilter184,
    index: { type: 'integer', minimum: 0, format: 'int32' },
    sourceFilter: sourceFilter234,
    destinationFilter: sourceFilter234,
    protocolFilter: protocolFilter190,
  },
  required: ['action', 'enabled', 'index', 'name', 'type'],
};
const bodyVariant236: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    enabled: { type: 'boolean' },
    name: { type: 'string' },
    description: { type: 'string' },
    action: { type: 'string', values: ['ALLOW', 'BLOCK'] },
    enforcingDeviceFilter: enforcingDeviceFilter184,
    index: { type: 'integer', minimum: 0, format: 'int32' },
    sourceFilter: sourceFilter193,
    destinationFilter: sourceFilter193,
    networkIdFilter: { type: 'string' },
  },
  required: ['action', 'enabled', 'index', 'name', 'type', 'networkIdFilter'],
};
const body237: Schema = {
  type: 'object',
  tag: 'type',
  variants: { IPV4: bodyVariant235, MAC: bodyVariant236 },
};
const serviceFilterItem238: Schema = {
  type: 'object',
  tag: 'type',
  variants: { PREDEFINED: serviceFilterItemVariant200, CUSTOM: serviceFilterItemVariant30 },
};
const serviceFilter239: Schema = { type: 'array', minItems: 1, items: serviceFilterItem238 };
const policiesItemVariant240: Schema = {
  type: 'object',
  fields: {
    action: { type: 'string' },
    deviceFilter: broadcastingDeviceFilter26,
    serviceFilter: serviceFilter239,
    bridgingNetworkIds: { type: 'array', minItems: 1, unique: true, items: { type: 'string' } },
  },
  required: ['action'],
};
const policiesItem241: Schema = {
  type: 'object',
  tag: 'action',
  variants: { ALLOW: policiesItemVariant240, BLOCK: policiesItemVariant34 },
};
const policies242: Schema = { type: 'array', minItems: 1, items: policiesItem241 };
const mdnsProxyConfigurationVariant243: Schema = {
  type: 'object',
  fields: { mode: { type: 'string' }, policies: policies242 },
  required: ['mode', 'policies'],
};
const mdnsProxyConfiguration244: Schema = {
  type: 'object',
  tag: 'mode',
  variants: { AUTO: mdnsProxyConfigurationVariant27, CUSTOM: mdnsProxyConfigurationVariant243 },
};
const bodyVariant245: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    name: { type: 'string' },
    network: network3,
    enabled: { type: 'boolean' },
    securityConfiguration: securityConfiguration198,
    broadcastingDeviceFilter: broadcastingDeviceFilter26,
    mdnsProxyConfiguration: mdnsProxyConfiguration244,
    multicastFilteringPolicy: multicastFilteringPolicy42,
    multicastToUnicastConversionEnabled: { type: 'boolean' },
    clientIsolationEnabled: { type: 'boolean' },
    hideName: { type: 'boolean' },
    uapsdEnabled: { type: 'boolean' },
    basicDataRateKbpsByFrequencyGHz: basicDataRateKbpsByFrequencyGHz44,
    clientFilteringPolicy: clientFilteringPolicy46,
    blackoutScheduleConfiguration: blackoutScheduleConfiguration54,
    broadcastingFrequenciesGHz: broadcastingFrequenciesGHz55,
    hotspotConfiguration: hotspotConfiguration56,
    mloEnabled: { type: 'boolean' },
    bandSteeringEnabled: { type: 'boolean' },
    arpProxyEnabled: { type: 'boolean' },
    bssTransitionEnabled: { type: 'boolean' },
    advertiseDeviceName: { type: 'boolean' },
    dtimPeriodByFrequencyGHzOverride: dtimPeriodByFrequencyGHzOverride57,
  },
  required: [
    'clientIsolationEnabled',
    'enabled',
    'hideName',
    'multicastToUnicastConversionEnabled',
    'name',
    'securityConfiguration',
    'type',
    'uapsdEnabled',
    'advertiseDeviceName',
    'arpProxyEnabled',
    'broadcastingFrequenciesGHz',
    'bssTransitionEnabled',
  ],
};
const bodyVariant246: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    name: { type: 'string' },
    network: network3,
    enabled: { type: 'boolean' },
    securityConfiguration: securityConfiguration198,
    broadcastingDeviceFilter: broadcastingDeviceFilter26,
    mdnsProxyConfiguration: mdnsProxyConfiguration244,
    multicastFilteringPolicy: multicastFilteringPolicy42,
    multicastToUnicastConversionEnabled: { type: 'boolean' },
    clientIsolationEnabled: { type: 'boolean' },
    hideName: { type: 'boolean' },
    uapsdEnabled: { type: 'boolean' },
    basicDataRateKbpsByFrequencyGHz: basicDataRateKbpsByFrequencyGHz44,
    clientFilteringPolicy: clientFilteringPolicy46,
    blackoutScheduleConfiguration: blackoutScheduleConfiguration54,
  },
  required: [
    'clientIsolationEnabled',
    'enabled',
    'hideName',
    'multicastToUnicastConversionEnabled',
    'name',
    'securityConfiguration',
    'type',
    'uapsdEnabled',
  ],
};
const body247: Schema = {
  type: 'object',
  tag: 'type',
  variants: { STANDARD: bodyVariant245, IOT_OPTIMIZED: bodyVariant246 },
};
const bodyVariant248: Schema = {
  type: 'object',
  fields: {
    management: { type: 'string' },
    name: { type: 'string' },
    enabled: { type: 'boolean' },
    vlanId: { type: 'integer', minimum: 1, maximum: 4009 },
    dhcpGuarding: dhcpGuarding77,
    isolationEnabled: { type: 'boolean' },
    cellularBackupEnabled: { type: 'boolean' },
    zoneId: { type: 'string' },
    internetAccessEnabled: { type: 'boolean' },
    mdnsForwardingEnabled: { type: 'boolean' },
    ipv4Configuration: ipv4Configuration90,
    ipv6Configuration: ipv6Configuration96,
  },
  required: [
    'enabled',
    'management',
    'name',
    'vlanId',
    'cellularBackupEnabled',
    'internetAccessEnabled',
    'ipv4Configuration',
    'isolationEnabled',
    'mdnsForwardingEnabled',
  ],
};
const body249: Schema = {
  type: 'object',
  tag: 'management',
  variants: { UNMANAGED: bodyVariant78, GATEWAY: bodyVariant248, SWITCH: bodyVariant101 },
};
const source250: Schema = {
  type: 'object',
  fields: { firewallZoneId: { type: 'string' }, trafficFilter: trafficFilter129 },
  required: ['firewallZoneId'],
};
const destination251: Schema = {
  type: 'object',
  fields: { firewallZoneId: { type: 'string' }, trafficFilter: trafficFilter143 },
  required: ['firewallZoneId'],
};
const body252: Schema = {
  type: 'object',
  fields: {
    enabled: { type: 'boolean' },
    name: { type: 'string', minLength: 1 },
    description: { type: 'string' },
    action: action105,
    source: source250,
    destination: destination251,
    ipProtocolScope: ipProtocolScope165,
    connectionStateFilter: connectionStateFilter166,
    ipsecFilter: { type: 'string', values: ['MATCH_ENCRYPTED', 'MATCH_NOT_ENCRYPTED'] },
    loggingEnabled: { type: 'boolean' },
    schedule: schedule174,
  },
  required: [
    'action',
    'destination',
    'enabled',
    'ipProtocolScope',
    'loggingEnabled',
    'name',
    'source',
  ],
};
const bodyVariant253: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    name: { type: 'string' },
    network: network3,
    enabled: { type: 'boolean' },
    securityConfiguration: securityConfiguration23,
    broadcastingDeviceFilter: broadcastingDeviceFilter26,
    mdnsProxyConfiguration: mdnsProxyConfiguration244,
    multicastFilteringPolicy: multicastFilteringPolicy42,
    multicastToUnicastConversionEnabled: { type: 'boolean' },
    clientIsolationEnabled: { type: 'boolean' },
    hideName: { type: 'boolean' },
    uapsdEnabled: { type: 'boolean' },
    basicDataRateKbpsByFrequencyGHz: basicDataRateKbpsByFrequencyGHz44,
    clientFilteringPolicy: clientFilteringPolicy46,
    blackoutScheduleConfiguration: blackoutScheduleConfiguration54,
    broadcastingFrequenciesGHz: broadcastingFrequenciesGHz55,
    hotspotConfiguration: hotspotConfiguration56,
    mloEnabled: { type: 'boolean' },
    bandSteeringEnabled: { type: 'boolean' },
    arpProxyEnabled: { type: 'boolean' },
    bssTransitionEnabled: { type: 'boolean' },
    advertiseDeviceName: { type: 'boolean' },
    dtimPeriodByFrequencyGHzOverride: dtimPeriodByFrequencyGHzOverride57,
    dnsAssistanceConfiguration: dnsAssistanceConfiguration59,
  },
  required: [
    'clientIsolationEnabled',
    'enabled',
    'hideName',
    'multicastToUnicastConversionEnabled',
    'name',
    'securityConfiguration',
    'type',
    'uapsdEnabled',
    'advertiseDeviceName',
    'arpProxyEnabled',
    'broadcastingFrequenciesGHz',
    'bssTransitionEnabled',
  ],
};
const bodyVariant254: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    name: { type: 'string' },
    network: network3,
    enabled: { type: 'boolean' },
    securityConfiguration: securityConfiguration23,
    broadcastingDeviceFilter: broadcastingDeviceFilter26,
    mdnsProxyConfiguration: mdnsProxyConfiguration244,
    multicastFilteringPolicy: multicastFilteringPolicy42,
    multicastToUnicastConversionEnabled: { type: 'boolean' },
    clientIsolationEnabled: { type: 'boolean' },
    hideName: { type: 'boolean' },
    uapsdEnabled: { type: 'boolean' },
    basicDataRateKbpsByFrequencyGHz: basicDataRateKbpsByFrequencyGHz44,
    clientFilteringPolicy: clientFilteringPolicy46,
    blackoutScheduleConfiguration: blackoutScheduleConfiguration54,
  },
  required: [
    'clientIsolationEnabled',
    'enabled',
    'hideName',
    'multicastToUnicastConversionEnabled',
    'name',
    'securityConfiguration',
    'type',
    'uapsdEnabled',
  ],
};
const body255: Schema = {
  type: 'object',
  tag: 'type',
  variants: { STANDARD: bodyVariant253, IOT_OPTIMIZED: bodyVariant254 },
};
const bodyVariant256: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    name: { type: 'string' },
    network: network3,
    enabled: { type: 'boolean' },
    securityConfiguration: securityConfiguration23,
    broadcastingDeviceFilter: broadcastingDeviceFilter26,
    mdnsProxyConfiguration: mdnsProxyConfiguration244,
    multicastFilteringPolicy: multicastFilteringPolicy42,
    multicastToUnicastConversionEnabled: { type: 'boolean' },
    clientIsolationEnabled: { type: 'boolean' },
    hideName: { type: 'boolean' },
    uapsdEnabled: { type: 'boolean' },
    channel2gLockedTo6: { type: 'boolean' },
    dtimPeriod2gLockedTo3: { type: 'boolean' },
    basicDataRateKbpsByFrequencyGHz: basicDataRateKbpsByFrequencyGHz44,
    clientFilteringPolicy: clientFilteringPolicy46,
    blackoutScheduleConfiguration: blackoutScheduleConfiguration54,
    broadcastingFrequenciesGHz: broadcastingFrequenciesGHz55,
    hotspotConfiguration: hotspotConfiguration56,
    mloEnabled: { type: 'boolean' },
    bandSteeringEnabled: { type: 'boolean' },
    arpProxyEnabled: { type: 'boolean' },
    bssTransitionEnabled: { type: 'boolean' },
    advertiseDeviceName: { type: 'boolean' },
    dtimPeriodByFrequencyGHzOverride: dtimPeriodByFrequencyGHzOverride57,
    dnsAssistanceConfiguration: dnsAssistanceConfiguration59,
    handoffSuggestionsConfiguration: handoffSuggestionsConfiguration60,
  },
  required: [
    'channel2gLockedTo6',
    'clientIsolationEnabled',
    'dtimPeriod2gLockedTo3',
    'enabled',
    'hideName',
    'multicastToUnicastConversionEnabled',
    'name',
    'securityConfiguration',
    'type',
    'uapsdEnabled',
    'advertiseDeviceName',
    'arpProxyEnabled',
    'broadcastingFrequenciesGHz',
    'bssTransitionEnabled',
  ],
};
const bodyVariant257: Schema = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    name: { type: 'string' },
    network: network3,
    enabled: { type: 'boolean' },
    securityConfiguration: securityConfiguration23,
    broadcastingDeviceFilter: broadcastingDeviceFilter26,
    mdnsProxyConfiguration: mdnsProxyConfiguration244,
    multicastFilteringPolicy: multicastFilteringPolicy42,
    multicastToUnicastConversionEnabled: { type: 'boolean' },
    clientIsolationEnabled: { type: 'boolean' },
    hideName: { type: 'boolean' },
    uapsdEnabled: { type: 'boolean' },
    channel2gLockedTo6: { type: 'boolean' },
    dtimPeriod2gLockedTo3: { type: 'boolean' },
    basicDataRateKbpsByFrequencyGHz: basicDataRateKbpsByFrequencyGHz44,
    clientFilteringPolicy: clientFilteringPolicy46,
    blackoutScheduleConfiguration: blackoutScheduleConfiguration54,
  },
  required: [
    'channel2gLockedTo6',
    'clientIsolationEnabled',
    'dtimPeriod2gLockedTo3',
    'enabled',
    'hideName',
    'multicastToUnicastConversionEnabled',
    'name',
    'securityConfiguration',
    'type',
    'uapsdEnabled',
  ],
};
const body258: Schema = {
  type: 'object',
  tag: 'type',
  variants: { STANDARD: bodyVariant256, IOT_OPTIMIZED: bodyVariant257 },
};

export const networkShapes: Schemas = {
  'PUT /v1/sites/{id}/wifi/broadcasts/{id}': body63,
  'PUT /v1/sites/{id}/traffic-matching-lists/{id}': body76,
  'PUT /v1/sites/{id}/networks/{id}': body102,
  'PUT /v1/sites/{id}/firewall/zones/{id}': body103,
  'PUT /v1/sites/{id}/firewall/policies/{id}': body175,
  'PATCH /v1/sites/{id}/firewall/policies/{id}': {
    type: 'object',
    fields: { loggingEnabled: { type: 'boolean' } },
  },
  'PUT /v1/sites/{id}/firewall/policies/ordering': {
    type: 'object',
    fields: {
      orderedFirewallPolicyIds: {
        type: 'object',
        fields: {
          beforeSystemDefined: { type: 'array', items: { type: 'string' } },
          afterSystemDefined: { type: 'array', items: { type: 'string' } },
        },
        required: ['afterSystemDefined', 'beforeSystemDefined'],
      },
    },
    required: ['orderedFirewallPolicyIds'],
  },
  'PUT /v1/sites/{id}/dns/policies/{id}': body183,
  'PUT /v1/sites/{id}/acl-rules/{id}': body195,
  'PUT /v1/sites/{id}/acl-rules/ordering': {
    type: 'object',
    fields: { orderedAclRuleIds: { type: 'array', items: { type: 'string' } } },
    required: ['orderedAclRuleIds'],
  },
  'POST /v1/sites/{id}/wifi/broadcasts': body63,
  'POST /v1/sites/{id}/traffic-matching-lists': body76,
  'POST /v1/sites/{id}/networks': body102,
  'POST /v1/sites/{id}/hotspot/vouchers': {
    type: 'object',
    fields: {
      count: { type: 'integer', minimum: 1, maximum: 1000 },
      name: { type: 'string', minLength: 1 },
      authorizedGuestLimit: { type: 'integer', minimum: 1 },
      timeLimitMinutes: { type: 'integer', minimum: 1, maximum: 1000000 },
      dataUsageLimitMBytes: { type: 'integer', minimum: 1, maximum: 1048576 },
      rxRateLimitKbps: { type: 'integer', minimum: 2, maximum: 100000 },
      txRateLimitKbps: { type: 'integer', minimum: 2, maximum: 100000 },
    },
    required: ['name', 'timeLimitMinutes'],
  },
  'POST /v1/sites/{id}/firewall/zones': body103,
  'POST /v1/sites/{id}/firewall/policies': body175,
  'POST /v1/sites/{id}/dns/policies': body183,
  'POST /v1/sites/{id}/devices': {
    type: 'object',
    fields: { macAddress: { type: 'string' }, ignoreDeviceLimit: { type: 'boolean' } },
    required: ['ignoreDeviceLimit', 'macAddress'],
  },
  'POST /v1/sites/{id}/devices/{id}/interfaces/ports/{id}/actions': {
    type: 'object',
    tag: 'action',
    variants: { POWER_CYCLE: multicastFilteringPolicyVariant41 },
  },
  'POST /v1/sites/{id}/devices/{id}/actions': {
    type: 'object',
    tag: 'action',
    variants: { RESTART: multicastFilteringPolicyVariant41 },
  },
  'POST /v1/sites/{id}/clients/{id}/actions': {
    type: 'object',
    tag: 'action',
    variants: {
      AUTHORIZE_GUEST_ACCESS: {
        type: 'object',
        fields: {
          action: { type: 'string' },
          timeLimitMinutes: { type: 'integer', minimum: 1, maximum: 1000000 },
          dataUsageLimitMBytes: { type: 'integer', minimum: 1, maximum: 1048576 },
          rxRateLimitKbps: { type: 'integer', minimum: 2, maximum: 100000 },
          txRateLimitKbps: { type: 'integer', minimum: 2, maximum: 100000 },
        },
        required: ['action'],
      },
      UNAUTHORIZE_GUEST_ACCESS: multicastFilteringPolicyVariant41,
    },
  },
  'POST /v1/sites/{id}/acl-rules': body195,
};

export const olderReleases: Release[] = [
  { since: '9', until: '9.1', specVersion: '9.0.99', shapes: {} },
  {
    since: '9.1',
    until: '9.5',
    specVersion: '9.1.120',
    shapes: { 'POST /v1/sites/{id}/hotspot/vouchers': body196 },
  },
  {
    since: '9.5',
    until: '10',
    specVersion: '9.5.21',
    shapes: { 'POST /v1/sites/{id}/hotspot/vouchers': body196 },
  },
  {
    since: '10',
    until: '10.1.68',
    specVersion: '10.0.162',
    shapes: {
      'PUT /v1/sites/{id}/wifi/broadcasts/{id}': body217,
      'PUT /v1/sites/{id}/traffic-matching-lists/{id}': body221,
      'PUT /v1/sites/{id}/networks/{id}': body229,
      'PUT /v1/sites/{id}/firewall/zones/{id}': body230,
      'PUT /v1/sites/{id}/acl-rules/{id}': body237,
      'POST /v1/sites/{id}/wifi/broadcasts': body217,
      'POST /v1/sites/{id}/traffic-matching-lists': body221,
      'POST /v1/sites/{id}/networks': body229,
      'POST /v1/sites/{id}/hotspot/vouchers': body196,
      'POST /v1/sites/{id}/firewall/zones': body230,
      'POST /v1/sites/{id}/acl-rules': body237,
    },
  },
  {
    since: '10.1.68',
    until: '10.1.78',
    specVersion: '10.1.89',
    shapes: {
      'PUT /v1/sites/{id}/wifi/broadcasts/{id}': body247,
      'PUT /v1/sites/{id}/networks/{id}': body249,
      'PUT /v1/sites/{id}/firewall/policies/{id}': body252,
      'POST /v1/sites/{id}/wifi/broadcasts': body247,
      'POST /v1/sites/{id}/networks': body249,
      'POST /v1/sites/{id}/firewall/policies': body252,
    },
  },
  {
    since: '10.1.78',
    until: '10.2.78',
    specVersion: '10.1.89',
    shapes: {
      'PUT /v1/sites/{id}/wifi/broadcasts/{id}': body247,
      'PUT /v1/sites/{id}/networks/{id}': body249,
      'POST /v1/sites/{id}/wifi/broadcasts': body247,
      'POST /v1/sites/{id}/networks': body249,
    },
  },
  {
    since: '10.2.78',
    until: '10.3.47',
    specVersion: '10.2.105',
    shapes: {
      'PUT /v1/sites/{id}/wifi/broadcasts/{id}': body247,
      'PUT /v1/sites/{id}/networks/{id}': body249,
      'POST /v1/sites/{id}/wifi/broadcasts': body247,
      'POST /v1/sites/{id}/networks': body249,
    },
  },
  {
    since: '10.3.47',
    until: '10.4.46',
    specVersion: '10.3.58',
    shapes: {
      'PUT /v1/sites/{id}/wifi/broadcasts/{id}': body255,
      'POST /v1/sites/{id}/wifi/broadcasts': body255,
    },
  },
  {
    since: '10.4.46',
    until: '10.5',
    specVersion: '10.4.57',
    shapes: {
      'PUT /v1/sites/{id}/wifi/broadcasts/{id}': body258,
      'POST /v1/sites/{id}/wifi/broadcasts': body258,
    },
  },
];
