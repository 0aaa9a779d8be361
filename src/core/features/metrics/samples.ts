// Turns the rows of a fleet tool into samples.
import { Counter, Gauge, type Registry } from 'prom-client';
import { type PlaceFields, placeTitle } from '../../fleet/place-title.ts';
import { callTool } from '../../pipeline/index.ts';
import type { Runtime } from '../../platform/runtime.ts';
import type { Caller } from '../../tool/caller.ts';
import { hasCode } from '../../util/errors.ts';
import { groupBy } from '../../util/lists.ts';

export const PLACE = ['controller', 'console', 'site', 'site_id'] as const;

type PlacedRow = PlaceFields & { site_id: string | null };

/**
 * By name: what it means, and its value for a row. An unknown value has no sample. A name that ends
 * in `_total` is a counter, and any other a gauge.
 */
export type MetricTable<Row> = Record<
  string,
  [help: string, value: (row: Row) => number | boolean | null]
>;

export interface Scrape {
  runtime: Runtime;
  caller: Caller;
  signal: AbortSignal;
}

/** Calls the tool as the scraper, on snapshots alone, so that scraping puts no load on a controller. */
export async function snapshotRows<Row extends PlacedRow>(
  { runtime, caller, signal }: Scrape,
  tool: string,
): Promise<Row[]> {
  try {
    const request = { tool, arguments: { cached: true }, readsOnly: true, signal };
    return withDistinctConsoles((await callTool(runtime, caller, request)).result.data as Row[]);
  } catch (error) {
    // An empty registry, or a token that is kept from this tool.
    if (hasCode(error, 'not_found', 'forbidden')) return [];
    throw error;
  }
}

/** A console restored from another's backup has its name and its site ids too. */
function withDistinctConsoles<Row extends PlacedRow>(rows: Row[]): Row[] {
  const bySeries = groupBy(rows, (row) => JSON.stringify(PLACE.map((label) => row[label])));
  return [...bySeries.values()].flatMap((same) =>
    new Set(same.map(placeTitle)).size > 1
      ? same.map((row) => ({ ...row, console: placeTitle(row) }))
      : same,
  );
}

export function addMetrics<Label extends string, Row extends Record<Label, string | number | null>>(
  registry: Registry,
  table: MetricTable<NoInfer<Row>>,
  labelNames: readonly Label[],
  rows: Row[],
): void {
  const labelled = rows.map((row) => ({
    row,
    labels: labelNames.map((name) => String(row[name] ?? '')),
  }));
  for (const [name, [help, valueOf]] of Object.entries(table)) {
    const options = { name, help, labelNames, registers: [registry] };
    const metric = name.endsWith('_total') ? new Counter(options) : new Gauge(options);
    for (const { row, labels } of labelled) {
      const value = valueOf(row);
      if (value === null) continue;
      if (metric instanceof Gauge) metric.labels(...labels).set(Number(value));
      // A counter throws on a negative value, which would fail the whole scrape.
      else if (Number(value) >= 0) metric.labels(...labels).inc(Number(value));
    }
  }
}

export function scaled(value: number | null, divisor: number): number | null {
  return value === null ? null : value / divisor;
}
