import type { Column } from '../../cli/render/view.ts';
import { natRules } from '../../core/products/network/routing/nat.resource.ts';
import { policyRoutes } from '../../core/products/network/routing/policy-route.resource.ts';
import { routes } from '../../core/products/network/routing/route.resource.ts';
import { toolCommand } from '../../cli/command.ts';
import { object, objects, text } from '../../core/unifi/decode/fields.ts';
import type { JsonObject } from '../../core/util/values.ts';
import { resourceCommands } from '../resource-commands.ts';
import { column, enabled } from '../resource-views.ts';

export const topics = {
  route: "Work with a gateway's static and policy routes",
  'route policy': 'Send chosen traffic through a WAN or a VPN',
  nat: "Work with a gateway's custom NAT rules",
};

const SITE = '--site "Harbour Dental"';

function targetOf(route: JsonObject): unknown {
  const type = route['static-route_type'];
  if (type === 'blackhole') return type;
  if (type === 'nexthop-route') return route['static-route_nexthop'];
  return route.interface_name ?? route['static-route_interface'];
}

function sourcesOf({ target_devices, source_names }: JsonObject): unknown[] {
  const names = [source_names].flat();
  return objects(target_devices).map(
    (one, index) => names[index] ?? one.client_mac ?? one.network_id ?? 'all',
  );
}

function destinationsOf(route: JsonObject): unknown {
  if (route.matching_target === 'INTERNET') return 'internet';
  if (route.matching_target === 'REGION') return route.regions;
  if (route.matching_target === 'DOMAIN') return objects(route.domains).map(({ domain }) => domain);
  return [
    ...objects(route.ip_addresses).map(({ ip_or_subnet }) => ip_or_subnet),
    ...objects(route.ip_ranges).map((range) => `${text(range.ip_start)}-${text(range.ip_stop)}`),
  ];
}

const withPort = (address: unknown, port: unknown) =>
  [address, port].map(text).filter(Boolean).join(':');

const natSide = (side: string): Column => ({
  header: side.toUpperCase(),
  value(rule) {
    const { filter_type, address, port, invert_address } = object(rule[`${side}_filter`]);
    if (filter_type === 'FIREWALL_GROUPS') return 'firewall groups';
    const hosts = withPort(rule[`${side}_name`] ?? address ?? 'any', port);
    return invert_address ? `not ${hosts}` : hosts;
  },
});

export default {
  ...resourceCommands(routes, 'route', {
    columns: [
      'name',
      enabled,
      column('DESTINATION', 'static-route_network'),
      { header: 'VIA', value: targetOf },
      column('DISTANCE', 'static-route_distance'),
    ],
    list: [['List the static routes', `route list ${SITE}`]],
    get: [['Show one', `route get Lab ${SITE}`]],
    create: [
      [
        'Reach a subnet behind another router',
        `route create Annex --destination 172.30.0.0/24 --via 10.20.0.3 ${SITE}`,
      ],
    ],
    update: [['Change its next hop', `route update Lab --via 10.20.0.4 ${SITE}`]],
    delete: [['Delete one', `route delete Lab ${SITE}`]],
  }),
  'route interfaces': toolCommand({
    tool: 'list_gateway_interfaces',
    examples: [['See what a route can use', `route interfaces ${SITE}`]],
    view: { empty: 'No interfaces.', columns: ['name', 'purpose', 'subnet'] },
  }),
  ...resourceCommands(policyRoutes, 'route policy', {
    columns: [
      column('NAME', 'description'),
      enabled,
      { header: 'FROM', value: sourcesOf },
      { header: 'TO', value: destinationsOf },
      column('INTERFACE', 'interface_name'),
    ],
    list: [['List them', `route policy list ${SITE}`]],
    get: [['Show one', `route policy get "Card payments" ${SITE}`]],
    create: [
      [
        "Keep guests' traffic on one line",
        `route policy create Guests --from Guest --interface "Internet 1" ${SITE}`,
      ],
    ],
    update: [['Turn one off', `route policy update "Card payments" --no-enabled ${SITE}`]],
    delete: [['Delete one', `route policy delete "Card payments" ${SITE}`]],
  }),
  ...resourceCommands(natRules, 'nat', {
    columns: [
      column('NAME', 'description'),
      enabled,
      'type',
      {
        header: 'INTERFACE',
        value: (rule) => (rule.type === 'DNAT' ? rule.in_interface_name : rule.out_interface_name),
      },
      natSide('source'),
      natSide('destination'),
      { header: 'TO', value: (rule) => withPort(rule.ip_address, rule.port) || null },
    ],
    list: [['List the rules', `nat list ${SITE}`]],
    get: [['Show one', `nat get "Lab to the internet" ${SITE}`]],
    create: [
      [
        "Send a network's DNS queries to your resolver",
        `nat create "Force DNS" --type dnat --in-interface Guest --protocol tcp_udp --port 53 --to 10.20.0.53 ${SITE}`,
      ],
      [
        'Masquerade a routed subnet',
        `nat create Annex --source 172.30.0.0/24 --out-interface "Internet 1" ${SITE}`,
      ],
    ],
    update: [['Turn one off', `nat update "Lab to the internet" --no-enabled ${SITE}`]],
    delete: [['Delete one', `nat delete "Lab to the internet" ${SITE}`]],
  }),
};
