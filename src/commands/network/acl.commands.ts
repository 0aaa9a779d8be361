import { toolCommand } from '../../cli/command.ts';
import { aclRules } from '../../core/products/network/acl/acl.resource.ts';
import { resourceCommands } from '../resource-commands.ts';
import { column, enabled, reversible } from '../resource-views.ts';

export const topics = { acl: "Work with the switches' access control rules" };

export default {
  ...resourceCommands(aclRules, 'acl', {
    columns: ['name', 'action', 'type', enabled],
    list: [['List the rules', 'acl list --site "Harbour Dental"']],
    get: [['See all that one matches', 'acl get "Block telnet" --site "Harbour Dental"']],
    create: [
      [
        'Keep guests from SSH',
        'acl create "No SSH" --action block --from Guest --ports 22 --protocols tcp --site "Harbour Dental"',
      ],
    ],
    update: [['Turn one off', 'acl update "Block telnet" --no-enabled --site "Harbour Dental"']],
    delete: [['Delete one', 'acl delete "Block telnet" --site "Harbour Dental"']],
  }),
  'acl order': toolCommand({
    tool: 'get_acl_rule_order',
    examples: [['See which applies first', 'acl order --site "Harbour Dental"']],
    view: {
      empty: 'No ACL rules.',
      columns: [column('#', 'position', { align: 'right' }), 'name', 'action', enabled],
    },
  }),
  'acl move': toolCommand({
    tool: 'move_acl_rule',
    args: ['rule_id'],
    examples: [
      ['Put one at the top', 'acl move "Office to printers" --first --site "Harbour Dental"'],
    ],
    view: reversible('Moved {name} to place {position}.'),
  }),
};
