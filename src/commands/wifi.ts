import { toolCommand } from '../cli/command.ts';
import { column, enabled, optional } from '../cli/resource-views.ts';

export const topics = { wifi: 'Work with Wi-Fi networks' };

export default {
  'wifi list': toolCommand({
    tool: 'list_wifi_broadcasts',
    examples: [['List the SSIDs', 'wifi list --site "Harbour Dental"']],
    view: {
      empty: 'No Wi-Fi networks.',
      columns: [
        'name',
        enabled,
        column('SECURITY', 'securityConfiguration.type'),
        optional('NETWORK', 'network_name'),
        optional('GHZ', 'broadcastingFrequenciesGHz'),
      ],
    },
  }),
  'wifi get': toolCommand({
    tool: 'get_wifi_broadcast',
    args: ['broadcast_id'],
    examples: [['See all of its settings', 'wifi get Staff --site "Harbour Dental"']],
  }),
};
