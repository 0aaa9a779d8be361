// Asks the controllers once, however many reports a run writes.
import { answerFromSnapshots } from '../../fleet/freshness.ts';
import { type Target, targetOfSite } from '../../fleet/model.ts';
import { idOf, routeIdsAmong } from '../../fleet/place-key.ts';
import type { FailureRow } from '../../fleet/sweep.ts';
import type { FleetContext } from '../../tool/context.ts';
import { groupBy } from '../../util/lists.ts';
import { diffSites } from '../config/drift.ts';
import { loadSections } from '../config/sections.ts';
import { ConfigStandard } from '../config/standard.ts';
import { readAcceptances } from '../findings/acceptances.ts';
import { targetOfCheck } from '../findings/result.ts';
import { judgeSites } from '../findings/sweep-checks.ts';
import { readFleet } from '../inventory/read.ts';
import { liveHealth, storedHealth } from '../monitoring/health/read.ts';
import type { Period } from '../monitoring/history/period.ts';
import { readAuditedChanges } from './audited-changes.ts';
import { SUITES } from './reviews.ts';

interface SurveyOptions {
  fresh?: boolean | undefined;
  cached?: boolean | undefined;
  findings?: boolean | undefined;
  documents?: Record<string, string> | undefined;
  secrets?: Record<string, string> | undefined;
}

export type FleetSurvey = Awaited<ReturnType<typeof surveyFleet>>;

export async function surveyFleet(context: FleetContext, options: SurveyOptions, period: Period) {
  const { runtime, selection } = context;
  const standard = options.documents && (await ConfigStandard.read(runtime, options.documents));
  // Decided once, so that health and the inventory are both live or both stored.
  const cached = await answerFromSnapshots(options, context);
  const [sites, inventory] = await Promise.all([
    (cached ? storedHealth : liveHealth)(context, selection),
    readFleet({ cached, fresh: !cached }, context, ['devices']),
  ]);
  // No snapshot holds what the checks read, so only an explicit `cached` goes without them.
  const suites = options.findings === false ? [] : SUITES;
  const checks = options.cached ? [] : suites.flatMap((suite) => suite.checks);
  const [judged, drift, audited] = await Promise.all([
    checks.length > 0 ? judgeSites(context, checks) : undefined,
    standard && diffSites(context, standard, { prune: false, secrets: options.secrets }),
    readAuditedChanges(context, period),
  ]);
  // Half a report would pass for a whole one.
  context.signal.throwIfAborted();

  // Two sweeps may reach one site by different routes.
  const idsOf = routeIdsAmong(await (await context.fleet()).registry.current());
  const byPlace = <Item>(items: Item[], idOfItem: (item: Item) => string) => {
    const grouped = groupBy(items, idOfItem);
    return (target: Target) => idsOf(target).flatMap((id) => grouped.get(id) ?? []);
  };
  const byTarget = <Item extends { target: Target }>(items: Item[] = []) =>
    byPlace(items, ({ target }) => idOf(target));
  const outcomes = judged?.answers.flatMap(({ target, outcomes }) =>
    outcomes.map((outcome) => ({ ...outcome, target: targetOfCheck(outcome.check, target) })),
  );
  return {
    madeAt: Date.now(),
    cached,
    sites,
    suites,
    checksRan: judged !== undefined,
    sections: await loadSections(runtime),
    auditedSince: audited.since,
    errors: oncePerPlace([inventory.errors, judged?.errors ?? [], drift?.errors ?? []].flat()),
    devicesAt: byPlace(inventory.of.devices, ({ site }) => idOf(targetOfSite(site))),
    judgedAt: byTarget(judged?.answers),
    outcomesAt: byTarget(outcomes),
    acceptancesAt: await readAcceptances(context),
    auditedAt: byPlace(audited.changes, ({ placeId }) => placeId),
    drift: standard && drift && { standard, comparedAt: byTarget(drift.compared) },
  };
}

/** A controller that is down fails every sweep. */
function oncePerPlace(errors: FailureRow[]): FailureRow[] {
  const places = groupBy(errors, ({ controller, console, site, qualified_name }) =>
    JSON.stringify([controller, console, site, qualified_name]),
  );
  return [...places.values()].flatMap((rows) => rows.slice(0, 1));
}
