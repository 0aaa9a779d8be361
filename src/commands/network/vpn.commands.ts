import { toolCommand } from '../../cli/command.ts';
import { enabled, sentence } from '../resource-views.ts';

export const topics = {
  vpn: 'See VPN servers and tunnels',
  'vpn server': 'See VPN servers',
  'vpn tunnel': 'See site-to-site tunnels',
  wan: 'See WAN interfaces, and retire lines',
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
    view: { empty: 'No tunnels.', columns: ['name', 'type'] },
  }),
  'wan list': toolCommand({
    tool: 'list_wans',
    examples: [['List the WAN interfaces', 'wan list --site "Harbour Dental"']],
    view: { empty: 'No WAN interfaces.', columns: ['name', 'id'] },
  }),
  'wan retire': toolCommand({
    tool: 'retire_wan',
    args: ['wan'],
    examples: [['Stop expecting a line that was cancelled', 'wan retire WAN -c tern-freight']],
    view: sentence('Retired {name}. It counts again if it is seen to work.'),
  }),
};
