import { toolCommand } from '../../cli/command.ts';
import { reversible, sentence } from '../resource-views.ts';

export default {
  'site create': toolCommand({
    tool: 'create_site',
    args: ['name'],
    examples: [['Add a site for a new customer', 'site create "Fern Florist" -c hosted']],
    view: reversible('Created the site {name} ({internalReference}).'),
  }),
  'site rename': toolCommand({
    tool: 'rename_site',
    args: ['site_id', 'name'],
    examples: [['Rename one', 'site rename "Wren Books" "Wren Bookshop" -c hosted']],
    view: reversible('Renamed {previous_name} to {name}.'),
  }),
  'site delete': toolCommand({
    tool: 'delete_site',
    args: ['site_id'],
    examples: [['Delete one, with its devices', 'site delete "Saffron Bakery" -c hosted']],
    view: sentence('Deleted the site {name}.'),
  }),
};
