import { toolCommand } from '../cli/command.ts';
import { formatAge } from '../cli/render/format.ts';
import type { fleetHealth } from '../core/tools/fleet/health.tools.ts';

export const topics = { fleet: 'Ask every controller at once' };

const TONES = { ok: 'good', degraded: 'warn', down: 'bad', unknown: 'dim' } as const;

export default {
  'fleet health': toolCommand<typeof fleetHealth>({
    tool: 'fleet_health',
    watch: true,
    examples: [
      ['See what is broken, worst first', 'fleet health'],
      [
        "Fail a CI job if one customer's site is down",
        'fleet health --label customer=harbour-dental --fail-on down --json',
      ],
      ['Keep it on a screen', 'fleet health --watch'],
    ],
    view: {
      empty: 'No site is in that state.',
      columns: [
        { header: 'HEALTH', value: (row) => row.health, tone: (row) => TONES[row.health] },
        'controller',
        { header: 'SITE', value: siteTitle },
        {
          header: 'DEVICES',
          value: (row) =>
            row.devices_total === null ? null : `${row.devices_online ?? '?'}/${row.devices_total}`,
          align: 'right',
          optional: true,
        },
        { header: 'CLIENTS', value: (row) => row.clients, align: 'right', optional: true },
        { header: 'FOR', value: lasted, optional: true },
        { header: 'DETAIL', value: (row) => row.detail, wrap: true },
      ],
      summary: ({ counts }) =>
        (['down', 'degraded', 'unknown', 'ok'] as const)
          .filter((state) => counts[state] > 0)
          .map((state) => `${counts[state]} ${state}`)
          .join(', '),
    },
  }),
};

/** Every gateway's site is "Default", so the console's name says more. */
function siteTitle({ console, site }: { console: string | null; site: string | null }) {
  return console && site === 'Default' ? console : [console, site].filter(Boolean).join(' / ');
}

function lasted({ health, since }: { health: string; since: string | null }) {
  const seconds = since === null ? 0 : (Date.now() - Date.parse(since)) / 1000;
  return health === 'ok' || seconds < 60 ? null : formatAge(seconds);
}
