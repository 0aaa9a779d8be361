// Policy-based routes, which the v2 API calls traffic routes. Their name is their `description`.
import { flag } from '../../../resources/edits.ts';
import { defineResource } from '../../../resources/resource.ts';
import type { ObjectChange } from '../../../resources/write-spec.ts';
import { objects } from '../../../unifi/decode/fields.ts';
import { invalid } from '../../../util/errors.ts';
import { normaliseMac } from '../../../util/identifiers.ts';
import type { JsonObject } from '../../../util/values.ts';
import { addressItem } from '../addresses.ts';
import { classicSchema } from '../classic-schema.ts';
import { enabled, text, textList, yesNo } from '../flags.ts';
import { onSite } from '../site.ts';

const NO_DESTINATIONS = { domains: [], ip_addresses: [], ip_ranges: [], regions: [] };
const ALL_PORTS = { ports: [], port_ranges: [] };
const EVERY_CLIENT = [{ type: 'ALL_CLIENTS' }];

/** A route matches one kind of destination. With none, it matches all internet traffic. */
const destinations = (
  kind: string,
  describe: string,
  lists: (items: string[], route: JsonObject) => JsonObject,
) =>
  flag(textList(describe), (given, route) => {
    const items = given.filter(Boolean);
    const matching_target = items.length > 0 ? kind : 'INTERNET';
    return { ...NO_DESTINATIONS, matching_target, ...lists(items, route) };
  });

/** A destination that the route has already keeps its ports. */
const entry = (list: unknown, field: string, value: string, more = {}) =>
  objects(list).find((one) => one[field] === value) ?? { [field]: value, ...more, ...ALL_PORTS };

function addressLists(items: string[], route: JsonObject): JsonObject {
  const parsed = items.map(addressItem);
  return {
    ip_addresses: parsed.flatMap((item) => {
      if (!('value' in item) || item.value === undefined) return [];
      const ip_version = item.value.includes(':') ? 'v6' : 'v4';
      return entry(route.ip_addresses, 'ip_or_subnet', item.value, { ip_version });
    }),
    ip_ranges: parsed.flatMap((item) =>
      'start' in item ? { ip_start: item.start, ip_stop: item.stop, ip_version: 'v4' } : [],
    ),
  };
}

function source(given: string): JsonObject {
  const client_mac = normaliseMac(given);
  return client_mac ? { type: 'CLIENT', client_mac } : { type: 'NETWORK', network_id: given };
}

function refuseMixedDestinations({ input }: ObjectChange): void {
  if ([input.domains, input.addresses, input.regions].filter(Boolean).length < 2) return;
  throw invalid(
    'A policy route matches one kind of destination.',
    'Make a route for each of --domains, --addresses and --regions.',
  );
}

const takesEverything = (route?: JsonObject) =>
  route?.enabled === true &&
  route.matching_target === 'INTERNET' &&
  objects(route.target_devices).some(({ type }) => type === 'ALL_CLIENTS');

export const policyRoutes = defineResource({
  ...onSite,
  names: ['policy_route', 'policy_routes'],
  nouns: ['policy route', 'policy routes'],
  tags: ['traffic route', 'policy-based routing', 'PBR', 'second WAN', 'split tunnel'],
  classic: { path: '/trafficroutes', v2: true },
  section: 'policy_routes',
  naming: { names: ['description'] },
  references: { network_id: 'gateway_interfaces' },
  sets: ['domains', 'ip_addresses', 'ip_ranges', 'regions', 'target_devices'],
  list: {
    description: 'List the routes that send chosen traffic through a certain WAN or VPN.',
    named: { interface_name: 'network_id', source_names: 'target_devices.network_id' },
  },
  get: { description: 'Show one policy route.' },
  write: {
    classicSchema: () => classicSchema('trafficroutes'),
    flags: {
      name: flag(text('Its name'), 'description'),
      interface: flag(text('The WAN or VPN that the traffic leaves by'), 'network_id'),
      from: flag(
        textList("Whose traffic: networks, clients' MACs, or all (the default)"),
        (given) => {
          const named = given.filter((one) => one && one !== 'all');
          return { target_devices: named.length > 0 ? named.map(source) : EVERY_CLIENT };
        },
      ),
      domains: destinations('DOMAIN', 'Only traffic to these domains', (items, route) => ({
        domains: items.map((domain) => entry(route.domains, 'domain', domain)),
      })),
      addresses: destinations(
        'IP',
        'Only traffic to these addresses, subnets or ranges',
        addressLists,
      ),
      regions: destinations('REGION', 'Only traffic to these countries, as in GB', (items) => ({
        regions: items.map((code) => code.toUpperCase()),
      })),
      kill_switch: flag(
        yesNo('Drop the traffic while the interface is down'),
        'kill_switch_enabled',
      ),
      enabled,
    },
    defaults: {
      ...NO_DESTINATIONS,
      enabled: true,
      matching_target: 'INTERNET',
      target_devices: EVERY_CLIENT,
    },
    required: ['description', 'network_id'],
    veto: refuseMixedDestinations,
    warnings: ({ before, after }) =>
      takesEverything(after) && !takesEverything(before)
        ? ["All of every client's internet traffic will leave by this interface."]
        : [],
    create: {
      description: 'Send traffic from some clients, or to some places, through a WAN or VPN.',
    },
    update: { description: 'Change a policy route, or turn it on or off.' },
    remove: { description: 'Delete a policy route.' },
  },
});
