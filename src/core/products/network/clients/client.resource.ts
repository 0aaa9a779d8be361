import { siteOf } from '../../../resources/place.ts';
import { defineResource } from '../../../resources/resource.ts';
import { classicClient } from '../../../unifi/decode/classic.ts';
import { integrationClient } from '../../../unifi/decode/integration.ts';
import { readStations } from '../../../unifi/stations.ts';
import { onSite } from '../modules.ts';

/** The connected ones. Their read tools, which know departed ones too, are in `list.tools.ts`. */
export const clients = defineResource({
  ...onSite,
  names: ['client', 'clients'],
  cacheSeconds: 30,
  nouns: ['client', 'clients'],
  tags: ['stations', 'users', 'laptop', 'phone', 'connected'],
  naming: { mac: 'macAddress', ip: 'ipAddress' },
  integration: {
    path: '/clients',
    since: '9',
    filterSince: '9.1',
    getSince: '9.1',
    decode: integrationClient,
  },
  classic: {
    path: '/stat/sta',
    rows: (place) => readStations(place.api.classic, siteOf(place)),
    show: classicClient,
  },
});
