import { toolCommand } from '../../cli/command.ts';
import { outputFlag } from '../../cli/output.ts';
import { formatAge } from '../../cli/render/format.ts';
import { FORMATS } from '../../cli/render/render.ts';
import { formatTime } from '../../cli/render/time.ts';
import type { fleetHealth } from '../../core/features/monitoring/health.tools.ts';
import type { ResultOf } from '../../core/tool/tool.ts';
import { healthReport } from './health-nagios.ts';
import { siteColumn } from './site-columns.ts';

export const topics = { fleet: 'Ask every controller at once' };

type Result = ResultOf<typeof fleetHealth>;
type Row = Result['data'][number];

const TONES = { ok: 'good', degraded: 'warn', down: 'bad', unknown: 'dim' } as const;

export default {
  'fleet health': toolCommand<typeof fleetHealth>({
    tool: 'fleet_health',
    watch: true,
    extraFlags: { output: outputFlag([...FORMATS, 'nagios']) },
    examples: [
      ['See what is broken, worst first', 'fleet health'],
      [
        "Fail a CI job if one customer's site is down",
        'fleet health --label customer=harbour-dental --fail-on down --json',
      ],
      ['Leave out what is well', 'fleet health --health down,degraded,unknown'],
      ['Find out why one site is down', 'fleet health --site "Saffron Bakery"'],
      ['Run it as a Nagios or Icinga check', 'fleet health --output nagios'],
      ['Keep it on a screen', 'fleet health --watch'],
      ['Show the last known state, with no network', 'fleet health --cached'],
    ],
    view: {
      empty: 'No site is in that state.',
      columns: [
        {
          header: 'HEALTH',
          value: (row) => row.health,
          tone: (row) => (row.muted || row.stale ? 'dim' : TONES[row.health]),
        },
        siteColumn,
        {
          header: 'DEVICES',
          value: (row) =>
            row.devices_total === null ? null : `${row.devices_online ?? '?'}/${row.devices_total}`,
          align: 'right',
          optional: true,
        },
        { header: 'CLIENTS', value: (row) => row.clients, align: 'right', optional: true },
        { header: 'FOR', value: lasted, optional: true },
        { header: 'DETAIL', value: detail, wrap: true },
      ],
      summary,
      nagios: healthReport,
    },
  }),
};

function lasted({ health, since }: Row) {
  const seconds = since === null ? 0 : (Date.now() - Date.parse(since)) / 1000;
  return health === 'ok' || seconds < 60 ? null : formatAge(seconds);
}

/** Age and mutes go here, in the one column that a narrow terminal never drops. */
function detail({ controller, detail, stale, age_seconds, mutes = [] }: Row) {
  const age = age_seconds === null ? '' : `${formatAge(age_seconds)} ago`;
  const notes = [
    ...(stale && age ? [`stale, ${age}`] : age_seconds ? [age] : []),
    ...mutes.map(
      ({ device, until, reason }) =>
        `${device ? `${device} muted` : 'muted'} until ${formatTime(until)}: ${reason}`,
    ),
  ];
  // The row already names the controller.
  const own = detail?.startsWith(`${controller}: `) ? detail.slice(controller.length + 2) : detail;
  return [own, ...notes.map((note) => `(${note})`)].filter(Boolean).join(' ');
}

/** The reasons that concern our connection to a controller, which `doctor` can explain. */
const CONNECTION_REASONS = ['unreachable', 'auth', 'certificate'];

function summary(result: Result): string {
  const lost = result.data.find(({ reason }) => CONNECTION_REASONS.includes(reason ?? ''));
  const advice = lost && `\`unifi doctor ${lost.controller}\` says why it cannot be asked.`;
  return [tally(result), result.note ?? advice].filter(Boolean).join('\n');
}

function tally({ counts, check }: Result): string {
  const states = (['down', 'degraded', 'unknown', 'ok'] as const)
    .filter((state) => counts[state] > 0)
    .map((state) => `${counts[state]} ${state}`)
    .join(', ');
  if (!check || check.passed) return states;
  return `${states}. --fail-on ${check.fail_on} failed for ${check.failing} of them.`;
}
