import { isForgotten, isListed } from '../../../fleet/missing.ts';
import { type Target, titleOf } from '../../../fleet/model.ts';
import { distinct, idOf, rowsByPlace, selectedPlaces } from '../../../fleet/place-key.ts';
import { Selector, type SweepRequest } from '../../../fleet/selection.ts';
import type { Context } from '../../../tool/context.ts';
import { type HealthSpan, openSpan } from '../health/advance.ts';
import { readSnapshots } from '../health/snapshots.ts';
import {
  availabilityPercent,
  type AvailabilityTally,
  type Outage,
  outagesIn,
  tally,
} from './availability.ts';
import type { Period } from './period.ts';

export interface SiteHistory {
  target: Target;
  spans: HealthSpan[];
  time: AvailabilityTally;
  /** Oldest first. One is `ongoing` if the site was still down when last checked. */
  outages: (Outage & { ongoing: boolean })[];
}

/** The selected sites over a period, least available first. It asks no controller. */
export async function selectedHistory(context: Context, request: SweepRequest, period: Period) {
  const selector = new Selector((await context.fleet()).including('forgotten'), request);
  const places = distinct(
    selectedPlaces(selector).map((target) => ({ target })),
    request,
  );
  if (places.length === 0 && selector.narrowed) throw selector.nothingSelected();
  const histories = await historyOf(
    context,
    places.map(({ target }) => target),
    period,
  );
  // A forgotten site is shown for as long as the period holds some of its history.
  const inPeriod = (span: HealthSpan) =>
    span.ended_at >= period.since && span.started_at < period.until;
  return histories.filter(({ target, spans }) => !isForgotten(target) || spans.some(inPeriod));
}

export async function historyOf(
  context: Pick<Context, 'store'>,
  targets: Target[],
  period: Period,
): Promise<SiteHistory[]> {
  const { read } = await context.store();
  // Snapshots first: a span that closes meanwhile is then found twice, rather than not at all.
  const snapshotOf = await readSnapshots(read, targets);
  const closed = await rowsByPlace(targets, (ids) =>
    read
      .selectFrom('health_spans')
      .selectAll()
      .where('controller_id', 'in', ids)
      .where('ended_at', '>=', period.since)
      .where('started_at', '<', period.until)
      .orderBy('started_at')
      .execute(),
  );
  const histories = targets.map((target) => {
    const spans = [...((closed.get(idOf(target)) ?? []) as HealthSpan[])];
    const snapshot = snapshotOf(target);
    const open = snapshot && openSpan(snapshot);
    if (open && !spans.some((span) => span.started_at === open.started_at)) spans.push(open);
    const outages = outagesIn(spans, period).map((outage) => ({
      ...outage,
      ongoing:
        isListed(target) && snapshot?.finding.health === 'down' && snapshot.since === outage.since,
    }));
    return { target, spans, time: tally(spans, period), outages };
  });
  return histories.sort(leastAvailableFirst);
}

function leastAvailableFirst(one: SiteHistory, other: SiteHistory): number {
  const rank = ({ time }: SiteHistory) => availabilityPercent(time) ?? 101;
  return (
    rank(one) - rank(other) ||
    other.time.degraded - one.time.degraded ||
    (titleOf(one.target) < titleOf(other.target) ? -1 : 1)
  );
}

/** Every site's outages, latest first. */
export function allOutages(histories: SiteHistory[]) {
  return histories
    .flatMap(({ target, outages }) => outages.map((outage) => ({ target, ...outage })))
    .sort((one, other) => other.startedAt - one.startedAt);
}
