// What one check does to a site's snapshot and its history. No clock and no store.
import type { HistoryTables, PlaceKey } from '../../../platform/store/tables/history.ts';
import type { Observation } from './check.ts';
import { type Health, type HealthFinding, NOT_CHECKED } from './judge.ts';

type Columns<Table extends keyof HistoryTables> = Omit<HistoryTables[Table], keyof PlaceKey>;

export type Snapshot = Omit<Columns<'site_health'>, 'finding'> & { finding: HealthFinding };
export type HealthSpan = Columns<'health_spans'> & { health: Health };

export interface Rules {
  now: number;
  maxAgeMs: number;
  /** How many unanswered checks in a row make a site down. */
  downAfter: number;
}

interface Advance {
  next: Snapshot;
  closed: HealthSpan | undefined;
}

export function advance(
  before: Snapshot | undefined,
  { finding, since, unanswered }: Omit<Observation, 'target'>,
  { now, maxAgeMs, downAfter }: Rules,
): Advance {
  const recent = before && now <= before.stale_at ? before : undefined;
  const open = before && openSpan(before, recent ? now : before.checked_at);
  const silent = unanswered === true && finding.health === 'down';
  const failures = (recent?.failures ?? 0) + Number(silent);
  const failing_since = recent?.failing_since ?? (silent ? now : null);
  const stale_at = Math.max(now + maxAgeMs, before?.stale_at ?? 0);
  const sameState = before?.finding.health === finding.health;

  const believed = !unanswered || (silent && (failures >= downAfter || sameState));
  if (!believed) {
    const kept = before ?? { finding: NOT_CHECKED, since: now, checked_at: now };
    const doubted = { watched_since: null, stale_at, doubt: finding.detail };
    return { next: { ...kept, ...doubted, failures, failing_since }, closed: worthKeeping(open) };
  }

  // An outage starts at the first failed check, not at the check that confirmed it.
  const began = (silent ? failing_since : null) ?? now;
  const continues = recent && sameState && open?.reason === finding.reason ? open : undefined;
  const next = {
    finding,
    since: sameState ? before.since : Math.min(since ?? began, began),
    checked_at: now,
    watched_since: continues?.started_at ?? began,
    stale_at,
    doubt: null,
    failures: 0,
    failing_since: null,
  };
  return { next, closed: continues ? undefined : worthKeeping(open, !sameState) };
}

export function openSpan(snapshot: Snapshot, until = snapshot.checked_at): HealthSpan | undefined {
  const { watched_since, since, finding } = snapshot;
  if (watched_since === null) return undefined;
  const { health, reason, detail } = finding;
  return { started_at: watched_since, ended_at: until, since, health, reason, detail };
}

/**
 * A span with a single check has no duration. It is kept only if it is the last observation of an
 * outage.
 */
function worthKeeping(span: HealthSpan | undefined, stateEnded = false): HealthSpan | undefined {
  if (!span) return undefined;
  return span.ended_at > span.started_at || (stateEnded && span.health === 'down')
    ? span
    : undefined;
}
