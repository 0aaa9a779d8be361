import type { PluginReport } from '../../cli/render/view.ts';
import type { fleetHealth } from '../../core/features/monitoring/health.tools.ts';
import { placeTitle } from '../../core/fleet/place-title.ts';
import type { ResultOf } from '../../core/tool/tool.ts';
import { counted } from '../../core/util/counted.ts';
import { sum } from '../../core/util/sum.ts';

type Result = ResultOf<typeof fleetHealth>;

/** Worst first. As in the standard plugins, a known fault outranks UNKNOWN. */
const PLUGIN_STATES = [
  ['down', 'CRITICAL'],
  ['degraded', 'WARNING'],
  ['unknown', 'UNKNOWN'],
] as const;

export function healthReport({ data, counts, unmuted_counts: unmuted }: Result): PluginReport {
  const sites = sum(Object.values(counts));
  if (sites === 0) return { state: 'UNKNOWN', summary: 'There is no site to check.' };

  const muted = sites - sum(Object.values(unmuted));
  const tally = Object.entries({ ...unmuted, muted });
  const faulty = data.filter((row) => !row.muted && (row.health !== 'ok' || row.stale));
  const total = (field: 'devices_total' | 'devices_online' | 'clients') =>
    sum(data.map((row) => row[field] ?? 0));
  const states = tally
    .filter(([, value]) => value > 0)
    .map(([state, value]) => `${value} ${state}`);
  return {
    state: PLUGIN_STATES.find(([health]) => unmuted[health] > 0)?.[1] ?? 'OK',
    summary: `${counted(sites, 'site')}: ${states.join(', ')}`,
    lines: faulty.map(
      (row) =>
        `${placeTitle(row)} is ${row.health}${row.stale ? ' (stale)' : ''}${row.detail ? `: ${row.detail}` : ''}`,
    ),
    counts: [
      ...tally.map(([state, value]) => ({ label: `sites_${state}`, value, max: sites })),
      { label: 'devices_online', value: total('devices_online'), max: total('devices_total') },
      { label: 'clients', value: total('clients') },
    ],
  };
}
