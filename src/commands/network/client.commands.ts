import { toolCommand } from '../../cli/command.ts';
import { column, sentence } from '../resource-views.ts';

export const topics = { client: 'Work with what is connected to a network' };

export default {
  'client list': toolCommand({
    tool: 'list_clients',
    examples: [['See who is connected', 'client list --site "Harbour Dental"']],
    view: {
      empty: 'No clients are connected.',
      columns: ['name', 'type', column('IP', 'ipAddress'), column('MAC', 'macAddress')],
    },
  }),
  'client get': toolCommand({
    tool: 'get_client',
    args: ['client_id'],
    examples: [
      ['Look one up by name, MAC or IP', 'client get "Front till" --site "Harbour Dental"'],
    ],
  }),
  'client authorize': toolCommand({
    tool: 'authorize_guest',
    args: ['client_id'],
    examples: [
      [
        'Let a guest on for two hours',
        'client authorize "Visitor phone" --duration 2h --site "Harbour Dental"',
      ],
    ],
    view: sentence('Authorised {name} ({mac}).'),
  }),
  'client unauthorize': toolCommand({
    tool: 'unauthorize_guest',
    args: ['client_id'],
    examples: [
      [
        'Send a guest back to the portal',
        'client unauthorize "Visitor phone" --site "Harbour Dental"',
      ],
    ],
    view: sentence('Ended the access of {name} ({mac}).'),
  }),
};
