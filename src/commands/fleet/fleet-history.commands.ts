import { toolCommand } from '../../cli/command.ts';
import { formatTime } from '../../cli/render/time.ts';
import type { fleetHistory, fleetOutages } from '../../core/features/monitoring/history.tools.ts';
import { formatLength, formatPercent } from '../../core/util/durations.ts';
import { siteColumn } from './site-columns.ts';

const period = ({ since, until }: { since: string; until: string }) =>
  `From ${formatTime(since)} to ${formatTime(until)}.`;

export default {
  'fleet history': toolCommand<typeof fleetHistory>({
    tool: 'fleet_history',
    examples: [
      ['See the last 30 days', 'fleet history'],
      [
        "One customer's March, for a spreadsheet",
        'fleet history --label customer=alder-law --since 2026-03-01 --until 2026-04-01 --output csv',
      ],
    ],
    view: {
      columns: [
        siteColumn,
        {
          header: 'AVAILABLE',
          value: (row) => formatPercent(row.availability_percent),
          tone: (row) => (row.outage_count > 0 ? 'warn' : undefined),
          align: 'right',
        },
        { header: 'OUTAGES', value: (row) => row.outage_count, align: 'right' },
        {
          header: 'DOWN',
          value: (row) => (row.down_seconds ? formatLength(row.down_seconds) : null),
          align: 'right',
        },
        {
          header: 'DEGRADED',
          value: (row) => (row.degraded_seconds ? formatLength(row.degraded_seconds) : null),
          align: 'right',
          optional: true,
        },
        {
          header: 'MONITORED',
          value: (row) => formatPercent(row.monitored_percent),
          align: 'right',
        },
      ],
      summary: (result) =>
        result.data.some((row) => row.availability_percent !== null)
          ? `${period(result)} \`unifi fleet outages\` lists each outage.`
          : `${period(result)} Nothing was watching then; \`unifi worker\` records history.`,
    },
  }),

  'fleet outages': toolCommand<typeof fleetOutages>({
    tool: 'fleet_outages',
    examples: [
      ['See what went down this week', 'fleet outages --since 7d'],
      ["One site's outages", 'fleet outages --site "Saffron Bakery"'],
    ],
    view: {
      empty: 'No outage was seen in that period.',
      columns: [
        { header: 'STARTED', value: (row) => formatTime(row.started_at) },
        {
          header: 'LASTED',
          value: (row) => formatLength(row.seconds) + (row.ended_at === null ? ' so far' : ''),
          tone: (row) => (row.ended_at === null ? 'bad' : undefined),
        },
        { ...siteColumn, wrap: true },
        'reason',
      ],
      summary: period,
    },
  }),
};
