// From a site's spans to its availability and its outages.
import type { HealthSpan } from '../health/advance.ts';
import type { Period } from './period.ts';

/**
 * A console that refuses us is running, so these reasons say nothing about the site's availability.
 */
const INCONCLUSIVE_REASONS = new Set<string | null>(['auth', 'certificate', 'no_sites']);

/** Milliseconds in each state. Together they make the period. */
export type AvailabilityTally = Record<'ok' | 'degraded' | 'down' | 'unmonitored', number>;

export interface Outage {
  startedAt: number;
  endedAt: number;
  /** Only the time for which it was seen to be down. */
  milliseconds: number;
  since: number;
  reason: string | null;
  detail: string | null;
}

function stateOf({ health, reason }: HealthSpan): keyof AvailabilityTally {
  return health === 'unknown' || INCONCLUSIVE_REASONS.has(reason) ? 'unmonitored' : health;
}

function overlap({ started_at, ended_at }: HealthSpan, { since, until }: Period): number {
  return Math.max(0, Math.min(ended_at, until) - Math.max(started_at, since));
}

export function tally(spans: HealthSpan[], period: Period): AvailabilityTally {
  const time = { ok: 0, degraded: 0, down: 0, unmonitored: 0 };
  for (const span of spans) time[stateOf(span)] += overlap(span, period);
  return { ...time, unmonitored: period.until - period.since - monitored(time) };
}

export function sumOf(tallies: AvailabilityTally[]): AvailabilityTally {
  const total = (state: keyof AvailabilityTally) =>
    tallies.reduce((sum, time) => sum + time[state], 0);
  return {
    ok: total('ok'),
    degraded: total('degraded'),
    down: total('down'),
    unmonitored: total('unmonitored'),
  };
}

export const monitored = ({ ok, degraded, down }: AvailabilityTally) => ok + degraded + down;

/** Rounded down, so that only a flawless record reads as 100. */
const percent = (part: number, whole: number) => Math.floor((part * 10_000) / whole) / 100;

/** The share of the monitored time in which the site was not down. */
export function availabilityPercent(time: AvailabilityTally): number | null {
  return monitored(time) === 0 ? null : percent(time.ok + time.degraded, monitored(time));
}

export function monitoredPercent(time: AvailabilityTally): number {
  const whole = monitored(time) + time.unmonitored;
  return whole === 0 ? 0 : percent(monitored(time), whole);
}

/** Takes spans in time order. Neither a change of reason nor a gap in monitoring ends an outage. */
export function outagesIn(spans: HealthSpan[], period: Period): Outage[] {
  const outages = new Map<number, Outage>();
  for (const span of spans) {
    const { started_at, ended_at, since, reason, detail } = span;
    const within =
      overlap(span, period) > 0 || (started_at >= period.since && started_at < period.until);
    if (stateOf(span) !== 'down' || !within) continue;
    const earlier = outages.get(since);
    outages.set(since, {
      startedAt: earlier?.startedAt ?? Math.max(started_at, period.since),
      endedAt: Math.min(ended_at, period.until),
      milliseconds: (earlier?.milliseconds ?? 0) + overlap(span, period),
      since,
      reason: earlier ? earlier.reason : reason,
      detail: earlier ? earlier.detail : detail,
    });
  }
  return [...outages.values()];
}
