// Written by scripts/derive-shapes.js. Do not edit.
import type { Shape, Shapes } from '../shape.ts';

const networkVariant1: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, networkId: { type: 'string' } },
  required: ['type', 'networkId'],
};
const network2: Shape = {
  type: 'object',
  tag: 'type',
  variants: {
    NATIVE: { fields: { type: { type: 'string' } }, required: ['type'] },
    SPECIFIC: networkVariant1,
  },
};
const source3: Shape = {
  type: 'string',
  values: ['DEVICE_MAC_ADDRESS', 'DEVICE_NAME', 'SITE_NAME', 'BSSID'],
};
const nasIdVariant4: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, source: source3 },
  required: ['type', 'source'],
};
const nasIdVariant5: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, value: { type: 'string' } },
  required: ['type', 'value'],
};
const nasId6: Shape = {
  type: 'object',
  tag: 'type',
  variants: { DERIVED: nasIdVariant4, USER_DEFINED: nasIdVariant5 },
};
const macAddressFormat7: Shape = {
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
const macAuthenticationConfiguration8: Shape = {
  type: 'object',
  fields: { macAddressFormat: macAddressFormat7 },
  required: ['macAddressFormat'],
};
const radiusConfiguration9: Shape = {
  type: 'object',
  fields: {
    profileId: { type: 'string' },
    nasId: nasId6,
    macAuthenticationConfiguration: macAuthenticationConfiguration8,
  },
  required: ['macAuthenticationConfiguration', 'nasId', 'profileId'],
};
const encryption10: Shape = {
  type: 'string',
  values: ['ENHANCED_OPEN', 'ENHANCED_OPEN_WITH_TRANSITION'],
};
const securityConfigurationVariant11: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    radiusConfiguration: radiusConfiguration9,
    encryption: encryption10,
  },
  required: ['type'],
};
const presharedKeysItem12: Shape = {
  type: 'object',
  fields: { network: network2, passphrase: { type: 'string' } },
  required: ['network', 'passphrase'],
};
const presharedKeys13: Shape = {
  type: 'array',
  minItems: 1,
  maxItems: 2147483647,
  items: presharedKeysItem12,
};
const securityConfigurationVariant14: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    radiusConfiguration: radiusConfiguration9,
    groupRekeyIntervalSeconds: { type: 'integer', minimum: 1, maximum: 86400 },
    fastRoamingEnabled: { type: 'boolean' },
    passphrase: { type: 'string', minLength: 8, maxLength: 63 },
    presharedKeys: presharedKeys13,
    pmfMode: { type: 'string', values: ['REQUIRED', 'OPTIONAL'] },
  },
  required: ['type'],
};
const saeConfiguration15: Shape = {
  type: 'object',
  fields: {
    anticloggingThresholdSeconds: { type: 'integer', minimum: 1, maximum: 60 },
    syncTimeSeconds: { type: 'integer', minimum: 1, maximum: 60 },
  },
  required: ['anticloggingThresholdSeconds', 'syncTimeSeconds'],
};
const securityConfigurationVariant16: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    radiusConfiguration: radiusConfiguration9,
    groupRekeyIntervalSeconds: { type: 'integer', minimum: 1, maximum: 86400 },
    fastRoamingEnabled: { type: 'boolean' },
    passphrase: { type: 'string', minLength: 8, maxLength: 63 },
    saeConfiguration: saeConfiguration15,
  },
  required: ['type', 'passphrase', 'saeConfiguration'],
};
const securityConfigurationVariant17: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    radiusConfiguration: radiusConfiguration9,
    groupRekeyIntervalSeconds: { type: 'integer', minimum: 1, maximum: 86400 },
    fastRoamingEnabled: { type: 'boolean' },
    passphrase: { type: 'string', minLength: 8, maxLength: 63 },
    pmfMode: { type: 'string', values: ['REQUIRED', 'OPTIONAL'] },
    saeConfiguration: saeConfiguration15,
    wpa3FastRoamingEnabled: { type: 'boolean' },
  },
  required: ['type', 'passphrase', 'pmfMode', 'saeConfiguration', 'wpa3FastRoamingEnabled'],
};
const radiusConfiguration18: Shape = {
  type: 'object',
  fields: {
    profileId: { type: 'string' },
    nasId: nasId6,
    macAuthenticationConfiguration: macAuthenticationConfiguration8,
  },
  required: ['nasId', 'profileId'],
};
const securityConfigurationVariant19: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    radiusConfiguration: radiusConfiguration18,
    groupRekeyIntervalSeconds: { type: 'integer', minimum: 1, maximum: 86400 },
    fastRoamingEnabled: { type: 'boolean' },
    coaEnabled: { type: 'boolean' },
    pmfMode: { type: 'string', values: ['REQUIRED', 'OPTIONAL'] },
  },
  required: ['type', 'coaEnabled', 'radiusConfiguration'],
};
const securityConfigurationVariant20: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    radiusConfiguration: radiusConfiguration18,
    groupRekeyIntervalSeconds: { type: 'integer', minimum: 1, maximum: 86400 },
    fastRoamingEnabled: { type: 'boolean' },
    coaEnabled: { type: 'boolean' },
    securityMode: { type: 'string', values: ['DEFAULT', 'HIGH_SECURITY_192_BIT'] },
  },
  required: ['type', 'coaEnabled', 'radiusConfiguration', 'securityMode'],
};
const securityConfigurationVariant21: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    radiusConfiguration: radiusConfiguration18,
    groupRekeyIntervalSeconds: { type: 'integer', minimum: 1, maximum: 86400 },
    fastRoamingEnabled: { type: 'boolean' },
    coaEnabled: { type: 'boolean' },
    pmfMode: { type: 'string', values: ['REQUIRED', 'OPTIONAL'] },
    wpa3FastRoamingEnabled: { type: 'boolean' },
  },
  required: ['type', 'coaEnabled', 'pmfMode', 'radiusConfiguration', 'wpa3FastRoamingEnabled'],
};
const securityConfiguration22: Shape = {
  type: 'object',
  tag: 'type',
  variants: {
    OPEN: securityConfigurationVariant11,
    WPA2_PERSONAL: securityConfigurationVariant14,
    WPA3_PERSONAL: securityConfigurationVariant16,
    WPA2_WPA3_PERSONAL: securityConfigurationVariant17,
    WPA2_ENTERPRISE: securityConfigurationVariant19,
    WPA3_ENTERPRISE: securityConfigurationVariant20,
    WPA2_WPA3_ENTERPRISE: securityConfigurationVariant21,
  },
};
const broadcastingDeviceFilterVariant23: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    deviceIds: { type: 'array', minItems: 1, unique: true, items: { type: 'string' } },
  },
  required: ['type', 'deviceIds'],
};
const broadcastingDeviceFilterVariant24: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    deviceTagIds: { type: 'array', minItems: 1, unique: true, items: { type: 'string' } },
  },
  required: ['type', 'deviceTagIds'],
};
const broadcastingDeviceFilter25: Shape = {
  type: 'object',
  tag: 'type',
  variants: {
    DEVICES: broadcastingDeviceFilterVariant23,
    DEVICE_TAGS: broadcastingDeviceFilterVariant24,
  },
};
const name26: Shape = {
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
const serviceFilterItemVariant27: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, name: name26 },
  required: ['type', 'name'],
};
const serviceFilterItemVariant28: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    name: { type: 'string', minLength: 1 },
    typeDomain: { type: 'string', minLength: 1 },
  },
  required: ['type', 'name', 'typeDomain'],
};
const serviceFilterItem29: Shape = {
  type: 'object',
  tag: 'type',
  variants: { PREDEFINED: serviceFilterItemVariant27, CUSTOM: serviceFilterItemVariant28 },
};
const serviceFilter30: Shape = {
  type: 'array',
  minItems: 1,
  maxItems: 2147483647,
  items: serviceFilterItem29,
};
const bridgingNetworkIds31: Shape = {
  type: 'array',
  minItems: 1,
  maxItems: 2147483647,
  unique: true,
  items: { type: 'string' },
};
const policiesItemVariant32: Shape = {
  type: 'object',
  fields: {
    action: { type: 'string' },
    deviceFilter: broadcastingDeviceFilter25,
    serviceFilter: serviceFilter30,
    bridgingNetworkIds: bridgingNetworkIds31,
  },
  required: ['action'],
};
const policiesItemVariant33: Shape = {
  type: 'object',
  fields: { action: { type: 'string' }, deviceFilter: broadcastingDeviceFilter25 },
  required: ['action'],
};
const policiesItem34: Shape = {
  type: 'object',
  tag: 'action',
  variants: { ALLOW: policiesItemVariant32, BLOCK: policiesItemVariant33 },
};
const policies35: Shape = { type: 'array', minItems: 1, items: policiesItem34 };
const mdnsProxyConfigurationVariant36: Shape = {
  type: 'object',
  fields: { mode: { type: 'string' }, policies: policies35 },
  required: ['mode', 'policies'],
};
const mdnsProxyConfiguration37: Shape = {
  type: 'object',
  tag: 'mode',
  variants: {
    AUTO: { fields: { mode: { type: 'string' } }, required: ['mode'] },
    CUSTOM: mdnsProxyConfigurationVariant36,
  },
};
const sourceMacAddressFilter38: Shape = {
  type: 'array',
  minItems: 0,
  maxItems: 256,
  unique: true,
  items: { type: 'string' },
};
const multicastFilteringPolicyVariant39: Shape = {
  type: 'object',
  fields: { action: { type: 'string' }, sourceMacAddressFilter: sourceMacAddressFilter38 },
  required: ['action', 'sourceMacAddressFilter'],
};
const multicastFilteringPolicy40: Shape = {
  type: 'object',
  tag: 'action',
  variants: {
    ALLOW: multicastFilteringPolicyVariant39,
    BLOCK: { fields: { action: { type: 'string' } }, required: ['action'] },
  },
};
const __441: Shape = {
  type: 'integer',
  values: [1000, 2000, 5500, 6000, 9000, 11000, 12000, 24000],
};
const basicDataRateKbpsByFrequencyGHz42: Shape = {
  type: 'object',
  fields: { '5': { type: 'integer', values: [6000, 9000, 12000, 24000] }, '2.4': __441 },
  required: ['2.4', '5'],
};
const macAddressFilter43: Shape = {
  type: 'array',
  minItems: 0,
  maxItems: 512,
  unique: true,
  items: { type: 'string' },
};
const clientFilteringPolicy44: Shape = {
  type: 'object',
  fields: {
    action: { type: 'string', values: ['ALLOW', 'BLOCK'] },
    macAddressFilter: macAddressFilter43,
  },
  required: ['action', 'macAddressFilter'],
};
const day45: Shape = { type: 'string', values: ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'] };
const daysItemVariant46: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, day: day45 },
  required: ['day', 'type'],
};
const timeRangesItem47: Shape = {
  type: 'object',
  fields: { startTime: { type: 'string' }, endTime: { type: 'string' } },
  required: ['endTime', 'startTime'],
};
const timeRanges48: Shape = { type: 'array', minItems: 1, items: timeRangesItem47 };
const daysItemVariant49: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, day: day45, timeRanges: timeRanges48 },
  required: ['day', 'type', 'timeRanges'],
};
const daysItem50: Shape = {
  type: 'object',
  tag: 'type',
  variants: { ALL_DAY: daysItemVariant46, TIME_RANGE: daysItemVariant49 },
};
const days51: Shape = { type: 'array', minItems: 1, items: daysItem50 };
const blackoutScheduleConfiguration52: Shape = {
  type: 'object',
  fields: { days: days51 },
  required: ['days'],
};
const broadcastingFrequenciesGHz53: Shape = {
  type: 'array',
  minItems: 1,
  maxItems: 2147483647,
  unique: true,
  items: { type: 'number', values: [2.4, 5, 6] },
};
const hotspotConfiguration54: Shape = {
  type: 'object',
  tag: 'type',
  variants: {
    CAPTIVE_PORTAL: { fields: { type: { type: 'string' } }, required: ['type'] },
    PASSPOINT: { fields: { type: { type: 'string' } }, required: ['type'] },
  },
};
const dtimPeriodByFrequencyGHzOverride55: Shape = {
  type: 'object',
  fields: {
    '5': { type: 'integer', minimum: 1, maximum: 255 },
    '6': { type: 'integer', minimum: 1, maximum: 255 },
    '2.4': { type: 'integer', minimum: 1, maximum: 255 },
  },
  required: ['2.4', '5', '6'],
};
const dnsAssistanceConfigurationVariant56: Shape = {
  type: 'object',
  fields: {
    mode: { type: 'string' },
    servers: { type: 'array', minItems: 0, maxItems: 2, items: { type: 'string' } },
  },
  required: ['mode', 'servers'],
};
const dnsAssistanceConfiguration57: Shape = {
  type: 'object',
  tag: 'mode',
  variants: {
    AUTO: { fields: { mode: { type: 'string' } }, required: ['mode'] },
    MANUAL: dnsAssistanceConfigurationVariant56,
  },
};
const handoffSuggestionsConfiguration58: Shape = {
  type: 'object',
  fields: {
    band5GHzRssiThreshold: { type: 'integer', minimum: -80, maximum: -60 },
    band6GHzRssiThreshold: { type: 'integer', minimum: -90, maximum: -70 },
  },
};
const bodyVariant59: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    name: { type: 'string' },
    network: network2,
    enabled: { type: 'boolean' },
    securityConfiguration: securityConfiguration22,
    broadcastingDeviceFilter: broadcastingDeviceFilter25,
    mdnsProxyConfiguration: mdnsProxyConfiguration37,
    multicastFilteringPolicy: multicastFilteringPolicy40,
    multicastToUnicastConversionEnabled: { type: 'boolean' },
    clientIsolationEnabled: { type: 'boolean' },
    hideName: { type: 'boolean' },
    uapsdEnabled: { type: 'boolean' },
    channel2gLockedTo6: { type: 'boolean' },
    dtimPeriod2gLockedTo3: { type: 'boolean' },
    basicDataRateKbpsByFrequencyGHz: basicDataRateKbpsByFrequencyGHz42,
    clientFilteringPolicy: clientFilteringPolicy44,
    blackoutScheduleConfiguration: blackoutScheduleConfiguration52,
    broadcastingFrequenciesGHz: broadcastingFrequenciesGHz53,
    hotspotConfiguration: hotspotConfiguration54,
    mloEnabled: { type: 'boolean' },
    bandSteeringEnabled: { type: 'boolean' },
    arpProxyEnabled: { type: 'boolean' },
    bssTransitionEnabled: { type: 'boolean' },
    advertiseDeviceName: { type: 'boolean' },
    dtimPeriodByFrequencyGHzOverride: dtimPeriodByFrequencyGHzOverride55,
    dnsAssistanceConfiguration: dnsAssistanceConfiguration57,
    handoffSuggestionsConfiguration: handoffSuggestionsConfiguration58,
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
const bodyVariant60: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    name: { type: 'string' },
    network: network2,
    enabled: { type: 'boolean' },
    securityConfiguration: securityConfiguration22,
    broadcastingDeviceFilter: broadcastingDeviceFilter25,
    mdnsProxyConfiguration: mdnsProxyConfiguration37,
    multicastFilteringPolicy: multicastFilteringPolicy40,
    multicastToUnicastConversionEnabled: { type: 'boolean' },
    clientIsolationEnabled: { type: 'boolean' },
    hideName: { type: 'boolean' },
    uapsdEnabled: { type: 'boolean' },
    channel2gLockedTo6: { type: 'boolean' },
    dtimPeriod2gLockedTo3: { type: 'boolean' },
    basicDataRateKbpsByFrequencyGHz: basicDataRateKbpsByFrequencyGHz42,
    clientFilteringPolicy: clientFilteringPolicy44,
    blackoutScheduleConfiguration: blackoutScheduleConfiguration52,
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
const body61: Shape = {
  type: 'object',
  tag: 'type',
  variants: { STANDARD: bodyVariant59, IOT_OPTIMIZED: bodyVariant60 },
};
const itemsItemVariant62: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, value: { type: 'integer', minimum: 1, maximum: 65535 } },
  required: ['type', 'value'],
};
const itemsItemVariant63: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    start: { type: 'integer', minimum: 1, maximum: 65535 },
    stop: { type: 'integer', minimum: 1, maximum: 65535 },
  },
  required: ['type', 'start', 'stop'],
};
const itemsItem64: Shape = {
  type: 'object',
  tag: 'type',
  variants: { PORT_NUMBER: itemsItemVariant62, PORT_NUMBER_RANGE: itemsItemVariant63 },
};
const items65: Shape = { type: 'array', minItems: 1, items: itemsItem64 };
const bodyVariant66: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, name: { type: 'string', minLength: 1 }, items: items65 },
  required: ['name', 'type', 'items'],
};
const itemsItemVariant67: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, start: { type: 'string' }, stop: { type: 'string' } },
  required: ['type', 'start', 'stop'],
};
const itemsItem68: Shape = {
  type: 'object',
  tag: 'type',
  variants: {
    IP_ADDRESS: nasIdVariant5,
    SUBNET: nasIdVariant5,
    IP_ADDRESS_RANGE: itemsItemVariant67,
  },
};
const items69: Shape = { type: 'array', minItems: 1, items: itemsItem68 };
const bodyVariant70: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, name: { type: 'string', minLength: 1 }, items: items69 },
  required: ['name', 'type', 'items'],
};
const itemsItem71: Shape = {
  type: 'object',
  tag: 'type',
  variants: { IP_ADDRESS: nasIdVariant5, SUBNET: nasIdVariant5 },
};
const items72: Shape = { type: 'array', minItems: 1, items: itemsItem71 };
const bodyVariant73: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, name: { type: 'string', minLength: 1 }, items: items72 },
  required: ['name', 'type', 'items'],
};
const body74: Shape = {
  type: 'object',
  tag: 'type',
  variants: { PORTS: bodyVariant66, IPV4_ADDRESSES: bodyVariant70, IPV6_ADDRESSES: bodyVariant73 },
};
const dhcpGuarding75: Shape = {
  type: 'object',
  fields: {
    trustedDhcpServerIpAddresses: { type: 'array', minItems: 1, items: { type: 'string' } },
  },
  required: ['trustedDhcpServerIpAddresses'],
};
const bodyVariant76: Shape = {
  type: 'object',
  fields: {
    management: { type: 'string' },
    name: { type: 'string' },
    enabled: { type: 'boolean' },
    vlanId: { type: 'integer', minimum: 1, maximum: 4009 },
    dhcpGuarding: dhcpGuarding75,
  },
  required: ['enabled', 'management', 'name', 'vlanId'],
};
const ipAddressRange77: Shape = {
  type: 'object',
  fields: { start: { type: 'string' }, stop: { type: 'string' } },
  required: ['start', 'stop'],
};
const pxeConfiguration78: Shape = {
  type: 'object',
  fields: { serverIpAddress: { type: 'string' }, filename: { type: 'string', minLength: 1 } },
  required: ['filename', 'serverIpAddress'],
};
const dhcpConfigurationVariant79: Shape = {
  type: 'object',
  fields: {
    mode: { type: 'string' },
    ipAddressRange: ipAddressRange77,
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
    pxeConfiguration: pxeConfiguration78,
    ntpServerIpAddresses: { type: 'array', minItems: 1, maxItems: 2, items: { type: 'string' } },
    option43Value: { type: 'string' },
    tftpServerAddress: { type: 'string' },
    timeOffsetSeconds: { type: 'integer', minimum: -86400, maximum: 86400 },
    wpadUrl: { type: 'string' },
    winsServerIpAddresses: { type: 'array', minItems: 1, maxItems: 2, items: { type: 'string' } },
  },
  required: ['mode', 'ipAddressRange', 'leaseTimeSeconds', 'pingConflictDetectionEnabled'],
};
const dhcpConfigurationVariant80: Shape = {
  type: 'object',
  fields: {
    mode: { type: 'string' },
    dhcpServerIpAddresses: { type: 'array', minItems: 1, items: { type: 'string' } },
  },
  required: ['mode', 'dhcpServerIpAddresses'],
};
const dhcpConfiguration81: Shape = {
  type: 'object',
  tag: 'mode',
  variants: { SERVER: dhcpConfigurationVariant79, RELAY: dhcpConfigurationVariant80 },
};
const natOutboundIpAddressConfigurationItemVariant82: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    wanInterfaceId: { type: 'string' },
    ipAddressSelectionMode: { type: 'string', values: ['MAIN', 'ALL'] },
  },
  required: ['type', 'wanInterfaceId', 'ipAddressSelectionMode'],
};
const ipAddressSelectorsItem83: Shape = {
  type: 'object',
  tag: 'type',
  variants: { IP_ADDRESS: nasIdVariant5, IP_ADDRESS_RANGE: itemsItemVariant67 },
};
const ipAddressSelectors84: Shape = { type: 'array', minItems: 1, items: ipAddressSelectorsItem83 };
const natOutboundIpAddressConfigurationItemVariant85: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    wanInterfaceId: { type: 'string' },
    ipAddressSelectors: ipAddressSelectors84,
  },
  required: ['type', 'wanInterfaceId', 'ipAddressSelectors'],
};
const natOutboundIpAddressConfigurationItem86: Shape = {
  type: 'object',
  tag: 'type',
  variants: {
    AUTO: natOutboundIpAddressConfigurationItemVariant82,
    STATIC: natOutboundIpAddressConfigurationItemVariant85,
  },
};
const natOutboundIpAddressConfiguration87: Shape = {
  type: 'array',
  minItems: 1,
  maxItems: 2147483647,
  items: natOutboundIpAddressConfigurationItem86,
};
const ipv4Configuration88: Shape = {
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
    dhcpConfiguration: dhcpConfiguration81,
    natOutboundIpAddressConfiguration: natOutboundIpAddressConfiguration87,
  },
  required: ['autoScaleEnabled', 'hostIpAddress', 'prefixLength'],
};
const dhcpConfiguration89: Shape = {
  type: 'object',
  fields: {
    ipAddressSuffixRange: ipAddressRange77,
    leaseTimeSeconds: { type: 'integer', minimum: 0, maximum: 31536000 },
  },
  required: ['ipAddressSuffixRange', 'leaseTimeSeconds'],
};
const clientAddressAssignment90: Shape = {
  type: 'object',
  fields: { dhcpConfiguration: dhcpConfiguration89, slaacEnabled: { type: 'boolean' } },
  required: ['slaacEnabled'],
};
const routerAdvertisement91: Shape = {
  type: 'object',
  fields: { priority: { type: 'string', values: ['LOW', 'MEDIUM', 'HIGH'] } },
  required: ['priority'],
};
const ipv6ConfigurationVariant92: Shape = {
  type: 'object',
  fields: {
    interfaceType: { type: 'string' },
    clientAddressAssignment: clientAddressAssignment90,
    routerAdvertisement: routerAdvertisement91,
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
const ipv6ConfigurationVariant93: Shape = {
  type: 'object',
  fields: {
    interfaceType: { type: 'string' },
    clientAddressAssignment: clientAddressAssignment90,
    routerAdvertisement: routerAdvertisement91,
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
const ipv6Configuration94: Shape = {
  type: 'object',
  tag: 'interfaceType',
  variants: { PREFIX_DELEGATION: ipv6ConfigurationVariant92, STATIC: ipv6ConfigurationVariant93 },
};
const bodyVariant95: Shape = {
  type: 'object',
  fields: {
    management: { type: 'string' },
    name: { type: 'string' },
    enabled: { type: 'boolean' },
    vlanId: { type: 'integer', minimum: 1, maximum: 4009 },
    dhcpGuarding: dhcpGuarding75,
    isolationEnabled: { type: 'boolean' },
    cellularBackupEnabled: { type: 'boolean' },
    zoneId: { type: 'string' },
    internetAccessEnabled: { type: 'boolean' },
    mdnsForwardingEnabled: { type: 'boolean' },
    ipv4Configuration: ipv4Configuration88,
    ipv6Configuration: ipv6Configuration94,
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
const dhcpConfigurationVariant96: Shape = {
  type: 'object',
  fields: {
    mode: { type: 'string' },
    ipAddressRange: ipAddressRange77,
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
const dhcpConfiguration97: Shape = {
  type: 'object',
  tag: 'mode',
  variants: { SERVER: dhcpConfigurationVariant96, RELAY: dhcpConfigurationVariant80 },
};
const ipv4Configuration98: Shape = {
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
    dhcpConfiguration: dhcpConfiguration97,
  },
  required: ['autoScaleEnabled', 'hostIpAddress', 'prefixLength'],
};
const bodyVariant99: Shape = {
  type: 'object',
  fields: {
    management: { type: 'string' },
    name: { type: 'string' },
    enabled: { type: 'boolean' },
    vlanId: { type: 'integer', minimum: 1, maximum: 4009 },
    dhcpGuarding: dhcpGuarding75,
    isolationEnabled: { type: 'boolean' },
    cellularBackupEnabled: { type: 'boolean' },
    deviceId: { type: 'string' },
    ipv4Configuration: ipv4Configuration98,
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
const body100: Shape = {
  type: 'object',
  tag: 'management',
  variants: { UNMANAGED: bodyVariant76, GATEWAY: bodyVariant95, SWITCH: bodyVariant99 },
};
const body101: Shape = {
  type: 'object',
  fields: {
    name: { type: 'string' },
    networkIds: { type: 'array', minItems: 0, items: { type: 'string' } },
  },
  required: ['name', 'networkIds'],
};
const actionVariant102: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, allowReturnTraffic: { type: 'boolean' } },
  required: ['type', 'allowReturnTraffic'],
};
const action103: Shape = {
  type: 'object',
  tag: 'type',
  variants: {
    ALLOW: actionVariant102,
    BLOCK: { fields: { type: { type: 'string' } }, required: ['type'] },
    REJECT: { fields: { type: { type: 'string' } }, required: ['type'] },
  },
};
const items104: Shape = { type: 'array', minItems: 1, unique: true, items: itemsItem64 };
const portFilterVariant105: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, matchOpposite: { type: 'boolean' }, items: items104 },
  required: ['matchOpposite', 'type', 'items'],
};
const portFilterVariant106: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    matchOpposite: { type: 'boolean' },
    trafficMatchingListId: { type: 'string' },
  },
  required: ['matchOpposite', 'type', 'trafficMatchingListId'],
};
const portFilter107: Shape = {
  type: 'object',
  tag: 'type',
  variants: { PORTS: portFilterVariant105, TRAFFIC_MATCHING_LIST: portFilterVariant106 },
};
const trafficFilterVariant108: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, portFilter: portFilter107 },
  required: ['type', 'portFilter'],
};
const networkFilter109: Shape = {
  type: 'object',
  fields: {
    networkIds: { type: 'array', minItems: 1, unique: true, items: { type: 'string' } },
    matchOpposite: { type: 'boolean' },
  },
  required: ['matchOpposite', 'networkIds'],
};
const trafficFilterVariant110: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    networkFilter: networkFilter109,
    macAddressFilter: { type: 'string' },
    portFilter: portFilter107,
  },
  required: ['type', 'networkFilter'],
};
const macAddressFilter111: Shape = {
  type: 'object',
  fields: { macAddresses: { type: 'array', minItems: 1, unique: true, items: { type: 'string' } } },
  required: ['macAddresses'],
};
const trafficFilterVariant112: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    macAddressFilter: macAddressFilter111,
    portFilter: portFilter107,
  },
  required: ['type', 'macAddressFilter'],
};
const items113: Shape = { type: 'array', minItems: 1, unique: true, items: itemsItem68 };
const ipAddressFilterVariant114: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, matchOpposite: { type: 'boolean' }, items: items113 },
  required: ['matchOpposite', 'type', 'items'],
};
const ipAddressFilter115: Shape = {
  type: 'object',
  tag: 'type',
  variants: {
    IP_ADDRESSES: ipAddressFilterVariant114,
    TRAFFIC_MATCHING_LIST: portFilterVariant106,
  },
};
const trafficFilterVariant116: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    ipAddressFilter: ipAddressFilter115,
    macAddressFilter: { type: 'string' },
    portFilter: portFilter107,
  },
  required: ['type', 'ipAddressFilter'],
};
const ipv6IidFilter117: Shape = {
  type: 'object',
  fields: { ipv6Iid: { type: 'string', minLength: 1 }, matchOpposite: { type: 'boolean' } },
  required: ['ipv6Iid', 'matchOpposite'],
};
const trafficFilterVariant118: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    ipv6IidFilter: ipv6IidFilter117,
    macAddressFilter: { type: 'string' },
    portFilter: portFilter107,
  },
  required: ['type', 'ipv6IidFilter'],
};
const regionsItem119: Shape = {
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
const regions120: Shape = { type: 'array', minItems: 1, unique: true, items: regionsItem119 };
const regionFilter121: Shape = {
  type: 'object',
  fields: { regions: regions120 },
  required: ['regions'],
};
const trafficFilterVariant122: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, regionFilter: regionFilter121, portFilter: portFilter107 },
  required: ['type', 'regionFilter'],
};
const vpnServerFilter123: Shape = {
  type: 'object',
  fields: {
    vpnServerIds: { type: 'array', minItems: 1, unique: true, items: { type: 'string' } },
    matchOpposite: { type: 'boolean' },
  },
  required: ['matchOpposite', 'vpnServerIds'],
};
const trafficFilterVariant124: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    vpnServerFilter: vpnServerFilter123,
    portFilter: portFilter107,
  },
  required: ['type', 'vpnServerFilter'],
};
const siteToSiteVpnTunnelFilter125: Shape = {
  type: 'object',
  fields: { siteToSiteVpnTunnelId: { type: 'string' } },
  required: ['siteToSiteVpnTunnelId'],
};
const trafficFilterVariant126: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    siteToSiteVpnTunnelFilter: siteToSiteVpnTunnelFilter125,
    portFilter: portFilter107,
  },
  required: ['type', 'siteToSiteVpnTunnelFilter'],
};
const trafficFilter127: Shape = {
  type: 'object',
  tag: 'type',
  variants: {
    PORT: trafficFilterVariant108,
    NETWORK: trafficFilterVariant110,
    MAC_ADDRESS: trafficFilterVariant112,
    IP_ADDRESS: trafficFilterVariant116,
    IPV6_IID: trafficFilterVariant118,
    REGION: trafficFilterVariant122,
    VPN_SERVER: trafficFilterVariant124,
    SITE_TO_SITE_VPN_TUNNEL: trafficFilterVariant126,
  },
};
const source128: Shape = {
  type: 'object',
  fields: { zoneId: { type: 'string' }, trafficFilter: trafficFilter127 },
  required: ['zoneId'],
};
const trafficFilterVariant129: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, networkFilter: networkFilter109, portFilter: portFilter107 },
  required: ['type', 'networkFilter'],
};
const trafficFilterVariant130: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    ipAddressFilter: ipAddressFilter115,
    portFilter: portFilter107,
  },
  required: ['type', 'ipAddressFilter'],
};
const trafficFilterVariant131: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, ipv6IidFilter: ipv6IidFilter117, portFilter: portFilter107 },
  required: ['type', 'ipv6IidFilter'],
};
const domainFilterVariant132: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    domains: { type: 'array', minItems: 1, unique: true, items: { type: 'string' } },
  },
  required: ['type', 'domains'],
};
const domainFilter133: Shape = {
  type: 'object',
  tag: 'type',
  variants: { DOMAINS: domainFilterVariant132 },
};
const trafficFilterVariant134: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, domainFilter: domainFilter133, portFilter: portFilter107 },
  required: ['type', 'domainFilter'],
};
const applicationIds135: Shape = {
  type: 'array',
  minItems: 1,
  maxItems: 100,
  unique: true,
  items: { type: 'integer', format: 'int32' },
};
const applicationFilter136: Shape = {
  type: 'object',
  fields: { applicationIds: applicationIds135 },
  required: ['applicationIds'],
};
const trafficFilterVariant137: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    applicationFilter: applicationFilter136,
    portFilter: portFilter107,
  },
  required: ['type', 'applicationFilter'],
};
const applicationCategoryIds138: Shape = {
  type: 'array',
  minItems: 1,
  unique: true,
  items: { type: 'integer', format: 'int32' },
};
const applicationCategoryFilter139: Shape = {
  type: 'object',
  fields: { applicationCategoryIds: applicationCategoryIds138 },
  required: ['applicationCategoryIds'],
};
const trafficFilterVariant140: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    applicationCategoryFilter: applicationCategoryFilter139,
    portFilter: portFilter107,
  },
  required: ['type', 'applicationCategoryFilter'],
};
const trafficFilter141: Shape = {
  type: 'object',
  tag: 'type',
  variants: {
    PORT: trafficFilterVariant108,
    NETWORK: trafficFilterVariant129,
    IP_ADDRESS: trafficFilterVariant130,
    IPV6_IID: trafficFilterVariant131,
    REGION: trafficFilterVariant122,
    VPN_SERVER: trafficFilterVariant124,
    SITE_TO_SITE_VPN_TUNNEL: trafficFilterVariant126,
    DOMAIN: trafficFilterVariant134,
    APPLICATION: trafficFilterVariant137,
    APPLICATION_CATEGORY: trafficFilterVariant140,
  },
};
const destination142: Shape = {
  type: 'object',
  fields: { zoneId: { type: 'string' }, trafficFilter: trafficFilter141 },
  required: ['zoneId'],
};
const typenameFilter143: Shape = {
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
const protocolVariant144: Shape = {
  type: 'object',
  fields: { name: { type: 'string' }, typenameFilter: typenameFilter143 },
};
const protocol145: Shape = {
  type: 'object',
  tag: 'name',
  variants: {
    icmp: protocolVariant144,
    ICMP: protocolVariant144,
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
const protocolFilterVariant146: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, protocol: protocol145, matchOpposite: { type: 'boolean' } },
  required: ['type', 'matchOpposite', 'protocol'],
};
const protocolFilterVariant147: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    protocolNumber: { type: 'integer', minimum: 0, maximum: 255 },
    matchOpposite: { type: 'boolean' },
  },
  required: ['type', 'matchOpposite', 'protocolNumber'],
};
const preset148: Shape = {
  type: 'object',
  tag: 'name',
  variants: { TCP_UDP: { fields: { name: { type: 'string' } }, required: ['name'] } },
};
const protocolFilterVariant149: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, preset: preset148 },
  required: ['type', 'preset'],
};
const protocolFilter150: Shape = {
  type: 'object',
  tag: 'type',
  variants: {
    NAMED_PROTOCOL: protocolFilterVariant146,
    PROTOCOL_NUMBER: protocolFilterVariant147,
    PRESET: protocolFilterVariant149,
  },
};
const ipProtocolScopeVariant151: Shape = {
  type: 'object',
  fields: { ipVersion: { type: 'string' }, protocolFilter: protocolFilter150 },
  required: ['ipVersion'],
};
const typenameFilter152: Shape = {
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
const protocolVariant153: Shape = {
  type: 'object',
  fields: { name: { type: 'string' }, typenameFilter: typenameFilter152 },
};
const protocol154: Shape = {
  type: 'object',
  tag: 'name',
  variants: {
    icmpv6: protocolVariant153,
    ICMPV6: protocolVariant153,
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
const protocolFilterVariant155: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, protocol: protocol154, matchOpposite: { type: 'boolean' } },
  required: ['type', 'matchOpposite', 'protocol'],
};
const protocolFilter156: Shape = {
  type: 'object',
  tag: 'type',
  variants: {
    NAMED_PROTOCOL: protocolFilterVariant155,
    PROTOCOL_NUMBER: protocolFilterVariant147,
    PRESET: protocolFilterVariant149,
  },
};
const ipProtocolScopeVariant157: Shape = {
  type: 'object',
  fields: { ipVersion: { type: 'string' }, protocolFilter: protocolFilter156 },
  required: ['ipVersion'],
};
const protocolVariant158: Shape = {
  type: 'object',
  fields: { name: { type: 'string' } },
  required: ['name'],
};
const protocol159: Shape = {
  type: 'object',
  tag: 'name',
  variants: {
    ah: protocolVariant158,
    AH: protocolVariant158,
    dccp: protocolVariant158,
    DCCP: protocolVariant158,
    eigrp: protocolVariant158,
    EIGRP: protocolVariant158,
    esp: protocolVariant158,
    ESP: protocolVariant158,
    gre: protocolVariant158,
    GRE: protocolVariant158,
    ipcomp: protocolVariant158,
    IPCOMP: protocolVariant158,
    isis: protocolVariant158,
    ISIS: protocolVariant158,
    l2tp: protocolVariant158,
    L2TP: protocolVariant158,
    manet: protocolVariant158,
    MANET: protocolVariant158,
    MOBILITY_HEADER: protocolVariant158,
    MPLS_IN_IP: protocolVariant158,
    ospf: protocolVariant158,
    OSPF: protocolVariant158,
    pim: protocolVariant158,
    PIM: protocolVariant158,
    rsvp: protocolVariant158,
    RSVP: protocolVariant158,
    sctp: protocolVariant158,
    SCTP: protocolVariant158,
    shim6: protocolVariant158,
    SHIM6: protocolVariant158,
    tcp: protocolVariant158,
    TCP: protocolVariant158,
    udp: protocolVariant158,
    UDP: protocolVariant158,
    vrrp: protocolVariant158,
    VRRP: protocolVariant158,
  },
};
const protocolFilterVariant160: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, protocol: protocol159, matchOpposite: { type: 'boolean' } },
  required: ['type', 'matchOpposite', 'protocol'],
};
const protocolFilter161: Shape = {
  type: 'object',
  tag: 'type',
  variants: {
    NAMED_PROTOCOL: protocolFilterVariant160,
    PROTOCOL_NUMBER: protocolFilterVariant147,
    PRESET: protocolFilterVariant149,
  },
};
const ipProtocolScopeVariant162: Shape = {
  type: 'object',
  fields: { ipVersion: { type: 'string' }, protocolFilter: protocolFilter161 },
  required: ['ipVersion'],
};
const ipProtocolScope163: Shape = {
  type: 'object',
  tag: 'ipVersion',
  variants: {
    IPV4: ipProtocolScopeVariant151,
    IPV6: ipProtocolScopeVariant157,
    IPV4_AND_IPV6: ipProtocolScopeVariant162,
  },
};
const connectionStateFilter164: Shape = {
  type: 'array',
  minItems: 1,
  maxItems: 2147483647,
  unique: true,
  items: { type: 'string', values: ['NEW', 'INVALID', 'ESTABLISHED', 'RELATED'] },
};
const timeFilter165: Shape = {
  type: 'object',
  fields: { startTime: { type: 'string' }, stopTime: { type: 'string' } },
  required: ['startTime', 'stopTime'],
};
const scheduleVariant166: Shape = {
  type: 'object',
  fields: { mode: { type: 'string' }, timeFilter: timeFilter165 },
  required: ['mode', 'timeFilter'],
};
const repeatOnDaysItem167: Shape = {
  type: 'string',
  values: ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'],
};
const repeatOnDays168: Shape = {
  type: 'array',
  minItems: 1,
  unique: true,
  items: repeatOnDaysItem167,
};
const scheduleVariant169: Shape = {
  type: 'object',
  fields: { mode: { type: 'string' }, timeFilter: timeFilter165, repeatOnDays: repeatOnDays168 },
  required: ['mode', 'repeatOnDays'],
};
const scheduleVariant170: Shape = {
  type: 'object',
  fields: {
    mode: { type: 'string' },
    timeFilter: timeFilter165,
    date: { type: 'string', format: 'date' },
  },
  required: ['mode', 'date', 'timeFilter'],
};
const scheduleVariant171: Shape = {
  type: 'object',
  fields: {
    mode: { type: 'string' },
    timeFilter: timeFilter165,
    repeatOnDays: repeatOnDays168,
    startDate: { type: 'string', format: 'date' },
    stopDate: { type: 'string', format: 'date' },
  },
  required: ['mode', 'repeatOnDays', 'startDate', 'stopDate'],
};
const schedule172: Shape = {
  type: 'object',
  tag: 'mode',
  variants: {
    EVERY_DAY: scheduleVariant166,
    EVERY_WEEK: scheduleVariant169,
    ONE_TIME_ONLY: scheduleVariant170,
    CUSTOM: scheduleVariant171,
  },
};
const body173: Shape = {
  type: 'object',
  fields: {
    enabled: { type: 'boolean' },
    name: { type: 'string', minLength: 1 },
    description: { type: 'string' },
    action: action103,
    source: source128,
    destination: destination142,
    ipProtocolScope: ipProtocolScope163,
    connectionStateFilter: connectionStateFilter164,
    ipsecFilter: { type: 'string', values: ['MATCH_ENCRYPTED', 'MATCH_NOT_ENCRYPTED'] },
    loggingEnabled: { type: 'boolean' },
    schedule: schedule172,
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
const bodyVariant174: Shape = {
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
const bodyVariant175: Shape = {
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
const bodyVariant176: Shape = {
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
const bodyVariant177: Shape = {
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
const bodyVariant178: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    enabled: { type: 'boolean' },
    domain: { type: 'string', minLength: 1, maxLength: 127 },
    text: { type: 'string', minLength: 1, maxLength: 1024 },
  },
  required: ['enabled', 'type', 'domain', 'text'],
};
const bodyVariant179: Shape = {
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
const bodyVariant180: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    enabled: { type: 'boolean' },
    domain: { type: 'string', minLength: 1, maxLength: 127 },
    ipAddress: { type: 'string' },
  },
  required: ['enabled', 'type', 'domain', 'ipAddress'],
};
const body181: Shape = {
  type: 'object',
  tag: 'type',
  variants: {
    A_RECORD: bodyVariant174,
    AAAA_RECORD: bodyVariant175,
    CNAME_RECORD: bodyVariant176,
    MX_RECORD: bodyVariant177,
    TXT_RECORD: bodyVariant178,
    SRV_RECORD: bodyVariant179,
    FORWARD_DOMAIN: bodyVariant180,
  },
};
const enforcingDeviceFilter182: Shape = {
  type: 'object',
  tag: 'type',
  variants: { DEVICES: broadcastingDeviceFilterVariant23 },
};
const portFilter183: Shape = {
  type: 'array',
  minimum: 1,
  maximum: 65535,
  minItems: 1,
  maxItems: 2147483647,
  unique: true,
  items: { type: 'integer', minimum: 1, maximum: 65535 },
};
const sourceFilterVariant184: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    ipAddressesOrSubnets: { type: 'array', minItems: 1, items: { type: 'string', minLength: 1 } },
    portFilter: portFilter183,
  },
  required: ['type', 'ipAddressesOrSubnets'],
};
const sourceFilterVariant185: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    networkIds: { type: 'array', minItems: 1, unique: true, items: { type: 'string' } },
    portFilter: portFilter183,
  },
  required: ['type', 'networkIds'],
};
const portFilter186: Shape = {
  type: 'array',
  minimum: 1,
  maximum: 65535,
  minItems: 1,
  unique: true,
  items: { type: 'integer', minimum: 1, maximum: 65535 },
};
const sourceFilterVariant187: Shape = {
  type: 'object',
  fields: { type: { type: 'string' }, portFilter: portFilter186 },
  required: ['type', 'portFilter'],
};
const sourceFilter188: Shape = {
  type: 'object',
  tag: 'type',
  variants: {
    IP_ADDRESSES_OR_SUBNETS: sourceFilterVariant184,
    NETWORKS: sourceFilterVariant185,
    PORTS: sourceFilterVariant187,
  },
};
const protocolFilter189: Shape = {
  type: 'array',
  minItems: 1,
  maxItems: 2147483647,
  unique: true,
  items: { type: 'string', values: ['TCP', 'UDP'] },
};
const bodyVariant190: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    enabled: { type: 'boolean' },
    name: { type: 'string', minLength: 1 },
    description: { type: 'string' },
    action: { type: 'string', values: ['ALLOW', 'BLOCK'] },
    enforcingDeviceFilter: enforcingDeviceFilter182,
    sourceFilter: sourceFilter188,
    destinationFilter: sourceFilter188,
    protocolFilter: protocolFilter189,
  },
  required: ['action', 'enabled', 'name', 'type'],
};
const sourceFilterVariant191: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    macAddresses: { type: 'array', minItems: 1, items: { type: 'string' } },
    prefixLength: { type: 'integer', minimum: 1, maximum: 48 },
  },
  required: ['type', 'macAddresses'],
};
const sourceFilter192: Shape = {
  type: 'object',
  tag: 'type',
  variants: { MAC_ADDRESSES: sourceFilterVariant191 },
};
const bodyVariant193: Shape = {
  type: 'object',
  fields: {
    type: { type: 'string' },
    enabled: { type: 'boolean' },
    name: { type: 'string', minLength: 1 },
    description: { type: 'string' },
    action: { type: 'string', values: ['ALLOW', 'BLOCK'] },
    enforcingDeviceFilter: enforcingDeviceFilter182,
    sourceFilter: sourceFilter192,
    destinationFilter: sourceFilter192,
    networkIdFilter: { type: 'string' },
  },
  required: ['action', 'enabled', 'name', 'type', 'networkIdFilter'],
};
const body194: Shape = {
  type: 'object',
  tag: 'type',
  variants: { IPV4: bodyVariant190, MAC: bodyVariant193 },
};

export const networkShapes: Shapes = {
  'PUT /v1/sites/{id}/wifi/broadcasts/{id}': body61,
  'PUT /v1/sites/{id}/traffic-matching-lists/{id}': body74,
  'PUT /v1/sites/{id}/networks/{id}': body100,
  'PUT /v1/sites/{id}/firewall/zones/{id}': body101,
  'PUT /v1/sites/{id}/firewall/policies/{id}': body173,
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
  'PUT /v1/sites/{id}/dns/policies/{id}': body181,
  'PUT /v1/sites/{id}/acl-rules/{id}': body194,
  'PUT /v1/sites/{id}/acl-rules/ordering': {
    type: 'object',
    fields: { orderedAclRuleIds: { type: 'array', items: { type: 'string' } } },
    required: ['orderedAclRuleIds'],
  },
  'POST /v1/sites/{id}/wifi/broadcasts': body61,
  'POST /v1/sites/{id}/traffic-matching-lists': body74,
  'POST /v1/sites/{id}/networks': body100,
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
  'POST /v1/sites/{id}/firewall/zones': body101,
  'POST /v1/sites/{id}/firewall/policies': body173,
  'POST /v1/sites/{id}/dns/policies': body181,
  'POST /v1/sites/{id}/devices': {
    type: 'object',
    fields: { macAddress: { type: 'string' }, ignoreDeviceLimit: { type: 'boolean' } },
    required: ['ignoreDeviceLimit', 'macAddress'],
  },
  'POST /v1/sites/{id}/devices/{id}/interfaces/ports/{id}/actions': {
    type: 'object',
    tag: 'action',
    variants: { POWER_CYCLE: { fields: { action: { type: 'string' } }, required: ['action'] } },
  },
  'POST /v1/sites/{id}/devices/{id}/actions': {
    type: 'object',
    tag: 'action',
    variants: { RESTART: { fields: { action: { type: 'string' } }, required: ['action'] } },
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
      UNAUTHORIZE_GUEST_ACCESS: { fields: { action: { type: 'string' } }, required: ['action'] },
    },
  },
  'POST /v1/sites/{id}/acl-rules': body194,
};
