import { toolCommand } from '../../cli/command.ts';
import type { listClientHistory } from '../../core/products/network/clients/history.tools.ts';
import type { getClient, listClients } from '../../core/products/network/clients/list.tools.ts';
import type { listTopClients } from '../../core/products/network/clients/top.tools.ts';
import { sentence } from '../resource-views.ts';
import { clientsView, historyView, topView } from './client-views.ts';

export const topics = { client: 'Work with what is connected to a network' };

export default {
  'client list': toolCommand<typeof listClients>({
    tool: 'list_clients',
    flagNames: { device_id: 'device' },
    examples: [
      ['See who is connected', 'client list --site "Harbour Dental"'],
      ['Find weak signals in the fleet', 'client list --signal-below -75 --all-controllers'],
      [
        "See one access point's 5 GHz clients",
        'client list --device "Lobby AP" --band 5 --site "Harbour Dental"',
      ],
      ['See who left this week', 'client list --state departed --since 7d --site "Harbour Dental"'],
    ],
    view: clientsView,
  }),
  'client get': toolCommand<typeof getClient>({
    tool: 'get_client',
    args: ['client_id'],
    examples: [
      ['Look one up by name, MAC or IP', 'client get "Front till" --site "Harbour Dental"'],
    ],
  }),
  'client history': toolCommand<typeof listClientHistory>({
    tool: 'list_client_history',
    args: ['client_id'],
    examples: [['See where a laptop has been', 'client history Laptop --site "Harbour Dental"']],
    view: historyView,
  }),
  'client top': toolCommand<typeof listTopClients>({
    tool: 'list_top_clients',
    examples: [
      ["See one customer's heaviest users today", 'client top -c harbour-dental'],
      ["See the fleet's five heaviest this week", 'client top --since 7d --limit 5'],
    ],
    view: topView,
  }),
  'client authorize': toolCommand({
    tool: 'authorize_guest',
    args: ['client_id'],
    examples: [
      [
        'Let a guest on for two hours',
        'client authorize "Visitor phone" --duration 2h --site "Harbour Dental"',
      ],
    ],
    view: sentence('Authorised {name} ({mac}).'),
  }),
  'client unauthorize': toolCommand({
    tool: 'unauthorize_guest',
    args: ['client_id'],
    examples: [
      [
        'Send a guest back to the portal',
        'client unauthorize "Visitor phone" --site "Harbour Dental"',
      ],
    ],
    view: sentence('Ended the access of {name} ({mac}).'),
  }),
};
