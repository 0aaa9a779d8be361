import { toolCommand } from '../../cli/command.ts';
import { column, enabled, optional, reversible, tally } from '../resource-views.ts';

export const topics = {
  firewall: 'Work with the zone-based firewall',
  'firewall zone': 'Work with firewall zones',
  'firewall policy': 'Work with firewall policies',
  'firewall group': 'Work with the lists of ports and addresses that policies match',
};

export default {
  'firewall zone list': toolCommand({
    tool: 'list_firewall_zones',
    examples: [['List the zones', 'firewall zone list --site "Harbour Dental"']],
    view: {
      empty: 'No firewall zones.',
      columns: [
        'name',
        column('NETWORKS', 'network_names', { wrap: true }),
        optional('ORIGIN', 'metadata.origin'),
      ],
    },
  }),
  'firewall zone get': toolCommand({
    tool: 'get_firewall_zone',
    args: ['zone_id'],
    examples: [['See one', 'firewall zone get Internal --site "Harbour Dental"']],
  }),
  'firewall policy list': toolCommand({
    tool: 'list_firewall_policies',
    examples: [['List the policies', 'firewall policy list --site "Harbour Dental"']],
    view: {
      empty: 'No firewall policies.',
      columns: [
        'name',
        column('ACTION', 'action.type'),
        column('FROM', 'source_zone'),
        column('TO', 'destination_zone'),
        enabled,
      ],
    },
  }),
  'firewall policy get': toolCommand({
    tool: 'get_firewall_policy',
    args: ['policy_id'],
    examples: [
      ['See all that one matches', 'firewall policy get "Block guests" --site "Harbour Dental"'],
    ],
  }),
  'firewall group list': toolCommand({
    tool: 'list_traffic_matching_lists',
    examples: [['List them', 'firewall group list --site "Harbour Dental"']],
    view: {
      empty: 'No traffic matching lists.',
      columns: ['name', 'type', tally('ITEMS', 'items')],
    },
  }),
  'firewall group get': toolCommand({
    tool: 'get_traffic_matching_list',
    args: ['list_id'],
    examples: [['See what is in one', 'firewall group get "Web ports" --site "Harbour Dental"']],
  }),
  'firewall zone create': toolCommand({
    tool: 'create_firewall_zone',
    args: ['name'],
    examples: [
      [
        'Give a network a zone of its own',
        'firewall zone create Visitors --networks Guest --site "Harbour Dental"',
      ],
    ],
    view: reversible('Created the zone {name}.'),
  }),
  'firewall zone update': toolCommand({
    tool: 'update_firewall_zone',
    args: ['zone_id'],
    examples: [
      ['Set its networks', 'firewall zone update Dmz --networks Office --site "Harbour Dental"'],
    ],
    view: reversible('Updated the zone {name}.'),
  }),
  'firewall zone delete': toolCommand({
    tool: 'delete_firewall_zone',
    args: ['zone_id'],
    examples: [
      ['Delete one that you made', 'firewall zone delete Visitors --site "Harbour Dental"'],
    ],
    view: reversible('Deleted the zone {name}.'),
  }),
  'firewall policy create': toolCommand({
    tool: 'create_firewall_policy',
    args: ['name'],
    examples: [
      [
        'Keep guests from SSH',
        'firewall policy create "No SSH" --action block --from Hotspot --to Internal --protocol tcp --ports 22 --site "Harbour Dental"',
      ],
    ],
    view: reversible('Created the policy {name}.'),
  }),
  'firewall policy update': toolCommand({
    tool: 'update_firewall_policy',
    args: ['policy_id'],
    examples: [
      [
        'Turn one off',
        'firewall policy update "Guest printing" --no-enabled --site "Harbour Dental"',
      ],
    ],
    view: reversible('Updated the policy {name}.'),
  }),
  'firewall policy delete': toolCommand({
    tool: 'delete_firewall_policy',
    args: ['policy_id'],
    examples: [['Delete one', 'firewall policy delete "Guest printing" --site "Harbour Dental"']],
    view: reversible('Deleted the policy {name}.'),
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
  'firewall group create': toolCommand({
    tool: 'create_traffic_matching_list',
    args: ['name'],
    examples: [
      [
        'Make a list of ports',
        'firewall group create "Mail ports" --ports 25,465,587 --site "Harbour Dental"',
      ],
      [
        'Make one of addresses',
        'firewall group create Printers --addresses 10.0.9.0/24,10.20.0.9 --site "Harbour Dental"',
      ],
    ],
    view: reversible('Created the list {name}.'),
  }),
  'firewall group update': toolCommand({
    tool: 'update_traffic_matching_list',
    args: ['list_id'],
    examples: [
      [
        'Set its items',
        'firewall group update "Web ports" --ports 80,443,8000-8080 --site "Harbour Dental"',
      ],
    ],
    view: reversible('Updated the list {name}.'),
  }),
  'firewall group delete': toolCommand({
    tool: 'delete_traffic_matching_list',
    args: ['list_id'],
    examples: [['Delete one', 'firewall group delete "Web ports" --site "Harbour Dental"']],
    view: reversible('Deleted the list {name}.'),
  }),
};
