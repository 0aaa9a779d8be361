import { toolCommand } from '../../cli/command.ts';
import { wans } from '../../core/products/network/networks/wan.resource.ts';
import { resourceCommands } from '../resource-commands.ts';
import { optional, sentence } from '../resource-views.ts';

export const topics = { wan: 'Work with WAN interfaces, and retire lines' };

export default {
  ...resourceCommands(wans, 'wan', {
    columns: [
      'name',
      optional('TYPE', 'wan_type'),
      optional('PRIORITY', 'wan_failover_priority'),
      'id',
    ],
    list: [['List the WAN interfaces', 'wan list --site "Harbour Dental"']],
    get: [['See how it connects', 'wan get "Internet 1" --site "Harbour Dental"']],
    update: [
      [
        "Set the gateway's DNS servers",
        'wan update "Internet 1" --dns 9.9.9.9,1.1.1.1 --site "Harbour Dental"',
      ],
      [
        'Give it a static address',
        'wan update "Internet 1" --address 203.0.113.10/29 --gateway 203.0.113.9 --site "Harbour Dental"',
      ],
    ],
  }),
  'wan retire': toolCommand({
    tool: 'retire_wan',
    args: ['wan'],
    examples: [['Stop expecting a line that was cancelled', 'wan retire WAN -c tern-freight']],
    view: sentence('Retired {name}. It counts again if it is seen to work.'),
  }),
};
