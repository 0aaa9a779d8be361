// Static routes. Policy routes are another collection, in the v2 API.
import { isIP, isIPv4 } from 'node:net';
import * as z from 'zod';
import { flag } from '../../../resources/edits.ts';
import { defineResource, objectName } from '../../../resources/resource.ts';
import { alters, type ObjectChange } from '../../../resources/write-spec.ts';
import { invalid } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { classicSchema } from '../classic-schema.ts';
import { enabled, name, text, whole } from '../flags.ts';
import { onSite } from '../site.ts';
import { isWithin } from './subnets.ts';

const [TYPE, DESTINATION] = ['static-route_type', 'static-route_network'];
const [NEXT_HOP, INTERFACE] = ['static-route_nexthop', 'static-route_interface'];

/** The field that each type of route needs, and the flag that sets it. */
const TARGETS = new Map([
  ['nexthop-route', NEXT_HOP],
  ['interface-route', INTERFACE],
]);

/** The validator's pattern for an interface allows ids, and would refuse a name with a space. */
async function schema() {
  const { fields, ...rest } = await classicSchema('routing');
  return { ...rest, fields: { ...fields, [INTERFACE]: { type: 'string' as const } } };
}

/** A PUT merges, so the fields of the type that it no longer is are emptied. */
const ofType = (type: string, values: JsonObject, route: JsonObject) => ({
  ...Object.fromEntries(
    [...TARGETS.values()].filter((field) => route[field]).map((field) => [field, '']),
  ),
  [TYPE]: type,
  ...values,
});

function check(route: JsonObject, before?: JsonObject): void {
  if (!alters({ before, after: route }, TYPE, DESTINATION, NEXT_HOP, INTERFACE)) return;
  const target = TARGETS.get(String(route[TYPE]));
  if (target && !route[target]) {
    throw invalid(
      'The route leads nowhere.',
      'Give --via ADDRESS, --interface NAME or --blackhole.',
    );
  }
  const [destination = ''] = String(route[DESTINATION]).split('/');
  if (target === NEXT_HOP && isIP(destination) !== isIP(String(route[NEXT_HOP]))) {
    throw invalid(
      'The destination and the next hop must both be IPv4, or both IPv6.',
      'For example: --destination 10.9.0.0/24 --via 10.20.0.2.',
    );
  }
}

function refuseTwoTargets({ input }: ObjectChange): void {
  if ([input.via, input.interface, input.blackhole].filter(Boolean).length < 2) return;
  throw invalid('A route has one target.', 'Give only one of --via, --interface and --blackhole.');
}

async function warnings(change: ObjectChange): Promise<string[]> {
  const { after, list } = change;
  if (!after?.enabled || !alters(change, 'enabled', TYPE, DESTINATION, NEXT_HOP)) return [];
  const interfaces = await list('gateway_interfaces');
  const hop = String(after[NEXT_HOP]);
  const isStray =
    after[TYPE] === 'nexthop-route' &&
    isIPv4(hop) &&
    !interfaces.some(({ subnet }) => isWithin(hop, subnet));
  const [destination] = String(after[DESTINATION]).split('/');
  return [
    ...(isStray
      ? [`${hop} is in none of the site's networks, so it must be on a WAN or a VPN.`]
      : []),
    ...interfaces
      .filter(({ subnet }) => isWithin(destination, subnet))
      .map((network) => `The destination overlaps the network ${objectName(network)}.`),
  ];
}

export const routes = defineResource({
  ...onSite,
  names: ['route', 'routes'],
  nouns: ['static route', 'static routes'],
  tags: ['routing', 'next hop', 'gateway', 'blackhole'],
  classic: { path: '/rest/routing' },
  section: 'routes',
  references: {
    [INTERFACE]: { resource: 'gateway_interfaces', keywords: ['WAN', 'WAN1', 'WAN2'] },
  },
  list: { description: "List a gateway's static routes.", named: { interface_name: INTERFACE } },
  get: { description: 'Show one static route.' },
  write: {
    classicSchema: schema,
    flags: {
      name,
      destination: flag(text('The subnet that it leads to, as in 10.9.0.0/24'), DESTINATION),
      via: flag(text("The next hop's address"), (address, route) =>
        ofType('nexthop-route', { [NEXT_HOP]: address }, route),
      ),
      interface: flag(text('In place of a next hop: a network, WAN or VPN'), (named, route) =>
        ofType('interface-route', { [INTERFACE]: named }, route),
      ),
      blackhole: flag(z.boolean().describe('Drop the traffic'), (drop, route) =>
        ofType(drop ? 'blackhole' : 'nexthop-route', {}, drop ? route : {}),
      ),
      distance: flag(whole('Of two routes, the lower wins (1 to 255)'), 'static-route_distance'),
      enabled,
    },
    defaults: {
      enabled: true,
      type: 'static-route',
      [TYPE]: 'nexthop-route',
      'static-route_distance': 1,
    },
    required: ['name', DESTINATION],
    check,
    veto: refuseTwoTargets,
    warnings,
    create: { description: 'Add a static route to a gateway.' },
    update: { description: 'Change a static route, or turn it on or off.' },
    remove: { description: 'Delete a static route.' },
  },
});
