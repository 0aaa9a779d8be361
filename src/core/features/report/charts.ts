// Inline SVG, which needs no script and prints as it looks.
import { formatPercent } from '../../util/durations.ts';
import { DAY_MS } from '../../util/time.ts';
import type { HealthSpan } from '../monitoring/health/advance.ts';
import {
  availabilityPercent,
  type AvailabilityTally,
  monitored,
  tally,
} from '../monitoring/history/availability.ts';
import { dayOf, divide } from '../monitoring/history/period.ts';
import type { WanDay } from '../monitoring/history/wan.ts';
import type { ReportCalendar } from './calendar.ts';
import { html } from './html.ts';

/** A bar for each day, in the colour of its worst state, and as tall as the share that was watched. */
export function availabilityStrip(spans: HealthSpan[], { bars: parts }: ReportCalendar) {
  const bars = parts.map((part, index) => {
    const time = tally(spans, part);
    const watched = monitored(time) / (part.until - part.since);
    const height = watched === 0 ? 0 : Math.max(4, Math.round(20 * watched));
    const words = formatPercent(availabilityPercent(time)) ?? 'not monitored';
    const bar = (state: string, tall: number) =>
      html`<rect class="${state}" x="${index * 10}" y="${20 - tall}" width="8" height="${tall}" />`;
    return html`<g
      ><title>${part.label}: ${words}</title
      >${height < 20 && bar('unknown', 20)}${height > 0 && bar(worstOf(time), height)}</g
    >`;
  });
  return html`<svg
    class="strip"
    viewBox="0 0 ${parts.length * 10 - 2} 20"
    preserveAspectRatio="none"
    role="img"
    aria-label="Availability by day"
  >
    ${bars}
  </svg>`;
}

function worstOf({ down, degraded }: AvailabilityTally) {
  return down > 0 ? 'down' : degraded > 0 ? 'degraded' : 'ok';
}

const PLOT = { left: 40, right: 396, top: 8, bottom: 96 };

/** Daily mean and peak latency, over a band that marks the days with trouble on the line. */
export function wanChart(days: WanDay[], calendar: ReportCalendar) {
  const period = calendar.wallClock;
  const slot = (PLOT.right - PLOT.left) / divide(period).length;
  const left = (day: WanDay) => PLOT.left + ((day.day - dayOf(period.since)) / DAY_MS) * slot;
  const measured = days.filter((day) => day.latency_samples > 0);
  const ceiling = roundUp(Math.max(10, ...measured.map((day) => day.latency_max)));
  const y = (latency: number) => PLOT.bottom - (latency / ceiling) * (PLOT.bottom - PLOT.top);

  // A day with no figure breaks the line, and "h0" makes a dot of a day that stands alone.
  const line = (latencyOf: (day: WanDay) => number) =>
    measured
      .map((day, index) => {
        const point = `${(left(day) + slot / 2).toFixed(1)} ${y(latencyOf(day)).toFixed(1)}`;
        return measured[index - 1]?.day === day.day - DAY_MS ? `L${point}` : `M${point}h0`;
      })
      .join('');
  const grid = [0, ceiling / 2, ceiling].map(
    (latency) =>
      html`<path class="grid" d="M${PLOT.left} ${y(latency)}H${PLOT.right}" /><text
          x="${PLOT.left - 5}"
          y="${y(latency) + 3}"
          text-anchor="end"
          >${latency} ms</text
        >`,
  );
  const band = days
    .filter((day) => day.checks > 0)
    .map((day) => {
      const state = day.down_checks > 0 ? 'down' : day.backup_checks > 0 ? 'degraded' : 'ok';
      return html`<rect
        class="${state}"
        x="${left(day).toFixed(1)}"
        y="102"
        width="${(slot * 0.85).toFixed(1)}"
        height="5"
      />`;
    });
  return html`<svg class="chart" viewBox="0 0 400 124" role="img" aria-label="Latency by day">
    ${grid}${band}
    <path class="peak" d="${line((day) => day.latency_max)}" />
    <path class="mean" d="${line((day) => day.latency_sum / day.latency_samples)}" />
    <text x="${PLOT.left}" y="121">${calendar.shortDate(calendar.period.since)}</text>
    <text x="${PLOT.right}" y="121" text-anchor="end">
      ${calendar.shortDate(calendar.period.until - 1)}
    </text>
  </svg>`;
}

function roundUp(value: number): number {
  const step = 10 ** Math.floor(Math.log10(value));
  return Math.ceil(value / step) * step;
}
