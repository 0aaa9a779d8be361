import { toolCommand } from '../../cli/command.ts';
import type { fleetFind } from '../../core/features/inventory/find.tools.ts';
import type { fleetInventory } from '../../core/features/inventory/inventory.tools.ts';
import type { fleetCompareVersions } from '../../core/features/inventory/versions.tools.ts';
import { placeTitle } from '../../core/fleet/place-title.ts';
import type { ResultOf } from '../../core/tool/tool.ts';
import { listed } from '../../core/util/choose.ts';
import { ago } from '../figures.ts';
import { ageColumn } from './columns.ts';
import { siteColumn } from './site-columns.ts';

type Versions = ResultOf<typeof fleetCompareVersions>;
type Spread = Omit<Versions['data'][number], 'newest'>;

const NAMED_LAGGARDS = 4;

export default {
  'fleet inventory': toolCommand<typeof fleetInventory>({
    tool: 'fleet_inventory',
    examples: [
      ['List what has an upgrade waiting', 'fleet inventory --upgradable'],
      ['Find old access points', 'fleet inventory --model U6 --firmware-below 6.6.77'],
      ['Find what gets no more security updates', 'fleet inventory --end-of-life'],
      ['Export every device for a spreadsheet', 'fleet inventory --output csv > devices.csv'],
    ],
    view: {
      empty: 'No devices.',
      columns: [
        siteColumn,
        'name',
        'model',
        {
          header: 'STATE',
          value: (row) => row.state?.toLowerCase(),
          tone: (row) => (row.state === 'ONLINE' ? 'good' : 'bad'),
        },
        {
          header: 'FIRMWARE',
          value: (row) => row.firmware_version,
          tone: (row) => (row.upgradable ? 'warn' : undefined),
        },
        {
          header: 'SUPPORT',
          value: (row) => (row.end_of_life ? 'end of life' : null),
          tone: () => 'warn',
          optional: true,
        },
        ageColumn,
        { header: 'IP', value: (row) => row.ip, optional: true },
        { header: 'MAC', value: (row) => row.mac, optional: true },
      ],
    },
  }),

  'fleet find': toolCommand<typeof fleetFind>({
    tool: 'fleet_find',
    args: ['query'],
    examples: [
      ['Find something by part of its name', 'fleet find printer'],
      ['Find a MAC by its last digits', 'fleet find 49-6a-1b'],
      ['Look in the last snapshots, with no network', 'fleet find "Lobby AP" --cached'],
    ],
    view: {
      empty: 'Not found.',
      summary: ({ note }) => note,
      columns: [
        siteColumn,
        'name',
        {
          header: 'CONNECTED TO',
          value: ({ connected_to, port }) =>
            [connected_to, port !== null && `port ${port}`].filter(Boolean).join(' '),
          tone: (row) => (row.departed ? 'dim' : undefined),
        },
        {
          header: 'LEFT',
          value: (row) => (row.departed ? (ago(row.last_seen_at) ?? 'yes') : null),
          tone: () => 'warn',
          optional: true,
        },
        ageColumn,
        { header: 'IP', value: (row) => row.ip, optional: true },
        { header: 'MAC', value: (row) => row.mac, optional: true },
        { header: 'KIND', value: (row) => row.kind, optional: true },
      ],
    },
  }),

  'fleet compare-versions': toolCommand<typeof fleetCompareVersions, Spread>({
    tool: 'fleet_compare_versions',
    examples: [
      ['See who lags', 'fleet compare-versions'],
      ['Compare one family of devices', 'fleet compare-versions --model USW'],
    ],
    view: {
      empty: 'No devices.',
      rows: ({ data, consoles }) => [
        ...consoleSpread('Network', 'network', consoles),
        ...consoleSpread('UniFi OS', 'os', consoles),
        ...data,
      ],
      columns: [
        'model',
        {
          header: 'VERSION',
          value: (row) => row.version,
          tone: (row) => (row.behind ? 'warn' : undefined),
        },
        { header: 'COUNT', value: (row) => row.count, align: 'right' },
        ageColumn,
        { header: 'BEHIND', value: (row) => listed(row.sites, NAMED_LAGGARDS), wrap: true },
      ],
    },
  }),
};

/** The consoles' software, in the same table as the devices' firmware. */
function consoleSpread(model: string, of: 'network' | 'os', consoles: Versions['consoles']) {
  const versions = new Set(consoles.flatMap((one) => one[`${of}_version`] ?? []));
  return [...versions]
    .sort((one, other) => other.localeCompare(one, 'en', { numeric: true }))
    .map((version): Spread => {
      const running = consoles.filter((one) => one[`${of}_version`] === version);
      const lagging = running.filter((one) => one[`${of}_behind`]);
      return {
        model,
        version,
        count: running.length,
        behind: lagging.length > 0,
        sites: lagging.map(placeTitle),
        age_seconds: running.reduce((oldest, one) => Math.max(oldest, one.age_seconds), 0),
        stale: running.some((one) => one.stale),
      };
    });
}
