import { toolCommand } from '../../cli/command.ts';
import { column, optional, reversible, sentence } from '../resource-views.ts';
import { at, list, time } from './views.ts';

export const topics = {
  'access user': 'Manage who may open doors, and their PINs, cards and policies',
  'access group': 'Manage groups of door users',
  'access visitor': 'Book and cancel visits',
  'access card': 'See and delete NFC cards',
  'access policy': 'See which doors open when',
  'access schedule': 'See the hours of policies',
};

const TOM = 'tom@harbour-dental.example';
const MAYA = 'maya@harbour-dental.example';

const credentialColumns = [column('PIN', 'has_pin'), list('CARDS', 'cards')];

/** The examples give the card `spare` to `who`, and take away the card `held`. */
function credentialCommands(
  kind: 'user' | 'visitor',
  who: string,
  { spare, held }: { spare: string; held: string },
) {
  return {
    [`access ${kind} generate-pin`]: toolCommand({
      tool: `generate_access_${kind}_pin`,
      args: [kind],
      examples: [['Give them a new PIN', at(`${kind} generate-pin ${who}`)]],
      view: {
        ...sentence('The PIN of {name} is {pin_code}'),
        summary: () => 'Pass it on now: it is not shown again.',
      },
    }),
    [`access ${kind} set-pin`]: toolCommand({
      tool: `set_access_${kind}_pin`,
      args: [kind],
      examples: [['Set one from a variable', at(`${kind} set-pin ${who} --pin-code-env PIN`)]],
      view: sentence('Set the PIN of {name}.'),
    }),
    [`access ${kind} remove-pin`]: toolCommand({
      tool: `remove_access_${kind}_pin`,
      args: [kind],
      examples: [['Take it away', at(`${kind} remove-pin ${who}`)]],
      view: sentence('Removed the PIN of {name}.'),
    }),
    [`access ${kind} add-card`]: toolCommand({
      tool: `add_access_${kind}_card`,
      args: [kind, 'card'],
      examples: [['Give them a spare card', at(`${kind} add-card ${who} ${spare}`)]],
      view: reversible('Gave the card {card} to {name}.'),
    }),
    [`access ${kind} remove-card`]: toolCommand({
      tool: `remove_access_${kind}_card`,
      args: [kind, 'card'],
      examples: [['Take one back', at(`${kind} remove-card ${who} ${held}`)]],
      view: reversible('Took the card {card} from {name}.'),
    }),
  };
}

function policyCommands(kind: 'user' | 'group', who: string, held: string) {
  return {
    [`access ${kind} add-policy`]: toolCommand({
      tool: `add_access_${kind}_policy`,
      args: [kind, 'policy'],
      examples: [['Let them into the store room', at(`${kind} add-policy ${who} Stores`)]],
      view: reversible('Gave {name} the policy {policy}.'),
    }),
    [`access ${kind} remove-policy`]: toolCommand({
      tool: `remove_access_${kind}_policy`,
      args: [kind, 'policy'],
      examples: [['Take one away', at(`${kind} remove-policy ${who} ${held}`)]],
      view: reversible('Took the policy {policy} from {name}.'),
    }),
  };
}

export default {
  'access user list': toolCommand({
    tool: 'list_access_users',
    examples: [
      ['List them', at('user list')],
      ['Find someone anywhere', 'access user list --search helpdesk --all-controllers'],
    ],
    view: { columns: ['name', 'email', 'status', ...credentialColumns] },
  }),
  'access user get': toolCommand({
    tool: 'get_access_user',
    args: ['user'],
    examples: [['See their policies', at(`user get ${MAYA}`)]],
  }),
  'access user create': toolCommand({
    tool: 'create_access_user',
    args: ['first_name', 'last_name'],
    examples: [
      ['Add a new starter', at('user create Ada Whitlock --email ada@harbour-dental.example')],
    ],
    view: sentence('Added the user {name}.'),
  }),
  'access user update': toolCommand({
    tool: 'update_access_user',
    args: ['user'],
    examples: [['Record a number', at(`user update ${TOM} --employee-number 1042`)]],
    view: reversible('Updated {name}.'),
  }),
  'access user deactivate': toolCommand({
    tool: 'deactivate_access_user',
    args: ['user'],
    examples: [
      ['Stop one person at one building', at(`user deactivate ${TOM}`)],
      ['Stop them everywhere', 'access user deactivate helpdesk@msp.example --all-controllers'],
    ],
    view: sentence('Deactivated {name}.'),
  }),
  'access user activate': toolCommand({
    tool: 'activate_access_user',
    args: ['user'],
    examples: [['Let them in again', at('user activate "Priya Nair"')]],
    view: reversible('Activated {name}.'),
  }),
  'access user delete': toolCommand({
    tool: 'delete_access_user',
    args: ['user'],
    examples: [['Delete one who is deactivated', at('user delete "Priya Nair"')]],
    view: sentence('Deleted {name}.'),
  }),
  ...credentialCommands('user', MAYA, { spare: '100003', held: '100001' }),
  ...policyCommands('user', MAYA, 'Keyholder'),

  'access group list': toolCommand({
    tool: 'list_access_groups',
    examples: [['List them', at('group list')]],
    view: { columns: ['name', optional('ID', 'id')] },
  }),
  'access group get': toolCommand({
    tool: 'get_access_group',
    args: ['group'],
    examples: [['See its members', at('group get Staff')]],
  }),
  'access group create': toolCommand({
    tool: 'create_access_group',
    args: ['name'],
    examples: [['Add one', at('group create Cleaners')]],
    view: sentence('Added the group {name}.'),
  }),
  'access group delete': toolCommand({
    tool: 'delete_access_group',
    args: ['group'],
    examples: [['Delete one', at('group delete Contractors')]],
    view: sentence('Deleted the group {name}.'),
  }),
  'access group add-user': toolCommand({
    tool: 'add_access_group_member',
    args: ['group', 'user'],
    examples: [['Add a member', at('group add-user Staff "Sam Reyes"')]],
    view: reversible('Added {name} to {group}.'),
  }),
  'access group remove-user': toolCommand({
    tool: 'remove_access_group_member',
    args: ['group', 'user'],
    examples: [['Take one out', at(`group remove-user Staff ${TOM}`)]],
    view: reversible('Took {name} out of {group}.'),
  }),
  ...policyCommands('group', 'Staff', 'Daytime'),

  'access visitor list': toolCommand({
    tool: 'list_access_visitors',
    examples: [['List them', at('visitor list')]],
    view: {
      columns: [
        'name',
        optional('COMPANY', 'company'),
        'status',
        time('FROM', 'starts_at'),
        time('UNTIL', 'ends_at'),
        list('DOORS', 'doors'),
      ],
    },
  }),
  'access visitor create': toolCommand({
    tool: 'create_access_visitor',
    args: ['first_name', 'last_name'],
    examples: [
      [
        'Let an engineer in for the afternoon',
        at('visitor create Omar Haddad --doors Entrances --duration 4h'),
      ],
    ],
    view: reversible('Booked {name} from {starts_at} until {ends_at}. They need a PIN or a card.'),
  }),
  'access visitor cancel': toolCommand({
    tool: 'cancel_access_visitor',
    args: ['visitor'],
    examples: [['Call a visit off', at('visitor cancel "Lena Brandt"')]],
    view: sentence('Cancelled the visit of {name}.'),
  }),
  ...credentialCommands('visitor', '"Lena Brandt"', { spare: '100004', held: '100005' }),

  'access card list': toolCommand({
    tool: 'list_access_cards',
    examples: [['Find a spare one', at('card list')]],
    view: { columns: [column('CARD', 'id'), optional('ALIAS', 'alias'), 'status', 'holder'] },
  }),
  'access card delete': toolCommand({
    tool: 'delete_access_card',
    args: ['card'],
    examples: [['Delete one that is lost', at('card delete 100002')]],
    view: sentence('Deleted the card {name}.'),
  }),
  'access policy list': toolCommand({
    tool: 'list_access_policies',
    examples: [['List them', at('policy list')]],
    view: { columns: ['name', 'schedule', list('DOORS', 'doors')] },
  }),
  'access schedule list': toolCommand({
    tool: 'list_access_schedules',
    examples: [['List them', at('schedule list')]],
    view: { columns: ['name', 'built_in'] },
  }),
  'access schedule get': toolCommand({
    tool: 'get_access_schedule',
    args: ['schedule'],
    examples: [['See its hours', at('schedule get "Office hours"')]],
  }),
};
