import { toolCommand } from '../../cli/command.ts';
import { reversible, sentence, undoHint } from '../resource-views.ts';

const SITE = '--site "Millbrook School" -c hosted';

export default {
  'admin invite': toolCommand({
    tool: 'invite_admin',
    args: ['email'],
    examples: [
      ['Let a customer see their site', `admin invite it@millbrook.example ${SITE}`],
      ['Let a colleague manage it', `admin invite sam@msp.example --role admin ${SITE}`],
    ],
    view: reversible('Gave {email} the role {role}.'),
  }),
  'admin set-role': toolCommand({
    tool: 'set_admin_role',
    args: ['email', 'role'],
    examples: [['Let one make changes', `admin set-role helpdesk@msp.example admin ${SITE}`]],
    view: reversible('Gave {email} the role {role}.'),
  }),
  'admin remove': toolCommand({
    tool: 'remove_admin',
    args: ['email'],
    examples: [['Remove one from a site', `admin remove helpdesk@msp.example ${SITE}`]],
    view: {
      ...sentence('Removed {email}.'),
      summary: (result) => (result.super_admin ? undefined : undoHint(result)),
    },
  }),
};
