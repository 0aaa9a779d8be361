import { toolCommand } from '../../cli/command.ts';
import { formatValue } from '../../cli/render/format.ts';
import { safe } from '../../cli/render/safe.ts';
import type { SpeedTest } from '../../core/products/network/networks/speed-tests.ts';
import type {
  listWanStatus,
  runSpeedTest,
} from '../../core/products/network/networks/wan-status.tools.ts';
import { wans } from '../../core/products/network/networks/wan.resource.ts';
import { ago } from '../figures.ts';
import { numberColumn } from '../fleet/columns.ts';
import { resourceCommands } from '../resource-commands.ts';
import { optional, sentence } from '../resource-views.ts';

export const topics = { wan: 'See, test and change internet lines' };

const speeds = ({ download_mbps, upload_mbps }: SpeedTest) =>
  `${formatValue(download_mbps)} down, ${formatValue(upload_mbps)} up Mbit/s`;

export default {
  ...resourceCommands(wans, 'wan', {
    columns: [
      'name',
      optional('TYPE', 'wan_type'),
      optional('PRIORITY', 'wan_failover_priority'),
      optional('ID', 'id'),
    ],
    list: [['List the WAN interfaces', 'wan list --site "Harbour Dental"']],
    get: [['See how it connects', 'wan get "Internet 1" --site "Harbour Dental"']],
    update: [
      [
        "Set the gateway's DNS servers",
        'wan update "Internet 1" --dns 9.9.9.9,1.1.1.1 --site "Harbour Dental"',
      ],
      [
        'Give it a static address',
        'wan update "Internet 1" --address 203.0.113.10/29 --gateway 203.0.113.9 --site "Harbour Dental"',
      ],
    ],
  }),
  'wan status': toolCommand<typeof listWanStatus>({
    tool: 'list_wan_status',
    examples: [['See which lines are up', 'wan status --site "Tern Freight"']],
    view: {
      empty: 'The site reports no internet lines. It may have no UniFi gateway.',
      columns: [
        'name',
        {
          header: 'STATE',
          value: ({ up, active }) =>
            up === null ? null : up ? (active ? 'in use' : 'up') : 'down',
          tone: ({ up }) => (up === false ? 'bad' : undefined),
        },
        'isp',
        numberColumn('LATENCY', (row) => row.latency_ms, ' ms'),
        {
          header: 'LAST SPEED TEST',
          value: ({ speed_test: test }) => test && `${speeds(test)}, ${ago(test.time) ?? ''}`,
          optional: true,
        },
        numberColumn('AVAILABLE', (row) => row.availability_percent, '%'),
        { header: 'IP', value: (row) => row.ip, optional: true },
      ],
    },
  }),
  'wan speed-test': toolCommand<typeof runSpeedTest>({
    tool: 'run_speed_test',
    examples: [['Measure the line', 'wan speed-test --site "Harbour Dental"']],
    view: {
      text: ({ name, speed_test: test }) =>
        safe(
          test
            ? `${test.wan ?? name}: ${speeds(test)}, latency ${formatValue(test.latency_ms)} ms.`
            : `Started a speed test on ${name}.`,
        ),
    },
  }),
  'wan retire': toolCommand({
    tool: 'retire_wan',
    args: ['wan'],
    examples: [['Stop expecting a line that was cancelled', 'wan retire WAN -c tern-freight']],
    view: sentence('Retired {name}. It counts again if it is seen to work.'),
  }),
};
