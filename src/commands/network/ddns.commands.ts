import { dynamicDns } from '../../core/products/network/dns/ddns.resource.ts';
import { resourceCommands } from '../resource-commands.ts';
import { column } from '../resource-views.ts';

export const topics = { ddns: "Keep host names pointed at a gateway's WAN address" };

const SITE = '--site "Harbour Dental"';

export default resourceCommands(dynamicDns, 'ddns', {
  columns: [column('NAME', 'host_name'), 'service', 'interface', 'login'],
  list: [['List them', `ddns list ${SITE}`]],
  get: [['Show one, by its name or its service', `ddns get dyndns ${SITE}`]],
  create: [
    [
      'Add one',
      `ddns create harbour.dyn.example --service noip --login msp --password-env DDNS_PASSWORD ${SITE}`,
    ],
    [
      'Use an update server of your own',
      `ddns create harbour.dyn.example --service custom --server dyn.example ${SITE}`,
    ],
  ],
  update: [['Follow the second WAN', `ddns update dyndns --interface wan2 ${SITE}`]],
  delete: [['Delete one', `ddns delete dyndns ${SITE}`]],
});
