// Port forwards, which no official API has. They keep the classic API's field names.
import { isIPv4 } from 'node:net';
import * as z from 'zod';
import { flag } from '../../../resources/edits.ts';
import type { Place } from '../../../resources/place.ts';
import { defineResource, nameOf } from '../../../resources/resource.ts';
import type { Schema } from '../../../resources/schema.ts';
import { alters, type ObjectChange } from '../../../resources/write-spec.ts';
import { text } from '../../../unifi/decode/fields.ts';
import { invalid } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { classicSchema } from '../classic-schema.ts';
import { onSite } from '../site.ts';
import { MAY_LOSE_ACCESS } from '../warnings.ts';
import { allowedFrom, isLimited, isOpenToAll, withLimitingFields } from './port-forward-sources.ts';
import { portRanges } from './ports.ts';

const PROTOCOLS = ['tcp_udp', 'tcp', 'udp'] as const;

/** `check` gives better advice on these fields than the controller's patterns would. */
async function schema(): Promise<Schema> {
  const validators = await classicSchema('portforward');
  const checked = Object.keys(FORMATS).map((field) => [field, { type: 'string' }] as const);
  return { ...validators, fields: { ...validators.fields, ...Object.fromEntries(checked) } };
}

const overlap = (one: unknown, other: unknown) =>
  portRanges(one).some(([from, to]) =>
    portRanges(other).some(([first, last]) => from <= last && first <= to),
  );

/** An address, a subnet or a range. The controller reads a leading `!` as "all but". */
function isSource(source: string): boolean {
  const [, first = '', bits = '32', last = first] =
    /^!?([\d.]+)(?:\/(\d+)|-([\d.]+))?$/.exec(source) ?? [];
  return source === 'any' || (isIPv4(first) && isIPv4(last) && Number(bits) <= 32);
}

const PORTS = {
  accepts: (ports: string) => portRanges(ports).length > 0,
  expected: 'ports from 1 to 65535',
  hint: 'Write them like 443, 5000-5010 or 80,443.',
};

const FORMATS = {
  dst_port: PORTS,
  fwd_port: PORTS,
  fwd: {
    accepts: isIPv4,
    expected: 'an IPv4 address',
    hint: "Find the host's with `unifi client list`.",
  },
  src: {
    accepts: isSource,
    expected: 'any, or IPv4 addresses',
    hint: 'Write them like 198.51.100.7, 198.51.100.0/24 or 198.51.100.1-198.51.100.9.',
  },
};

/** What the controller already holds is let through, so that any forward can be turned off. */
function check(forward: JsonObject, before?: JsonObject): void {
  for (const [field, { accepts, expected, hint }] of Object.entries(FORMATS)) {
    if (forward[field] === before?.[field] || accepts(String(forward[field]))) continue;
    throw invalid(`${field} must be ${expected}.`, hint);
  }
}

function compete(one: JsonObject, other: JsonObject): boolean {
  const meet = (field: string, ...wide: unknown[]) =>
    one[field] === other[field] || wide.includes(one[field]) || wide.includes(other[field]);
  const sameDoor = meet('proto', 'tcp_udp') && meet('pfwd_interface', 'both', 'all');
  return sameDoor && meet('allowed_from', 'any') && overlap(one.dst_port, other.dst_port);
}

const isOpen = (forward?: JsonObject) => forward?.enabled === true && !isLimited(forward);

function risks(change: ObjectChange): string[] {
  const { before, after } = change;
  const isRedirected = alters(change, 'fwd', 'fwd_port', 'dst_port', 'proto', 'pfwd_interface');
  if (!after || !isOpenToAll(after) || (before && isOpenToAll(before) && !isRedirected)) return [];
  const host = `${String(after.fwd)}:${String(after.fwd_port)}`;
  return [`Anyone on the internet will be able to reach ${host}. Limit that with --from.`];
}

async function warnings({ before, after, list }: ObjectChange, place: Place): Promise<string[]> {
  const found: string[] = [];
  if (after && isOpen(after) && isOpen(before) && text(after.src) && after.src !== 'any') {
    found.push('It is open to anyone, since its source is not enforced. Enforce it with --from.');
  }
  if (after?.enabled === true) {
    for (const other of (await list()).filter(
      ({ id, enabled }) => id !== before?.id && enabled === true,
    )) {
      if (compete(after, other)) found.push(`${nameOf(portForwards, other)} uses the same port.`);
    }
  }
  const wayIn = new URL(place.controller.url).port || '443';
  const onWayIn = [before, after].some((one) => one?.enabled && overlap(one.dst_port, wayIn));
  if (onWayIn && place.controller.type === 'local') {
    found.push(`The controller is reached on port ${wayIn}, ${MAY_LOSE_ACCESS}`);
  }
  return found;
}

const ports = z.preprocess((given) => text(given)?.replaceAll(' ', ''), z.string());

export const portForwards = defineResource({
  ...onSite,
  names: ['port_forward', 'port_forwards'],
  nouns: ['port forward', 'port forwards'],
  tags: ['NAT', 'DNAT', 'forwarding', 'open port', 'expose', 'inbound'],
  classic: {
    path: '/rest/portforward',
    derive: (row) => ({
      src_limiting_enabled: row.src_limiting_enabled === true,
      allowed_from: allowedFrom(row),
    }),
  },
  section: 'port_forwards',
  list: { description: 'List the ports that a gateway forwards from the internet to a host.' },
  get: { description: 'Show one port forward.' },
  write: {
    classicSchema: schema,
    required: ['name', 'enabled', 'proto', 'src', 'dst_port', 'fwd', 'fwd_port', 'pfwd_interface'],
    readOnly: ['allowed_from'],
    defaults: { enabled: true, proto: 'tcp_udp', src: 'any', pfwd_interface: 'wan' },
    flags: {
      name: flag(z.string().trim().describe('Its name'), 'name'),
      port: flag(ports.describe('The outside port: 443, 5000-5010 or 80,443'), (port, current) => ({
        dst_port: port,
        fwd_port: current.fwd_port ?? port,
      })),
      to: flag(z.string().trim().describe("The inside host's IPv4 address"), 'fwd'),
      to_port: flag(
        ports.describe('The inside port. For a new one, by default the outside port'),
        'fwd_port',
      ),
      protocol: flag(z.enum(PROTOCOLS).describe('For a new one, by default both'), 'proto'),
      from: flag(
        z.string().trim().describe('The only address or subnet allowed in, or any'),
        'src',
      ),
      enabled: flag(z.boolean().describe('Whether it is in force'), 'enabled'),
    },
    adjust: withLimitingFields,
    check,
    risks,
    warnings,
    create: { description: 'Forward a port from the internet to a host on the site.' },
    update: { description: 'Change a port forward, or turn it on or off.' },
    remove: { description: 'Delete a port forward.' },
  },
});
