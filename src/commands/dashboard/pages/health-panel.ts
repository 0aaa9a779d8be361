import { formatAge, formatLabels } from '../../../cli/render/format.ts';
import { formatTime } from '../../../cli/render/time.ts';
import type { fleetHealth } from '../../../core/features/monitoring/health.tools.ts';
import { placeTitle } from '../../../core/fleet/place-title.ts';
import type { ResultOf } from '../../../core/tool/tool.ts';
import type { JsonObject } from '../../../core/util/values.ts';
import { type Badge, type Panel, type ReadTool } from '../page.ts';
import { mute, unmute } from './actions.ts';

type Result = ResultOf<typeof fleetHealth>;
type HealthRow = Result['data'][number];

/** Worst first. The mark and the capitals set a fault apart where there is no colour. */
const STATES = {
  down: { label: '× DOWN', tone: 'bad' },
  degraded: { label: '▲ degraded', tone: 'warn' },
  unknown: { label: '? unknown', tone: 'dim' },
  ok: { label: '● ok', tone: 'good' },
} as const;

export const ageSince = (time: string | null) =>
  time === null ? null : formatAge((Date.now() - Date.parse(time)) / 1000);

/** The sites that `selection` chooses, worst first. It has the arguments of `fleet_health`. */
export function healthPanel(selection: JsonObject): Panel<HealthRow> {
  return {
    title: 'Sites',
    async read(call: ReadTool) {
      const result = await call<typeof fleetHealth>('fleet_health', selection);
      const { data, from_snapshots, age_seconds = null, stale = false, note } = result;
      return {
        rows: data,
        badges: badgesOf(result),
        warning: note,
        ...(from_snapshots && data.length > 0 && { snapshots: { ageSeconds: age_seconds, stale } }),
      };
    },
    hasHeader: true,
    columns: [
      {
        header: 'HEALTH',
        value: ({ health }) => STATES[health].label,
        tone: (row) => (row.muted || row.stale ? 'dim' : STATES[row.health].tone),
      },
      { header: 'SITE', value: placeTitle },
      { header: 'FOR', value: lasted, align: 'right' },
      { header: 'DEVICES', value: devices, align: 'right', optional: true },
      { header: 'CLIENTS', value: (row) => row.clients, align: 'right', optional: true },
      { header: 'DETAIL', value: detail, wrap: true },
    ],
    empty: 'None yet. Add one with `unifi controller add`.',
    id: placeTitle,
    keywords: ({ labels }) => formatLabels(labels),
    describe,
    actions: (row) => [row.muted ? unmute(row) : mute(row)],
  };
}

function badgesOf({ counts, data }: Result): Badge[] {
  const muted = data.filter((row) => row.muted).length;
  const states = (Object.keys(STATES) as HealthRow['health'][])
    .filter((health) => counts[health] > 0)
    .map((health) => ({ text: `${counts[health]} ${health}`, tone: STATES[health].tone }));
  return muted > 0 ? [...states, { text: `${muted} muted`, tone: 'dim' }] : states;
}

const lasted = ({ health, since }: HealthRow) => (health === 'ok' ? '' : ageSince(since));

const devices = ({ devices_online, devices_total }: HealthRow) =>
  devices_total === null ? null : `${devices_online ?? '?'}/${devices_total}`;

/** The notes come first, where a narrow screen does not cut them off. */
function detail({ controller, detail, muted, stale }: HealthRow): string {
  // The row already names the controller.
  const own = detail?.startsWith(`${controller}: `) ? detail.slice(controller.length + 2) : detail;
  return [muted && '(muted)', stale && '(stale)', own].filter(Boolean).join(' ');
}

function describe(row: HealthRow): string[] {
  const { health, clients, version, labels, stale, age_seconds, mutes = [] } = row;
  const facts = [
    devices(row) && `${devices(row)} devices`,
    clients !== null && `${clients} clients`,
    version && `Network ${version}`,
    stale && age_seconds !== null && `checked ${formatAge(age_seconds)} ago`,
    formatLabels(labels, ' '),
  ];
  return [
    `${placeTitle(row)}: ${detail(row) || health}`,
    ...mutes.map(
      ({ device, until, reason }) =>
        `${device ? `${device} is muted` : 'Muted'} until ${formatTime(until)}: ${reason}`,
    ),
    facts.filter(Boolean).join(' · '),
  ];
}
