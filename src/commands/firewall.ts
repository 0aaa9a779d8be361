import { toolCommand } from '../cli/command.ts';
import { column, enabled, optional, tally } from '../cli/resource-views.ts';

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
};
