// Everything that a report shows, for the selected sites alone.
import { answerFromSnapshots, snapshotAge } from '../../../fleet/freshness.ts';
import { type Target, titleOf } from '../../../fleet/model.ts';
import { placeName } from '../../../fleet/place-key.ts';
import type { FleetContext } from '../../../tool/context.ts';
import { groupBy } from '../../../util/lists.ts';
import { readFleet } from '../../inventory/read.ts';
import { liveHealth, storedHealth } from '../health/read.ts';
import type { Period } from '../history/period.ts';
import { historyOf } from '../history/read.ts';
import { readWanDays, type WanDay } from '../history/wan.ts';

/** The most charts in a report. The least available sites get them. */
export const MOST_CHARTS = 48;

export type Report = Awaited<ReturnType<typeof gather>>;

export async function gather(
  context: FleetContext,
  freshness: Parameters<typeof answerFromSnapshots>[0],
  period: Period,
) {
  // Decided once, so that the page is not half live and half stored.
  const cached = await answerFromSnapshots(freshness, context);
  const [sites, inventory] = await Promise.all([
    (cached ? storedHealth : liveHealth)(context, context.selection),
    readFleet({ cached, fresh: !cached }, context, ['devices']),
  ]);
  // Half a report would pass for a whole one.
  context.signal.throwIfAborted();
  const histories = await historyOf(
    context,
    sites.map(({ target }) => target),
    period,
  );

  const { read } = await context.store();
  const wan: { target: Target; days: WanDay[] }[] = [];
  for (const { target } of histories) {
    if (wan.length === MOST_CHARTS) break;
    const days = await readWanDays(read, target, period);
    if (days.length > 0) wan.push({ target, days });
  }
  const { of, errors } = inventory;
  const healthAges = sites.map(({ ageSeconds, stale }) => ({ age_seconds: ageSeconds, stale }));
  const age = cached ? snapshotAge([...healthAges, ...of.devices]) : undefined;
  const nameOf = namer(sites.map(({ target }) => target));
  return {
    period,
    madeAt: Date.now(),
    sites,
    histories,
    wan,
    devices: of.devices,
    errors,
    age,
    nameOf,
  };
}

/** Customers read the page, so a site has its owner's name for it, unless another there has too. */
function namer(targets: Target[]): (target: Target) => string {
  const byName = groupBy(targets, placeName);
  return (target) =>
    (byName.get(placeName(target))?.length ?? 0) > 1 ? titleOf(target) : placeName(target);
}
