// A site's ISP metrics as a few lines that a person can read at a glance.
import { formatAge } from '../../cli/render/format.ts';
import { paint } from '../../cli/render/paint.ts';
import { safe } from '../../cli/render/safe.ts';
import { OUTAGE, sparkline } from '../../cli/render/sparkline.ts';
import { formatTime } from '../../cli/render/time.ts';
import type { Screen } from '../../cli/render/view.ts';
import type { IspReading } from '../../core/products/cloud/site-manager/metrics.ts';

const LINES = [
  ['Latency', 'latency_ms', ' ms'],
  ['Loss', 'packet_loss_percent', '%'],
  ['Download', 'download_bandwidth_mbps', ' Mbps'],
  ['Upload', 'upload_bandwidth_mbps', ' Mbps'],
] as const;

const LABEL_WIDTH = 10;
const FIGURES_WIDTH = 26;
const LISTED_OUTAGES = 5;

type Timed = IspReading & { time: number };

const isOutage = (reading: IspReading) =>
  (reading.uptime_percentage ?? 100) < 100 || (reading.downtime ?? 0) > 0;

export function describeMetrics(readings: IspReading[], screen: Screen): string {
  const sites = new Map<string, Timed[]>();
  for (const reading of readings) {
    if (reading.timestamp === null) continue;
    const key = JSON.stringify([reading.host_id, reading.site_id]);
    if (!sites.has(key)) sites.set(key, []);
    sites.get(key)?.push({ ...reading, time: Date.parse(reading.timestamp) });
  }
  // One axis for all, so that outages line up and a site that fell silent ends early.
  const series = [...sites.values()];
  const from = series.reduce((least, one) => Math.min(least, one[0]?.time ?? least), Infinity);
  const to = series.reduce((most, one) => Math.max(most, one.at(-1)?.time ?? most), 0);
  const longest = series.reduce((most, one) => Math.max(most, one.length), 1);
  const room = Math.max(10, (screen.width ?? 80) - LABEL_WIDTH - FIGURES_WIDTH);
  const axis = { from, to, cells: Math.min(room, longest) };

  const blocks = series.map((site) => {
    const { qualified_name, site_name, site_id, isp_name } = site.at(-1) ?? {};
    const title = [qualified_name ?? site_name ?? site_id, isp_name].filter(Boolean).join(' · ');
    const lines = LINES.map(([label, field, unit]) => {
      const samples = site.map((one) => ({ ...one, value: one[field], outage: isOutage(one) }));
      const line = sparkline(samples, axis).replaceAll(OUTAGE, paint('bad', OUTAGE, screen));
      const values = samples.flatMap(({ value }) => value ?? []);
      return `${label.padEnd(LABEL_WIDTH)}${line}  ${figures(values, unit)}`;
    });
    return [paint('bold', safe(title), screen), ...lines, ...outageLines(site)].join('\n');
  });
  if (blocks.length === 0) return 'No readings with a time.';
  const legend = `${formatTime(from)} to ${formatTime(to)}. ${OUTAGE} outage, blank: no reading.`;
  return [...blocks, paint('dim', legend, screen)].join('\n\n');
}

function figures(values: number[], unit: string): string {
  if (values.length === 0) return 'not measured';
  const round = (value: number) => Number(value.toFixed(value < 10 ? 1 : 0));
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  return `avg ${round(mean)}, max ${round(Math.max(...values))}${unit}`;
}

function outageLines(site: Timed[]): string[] {
  const runs: Timed[][] = [];
  site.forEach((reading, index) => {
    if (!isOutage(reading)) return;
    const previous = site[index - 1];
    if (previous && isOutage(previous)) runs.at(-1)?.push(reading);
    else runs.push([reading]);
  });
  const lines = runs.slice(-LISTED_OUTAGES).map((run) => {
    const [start = 0, end = 0] = [run[0]?.time, run.at(-1)?.time];
    const span = end > start ? ` for about ${formatAge(spanSeconds(run.length, start, end))}` : '';
    const ongoing = run.at(-1) === site.at(-1) ? ', up to the last reading' : '';
    return `${'Outage'.padEnd(LABEL_WIDTH)}${formatTime(start)}${span}${ongoing}`;
  });
  const earlier = runs.length - lines.length;
  return earlier > 0 ? [...lines, `${''.padEnd(LABEL_WIDTH)}and ${earlier} earlier`] : lines;
}

/** Each reading stands for a period, so a run lasts one period longer than from first to last. */
function spanSeconds(count: number, start: number, end: number): number {
  return ((end - start) / (count - 1)) * (count / 1000);
}
