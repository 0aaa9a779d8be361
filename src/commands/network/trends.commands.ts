import { toolCommand } from '../../cli/command.ts';
import { formatAge } from '../../cli/render/format.ts';
import { seriesSparkline } from '../../cli/render/sparkline.ts';
import { formatTime } from '../../cli/render/time.ts';
import type { listTrends } from '../../core/products/network/trends/trends.tools.ts';

/** Two days of hours, which fits beside the figures in 100 columns. */
const CELLS = 48;
/** The weakest signal that a radio reports. Every other figure starts at zero. */
const FLOOR_DBM = -95;

const brief = (value: number) => Number(value.toFixed(Math.abs(value) < 10 ? 1 : 0));

export default {
  'site trends': toolCommand<typeof listTrends>({
    tool: 'list_trends',
    flagNames: { device_id: 'device', client_id: 'client' },
    examples: [
      ["See a site's day", 'site trends --site "Harbour Dental"'],
      [
        "See an access point's week",
        'site trends --device "Office AP" --since 7d --site "Harbour Dental"',
      ],
      ["See a laptop's signal", 'site trends --client Laptop --since 2h --site "Harbour Dental"'],
    ],
    view: {
      empty:
        "The controller has no history for that time. It keeps clients' only if that is switched on.",
      columns: [
        { header: 'METRIC', value: ({ metric }) => metric.replace('_', ' ') },
        {
          header: 'HISTORY',
          value: ({ values, unit }) =>
            seriesSparkline(values, CELLS, unit === 'dBm' ? FLOOR_DBM : 0),
        },
        { header: 'MIN', value: ({ min }) => brief(min), align: 'right', optional: true },
        { header: 'AVG', value: ({ average }) => average && brief(average), align: 'right' },
        { header: 'MAX', value: ({ max }) => brief(max), align: 'right' },
        'unit',
      ],
      summary: ({ data: [series] }) =>
        series &&
        `From ${formatTime(series.from)}, a reading every ${formatAge(series.step_seconds)}.`,
    },
  }),
};
