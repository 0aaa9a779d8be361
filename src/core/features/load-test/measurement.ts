// From wrk's raw figures to those of a result.
import { counted } from '../../util/counted.ts';
import { UnifiError } from '../../util/errors.ts';
import type { Load } from './load.ts';
import { PERCENTILES } from './script.ts';
import type { Figures } from './wrk.ts';

export type Measurement = ReturnType<typeof measurementOf>;

/** Slow replies that the end of a run cuts off can take up half of it, and no more. */
const LEAST_BUSY_SHARE = 0.4;
/** A run that ends with this share of its time unanswered has hung. */
const HUNG_SHARE = 1 / 3;

export const rounded = (value: number, places: number) => Number(value.toFixed(places));
export const percent = (share: number) => `${Number((share * 100).toPrecision(3))}%`;

export function measurementOf(
  figures: Figures,
  origin: string,
  countedStatuses: boolean,
  captureErrors?: number,
) {
  const { requests, bytes, latency, percentiles, statuses } = figures;
  // wrk counts a read error for every healthy reply that ends by closing its connection.
  const errors = {
    ...figures.errors,
    read: Math.max(0, figures.errors.read - closeDelimitedReplies(figures)),
    ...(captureErrors !== undefined && { capture: captureErrors }),
  };
  const seconds = figures.duration / 1e6;
  const broken = errors.connect + errors.read + errors.write;
  if (requests === 0) throw noReplies(origin, broken, seconds);
  // wrk does not say how many late replies were also refusals, so those count twice.
  const failed = broken + Math.min(requests, errors.status + errors.timeout + (captureErrors ?? 0));
  // wrk times only the replies that beat the timeout, and gives zeros where there were none.
  const milliseconds = (microseconds: number) =>
    errors.timeout < requests ? rounded(microseconds / 1000, 3) : null;
  const at = (rank: number) => milliseconds(percentiles[rank] ?? latency.max);
  return {
    requests,
    elapsed_seconds: rounded(seconds, 3),
    requests_per_second: rounded(requests / seconds, 2),
    bytes_per_second: Math.round(bytes / seconds),
    latency_ms: {
      mean: milliseconds(latency.mean),
      stdev: milliseconds(latency.stdev),
      p50: at(50),
      p90: at(90),
      p99: at(99),
      max: milliseconds(latency.max),
    },
    latency_distribution: PERCENTILES.map((percentile) => ({ percentile, ms: at(percentile) })),
    errors,
    error_rate: Number((failed / (requests + broken)).toPrecision(4)),
    statuses: countedStatuses ? statuses : null,
  };
}

/** Lua is not shown a reply that has no headers, and that has no stated length either. */
export const closeDelimitedReplies = ({ requests, inspected }: Figures) =>
  inspected ? requests - inspected.with_length : 0;

/** A time in which the server answered nothing, and which the latencies leave out. */
export interface Stall {
  ms: number;
  limitMs: number;
}

export function stallOf(figures: Figures, load: Load): Stall | undefined {
  const { inspected, duration, latency } = figures;
  if (!inspected) return undefined;
  const timeout = load.timeout_seconds * 1e6;
  // The end of the run cuts a hang short, so it counts once no slow reply can explain it.
  const finalLimit = Math.min(timeout, Math.max(duration * HUNG_SHARE, 2 * latency.max));
  const [gap, limit] =
    inspected.final_gap > finalLimit
      ? [inspected.final_gap, finalLimit]
      : [inspected.longest_gap, timeout];
  return gap > limit
    ? { ms: rounded(gap / 1000, 3), limitMs: rounded(limit / 1000, 3) }
    : undefined;
}

function noReplies(origin: string, broken: number, seconds: number): UnifiError {
  if (broken > 0) {
    return new UnifiError('unreachable', `${origin} broke ${broken} connections, with no reply.`, {
      hint: 'Check that it speaks HTTP on that port, and whether the URL should be http or https.',
    });
  }
  const message = `${origin} answered no request in ${Math.round(seconds)} s.`;
  return new UnifiError('timeout', message, {
    hint: 'Check that one request works by itself. If it is only slow, test for longer.',
  });
}

/** What the latencies do not show. */
export function caveatsOf(measurement: Measurement, load: Load, stall?: Stall): string[] {
  const { errors, latency_ms, requests_per_second } = measurement;
  if (errors.timeout > 0) {
    const late = counted(errors.timeout, 'request');
    return [`The latencies leave out ${late} that took over ${load.timeout_seconds} s.`];
  }
  if (stall) {
    return [
      `Replies stopped for ${rounded(stall.ms / 1000, 1)} s. Some requests were never answered.`,
    ];
  }
  // wrk never gives up on a request, so one that hangs shows only as time that no reply explains.
  const busy = (requests_per_second * (latency_ms.mean ?? 0)) / 1000 / load.connections;
  if (busy >= LEAST_BUSY_SHARE) return [];
  return [
    `Replies account for only ${percent(busy)} of the connections' time. Either some requests were never answered or connecting was slow, and wrk counts neither.`,
  ];
}

/** Where the figures describe failure rather than the service, the sentence that says so. */
export function alertOf({ error_rate, errors, statuses }: Measurement): string | undefined {
  if (error_rate <= 0.5) return undefined;
  const { status, ...others } = errors;
  const refusals = Object.entries(statuses ?? { '400 or above': status })
    .filter(([code]) => parseInt(code) >= 400)
    .map(([code, count]) => [`HTTP ${code}`, count] as const);
  const [[commonest] = ['']] = [...refusals, ...Object.entries(others)].sort((a, b) => b[1] - a[1]);
  return `Most requests failed (${percent(error_rate)}, chiefly ${commonest} errors), so these figures measure the failures.`;
}
