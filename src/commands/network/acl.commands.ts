import { toolCommand } from '../../cli/command.ts';
import { column, enabled, reversible } from '../resource-views.ts';

export const topics = { acl: "Work with the switches' access control rules" };

export default {
  'acl list': toolCommand({
    tool: 'list_acl_rules',
    examples: [['List the rules', 'acl list --site "Harbour Dental"']],
    view: { empty: 'No ACL rules.', columns: ['name', 'action', 'type', enabled] },
  }),
  'acl get': toolCommand({
    tool: 'get_acl_rule',
    args: ['rule_id'],
    examples: [['See all that one matches', 'acl get "Block telnet" --site "Harbour Dental"']],
  }),
  'acl create': toolCommand({
    tool: 'create_acl_rule',
    args: ['name'],
    examples: [
      [
        'Keep guests from SSH',
        'acl create "No SSH" --action block --from Guest --ports 22 --protocols tcp --site "Harbour Dental"',
      ],
    ],
    view: reversible('Created the ACL rule {name}.'),
  }),
  'acl update': toolCommand({
    tool: 'update_acl_rule',
    args: ['rule_id'],
    examples: [['Turn one off', 'acl update "Block telnet" --no-enabled --site "Harbour Dental"']],
    view: reversible('Updated the ACL rule {name}.'),
  }),
  'acl delete': toolCommand({
    tool: 'delete_acl_rule',
    args: ['rule_id'],
    examples: [['Delete one', 'acl delete "Block telnet" --site "Harbour Dental"']],
    view: reversible('Deleted the ACL rule {name}.'),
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
