// Everything that one report shows. It takes from the survey only what is about its own sites.
import { snapshotAge } from '../../fleet/freshness.ts';
import { presentSites, type Target, targetOfConsole, titleOf } from '../../fleet/model.ts';
import { idOf, placeName } from '../../fleet/place-key.ts';
import type { Context } from '../../tool/context.ts';
import { groupBy } from '../../util/lists.ts';
import { readConfigHistories } from '../config/history/read.ts';
import type { SiteHealth } from '../monitoring/health/read.ts';
import { historyOf } from '../monitoring/history/read.ts';
import { readWanDays, type WanDay } from '../monitoring/history/wan.ts';
import type { ReportCalendar } from './calendar.ts';
import { reviewOf } from './reviews.ts';
import type { FleetSurvey } from './survey.ts';

/** The most charts in a report. The least available sites get them. */
export const MOST_CHARTS = 48;

export type Report = Awaited<ReturnType<typeof gather>>;

export async function gather(
  context: Context,
  survey: FleetSurvey,
  sites: SiteHealth[],
  calendar: ReportCalendar,
) {
  const { period } = calendar;
  const { madeAt, sections, drift } = survey;
  const targets = sites.map(({ target }) => target);
  const histories = await historyOf(context, targets, period);

  const { read } = await context.store();
  const wan: { target: Target; days: WanDay[] }[] = [];
  for (const { target } of histories) {
    if (wan.length === MOST_CHARTS) break;
    const days = await readWanDays(read, target, calendar.wallClock);
    if (days.length > 0) wan.push({ target, days });
  }
  const consoles = wholeConsoles(targets);
  const sectionNames = sections.map(({ name }) => name);
  const isCovered = ({ site }: Target) => !site || drift?.standard.selects(site);
  return {
    calendar,
    madeAt,
    sites,
    histories,
    wan,
    devices: targets.flatMap((target) =>
      survey.devicesAt(target).map((one) => ({ ...one, target })),
    ),
    age: ageOf(survey, sites),
    nameOf: namer(targets),
    sections,
    reviews: survey.suites.map((suite) => reviewOf(suite, survey, targets, consoles)),
    drift:
      drift &&
      targets.map((target) => {
        return { target, isCovered: isCovered(target), comparison: drift.comparedAt(target)[0] };
      }),
    ourChanges: [...targets, ...consoles].flatMap((target) =>
      survey.auditedAt(target).map((change) => ({ ...change, target })),
    ),
    auditedSince: survey.auditedSince,
    configHistories: await readConfigHistories(context, targets, period, sectionNames),
  };
}

export function ageOf({ cached, devicesAt }: FleetSurvey, sites: SiteHealth[]) {
  if (!cached) return undefined;
  const healthAges = sites.map(({ ageSeconds, stale }) => ({ age_seconds: ageSeconds, stale }));
  return snapshotAge([...healthAges, ...sites.flatMap(({ target }) => devicesAt(target))]);
}

/** What concerns a whole console, such as its admins, is shown only if all its sites are. */
function wholeConsoles(targets: Target[]): Target[] {
  const byConsole = groupBy(
    targets.flatMap(({ site }) => site ?? []),
    ({ console }) => idOf(targetOfConsole(console)),
  );
  return [...byConsole.values()].flatMap((sites) => {
    const names = new Set(sites.map(({ shortName }) => shortName));
    const console = sites[0]?.console;
    const isWhole = console && presentSites(console).every(({ shortName }) => names.has(shortName));
    return isWhole ? targetOfConsole(console) : [];
  });
}

/** Customers read the page, so a site has its owner's name for it, unless another there has too. */
function namer(targets: Target[]): (target: Target) => string {
  const byName = groupBy(targets, placeName);
  return (target) =>
    (byName.get(placeName(target))?.length ?? 0) > 1 ? titleOf(target) : placeName(target);
}
