// A summary of any number of calls, which stays small and can be added to another.

/** Each bucket of the histogram is this much wider than the last, so percentiles err by 2.5%. */
const GROWTH = 1.05;
const SHORTEST_MS = 0.01;

type Counts = Record<string, number>;

export interface UsageTally {
  calls: number;
  first: number;
  last: number;
  totalMs: number;
  minMs: number;
  maxMs: number;
  histogram: Counts;
  errors: Counts;
  doors: Counts;
}

export function tallyOf(at: number, door: string, outcome: string, ms: number): UsageTally {
  const bucket = Math.round(Math.log(Math.max(ms, SHORTEST_MS)) / Math.log(GROWTH));
  return {
    calls: 1,
    first: at,
    last: at,
    totalMs: ms,
    minMs: ms,
    maxMs: ms,
    histogram: { [bucket]: 1 },
    errors: outcome === 'ok' || outcome === 'preview' ? {} : { [outcome]: 1 },
    doors: { [door]: 1 },
  };
}

/** Adds `more` to the tally under a key. */
export function accumulate(tallies: Map<string, UsageTally>, key: string, more: UsageTally): void {
  const tally = tallies.get(key);
  if (!tally) {
    tallies.set(key, more);
    return;
  }
  tally.calls += more.calls;
  tally.totalMs += more.totalMs;
  tally.first = Math.min(tally.first, more.first);
  tally.last = Math.max(tally.last, more.last);
  tally.minMs = Math.min(tally.minMs, more.minMs);
  tally.maxMs = Math.max(tally.maxMs, more.maxMs);
  for (const field of ['histogram', 'errors', 'doors'] as const) {
    for (const [name, count] of Object.entries(more[field])) {
      tally[field][name] = (tally[field][name] ?? 0) + count;
    }
  }
}

export function percentile(
  { histogram, calls, minMs, maxMs }: UsageTally,
  percent: number,
): number {
  const buckets = Object.keys(histogram).map(Number);
  let remaining = Math.ceil((calls * percent) / 100);
  for (const bucket of buckets.sort((one, other) => one - other)) {
    remaining -= histogram[bucket] ?? 0;
    if (remaining <= 0) return Math.min(Math.max(GROWTH ** bucket, minMs), maxMs);
  }
  return maxMs;
}
