import { portForwards } from '../../core/products/network/firewall/port-forward.resource.ts';
import { resourceCommands } from '../resource-commands.ts';
import { column, enabled, reversible } from '../resource-views.ts';

export const topics = { 'port-forward': 'Forward ports from the internet to hosts' };

const SITE = '--site "Harbour Dental"';

export default resourceCommands(portForwards, 'port-forward', {
  columns: [
    'name',
    enabled,
    column('PROTOCOL', 'proto'),
    column('FROM', 'allowed_from'),
    column('PORT', 'dst_port'),
    column('TO', 'fwd'),
    column('TO PORT', 'fwd_port'),
  ],
  list: [
    ["List a site's", `port-forward list ${SITE}`],
    ['See what is open in one region', 'port-forward list --label region=south'],
  ],
  get: [['Show one', `port-forward get Recorder ${SITE}`]],
  create: {
    flagNames: { name: 'name' },
    view: reversible('Created {name}, from port {dst_port} to {fwd}:{fwd_port}.'),
    examples: [
      [
        'Let one address reach a phone system',
        `port-forward create PBX --port 5061 --to 10.20.0.60 --protocol tcp --from 198.51.100.7 ${SITE}`,
      ],
    ],
  },
  update: {
    view: reversible('Updated {name}.'),
    examples: [['Turn one off', `port-forward update Recorder --no-enabled ${SITE}`]],
  },
  delete: {
    view: reversible('Deleted {name}.'),
    examples: [['Delete one', `port-forward delete Recorder ${SITE}`]],
  },
});
