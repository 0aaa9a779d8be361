import { toolCommand } from '../../cli/command.ts';
import { formatLabels } from '../../cli/render/format.ts';
import type { Column } from '../../cli/render/view.ts';
import type { fleetAdmins } from '../../core/features/inventory/admins.tools.ts';
import type {
  fleetCompareSites,
  fleetSites,
  fleetWan,
} from '../../core/features/monitoring/sites.tools.ts';
import { noteOf } from '../figures.ts';
import { ageColumn, numberColumn } from './columns.ts';
import { siteColumn } from './site-columns.ts';

const TONES = { up: 'good', backup: 'warn', down: 'bad', unknown: 'dim' } as const;

const devicesColumn: Column<{ devices_online: number | null; devices_total: number | null }> = {
  header: 'DEVICES',
  value: (row) =>
    row.devices_total === null ? null : `${row.devices_online ?? '?'}/${row.devices_total}`,
  align: 'right',
};

export default {
  'fleet sites': toolCommand<typeof fleetSites>({
    tool: 'fleet_sites',
    examples: [
      ['List every site', 'fleet sites'],
      ["List one region's, with no network", 'fleet sites --label region=north --cached'],
    ],
    view: {
      empty: 'No sites.',
      columns: [
        devicesColumn,
        numberColumn('CLIENTS', (row) => row.clients),
        ageColumn,
        { header: 'LABELS', value: (row) => formatLabels(row.labels), optional: true, wrap: true },
      ],
    },
  }),

  'fleet compare-sites': toolCommand<typeof fleetCompareSites>({
    tool: 'fleet_compare_sites',
    examples: [['Put sites side by side', 'fleet compare-sites']],
    view: {
      empty: 'No sites.',
      columns: [
        siteColumn,
        devicesColumn,
        numberColumn('OFFLINE', (row) => row.offline_percent, '%'),
        numberColumn('CLIENTS', (row) => row.clients),
        { header: 'WAN', value: (row) => row.wan, tone: (row) => TONES[row.wan ?? 'unknown'] },
        ageColumn,
        numberColumn('LATENCY', (row) => row.latency_ms, ' ms'),
        numberColumn('LOSS', (row) => row.loss_percent, '%'),
        numberColumn('UPTIME', (row) => row.availability_percent, '%'),
      ],
    },
  }),

  'fleet wan': toolCommand<typeof fleetWan>({
    tool: 'fleet_wan',
    watch: true,
    examples: [
      ['See every uplink, and who is on a backup line', 'fleet wan'],
      ['Export public addresses', 'fleet wan --fields controller,console,site,ip --output csv'],
    ],
    view: {
      empty: 'No sites.',
      columns: [
        siteColumn,
        'uplink',
        {
          header: 'STATE',
          value: (row) => (row.on_backup && row.active ? 'backup' : row.state),
          tone: (row) => TONES[row.on_backup && row.active ? 'backup' : row.state],
        },
        ageColumn,
        'isp',
        'ip',
        numberColumn('LATENCY', (row) => row.latency_ms, ' ms'),
        numberColumn('LOSS', (row) => row.loss_percent, '%'),
      ],
      summary({ data }) {
        const count = data.filter((row) => row.on_backup && row.active).length;
        if (count === 0) return undefined;
        return count === 1 ? '1 site is on its backup line' : `${count} sites are on a backup line`;
      },
    },
  }),

  'fleet admins': toolCommand<typeof fleetAdmins>({
    tool: 'fleet_admins',
    examples: [
      ['See who can sign in to a controller', 'fleet admins --controller hosted'],
      ['Find one person across the fleet', 'fleet admins --user helpdesk'],
    ],
    view: {
      summary: noteOf,
      empty: 'No such admin.',
      columns: [
        siteColumn,
        'name',
        {
          header: 'ROLE',
          value: (row) => (row.site === null ? `${row.role} of every site` : row.role),
        },
        { header: 'EMAIL', value: (row) => row.email, optional: true },
      ],
    },
  }),
};
