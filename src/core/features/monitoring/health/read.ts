// The health of the selected sites, live or from snapshots, with mutes applied.
import { isStale } from '../../../fleet/freshness.ts';
import { isListed } from '../../../fleet/missing.ts';
import { type Target, titleOf } from '../../../fleet/model.ts';
import { distinct, selectedPlaces } from '../../../fleet/place-key.ts';
import { Selector, type SweepRequest } from '../../../fleet/selection.ts';
import { HEALTH_INTERVAL } from '../../../platform/settings/worker.ts';
import type { Context } from '../../../tool/context.ts';
import {
  type Health,
  HEALTH_STATES,
  type HealthFinding,
  NOT_CHECKED,
  NOT_LISTED,
} from './judge.ts';
import { healthExcusing, type Mute, readMutes } from './mutes.ts';
import { readSnapshots, recordHealth } from './snapshots.ts';

interface Reading {
  target: Target;
  finding: HealthFinding;
  since: number | null;
  ageSeconds: number | null;
  stale: boolean;
  /** Why the latest check, which failed, has not replaced the finding. */
  doubt: string | null;
}

export interface SiteHealth extends Reading {
  mutes: Mute[];
  /** The site is muted, or every one of its faults is. */
  muted: boolean;
  /** Its state, leaving out the faults of muted devices. */
  unexcused: Health;
}

/** Asks the controllers, and stores what they say. Worst first. */
export async function liveHealth(context: Context, request: SweepRequest): Promise<SiteHealth[]> {
  const { checkHealth } = await import('./check.ts');
  const observations = await checkHealth(context, request);
  const recorded = await recordHealth(context, observations);
  const began = new Map(recorded.map(({ target, next }) => [target, next.since]));
  const readings = observations.map(({ target, finding, unanswered }): Reading => {
    const checked = !unanswered || finding.health !== 'unknown';
    const since = checked ? (began.get(target) ?? null) : null;
    return { target, finding, since, ageSeconds: checked ? 0 : null, stale: false, doubt: null };
  });
  return present(context, request, readings);
}

/** The same from the store, with no network. */
export async function storedHealth(context: Context, request: SweepRequest): Promise<SiteHealth[]> {
  const { settings } = context;
  const targets = selectedPlaces(
    new Selector((await context.fleet()).including('missing'), request),
  );
  const snapshotOf = await readSnapshots((await context.store()).read, targets);
  const now = Date.now();
  const readings = targets.map((target): Reading => {
    const snapshot = snapshotOf(target);
    const { finding = NOT_CHECKED, doubt = null } = snapshot ?? {};
    // Another command may have found it missing since the last check.
    if (!isListed(target) && finding.reason !== NOT_LISTED.reason) {
      return {
        target,
        finding: NOT_LISTED,
        since: null,
        ageSeconds: null,
        stale: true,
        doubt: null,
      };
    }
    if (!snapshot || finding.reason === NOT_CHECKED.reason) {
      return { target, finding, since: null, ageSeconds: null, stale: true, doubt };
    }
    const { since, checked_at, stale_at } = snapshot;
    // A shell seldom has the worker's environment, so the worker's interval counts unless one is set.
    const overdue = settings.isSet(HEALTH_INTERVAL)
      ? isStale('health', checked_at, settings)
      : now > stale_at;
    const ageSeconds = Math.max(0, Math.floor((now - checked_at) / 1000));
    return { target, finding, since, ageSeconds, stale: overdue || doubt !== null, doubt };
  });
  return present(context, request, readings);
}

async function present(context: Context, request: SweepRequest, readings: Reading[]) {
  const isEmptyAccount = ({ target, finding, stale }: Reading) =>
    !target.console && finding.health === 'ok' && !stale;
  const shown = distinct(
    readings.filter((reading) => !isEmptyAccount(reading)),
    request,
  );
  if (shown.length === 0) {
    const selector = new Selector(await context.fleet(), request);
    if (selector.narrowed) throw selector.nothingSelected();
  }
  const mutesOf = await readMutes(context);
  return shown.map((reading) => withMutes(reading, mutesOf(reading.target))).sort(worstFirst);
}

function withMutes(reading: Reading, mutes: Mute[]): SiteHealth {
  const { finding, stale } = reading;
  const devices = new Set(mutes.map((mute) => mute.device));
  const unexcused = healthExcusing(finding, devices);
  const allExcused = finding.health !== 'ok' && unexcused === 'ok' && !stale;
  return { ...reading, mutes, unexcused, muted: devices.has('') || allExcused };
}

function worstFirst(one: SiteHealth, other: SiteHealth): number {
  const rank = ({ finding }: SiteHealth) => HEALTH_STATES.indexOf(finding.health);
  const offline = ({ finding }: SiteHealth) =>
    (finding.devices_total ?? 0) - (finding.devices_online ?? 0);
  return (
    rank(one) - rank(other) ||
    Number(one.muted) - Number(other.muted) ||
    Number(other.stale) - Number(one.stale) ||
    offline(other) - offline(one) ||
    (titleOf(one.target) < titleOf(other.target) ? -1 : 1)
  );
}

export function countStates(sites: SiteHealth[]): Record<Health, number> {
  const counts = { ok: 0, degraded: 0, down: 0, unknown: 0 };
  for (const { finding } of sites) counts[finding.health] += 1;
  return counts;
}
