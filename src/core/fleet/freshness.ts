// Whether a fleet read goes live or answers from snapshots, and when a snapshot is too old.
import * as z from 'zod';
import { liveWorkers } from '../platform/heartbeat.ts';
import type { Settings } from '../platform/settings/settings.ts';
import { CONFIG_INTERVAL, HEALTH_INTERVAL, SYNC_INTERVAL } from '../platform/settings/worker.ts';
import { duringOutage } from '../platform/store/outage.ts';
import type { Store } from '../platform/store/store.ts';
import { invalid } from '../util/errors.ts';

export const JOB_KINDS = ['health', 'sync', 'config'] as const;
export type JobKind = (typeof JOB_KINDS)[number];

export const INTERVALS = { health: HEALTH_INTERVAL, sync: SYNC_INTERVAL, config: CONFIG_INTERVAL };
const STALE_AFTER_INTERVALS = 3;

export const freshnessInput = {
  fresh: z.boolean().optional().describe('Ask the controllers, even while a worker is running'),
  cached: z.boolean().optional().describe('Answer from stored snapshots, with no network'),
};

export async function answerFromSnapshots(
  { fresh, cached }: { fresh?: boolean | undefined; cached?: boolean | undefined },
  context: { store: () => Promise<Store> },
): Promise<boolean> {
  if (fresh && cached) {
    throw invalid('--fresh and --cached contradict each other.', 'Give one of them, or neither.');
  }
  if (fresh) return false;
  if (cached) return true;
  return (await duringOutage([], liveWorkers(await context.store()))).length > 0;
}

/** The top-level fields of a result that came from snapshots. They apply even if it has no rows. */
export interface SnapshotAge {
  from_snapshots: true;
  /** The age of the oldest snapshot that was read; null if there was none. */
  age_seconds: number | null;
  /** Whether any of the snapshots is stale. */
  stale: boolean;
}

export function snapshotAge(snapshots: Omit<SnapshotAge, 'from_snapshots'>[]): SnapshotAge {
  const ages = snapshots.flatMap(({ age_seconds }) => age_seconds ?? []);
  return {
    from_snapshots: true,
    age_seconds: ages.length > 0 ? ages.reduce((oldest, age) => Math.max(oldest, age)) : null,
    stale: ages.length === 0 || snapshots.some(({ stale }) => stale),
  };
}

/** How long a snapshot stays fresh. */
export function maxAgeMs(kind: JobKind, settings: Settings): number {
  return Math.round(STALE_AFTER_INTERVALS * settings.get(INTERVALS[kind]) * 1000);
}

export function isStale(kind: JobKind, takenAtMs: number, settings: Settings): boolean {
  return Date.now() - takenAtMs > maxAgeMs(kind, settings);
}
