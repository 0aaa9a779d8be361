import { toolCommand } from '../../cli/command.ts';
import { formatTime } from '../../cli/render/time.ts';
import type { Column } from '../../cli/render/view.ts';
import type { listEvents, tailEvents } from '../../core/features/events/events.tools.ts';
import type { StoredEvent } from '../../core/features/events/stored.ts';
import { siteColumn } from '../fleet/site-columns.ts';

const columns: (string | Column<StoredEvent>)[] = [
  { header: 'RECEIVED', value: (row) => formatTime(row.received_at, 'second') },
  'type',
  siteColumn,
  { header: 'MAC', value: (row) => row.mac, optional: true },
  'message',
];

export const topics = { event: 'Read the events that webhooks deliver' };

export default {
  'event list': toolCommand<typeof listEvents>({
    tool: 'list_events',
    examples: [
      ['See what webhooks have delivered', 'event list'],
      ["Protect's alarms of the last day", 'event list --type "protect.*" --since 1d'],
    ],
    view: {
      columns,
      empty:
        'No event has arrived. `unifi mcp serve --http` takes them once WEBHOOK_SECRET is set.',
      summary: ({ next_cursor }) =>
        next_cursor === null ? undefined : `There are older ones: add --cursor ${next_cursor}.`,
    },
  }),

  'event tail': toolCommand<typeof tailEvents>({
    tool: 'tail_events',
    follows: true,
    examples: [
      ['Watch events as they arrive', 'event tail'],
      ["Feed one customer's events to a script", 'event tail --label customer=alder-law --json'],
    ],
    view: { columns },
  }),
};
