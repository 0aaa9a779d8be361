import { toolCommand } from '../../cli/command.ts';
import { networks } from '../../core/products/network/networks/network.resource.ts';
import { resourceCommands } from '../resource-commands.ts';
import { column, enabled } from '../resource-views.ts';

export const topics = { network: 'Work with LANs and VLANs' };

export default {
  ...resourceCommands(networks, 'network', {
    columns: [
      'name',
      column('VLAN', 'vlanId', { align: 'right' }),
      enabled,
      column('MANAGED BY', 'management'),
      'default',
    ],
    list: [['List the networks', 'network list --site "Harbour Dental"']],
    get: [
      ['See its subnet and DHCP settings', 'network get Office --site "Harbour Dental"'],
      [
        'Print it for `network create --input` at another site',
        'network get Office --portable --json --site "Harbour Dental"',
      ],
    ],
    create: [
      [
        'Add one that the gateway routes, with DHCP',
        'network create Cameras --vlan 40 --subnet 10.40.0.1/24 --site "Harbour Dental"',
      ],
      ['Add a VLAN alone', 'network create Voice --vlan 50 --site "Harbour Dental"'],
    ],
    update: [
      [
        'Narrow its leases',
        'network update Office --dhcp-range 10.20.1.1-10.20.1.200 --site "Harbour Dental"',
      ],
      [
        'Set what DHCP hands out',
        'network update Office --dns 9.9.9.9,1.1.1.1 --ntp 10.20.0.1 --lease 12h --domain office.example --site "Harbour Dental"',
      ],
      [
        'Set any field that `get` shows',
        'network update Office --set mdnsForwardingEnabled=true --site "Harbour Dental"',
      ],
    ],
    delete: [
      ['Delete one that Wi-Fi still uses', 'network delete Guest --force --site "Harbour Dental"'],
    ],
  }),
  'network references': toolCommand({
    tool: 'list_network_references',
    args: ['network_id'],
    examples: [['See what uses it', 'network references Office --site "Harbour Dental"']],
    view: {
      empty: 'Nothing uses it.',
      columns: [
        column('KIND', 'resourceType'),
        column('COUNT', 'referenceCount', { align: 'right' }),
        column('NAMES', 'names', { wrap: true }),
      ],
    },
  }),
  'network version': toolCommand({
    tool: 'get_application_info',
    examples: [['See which release of Network runs', 'network version -c harbour-dental']],
  }),
};
