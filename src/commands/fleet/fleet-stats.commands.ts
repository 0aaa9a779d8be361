import { toolCommand } from '../../cli/command.ts';
import { formatAge } from '../../cli/render/format.ts';
import type { fleetDeviceStats } from '../../core/features/inventory/stats.tools.ts';
import { ageColumn } from './columns.ts';
import { siteColumn } from './site-columns.ts';

const percent = (value: number | null) => (value === null ? null : `${Math.round(value)}%`);

export default {
  'fleet stats': toolCommand<typeof fleetDeviceStats>({
    tool: 'fleet_device_stats',
    examples: [
      ['See how loaded each device is', 'fleet stats'],
      [
        "Get one controller's port counters and radio airtime",
        'fleet stats -c harbour-dental --json',
      ],
    ],
    view: {
      empty: 'No devices.',
      columns: [
        siteColumn,
        'name',
        { header: 'CPU', value: (row) => percent(row.cpu_percent), align: 'right' },
        { header: 'MEMORY', value: (row) => percent(row.memory_percent), align: 'right' },
        {
          header: 'UPTIME',
          value: ({ online, uptime_seconds }) =>
            online === false
              ? 'offline'
              : uptime_seconds === null
                ? null
                : formatAge(uptime_seconds),
        },
        ageColumn,
      ],
    },
  }),
};
