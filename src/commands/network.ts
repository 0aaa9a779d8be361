import { toolCommand } from '../cli/command.ts';
import { column, enabled } from '../cli/resource-views.ts';

export const topics = { network: 'Work with LANs and VLANs' };

export default {
  'network list': toolCommand({
    tool: 'list_networks',
    examples: [['List the networks', 'network list --site "Harbour Dental"']],
    view: {
      empty: 'No networks.',
      columns: [
        'name',
        column('VLAN', 'vlanId', { align: 'right' }),
        enabled,
        column('MANAGED BY', 'management'),
        'default',
      ],
    },
  }),
  'network get': toolCommand({
    tool: 'get_network',
    args: ['network_id'],
    examples: [['See its subnet and DHCP settings', 'network get Office --site "Harbour Dental"']],
  }),
};
