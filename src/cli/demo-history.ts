// A made-up month for the demo's sites, which ends in the state that each is in now.
import type { HealthSpan, Snapshot } from '../core/features/monitoring/health/advance.ts';
import { readSnapshots, saveSnapshots } from '../core/features/monitoring/health/snapshots.ts';
import { dayOf, divide, type Period } from '../core/features/monitoring/history/period.ts';
import { saveSpans } from '../core/features/monitoring/history/spans.ts';
import { addWanDays, readWanDays, type WanDay } from '../core/features/monitoring/history/wan.ts';
import { Fleet } from '../core/fleet/fleet.ts';
import type { Target } from '../core/fleet/model.ts';
import { keyOf, placeName, selectedPlaces } from '../core/fleet/place-key.ts';
import { Selector } from '../core/fleet/selection.ts';
import type { Runtime } from '../core/platform/runtime.ts';
import { storeService } from '../core/platform/store/service.ts';
import { DAY_MS, MINUTE_MS } from '../core/util/time.ts';
import { Random } from '../simulator/state/random.ts';

const DAYS = 31;
/** Incidents fall on whole days up to this one, so that none overlaps another or the present. */
const LAST_EVENTFUL_DAY = DAYS - 4;
/** The day on which the worker was off for a while. */
const UNWATCHED_DAY = 12;

type State = Pick<HealthSpan, 'health' | 'reason' | 'detail'>;
/** With no state, nobody was watching. */
type Incident = Period & { state?: State };

const WELL: State = { health: 'ok', reason: null, detail: null };
const TROUBLES: [State, ...State[]] = [
  { health: 'down', reason: 'gateway_offline', detail: 'Gateway offline' },
  { health: 'down', reason: 'unreachable', detail: 'It did not answer within 15 s.' },
  { health: 'degraded', reason: 'device_offline', detail: 'Offline: Lobby AP' },
  { health: 'degraded', reason: 'device_offline', detail: 'Offline: Core switch' },
];

/** Call it after one health check. A site that has a past already is left alone. */
export async function seedHistory(runtime: Runtime): Promise<void> {
  const fleet = await Fleet.open(
    runtime,
    {},
    { signal: new AbortController().signal, mayWrite: false },
  );
  const targets = selectedPlaces(new Selector(fleet, {}));
  const store = await runtime.use(storeService);
  await store.write(async (writer) => {
    const snapshotOf = await readSnapshots(writer, targets);
    for (const target of targets) {
      const snapshot = snapshotOf(target);
      if (!snapshot) continue;
      const month = {
        since: dayOf(snapshot.checked_at) - DAYS * DAY_MS,
        until: snapshot.checked_at,
      };
      const measured = await readWanDays(writer, target, month);
      if (snapshot.checked_at - (snapshot.watched_since ?? 0) > 10 * MINUTE_MS) continue;

      const random = new Random(placeName(target));
      const { spans, since } = spansUpTo(snapshot, month, random);
      const key = keyOf(target);
      await saveSpans(
        writer,
        spans.map((span) => ({ ...key, ...span })),
      );
      await saveSnapshots(writer, [{ ...key, ...snapshot, since, watched_since: since }]);
      const present = { ...snapshot.finding, since, started_at: since, ended_at: month.until };
      await addWanDays(
        writer,
        wanDays(target, [...spans, present], month, measured.at(-1), random),
      );
    }
  });
}

function spansUpTo({ finding, since: reported }: Snapshot, month: Period, random: Random) {
  const on = (day: number, minutes: number): Period => {
    const since = month.since + day * DAY_MS + random.integer(0, 700) * MINUTE_MS;
    return { since, until: since + minutes * MINUTE_MS };
  };
  const offFrom = month.since + UNWATCHED_DAY * DAY_MS;
  const incidents: Incident[] = [];
  for (let day = 2; day <= LAST_EVENTFUL_DAY; day++) {
    if (day === UNWATCHED_DAY) incidents.push({ since: offFrom, until: offFrom + 540 * MINUTE_MS });
    else if (random.integer(1, 14) === 1) {
      incidents.push({ ...on(day, random.integer(4, 110)), state: random.pick(TROUBLES) });
    }
  }
  // The cloud says for how long a console has been offline; the rest is made up.
  const lasted = month.until - reported > 10 * MINUTE_MS ? month.until - reported : undefined;
  const began = month.until - Math.min(lasted ?? random.integer(35, 420) * MINUTE_MS, 2 * DAY_MS);
  const since = finding.health === 'ok' ? (incidents.at(-1)?.until ?? month.since) : began;

  const spans: HealthSpan[] = [];
  let reached = month.since;
  const add = (state: State | undefined, until: number) => {
    if (state && until > reached)
      spans.push({ ...state, since: reached, started_at: reached, ended_at: until });
    reached = until;
  };
  for (const incident of incidents) {
    add(WELL, incident.since);
    add(incident.state, incident.until);
  }
  add(WELL, since);
  return { spans, since };
}

function wanDays(
  target: Target,
  spans: HealthSpan[],
  month: Period,
  today: WanDay | undefined,
  random: Random,
): WanDay[] {
  const usual =
    today?.latency_samples && !today.backup_checks ? today.latency_max : random.integer(7, 22);
  return divide(month).map((day) => {
    const minutes = (counts: (span: HealthSpan) => boolean) =>
      spans
        .filter(counts)
        .map((span) => Math.min(span.ended_at, day.until) - Math.max(span.started_at, day.since))
        .reduce((sum, overlap) => sum + Math.max(0, Math.round(overlap / MINUTE_MS)), 0);
    const checks = minutes(() => true);
    const congested = random.integer(1, 12) === 1;
    const mean = usual * (congested ? 1.6 : 1) + random.integer(-10, 15) / 10;
    return {
      ...keyOf(target),
      day: dayOf(day.since),
      checks,
      backup_checks: minutes((span) => span.reason === 'wan_down'),
      down_checks: minutes((span) => span.reason === 'gateway_offline'),
      latency_samples: checks,
      latency_sum: mean * checks,
      latency_max: Math.round(mean * (congested ? 2.4 : 1.3)) + random.integer(1, 7),
      isp: today?.isp ?? 'Example Fibre',
    };
  });
}
