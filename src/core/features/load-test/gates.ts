// Judging a measurement: against limits, and against an earlier run.
import * as z from 'zod';
import { describeIssues } from '../../tool/validate.ts';
import { invalid } from '../../util/errors.ts';
import type { WrkInput } from './input.ts';
import { type Measurement, rounded, type Stall } from './measurement.ts';

const DEFAULT_MAX_ERROR_RATE = 0.01;

const baseline = z.object({
  requests_per_second: z.number().positive(),
  latency_ms: z.object({ p50: z.number(), p99: z.number() }),
  error_rate: z.number(),
  url: z.string().optional(),
  threads: z.number().optional(),
  connections: z.number().optional(),
});
export type Baseline = z.output<typeof baseline>;

export interface Gate {
  gate: string;
  limit: number;
  /** Null for a p99 that lies past the timeout. */
  actual: number | null;
  passed: boolean;
}

export type BaselineComparison = ReturnType<typeof compare>;

export function readBaseline(document: unknown): Baseline {
  const parsed = baseline.safeParse(document);
  if (parsed.success) return parsed.data;
  throw invalid(
    `The baseline is not the result of a load test: ${describeIssues(parsed.error)}.`,
    'Save one with `unifi bench wrk URL --confirm --json > baseline.json`.',
  );
}

/** `change` is a share of the baseline, and null where that was zero or a figure is unknown. */
export function compare(now: Measurement, then: Baseline) {
  const pair = (read: (run: Baseline | Measurement) => number | null) => {
    const [baseline, current] = [read(then), read(now)];
    const change = baseline && current !== null ? rounded(current / baseline - 1, 4) : null;
    return { baseline, current, change };
  };
  return {
    requests_per_second: pair((run) => run.requests_per_second),
    p50_ms: pair((run) => run.latency_ms.p50),
    p99_ms: pair((run) => run.latency_ms.p99),
    error_rate: pair((run) => run.error_rate),
  };
}

export const hasGate = ({ max_p99, min_rps, max_error_rate, max_regression }: WrkInput) =>
  [max_p99, min_rps, max_error_rate, max_regression].some((limit) => limit !== undefined);

export function judge(now: Measurement, input: WrkInput, then?: Baseline, stall?: Stall): Gate[] {
  if (!hasGate(input)) return [];
  const { max_p99, min_rps, max_error_rate, max_regression } = input;
  // wrk leaves late replies out of its latencies. With over 1% late, p99 is past the timeout.
  const p99 = now.errors.timeout > now.requests / 100 ? null : now.latency_ms.p99;
  const p99Gate = (gate: string, limit: number): Gate =>
    p99 === null ? { gate, limit, actual: null, passed: false } : atMost(gate, limit, p99);

  const gates: Gate[] = [];
  if (max_p99 !== undefined) gates.push(p99Gate('max_p99', rounded(max_p99 * 1000, 3)));
  if (min_rps !== undefined) gates.push(atLeast('min_rps', min_rps, now.requests_per_second));
  if (max_error_rate !== undefined) {
    gates.push(atMost('max_error_rate', max_error_rate, now.error_rate));
  }
  if (then && max_regression !== undefined) {
    const leastRate = rounded(then.requests_per_second * (1 - max_regression), 2);
    gates.push(
      atLeast('baseline_rps', leastRate, now.requests_per_second),
      p99Gate('baseline_p99', rounded(then.latency_ms.p99 * (1 + max_regression), 3)),
    );
  }
  // Errors are fast and a hang has no latency, so either would pass a gate on speed.
  if (max_error_rate === undefined && now.error_rate > DEFAULT_MAX_ERROR_RATE) {
    gates.push(atMost('max_error_rate', DEFAULT_MAX_ERROR_RATE, now.error_rate));
  }
  if (stall) gates.push(atMost('max_stall', stall.limitMs, stall.ms));
  return gates;
}

function atMost(gate: string, limit: number, actual: number): Gate {
  return { gate, limit, actual, passed: actual <= limit };
}

function atLeast(gate: string, limit: number, actual: number): Gate {
  return { gate, limit, actual, passed: actual >= limit };
}
