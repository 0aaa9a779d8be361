// Custom NAT rules. Their name is their `description`.
import { isIP } from 'node:net';
import * as z from 'zod';
import { flag } from '../../../resources/edits.ts';
import { defineResource } from '../../../resources/resource.ts';
import { alters, type ObjectChange } from '../../../resources/write-spec.ts';
import { object } from '../../../unifi/decode/fields.ts';
import { invalid } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { addressItem } from '../addresses.ts';
import { classicSchema } from '../classic-schema.ts';
import { enabled, text } from '../flags.ts';
import { onSite } from '../site.ts';

const UNFILTERED = {
  filter_type: 'NONE',
  firewall_group_ids: [],
  invert_address: false,
  invert_port: false,
};

/** What each type of rule must have, and the flag that sets it. */
const NEEDED: Record<string, Record<string, string>> = {
  MASQUERADE: { out_interface: '--out-interface' },
  SNAT: { out_interface: '--out-interface', ip_address: '--to' },
  DNAT: { in_interface: '--in-interface', ip_address: '--to' },
};

const port = (description: string) => z.int().min(1).max(65_535).describe(description);

/** `old` with another address or port. An undefined one is removed. */
function filterWith(old: unknown, change: JsonObject): JsonObject {
  const { address, port, invert_address, invert_port } = { ...object(old), ...change };
  return {
    ...UNFILTERED,
    ...(address !== undefined && { address, invert_address: invert_address === true }),
    ...(port !== undefined && { port, invert_port: invert_port === true }),
    ...((address ?? port) !== undefined && { filter_type: 'ADDRESS_AND_PORT' }),
  };
}

const addressFlag = (side: string) =>
  flag(text(`The ${side} address or subnet that it matches, or any`), (given, rule) => {
    if (given !== 'any') addressItem(given);
    const address = given === 'any' ? undefined : given;
    return { [`${side}_filter`]: filterWith(rule[`${side}_filter`], { address }) };
  });

function check(rule: JsonObject, before?: JsonObject): void {
  const change = { before, after: rule };
  for (const [field, option] of Object.entries(NEEDED[String(rule.type)] ?? {})) {
    if (rule[field] || rule.exclude || !alters(change, 'type', field)) continue;
    throw invalid(`A ${String(rule.type)} rule needs ${field}.`, `Give it with ${option}.`);
  }
  const [address = ''] = String(rule.ip_address).split(/[/-]/);
  if (rule.ip_address && alters(change, 'ip_address') && !isIP(address)) {
    throw invalid('ip_address must be an IP address.', 'For example: --to 10.20.0.9.');
  }
}

const letsAnyoneIn = (rule?: JsonObject) => {
  const { filter_type = 'NONE', address, invert_address } = object(rule?.source_filter);
  const isAnyAddress =
    filter_type === 'ADDRESS_AND_PORT' && (typeof address !== 'string' || /^$|\/0$/.test(address));
  const isAnyone = filter_type === 'NONE' || isAnyAddress || invert_address === true;
  return rule?.type === 'DNAT' && rule.enabled === true && !rule.exclude && isAnyone;
};

/** Destination NAT on a WAN is a port forward by another name. */
async function risks(change: ObjectChange): Promise<string[]> {
  const { before, after, list } = change;
  const target = ['in_interface', 'ip_address', 'port', 'protocol', 'destination_filter'];
  if (!after || !letsAnyoneIn(after)) return [];
  if (letsAnyoneIn(before) && !alters(change, ...target)) return [];
  const entry = (await list('gateway_interfaces')).find(({ id }) => id === after.in_interface);
  if (entry?.purpose !== 'wan') return [];
  return [
    `Anyone on the internet may reach ${String(after.ip_address)}. Limit that with --source.`,
  ];
}

export const natRules = defineResource({
  ...onSite,
  names: ['nat_rule', 'nat_rules'],
  nouns: ['NAT rule', 'NAT rules'],
  tags: ['SNAT', 'DNAT', 'masquerade', 'address translation', 'route'],
  classic: { path: '/nat', v2: true },
  section: 'nat_rules',
  naming: { names: ['description'] },
  references: {
    in_interface: 'gateway_interfaces',
    out_interface: 'gateway_interfaces',
    network_conf_id: 'gateway_interfaces',
  },
  sets: ['firewall_group_ids'],
  list: {
    description: "List a gateway's custom NAT rules. Port forwards are listed apart.",
    named: {
      in_interface_name: 'in_interface',
      out_interface_name: 'out_interface',
      source_name: 'source_filter.network_conf_id',
      destination_name: 'destination_filter.network_conf_id',
    },
  },
  get: { description: 'Show one NAT rule.' },
  write: {
    classicSchema: () => classicSchema('nat'),
    flags: {
      name: flag(text('Its name'), 'description'),
      type: flag(
        z.enum(['masquerade', 'snat', 'dnat']).describe('For a new one, by default masquerade'),
        (type) => ({
          type: type.toUpperCase(),
        }),
      ),
      in_interface: flag(
        text('For DNAT: the network, WAN or VPN that traffic arrives on'),
        'in_interface',
      ),
      out_interface: flag(text('For the others: the one that it leaves by'), 'out_interface'),
      protocol: flag(
        z.enum(['all', 'tcp', 'udp', 'tcp_udp']).describe('For a new one, by default all'),
        'protocol',
      ),
      source: addressFlag('source'),
      destination: addressFlag('destination'),
      port: flag(port('The destination port that it matches'), (port, rule) => ({
        destination_filter: filterWith(rule.destination_filter, { port }),
      })),
      to: flag(text('The address to translate to'), 'ip_address'),
      to_port: flag(port('The port to translate to'), 'port'),
      enabled,
    },
    defaults: {
      enabled: true,
      type: 'MASQUERADE',
      protocol: 'all',
      ip_version: 'IPV4',
      source_filter: UNFILTERED,
      destination_filter: UNFILTERED,
    },
    required: ['description'],
    check,
    risks,
    create: { description: 'Add a masquerade, source NAT or destination NAT rule to a gateway.' },
    update: { description: 'Change a NAT rule, or turn it on or off.' },
    remove: { description: 'Delete a NAT rule.' },
  },
});
