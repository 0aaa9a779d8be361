// Devices and clients, and the ways in which devices are grouped.
import { type Resource, siteOf } from '../../../resources/resource.ts';
import { classicClient, classicDevice } from '../../../unifi/decode/classic.ts';
import { integrationClient, integrationDevice } from '../../../unifi/decode/integration.ts';
import { withClassicRoles } from '../../../unifi/extras.ts';
import type { Device } from '../../../unifi/model.ts';
import { readStations } from '../../../unifi/stations.ts';
import { classicTag } from '../classic-mappers.ts';
import { onSite } from './common.ts';

const byAddress = { mac: 'macAddress', ip: 'ipAddress' };

export const devices: Resource = {
  ...onSite,
  names: ['device', 'devices'],
  cacheSeconds: 60,
  nouns: ['device', 'devices'],
  path: '/devices',
  needs: { integration: '9' },
  tags: ['AP', 'switch', 'gateway', 'hardware'],
  fields: ['id', 'name', 'model', 'state', 'macAddress', 'ipAddress', 'firmwareVersion'],
  naming: byAddress,
  list: {
    description: "List a site's gateways, switches and access points, with state and firmware.",
    aliases: ['list_integration_devices'],
    filter: '10',
  },
  get: {
    description: 'Show one device in detail: its ports, radios, uplink and firmware.',
    aliases: ['get_integration_device'],
  },
  decode: integrationDevice,
  complete: (rows, place) => withClassicRoles(place.api, siteOf(place), rows as Device[]),
  classic: { path: '/stat/device', show: classicDevice },
};

export const clients: Resource = {
  ...onSite,
  names: ['client', 'clients'],
  cacheSeconds: 30,
  nouns: ['client', 'clients'],
  path: '/clients',
  needs: { integration: '9' },
  tags: ['stations', 'users', 'laptop', 'phone', 'connected'],
  fields: ['id', 'name', 'type', 'macAddress', 'ipAddress', 'connectedAt'],
  naming: byAddress,
  list: {
    description: 'List the clients connected to a site.',
    aliases: ['list_integration_clients'],
    filter: '9.1',
  },
  get: {
    description: 'Show one connected client: its addresses, uplink and guest access.',
    aliases: ['get_integration_client'],
    since: '9.1',
  },
  decode: integrationClient,
  classic: {
    path: '/stat/sta',
    rows: (place) => readStations(place.api.classic, siteOf(place)),
    show: classicClient,
  },
};

export const deviceTags: Resource = {
  ...onSite,
  names: ['device_tag', 'device_tags'],
  nouns: ['device tag', 'device tags'],
  path: '/device-tags',
  needs: { integration: '10' },
  tags: ['AP group', 'grouping'],
  list: {
    description: "List a site's device tags, which choose where a Wi-Fi network is broadcast.",
    aliases: ['list_integration_device_tags'],
    filter: '10',
    named: { device_names: ['deviceIds', devices] },
  },
  classic: { path: '/rest/tag', show: classicTag },
};

export const switchStacks: Resource = {
  ...onSite,
  names: ['switch_stack', 'switch_stacks'],
  nouns: ['switch stack', 'switch stacks'],
  path: '/switching/switch-stacks',
  needs: { integration: '10.2.78' },
  tags: ['stacking', 'switching'],
  argument: 'stack_id',
  list: { description: "List a site's switch stacks.", filter: '10.2.78' },
  get: { description: 'Show one switch stack, with its members and link aggregation groups.' },
};

export const mcLagDomains: Resource = {
  ...onSite,
  names: ['mc_lag_domain', 'mc_lag_domains'],
  nouns: ['MC-LAG domain', 'MC-LAG domains'],
  path: '/switching/mc-lag-domains',
  needs: { integration: '10.2.78' },
  tags: ['multi-chassis', 'MLAG', 'switching'],
  argument: 'domain_id',
  list: { description: "List a site's multi-chassis link aggregation domains.", filter: '10.2.78' },
  get: { description: 'Show one MC-LAG domain, with its peer switches.' },
};

export const lags: Resource = {
  ...onSite,
  names: ['lag', 'lags'],
  nouns: ['link aggregation group', 'link aggregation groups'],
  path: '/switching/lags',
  needs: { integration: '10.2.78' },
  tags: ['LACP', 'bond', 'port channel', 'switching'],
  naming: { names: [] },
  list: { description: "List a site's link aggregation groups (LAGs).", filter: '10.2.78' },
  get: { description: 'Show one link aggregation group, with its member ports.' },
};
