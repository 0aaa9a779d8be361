import type { Runtime } from '../../../platform/runtime.ts';
import { storeService } from '../../../platform/store/service.ts';
import { HOUR_MS } from '../../../util/time.ts';
import { foldJournal } from './fold.ts';
import { accumulate, percentile, type UsageTally } from './tally.ts';

const COMMONEST_ERRORS = 5;

const rounded = (value: number, digits = 1) => Number(value.toFixed(digits));

/** A row for each tool, busiest first. An hour counts whole if it has a call after `since`. */
export async function usageReport(runtime: Runtime, since = 0) {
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
    if (tally.last >= since) accumulate(tallies, hour.tool, tally);
  }
  return [...tallies]
    .map(([tool, tally]) => rowOf(tool, tally))
    .sort((one, other) => other.calls - one.calls || one.tool.localeCompare(other.tool));
}

function rowOf(tool: string, tally: UsageTally) {
  const errors = Object.entries(tally.errors).map(([code, count]) => ({ code, count }));
  const failures = errors.reduce((sum, { count }) => sum + count, 0);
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
    top_errors: errors.sort((one, other) => other.count - one.count).slice(0, COMMONEST_ERRORS),
  };
}
