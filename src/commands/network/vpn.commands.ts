import { toolCommand } from '../../cli/command.ts';
import { column, enabled } from '../resource-views.ts';

export const topics = {
  vpn: 'See VPN servers and tunnels',
  'vpn server': 'See VPN servers',
  'vpn tunnel': 'See site-to-site tunnels',
};

export default {
  'vpn server list': toolCommand({
    tool: 'list_vpn_servers',
    examples: [['List the VPN servers', 'vpn server list --site "Harbour Dental"']],
    view: { empty: 'No VPN servers.', columns: ['name', 'type', enabled] },
  }),
  'vpn tunnel list': toolCommand({
    tool: 'list_vpn_tunnels',
    examples: [['List the tunnels', 'vpn tunnel list --site "Harbour Dental"']],
    view: {
      empty: 'No tunnels.',
      columns: [
        'name',
        'type',
        column('STATE', 'state', { tone: ({ state }) => (state === 'down' ? 'bad' : undefined) }),
      ],
    },
  }),
};
