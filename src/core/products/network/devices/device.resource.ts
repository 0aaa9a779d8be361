import { siteOf } from '../../../resources/place.ts';
import { defineResource } from '../../../resources/resource.ts';
import { isOfKind, kindInput } from '../../../tool/device-kinds.ts';
import { classicDevice } from '../../../unifi/decode/classic.ts';
import { integrationDevice } from '../../../unifi/decode/integration.ts';
import { withClassicRoles } from '../../../unifi/extras.ts';
import type { Device } from '../../../unifi/model.ts';
import type { DeviceRole } from '../../../unifi/role.ts';
import { onSite } from '../modules.ts';

export const devices = defineResource({
  ...onSite,
  names: ['device', 'devices'],
  cacheSeconds: 60,
  nouns: ['device', 'devices'],
  tags: ['AP', 'switch', 'gateway', 'hardware'],
  fields: ['id', 'name', 'model', 'state', 'macAddress', 'ipAddress', 'firmwareVersion'],
  naming: { mac: 'macAddress', ip: 'ipAddress' },
  references: { 'uplink.deviceId': 'devices' },
  integration: { path: '/devices', since: '9', filterSince: '10', decode: integrationDevice },
  classic: { path: '/stat/device', show: classicDevice },
  list: {
    description: "List a site's gateways, switches and access points, with state and firmware.",
    filters: {
      kind: {
        input: kindInput,
        passes: (row, kinds: DeviceRole[]) => isOfKind(row as Device, kinds),
      },
    },
  },
  get: { description: 'Show one device in detail: its ports, radios, uplink and firmware.' },
  complete: (rows, place) => withClassicRoles(place.api, siteOf(place), rows as Device[]),
});
