// Static routes, policy routes and NAT rules.
import { legacyId } from '../../../state/facts.ts';
import type { Site } from '../../../state/types.ts';
import { type Collection, requireRows } from './collection.ts';
import { networkConfs } from './networks.ts';
import { gatewayRows, itemsIn, objectIn } from './rows.ts';

const lastWanId = (site: Site) => legacyId(site.uplinks.at(-1)?.id ?? '');

export const staticRoutes: Collection = {
  name: 'routing',
  store: gatewayRows('static-routes', () => [
    {
      name: 'Lab',
      enabled: true,
      type: 'static-route',
      gateway_type: 'default',
      'static-route_type': 'nexthop-route',
      'static-route_network': '172.29.0.0/24',
      'static-route_nexthop': '10.20.0.2',
      'static-route_distance': 1,
    },
  ]),
  required: ['name', 'static-route_network', 'static-route_type'],
};

const NO_TARGETS = () => ({ domains: [], ip_addresses: [], ip_ranges: [], regions: [] });

export const trafficRoutes: Collection = {
  name: 'trafficroutes',
  v2: 'trafficroutes',
  store: gatewayRows('traffic-routes', (site) => [
    {
      ...NO_TARGETS(),
      description: 'Card payments',
      enabled: true,
      matching_target: 'DOMAIN',
      domains: [{ domain: 'payments.example', ports: [], port_ranges: [] }],
      network_id: lastWanId(site),
      target_devices: [{ type: 'ALL_CLIENTS' }],
      kill_switch_enabled: false,
      next_hop: '',
    },
  ]),
  replaces: true,
  required: ['matching_target', 'network_id', 'target_devices'],
  defaults: () => ({ ...NO_TARGETS(), enabled: false, kill_switch_enabled: false, next_hop: '' }),
  admit(row, site) {
    const sources = itemsIn(row.target_devices).map((target) => objectIn(target).network_id);
    requireRows([row.network_id, ...sources], networkConfs.store.list(site));
  },
};

const unfiltered = () => ({
  filter_type: 'NONE',
  firewall_group_ids: [],
  invert_address: false,
  invert_port: false,
});

const natDefaults = () => ({
  enabled: false,
  exclude: false,
  logging: false,
  is_predefined: false,
  ip_version: 'IPV4',
  protocol: 'all',
  source_filter: unfiltered(),
  destination_filter: unfiltered(),
});

export const natRules: Collection = {
  name: 'nat',
  v2: 'nat',
  store: gatewayRows('nat-rules', (site) => [
    {
      ...natDefaults(),
      description: 'Lab to the internet',
      enabled: true,
      type: 'MASQUERADE',
      rule_index: 1,
      out_interface: lastWanId(site),
      source_filter: { ...unfiltered(), filter_type: 'ADDRESS_AND_PORT', address: '172.29.0.0/24' },
    },
  ]),
  replaces: true,
  required: ['type'],
  defaults: natDefaults,
};
