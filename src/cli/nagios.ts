// `--output nagios`: the monitoring-plugin convention, which Icinga, Checkmk and others also follow.
import { safe } from './render/safe.ts';
import type { PluginReport } from './render/view.ts';

const EXIT_CODES = { OK: 0, WARNING: 1, CRITICAL: 2, UNKNOWN: 3 } as const;
/** NRPE cuts output at a few kilobytes. */
const MOST_LINES = 20;

/** A `|` would start performance data, and a line break another line. */
const asText = (text: string) => safe(text).replaceAll('|', '/');

/** Prints the report, and returns its exit code. */
export function printPluginReport({
  state,
  summary,
  lines = [],
  counts = [],
}: PluginReport): number {
  const data = counts.map(({ label, value, max }) =>
    `${label}=${value};;;0;${max ?? ''}`.replace(/;$/, ''),
  );
  const status = `UNIFI ${state} - ${asText(summary)}`;
  const more = lines.length > MOST_LINES ? [`And ${lines.length - MOST_LINES} more.`] : [];
  const output = [
    data.length > 0 ? `${status} | ${data.join(' ')}` : status,
    ...lines.slice(0, MOST_LINES).map(asText),
    ...more,
  ];
  process.stdout.write(`${output.join('\n')}\n`);
  return EXIT_CODES[state];
}
