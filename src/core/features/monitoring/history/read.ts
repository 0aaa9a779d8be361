import { isForgotten, isListed } from '../../../fleet/missing.ts';
import { type Target, titleOf } from '../../../fleet/model.ts';
import { distinct, idOf, idOfKey, keyOf, selectedPlaces } from '../../../fleet/place-key.ts';
import { Selector } from '../../../fleet/selection.ts';
import type { Reader } from '../../../platform/store/store.ts';
import type { Context, FleetContext } from '../../../tool/context.ts';
import { batches, groupBy } from '../../../util/lists.ts';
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

/** A year of one site may be thousands of spans, so few sites are read at once. */
const SITES_AT_ONCE = 10;

type Ranked = Pick<SiteHistory, 'target' | 'time'>;

/**
 * What `summarise` makes of each selected site's history, least available first. The spans are not
 * kept, since a large fleet's would not fit in memory. It asks no controller.
 */
export async function selectedHistory<Summary>(
  context: FleetContext,
  period: Period,
  summarise: (history: SiteHistory) => Summary,
): Promise<Summary[]> {
  const { selection } = context;
  const selector = new Selector((await context.fleet()).including('forgotten'), selection);
  const places = distinct(
    selectedPlaces(selector).map((target) => ({ target })),
    selection,
  );
  if (places.length === 0 && selector.narrowed) throw selector.nothingSelected();
  // A forgotten site is shown for as long as the period holds some of its history.
  const inPeriod = (span: HealthSpan) =>
    span.ended_at >= period.since && span.started_at < period.until;
  const targets = places.map(({ target }) => target);
  const sites = [];
  for await (const history of readHistories(context, targets, period)) {
    const { target, time, spans } = history;
    if (isForgotten(target) && !spans.some(inPeriod)) continue;
    sites.push({ target, time, summary: summarise(history) });
  }
  return sites.sort(leastAvailableFirst).map(({ summary }) => summary);
}

/** Least available first. */
export async function historyOf(
  context: Pick<Context, 'store'>,
  targets: Target[],
  period: Period,
): Promise<SiteHistory[]> {
  const histories = [];
  for await (const history of readHistories(context, targets, period)) histories.push(history);
  return histories.sort(leastAvailableFirst);
}

async function* readHistories(
  context: Pick<Context, 'store'>,
  targets: Target[],
  period: Period,
): AsyncGenerator<SiteHistory> {
  const { read } = await context.store();
  // Snapshots first: a span that closes meanwhile is then found twice, rather than not at all.
  const snapshotOf = await readSnapshots(read, targets);
  const shared = interning();
  for (const batch of batches(targets, SITES_AT_ONCE)) {
    const closed = groupBy(await readSpans(read, batch, period), idOfKey);
    for (const target of batch) {
      const spans = (closed.get(idOf(target)) ?? []) as HealthSpan[];
      const snapshot = snapshotOf(target);
      const open = snapshot && openSpan(snapshot);
      if (open && !spans.some((span) => span.started_at === open.started_at)) spans.push(open);
      const isDown = isListed(target) && snapshot?.finding.health === 'down';
      const outages = outagesIn(spans, period).map((outage) => ({
        ongoing: isDown && snapshot.since === outage.since,
        ...outage,
        reason: shared(outage.reason),
        detail: shared(outage.detail),
      }));
      yield { target, spans, time: tally(spans, period), outages };
    }
  }
}

/** The database gives each row its own copy of a text. This returns one copy for all equal texts. */
function interning() {
  const known = new Map<string | null, string | null>();
  return (text: string | null) => {
    if (!known.has(text)) known.set(text, text);
    return known.get(text) ?? null;
  };
}

function readSpans(read: Reader, targets: Target[], period: Period) {
  return read
    .selectFrom('health_spans')
    .selectAll()
    .where((span) => span.or(targets.map((target) => span.and(keyOf(target)))))
    .where('ended_at', '>=', period.since)
    .where('started_at', '<', period.until)
    .orderBy('started_at')
    .execute();
}

function leastAvailableFirst(one: Ranked, other: Ranked): number {
  const rank = ({ time }: Ranked) => availabilityPercent(time) ?? 101;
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
