import { toolCommand } from '../cli/command.ts';
import type { listClients } from '../core/tools/network/clients.tools.ts';

export const topics = { client: 'Work with what is connected to a network' };

export default {
  'client list': toolCommand<typeof listClients>({
    tool: 'list_clients',
    examples: [['See who is connected', 'client list --site "Harbour Dental"']],
    view: {
      empty: 'No clients are connected.',
      columns: [
        'name',
        'type',
        { header: 'IP', value: (row) => row.ipAddress },
        { header: 'MAC', value: (row) => row.macAddress },
      ],
    },
  }),
};
