import { toolCommand } from '../../cli/command.ts';
import { firewallZones } from '../../core/products/network/firewall/zone.resource.ts';
import { firewallPolicies } from '../../core/products/network/firewall/policy.resource.ts';
import { trafficLists } from '../../core/products/network/firewall/group.resource.ts';
import { resourceCommands } from '../resource-commands.ts';
import { column, enabled, optional, reversible, tally } from '../resource-views.ts';

export const topics = {
  firewall: 'Work with the zone-based firewall',
  'firewall zone': 'Work with firewall zones',
  'firewall policy': 'Work with firewall policies',
  'firewall group': 'Work with the lists of ports and addresses that policies match',
};

export default {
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
        'firewall policy create "No SSH" --action block --from Hotspot --to Internal --protocol tcp --ports 22 --site "Harbour Dental"',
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
      columns: [column('#', 'position', { align: 'right' }), 'name', 'action', enabled, 'section'],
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
