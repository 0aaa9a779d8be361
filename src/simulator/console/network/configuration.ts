import { json } from '../../server/messages.ts';
import type { Route } from '../../server/router.ts';
import {
  deviceTagsOf,
  dnsPoliciesOf,
  networksOf,
  vpnServersOf,
  wifiOf,
  type Network,
  type WifiBroadcast,
} from '../../state/configuration.ts';
import type { Site } from '../../state/types.ts';
import type { ConsoleContext, ConsoleModule } from '../context.ts';
import { byId, FILTERED, isNetwork10, network, networkSite, page, PAGED, since } from './api.ts';

const DPI_CATEGORIES = [
  { id: 0, name: 'Instant messengers' },
  { id: 1, name: 'Peer-to-peer networks' },
  { id: 3, name: 'File sharing' },
  { id: 4, name: 'Media streaming' },
  { id: 5, name: 'Email' },
  { id: 8, name: 'Online games' },
  { id: 24, name: 'Social networks' },
];

const whole = (thing: object) => thing;

const networkOverview = (lan: Network) => {
  const { management, id, name, enabled, vlanId, metadata, zoneId } = lan;
  return { management, id, name, enabled, vlanId, metadata, zoneId, default: lan.default };
};

/** A list of broadcasts carries no passphrases. */
const wifiOverview = (wifi: WifiBroadcast) => ({
  type: wifi.type,
  id: wifi.id,
  name: wifi.name,
  enabled: wifi.enabled,
  metadata: wifi.metadata,
  network: wifi.network,
  securityConfiguration: { type: wifi.securityConfiguration.type },
  broadcastingDeviceFilter: wifi.broadcastingDeviceFilter,
  broadcastingFrequenciesGHz: wifi.broadcastingFrequenciesGHz,
});

const list = <T>(
  path: string,
  thingsOf: (site: Site) => T[],
  view: (thing: T) => object,
  filterable: string[],
): Route<ConsoleContext> => ({
  on: `GET /v1/sites/{siteId}/${path}`,
  when: isNetwork10,
  query: filterable.length > 0 ? FILTERED : PAGED,
  handle: (call) => page(call, thingsOf(networkSite(call)), view, { filterable }),
});

const one = (path: string, thingsOf: (site: Site) => { id: string }[]): Route<ConsoleContext> => ({
  on: `GET /v1/sites/{siteId}/${path}/{id}`,
  when: isNetwork10,
  handle: (call) => json(byId(call, 'id', thingsOf(networkSite(call)))),
});

const wansOf = (site: Site) =>
  site.uplinks.map(({ id }, index) => ({ id, name: `Internet ${index + 1}` }));

const COMMON = ['id', 'name', 'enabled', 'metadata.origin'];

export const networkConfiguration: ConsoleModule = {
  api: network,
  routes: [
    list('networks', networksOf, networkOverview, [...COMMON, 'management', 'vlanId', 'deviceId']),
    one('networks', networksOf),
    list('wifi/broadcasts', wifiOf, wifiOverview, [
      ...COMMON,
      ...['type', 'broadcastingFrequenciesGHz', 'securityConfiguration.type'],
      ...['network.type', 'network.networkId', 'hotspotConfiguration.type'],
      ...['type', 'deviceIds', 'deviceTagIds'].map((field) => `broadcastingDeviceFilter.${field}`),
    ]),
    one('wifi/broadcasts', wifiOf),
    {
      ...list('dns/policies', dnsPoliciesOf, whole, [
        ...['id', 'type', 'enabled', 'domain', 'ipv4Address', 'ipv6Address', 'targetDomain'],
        ...['mailServerDomain', 'text', 'serverDomain', 'ipAddress', 'ttlSeconds', 'priority'],
        ...['service', 'protocol', 'port', 'weight'],
      ]),
      when: since('10.1'),
    },
    { ...one('dns/policies', dnsPoliciesOf), when: since('10.1') },
    list('wans', wansOf, whole, []),
    list('vpn/servers', vpnServersOf, whole, [...COMMON, 'type']),
    list('device-tags', deviceTagsOf, whole, ['id', 'name', 'deviceIds']),
    {
      on: 'GET /v1/dpi/categories',
      when: isNetwork10,
      query: FILTERED,
      handle: (call) => page(call, DPI_CATEGORIES, whole, { filterable: ['id', 'name'] }),
    },
  ],
};
