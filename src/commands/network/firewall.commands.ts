import { toolCommand } from '../../cli/command.ts';
import { firewallZones } from '../../core/products/network/firewall/zone.resource.ts';
import { firewallPolicies } from '../../core/products/network/firewall/policy.resource.ts';
import { trafficLists } from '../../core/products/network/firewall/group.resource.ts';
import { firewallRules } from '../../core/products/network/firewall/rule.resource.ts';
import type { JsonObject } from '../../core/util/values.ts';
import { resourceCommands } from '../resource-commands.ts';
import { column, enabled, optional, reversible, tally } from '../resource-views.ts';

export const topics = {
  firewall: "Work with a site's firewall, zone-based or legacy",
  'firewall zone': 'Work with firewall zones',
  'firewall policy': 'Work with firewall policies',
  'firewall rule': 'Work with the legacy firewall of a site without zones',
  'firewall group': 'Work with the lists of ports and addresses that policies and rules match',
};

const GYM = '--site "Quarry Gym"';

/** All that one side of a legacy rule matches, by name. */
const side = (header: string, prefix: string) => ({
  header,
  wrap: true,
  value: (rule: JsonObject) =>
    ['network', 'address', 'address_ipv6', 'mac_address', 'groups']
      .flatMap((field) => rule[`${prefix}_${field}`])
      .filter((part) => typeof part === 'string' && part !== '')
      .join(', ') || 'any',
});

const orderColumns = [
  column('#', 'position', { align: 'right' }),
  'name',
  'action',
  enabled,
  'section',
];

export default {
  ...resourceCommands(firewallRules, 'firewall rule', {
    noun: 'rule',
    columns: [
      'name',
      'ruleset',
      optional('INDEX', 'rule_index'),
      'action',
      side('FROM', 'src'),
      side('TO', 'dst'),
      optional('PROTOCOL', 'protocol'),
      column('PORTS', 'dst_port'),
      enabled,
    ],
    list: [['List the rules, in the order that they apply', `firewall rule list ${GYM}`]],
    get: [['See all that one matches', `firewall rule get "Block guests" ${GYM}`]],
    create: [
      [
        'Let guests reach one server, ahead of the rule that blocks them',
        `firewall rule create Booking --ruleset LAN_IN --action accept --from Guest --to 10.20.0.9 --protocol tcp --ports 443 --before "Block guests" ${GYM}`,
      ],
    ],
    update: [['Turn one off', `firewall rule update "Guest printing" --no-enabled ${GYM}`]],
    delete: [['Delete one', `firewall rule delete "Guest printing" ${GYM}`]],
  }),
  'firewall rule order': toolCommand({
    tool: 'get_firewall_rule_order',
    args: ['ruleset'],
    examples: [['See which applies first', `firewall rule order LAN_IN ${GYM}`]],
    view: { empty: 'You have no rules in that ruleset.', columns: orderColumns },
  }),
  'firewall rule move': toolCommand({
    tool: 'move_firewall_rule',
    args: ['rule_id'],
    examples: [['Put one first', `firewall rule move "Block guests" --first ${GYM}`]],
    view: reversible('Moved {name} to place {position}.'),
  }),
  ...resourceCommands(firewallZones, 'firewall zone', {
    noun: 'zone',
    columns: [
      'name',
      column('NETWORKS', 'network_names', { wrap: true }),
      optional('ORIGIN', 'metadata.origin'),
    ],
    list: [['List the zones', 'firewall zone list --site "Harbour Dental"']],
    get: [['See one', 'firewall zone get Internal --site "Harbour Dental"']],
    create: [
      [
        'Give a network a zone of its own',
        'firewall zone create Visitors --networks Guest --site "Harbour Dental"',
      ],
    ],
    update: [
      ['Set its networks', 'firewall zone update Dmz --networks Office --site "Harbour Dental"'],
    ],
    delete: [['Delete one that you made', 'firewall zone delete Visitors --site "Harbour Dental"']],
  }),
  ...resourceCommands(firewallPolicies, 'firewall policy', {
    noun: 'policy',
    columns: [
      'name',
      column('ACTION', 'action.type'),
      column('FROM', 'source_zone'),
      column('TO', 'destination_zone'),
      enabled,
    ],
    list: [['List the policies', 'firewall policy list --site "Harbour Dental"']],
    get: [
      ['See all that one matches', 'firewall policy get "Block guests" --site "Harbour Dental"'],
    ],
    create: [
      [
        'Keep guests from SSH',
        'firewall policy create "No SSH" --action block --from Hotspot --to Internal --protocol tcp --ports 22 --first --site "Harbour Dental"',
      ],
    ],
    update: [
      [
        'Turn one off',
        'firewall policy update "Guest printing" --no-enabled --site "Harbour Dental"',
      ],
    ],
    delete: [['Delete one', 'firewall policy delete "Guest printing" --site "Harbour Dental"']],
  }),
  ...resourceCommands(trafficLists, 'firewall group', {
    noun: 'list',
    columns: ['name', 'type', tally('ITEMS', 'items')],
    list: [['List them', 'firewall group list --site "Harbour Dental"']],
    get: [['See what is in one', 'firewall group get "Web ports" --site "Harbour Dental"']],
    create: [
      [
        'Make a list of ports',
        'firewall group create "Mail ports" --ports 25,465,587 --site "Harbour Dental"',
      ],
      [
        'Make one of addresses',
        'firewall group create Printers --addresses 10.0.9.0/24,10.20.0.9 --site "Harbour Dental"',
      ],
    ],
    update: [
      [
        'Set its items',
        'firewall group update "Web ports" --ports 80,443,8000-8080 --site "Harbour Dental"',
      ],
    ],
    delete: [['Delete one', 'firewall group delete "Web ports" --site "Harbour Dental"']],
  }),
  'firewall policy logging': toolCommand({
    tool: 'set_firewall_policy_logging',
    args: ['policy_id'],
    examples: [
      [
        'Log what it matches',
        'firewall policy logging "Block guests" --enabled --site "Harbour Dental"',
      ],
    ],
    view: reversible('Set the logging of {name}.'),
  }),
  'firewall policy order': toolCommand({
    tool: 'get_firewall_policy_order',
    args: ['from', 'to'],
    examples: [
      ['See which applies first', 'firewall policy order Hotspot Internal --site "Harbour Dental"'],
    ],
    view: {
      empty: 'You have no policies between those zones.',
      columns: orderColumns,
    },
  }),
  'firewall policy move': toolCommand({
    tool: 'move_firewall_policy',
    args: ['policy_id'],
    examples: [
      [
        'Put one ahead of another',
        'firewall policy move "Block guests" --before "Guest printing" --site "Harbour Dental"',
      ],
    ],
    view: reversible('Moved {name} to place {position}.'),
  }),
};
