import { wifiBroadcasts } from '../../core/products/network/wifi/wifi.resource.ts';
import { resourceCommands } from '../resource-commands.ts';
import { column, enabled, optional } from '../resource-views.ts';
import { asksForPassphrase } from './ask-passphrase.ts';

export const topics = { wifi: 'Work with Wi-Fi networks' };

export default resourceCommands(wifiBroadcasts, 'wifi', {
  columns: [
    'name',
    enabled,
    column('SECURITY', 'securityConfiguration.type'),
    optional('NETWORK', 'network_name'),
    optional('GHZ', 'broadcastingFrequenciesGHz'),
  ],
  list: [['List the SSIDs', 'wifi list --site "Harbour Dental"']],
  get: [['See all of its settings', 'wifi get Staff --site "Harbour Dental"']],
  create: {
    ...asksForPassphrase,
    examples: [
      [
        'Add an open one for visitors',
        'wifi create Lobby --security open --network Guest --site "Harbour Dental"',
      ],
      ['Add one with a password', 'wifi create Tills --ask-passphrase --site "Harbour Dental"'],
    ],
  },
  update: {
    ...asksForPassphrase,
    examples: [
      ['Turn one off', 'wifi update Staff --set enabled=false --site "Harbour Dental"'],
      [
        'Make it a guest hotspot, on 5 GHz only',
        'wifi update Guest --guest --bands 5 --site "Harbour Dental"',
      ],
      [
        'Limit its speed, and where it is broadcast',
        'wifi update Guest --speed-limit Visitors --ap-group "Public areas" --site "Harbour Dental"',
      ],
      ['Change its password', 'wifi update Guest --ask-passphrase --site "Harbour Dental"'],
    ],
  },
  delete: [['Delete one', 'wifi delete Guest --site "Harbour Dental"']],
});
