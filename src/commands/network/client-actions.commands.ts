import { toolCommand } from '../../cli/command.ts';
import { column, optional, reversible, sentence } from '../resource-views.ts';

export default {
  'client block': toolCommand({
    tool: 'block_client',
    args: ['client_id'],
    examples: [['Keep one off, by name, MAC or IP', 'client block Laptop --site "Harbour Dental"']],
    view: reversible('Blocked {name} ({mac}).'),
  }),
  'client unblock': toolCommand({
    tool: 'unblock_client',
    args: ['client_id'],
    examples: [['Let one back on', 'client unblock Laptop --site "Harbour Dental"']],
    view: reversible('Unblocked {name} ({mac}).'),
  }),
  'client rename': toolCommand({
    tool: 'rename_client',
    args: ['client_id', 'name'],
    examples: [['Name one', 'client rename Laptop "Reception laptop" --site "Harbour Dental"']],
    view: reversible('Renamed {mac} to {name}.'),
  }),
  'client blocked': toolCommand({
    tool: 'list_blocked_clients',
    examples: [['See who is blocked', 'client blocked --site "Harbour Dental"']],
    view: {
      empty: 'No clients are blocked.',
      columns: ['name', column('MAC', 'macAddress'), optional('LAST SEEN', 'lastSeenAt')],
    },
  }),
  'client reconnect': toolCommand({
    tool: 'reconnect_client',
    args: ['client_id'],
    examples: [['Make one join Wi-Fi again', 'client reconnect Phone --site "Harbour Dental"']],
    view: sentence('Dropped {name} ({mac}) from its access point.'),
  }),
  'client power-cycle': toolCommand({
    tool: 'power_cycle_client',
    args: ['query'],
    examples: [
      [
        'Restart what has hung, and see it back',
        'client power-cycle "Front till" --site "Harbour Dental" --wait',
      ],
      ['See what shares its port', 'client power-cycle Printer --site "Harbour Dental" --dry-run'],
    ],
    view: sentence('Told {switch} to cycle port {port}, for {name}.'),
  }),
};
