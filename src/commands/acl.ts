import { toolCommand } from '../cli/command.ts';
import { enabled } from '../cli/resource-views.ts';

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
};
