import { toolCommand } from '../../cli/command.ts';
import { column, enabled, reversible } from '../resource-views.ts';

export const topics = { 'port-forward': 'Forward ports from the internet to hosts' };

const SITE = '--site "Harbour Dental"';

export default {
  'port-forward list': toolCommand({
    tool: 'list_port_forwards',
    examples: [
      ["List a site's", `port-forward list ${SITE}`],
      ['See what is open in one region', 'port-forward list --label region=south'],
    ],
    view: {
      empty: 'No port forwards.',
      columns: [
        'name',
        enabled,
        column('PROTOCOL', 'proto'),
        column('FROM', 'allowed_from'),
        column('PORT', 'dst_port'),
        column('TO', 'fwd'),
        column('TO PORT', 'fwd_port'),
      ],
    },
  }),
  'port-forward get': toolCommand({
    tool: 'get_port_forward',
    args: ['port_forward_id'],
    examples: [['Show one', `port-forward get Recorder ${SITE}`]],
  }),
  'port-forward create': toolCommand({
    tool: 'create_port_forward',
    examples: [
      [
        'Let one address reach a phone system',
        `port-forward create --name PBX --port 5061 --to 10.20.0.60 --protocol tcp --from 198.51.100.7 ${SITE}`,
      ],
    ],
    view: reversible('Created {name}, from port {dst_port} to {fwd}:{fwd_port}.'),
  }),
  'port-forward update': toolCommand({
    tool: 'update_port_forward',
    args: ['port_forward_id'],
    examples: [['Turn one off', `port-forward update Recorder --no-enabled ${SITE}`]],
    view: reversible('Updated {name}.'),
  }),
  'port-forward delete': toolCommand({
    tool: 'delete_port_forward',
    args: ['port_forward_id'],
    examples: [['Delete one', `port-forward delete Recorder ${SITE}`]],
    view: reversible('Deleted {name}.'),
  }),
};
