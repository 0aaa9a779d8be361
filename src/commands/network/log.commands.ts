import { toolCommand } from '../../cli/command.ts';
import type { Column } from '../../cli/render/view.ts';
import { column, optional } from '../resource-views.ts';

export const topics = { log: "Read a site's system log", alarm: "Read a site's alarms" };

const columns: Column[] = [
  {
    header: 'TIME',
    value: ({ time }) => (typeof time === 'string' ? time.replace(/\.\d+/, '') : null),
  },
  column('SEVERITY', 'severity', {
    optional: true,
    tone: ({ severity }) => (String(severity).endsWith('HIGH') ? 'bad' : undefined),
  }),
  optional('CATEGORY', 'category'),
  column('MESSAGE', 'message', { wrap: true }),
];

export default {
  'log list': toolCommand({
    tool: 'list_log_entries',
    examples: [
      ['See the last two hours', 'log list --site "Harbour Dental" --since 2h'],
      [
        'Follow one device through a week',
        'log list --site "Juniper Hotel" --search "Lobby AP" --since 7d',
      ],
    ],
    view: { empty: 'Nothing was logged in that time.', columns },
  }),
  'alarm list': toolCommand({
    tool: 'list_alarms',
    examples: [
      ["See a site's week", 'alarm list --site "Juniper Hotel"'],
      ["See a controller's day", 'alarm list --controller hosted --all-sites --since 24h'],
    ],
    view: { empty: 'No alarms in that time.', columns },
  }),
};
