import { toolCommand } from '../../cli/command.ts';
import { column, enabled, optional, reversible } from '../resource-views.ts';
import { asksForPassphrase } from './ask-passphrase.ts';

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
  'wifi create': toolCommand({
    ...asksForPassphrase,
    tool: 'create_wifi_broadcast',
    args: ['name'],
    examples: [
      [
        'Add an open one for visitors',
        'wifi create Lobby --security open --network Guest --site "Harbour Dental"',
      ],
      ['Add one with a password', 'wifi create Tills --ask-passphrase --site "Harbour Dental"'],
    ],
    view: reversible('Created the Wi-Fi network {name}.'),
  }),
  'wifi update': toolCommand({
    ...asksForPassphrase,
    tool: 'update_wifi_broadcast',
    args: ['broadcast_id'],
    examples: [
      ['Turn one off', 'wifi update Staff --set enabled=false --site "Harbour Dental"'],
      ['Change its password', 'wifi update Guest --ask-passphrase --site "Harbour Dental"'],
    ],
    view: reversible('Updated the Wi-Fi network {name}.'),
  }),
  'wifi delete': toolCommand({
    tool: 'delete_wifi_broadcast',
    args: ['broadcast_id'],
    examples: [['Delete one', 'wifi delete Guest --site "Harbour Dental"']],
    view: reversible('Deleted the Wi-Fi network {name}.'),
  }),
};
