import { toolCommand } from '../../cli/command.ts';
import type { Column } from '../../cli/render/view.ts';
import type { listThreats } from '../../core/products/network/logs/threats.tools.ts';
import { noteOf, timeColumn } from '../figures.ts';
import { column, optional } from '../resource-views.ts';

export const topics = {
  log: "Read a site's system log",
  alarm: "Read a site's alarms",
  threat: 'See what intrusion prevention has detected',
};

const columns: Column[] = [
  timeColumn,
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
  'threat list': toolCommand<typeof listThreats>({
    tool: 'list_threats',
    examples: [
      ["See a site's week", 'threat list --site "Tern Freight"'],
      ["See the fleet's day", 'threat list --since 24h --all-controllers'],
    ],
    view: {
      empty: 'No threats in that time.',
      summary: noteOf,
      columns: [
        timeColumn,
        {
          header: 'BLOCKED',
          value: (row) => row.blocked,
          tone: (row) => (row.blocked === false ? 'bad' : undefined),
        },
        { header: 'FROM', value: (row) => row.source_name },
        { header: 'TO', value: (row) => row.destination_name },
        { header: 'PORT', value: (row) => row.destination_port, optional: true },
        { header: 'SEVERITY', value: (row) => row.severity, optional: true },
        { header: 'WHAT', value: (row) => row.description, wrap: true },
      ],
    },
  }),
};
