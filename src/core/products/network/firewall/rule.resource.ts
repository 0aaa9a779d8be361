// The legacy firewall's rules, which no official API has. They keep the classic API's field names.
import * as z from 'zod';
import { flag } from '../../../resources/edits.ts';
import { siteOf } from '../../../resources/place.ts';
import { defineResource, objectName } from '../../../resources/resource.ts';
import { alters, type EditedObject, type ObjectChange } from '../../../resources/write-spec.ts';
import { classicSitePath } from '../../../unifi/api-router.ts';
import { text as textOf } from '../../../unifi/decode/fields.ts';
import { invalid } from '../../../util/errors.ts';
import type { JsonObject } from '../../../util/values.ts';
import { addressItem } from '../addresses.ts';
import { classicSchema } from '../classic-schema.ts';
import { enabled, name, text, textList, yesNo } from '../flags.ts';
import { onSite } from '../site.ts';
import { requireLegacyFirewall } from './firewall-kind.ts';
import { NEW_ID, placeInputs, placing } from './placement.ts';
import { requirePorts } from './ports.ts';
import { judgedBy, ruleEffects } from './risks.ts';
import { inOrder, nextIndex, ruleLayout } from './rule-order.ts';
import { ruleMatch } from './shadowing.ts';

const PATH = '/rest/firewallrule';
const SIDES = ['src', 'dst'];
const ACTIONS = {
  accept: 'accept',
  drop: 'drop',
  reject: 'reject',
  allow: 'accept',
  block: 'drop',
};

const RULESETS = ['', 'v6'].flatMap((version) =>
  ['WAN', 'LAN', 'GUEST'].flatMap((side) =>
    ['IN', 'OUT', 'LOCAL'].map((direction) => `${side}${version}_${direction}`),
  ),
);

export const rulesetInput = z
  .preprocess(
    (given) => textOf(given)?.toUpperCase().replace('V6', 'v6').replace(/[ -]/, '_'),
    z.enum(RULESETS),
  )
  .describe('Where it applies: IN passes through the gateway, and LOCAL is for the gateway itself');

const isIpv6 = ({ ruleset }: JsonObject) => String(ruleset).includes('v6');

/** A side matches an address or a network, so setting one clears the other. */
const endpoint = (side: string) => (given: string, rule: JsonObject) => {
  const isAddress = /^[\d./-]+$/.test(given) || /^[\da-f]*:[\da-f:]*(\/\d+)?$/i.test(given);
  if (isAddress) addressItem(given);
  return {
    [`${side}_address${isIpv6(rule) ? '_ipv6' : ''}`]: isAddress ? given : '',
    [`${side}_networkconf_id`]: isAddress || given.toLowerCase() === 'any' ? '' : given,
  };
};

const sideDefaults = (side: string) => ({
  [`${side}_firewallgroup_ids`]: [],
  [`${side}_address`]: '',
  [`${side}_networkconf_id`]: '',
  [`${side}_networkconf_type`]: 'NETv4',
});

export const firewallRules = defineResource({
  ...onSite,
  names: ['firewall_rule', 'firewall_rules'],
  nouns: ['firewall rule', 'firewall rules'],
  tags: ['legacy firewall', 'ruleset', 'LAN_IN', 'WAN_IN', 'accept', 'drop'],
  fields: ['id', 'name', 'enabled', 'ruleset', 'rule_index', 'action', 'protocol', 'dst_port'],
  argument: 'rule_id',
  classic: {
    path: PATH,
    rows: async (place) =>
      inOrder(await place.api.classic.rows({ path: classicSitePath(siteOf(place)) + PATH })),
    // The index is chosen here, so that a repeated creation does not differ from the first by it.
    creation: async (rule, place) => ({
      method: 'POST',
      path: classicSitePath(siteOf(place)) + PATH,
      body: { ...rule, rule_index: rule.rule_index ?? (await nextIndex(rule.ruleset, place)) },
    }),
  },
  requires: requireLegacyFirewall,
  section: 'firewall_rules',
  key: (rule) => [rule.ruleset, rule.name],
  ordered: true,
  references: {
    src_networkconf_id: 'networks',
    dst_networkconf_id: 'networks',
    src_firewallgroup_ids: 'traffic_matching_lists',
    dst_firewallgroup_ids: 'traffic_matching_lists',
  },
  sets: 'all',
  restrictions: ['src_port', 'dst_port'],
  list: {
    description:
      "List a site's legacy firewall rules in the order that they apply. A site with zones has policies instead.",
    named: {
      src_network: 'src_networkconf_id',
      dst_network: 'dst_networkconf_id',
      src_groups: 'src_firewallgroup_ids',
      dst_groups: 'dst_firewallgroup_ids',
    },
  },
  get: { description: 'Show one legacy firewall rule, with all that it matches.' },
  write: {
    classicSchema: () => classicSchema('firewallrule'),
    required: ['name', 'ruleset', 'action'],
    flags: {
      name,
      enabled,
      ruleset: flag(rulesetInput, 'ruleset'),
      action: flag(
        z
          .enum(['accept', 'drop', 'reject', 'allow', 'block'])
          .describe('What it does. allow is accept, and block is drop'),
        (action) => ({ action: ACTIONS[action] }),
      ),
      from: flag(text('The source: a network, an address, a subnet, or any'), endpoint('src')),
      to: flag(text('The destination, likewise'), endpoint('dst')),
      from_groups: flag(textList('Groups of source addresses or ports'), 'src_firewallgroup_ids'),
      to_groups: flag(
        textList('Groups of destination addresses or ports'),
        'dst_firewallgroup_ids',
      ),
      protocol: flag(
        text('tcp, udp, tcp-udp, icmp, any, or another name or number'),
        (given, rule) => ({
          [isIpv6(rule) ? 'protocol_v6' : 'protocol']: given
            .toLowerCase()
            .replace(/^tcp[ /-]?udp$/, 'tcp_udp')
            .replace(/^any$/, 'all'),
        }),
      ),
      ports: flag(textList('The destination ports, such as 22,8000-8080'), (ports) => ({
        dst_port: ports.join(','),
      })),
      logging: flag(yesNo('Log the traffic that it matches'), 'logging'),
    },
    defaults: {
      enabled: true,
      protocol: 'all',
      protocol_match_excepted: false,
      logging: false,
      ipsec: '',
      state_new: false,
      state_established: false,
      state_related: false,
      state_invalid: false,
      src_mac_address: '',
      ...sideDefaults('src'),
      ...sideDefaults('dst'),
    },
    adjust: withPortProtocol,
    veto: refuseBadRule,
    ...judgedBy(ruleEffects),
    ...placing(ruleLayout, { matchOf: ruleMatch, keepsOwnPlace: true }),
    create: {
      description:
        'Create a legacy firewall rule that accepts or drops traffic, on a site without zones.',
      tags: ['add', 'new'],
      input: placeInputs,
    },
    update: {
      description: 'Change a legacy firewall rule, or turn it on or off. Other settings are kept.',
      tags: ['disable', 'enable'],
    },
    remove: { description: 'Delete a legacy firewall rule.', tags: ['remove'], caveat: NEW_ID },
  },
});

/** Only TCP and UDP have ports, so ports with no protocol mean both. */
function withPortProtocol({ wanted, gives }: EditedObject): JsonObject {
  const field = isIpv6(wanted) ? 'protocol_v6' : 'protocol';
  const ported = SIDES.map((side) => `${side}_port`).filter((port) => textOf(wanted[port]));
  const protocol = textOf(wanted[field]) ?? 'all';
  if (ported.length === 0 || ![field, ...ported].some(gives)) return wanted;
  if (/^(tcp|udp|tcp_udp|6|17)$/.test(protocol)) return wanted;
  if (protocol === 'all' && !gives(field)) return { ...wanted, [field]: 'tcp_udp' };
  throw invalid(
    `A rule for the protocol ${protocol} cannot match ports.`,
    'Give --protocol tcp, udp or tcp-udp, or no ports.',
  );
}

async function refuseBadRule(change: ObjectChange): Promise<void> {
  const { before, after, input, list } = change;
  if (!after) return;
  for (const side of SIDES) {
    requirePorts(`${side}_port`, after[`${side}_port`], before?.[`${side}_port`]);
  }
  if (after.rule_index === undefined || !alters(change, 'ruleset', 'rule_index')) return;
  if (Object.keys(placeInputs).some((place) => input[place])) {
    throw invalid(
      'It can have only one place.',
      'Leave out rule_index, or --first, --before and --after.',
    );
  }
  const holder = (await list()).find(
    ({ id, ruleset, rule_index }) =>
      id !== before?.id &&
      ruleset === after.ruleset &&
      textOf(rule_index) === textOf(after.rule_index),
  );
  if (!holder) return;
  throw invalid(
    `${objectName(holder)} already has index ${String(holder.rule_index)} in ${String(holder.ruleset)}.`,
    'Give one of them another with --set rule_index=NUMBER, or reorder them with `unifi firewall rule move`.',
  );
}
