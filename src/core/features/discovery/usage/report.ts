import type { Runtime } from '../../../platform/runtime.ts';
import { storeService } from '../../../platform/store/service.ts';
import { sum } from '../../../util/sum.ts';
import { HOUR_MS } from '../../../util/time.ts';
import { foldJournal } from './fold.ts';
import { accumulate, percentile, type UsageTally } from './tally.ts';

const COMMONEST_ERRORS = 5;

const rounded = (value: number, digits = 1) => Number(value.toFixed(digits));

/** A row for each visible tool, busiest first, and their totals. An hour counts whole if it has a call after `since`. */
export async function usageReport(runtime: Runtime, visible: (tool: string) => boolean, since = 0) {
  const store = await runtime.use(storeService);
  await store.write((writer) => foldJournal(runtime, writer));
  const hours = await store.read
    .selectFrom('tool_usage')
    .select(['tool', 'tally'])
    .where('hour', '>', since - HOUR_MS)
    .execute();
  const tallies = new Map<string, UsageTally>();
  for (const hour of hours) {
    const tally = JSON.parse(hour.tally) as UsageTally;
    if (tally.last >= since && visible(hour.tool)) accumulate(tallies, hour.tool, tally);
  }
  const rows = [...tallies]
    .map(([tool, tally]) => rowOf(tool, tally))
    .sort((one, other) => other.calls - one.calls || one.tool.localeCompare(other.tool));
  return { rows, totals: totalsOf([...tallies.values()]) };
}

function totalsOf(tallies: UsageTally[]) {
  const errors = new Map<string, number>();
  for (const [code, count] of tallies.flatMap((tally) => Object.entries(tally.errors))) {
    errors.set(code, (errors.get(code) ?? 0) + count);
  }
  const calls = sum(tallies.map((tally) => tally.calls));
  const failures = sum([...errors.values()]);
  return {
    tools: tallies.length,
    calls,
    failures,
    error_rate: calls && rounded(failures / calls, 4),
    top_errors: commonest([...errors]),
  };
}

function commonest(errors: [code: string, count: number][]) {
  return errors
    .map(([code, count]) => ({ code, count }))
    .sort((one, other) => other.count - one.count)
    .slice(0, COMMONEST_ERRORS);
}

function rowOf(tool: string, tally: UsageTally) {
  const failures = sum(Object.values(tally.errors));
  return {
    tool,
    calls: tally.calls,
    failures,
    success_rate: rounded(1 - failures / tally.calls, 4),
    first_used: new Date(tally.first).toISOString(),
    last_used: new Date(tally.last).toISOString(),
    min_ms: rounded(tally.minMs),
    mean_ms: rounded(tally.totalMs / tally.calls),
    p50_ms: rounded(percentile(tally, 50)),
    p95_ms: rounded(percentile(tally, 95)),
    max_ms: rounded(tally.maxMs),
    doors: tally.doors,
    top_errors: commonest(Object.entries(tally.errors)),
  };
}
