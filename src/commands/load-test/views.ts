import { formatBytes } from '../../cli/render/format.ts';
import { paint } from '../../cli/render/paint.ts';
import { safe } from '../../cli/render/safe.ts';
import type { Screen } from '../../cli/render/view.ts';
import type { BaselineComparison, Gate } from '../../core/features/load-test/gates.ts';
import { describeLoad } from '../../core/features/load-test/load.ts';
import { percent } from '../../core/features/load-test/measurement.ts';
import type { RunResult } from '../../core/features/load-test/run.ts';
import { describeSkipped, type Skipped } from '../../core/features/load-test/skipped.ts';
import { counted } from '../../core/util/counted.ts';

const LABEL_WIDTH = 12;
const WIDEST_BAR = 48;

const number = (value: number) => value.toLocaleString('en-US', { maximumFractionDigits: 2 });
const ms = (value: number | null) => (value === null ? 'unknown' : `${number(value)} ms`);
const rate = (value: number) => `${number(value)}/s`;
const line = (label: string, text: string) => label.padEnd(LABEL_WIDTH) + text;

export function describeRun(result: RunResult, screen: Screen): string {
  const {
    alert,
    flow,
    login_renewals: renewals,
    statuses,
    comparison,
    latency_ms: latency,
  } = result;
  const errors = Object.entries(result.errors).filter(([, count]) => count > 0);
  const tally = (counts: [string, number][]) =>
    counts.map(([name, count]) => `${name}: ${number(count)}`).join(', ');
  const spread = `mean ${ms(latency.mean)}, standard deviation ${ms(latency.stdev)}`;
  const sections = [
    alert ? [paint('bad', alert, screen)] : [],
    [paint('bold', safe(result.url), screen), describeLoad(result)],
    [
      line('Requests', `${number(result.requests)} (${rate(result.requests_per_second)})`),
      line('Received', `${formatBytes(result.bytes_per_second)}/s`),
      ...(statuses ? [line('Statuses', tally(Object.entries(statuses)))] : []),
      line('Errors', errors.length ? `${percent(result.error_rate)} (${tally(errors)})` : 'none'),
      ...(flow ? [line('Flows', tally(Object.entries(flow)))] : []),
      ...(renewals ? [line('Login', `renewed ${counted(renewals, 'time')}`)] : []),
      line('Latency', latency.mean === null ? 'past the timeout' : spread),
    ],
    plot(result, screen),
    comparison ? describeComparison(comparison) : [],
    result.gates.map((gate) => describeGate(gate, screen)),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** A bar for each percentile. A pipe gets the figures alone. */
function plot({ latency_distribution, latency_ms: { max } }: RunResult, { width }: Screen) {
  if (max === null) return [];
  const points = [
    ...latency_distribution.map((point) => ({
      label: `p${point.percentile}`,
      value: point.ms ?? max,
    })),
    { label: 'max', value: max },
  ];
  const figureWidth = Math.max(...points.map(({ value }) => ms(value).length));
  const room = Math.min(WIDEST_BAR, (width ?? 0) - LABEL_WIDTH - figureWidth - 3);
  return points.map(({ label, value }) => {
    const bar = room > 0 && max > 0 ? `  ${'█'.repeat(Math.ceil((value / max) * room))}` : '';
    return line(`  ${label}`, ms(value).padStart(figureWidth) + bar);
  });
}

function describeComparison(comparison: BaselineComparison): string[] {
  const row = (
    label: string,
    field: keyof BaselineComparison,
    format: (value: number) => string,
  ) => {
    const { baseline, current, change } = comparison[field];
    const shown = (value: number | null) => (value === null ? 'unknown' : format(value));
    const shift = change === null ? '' : ` (${change > 0 ? '+' : ''}${percent(change)})`;
    return line(`  ${label}`, `${shown(baseline)} → ${shown(current)}${shift}`);
  };
  return [
    'Against the baseline',
    row('Requests', 'requests_per_second', rate),
    row('p50', 'p50_ms', ms),
    row('p99', 'p99_ms', ms),
    row('Errors', 'error_rate', percent),
  ];
}

function describeGate({ gate, limit, actual, passed }: Gate, screen: Screen): string {
  const format = gate.endsWith('rps') ? rate : gate.endsWith('rate') ? percent : ms;
  const found = actual === null ? 'past the timeout' : format(actual);
  const verdict = passed ? paint('good', 'Passed', screen) : paint('bad', 'FAILED', screen);
  return `${verdict} ${gate.replaceAll('_', '-')}: ${found}, with a limit of ${format(limit)}`;
}

/** What goes to stderr, after the result. */
export function describeCaveats(result: { skipped: Skipped[]; warnings?: string[] }): string {
  const warnings = (result.warnings ?? []).map((text) => `Warning: ${text}`);
  return [...describeSkipped(result.skipped), ...warnings].map((text) => safe(text)).join('\n');
}
