// Runs checks on every selected site. Only their outcomes are kept, never what was read.
import { type Console, type Site, targetOfSite } from '../../fleet/model.ts';
import { TimeLimit } from '../../platform/http/time-limit.ts';
import type { FleetContext } from '../../tool/context.ts';
import { sweepTargets } from '../../tool/sweep-targets.ts';
import type { Check } from './check.ts';
import { judgeSite } from './judge-site.ts';
import { type Findings, findingsOf } from './result.ts';
import { SiteReader } from './source.ts';

export async function sweepChecks(context: FleetContext, checks: Check[]): Promise<Findings> {
  const { answers, failures } = await judgeSites(context, checks);
  return findingsOf(context, checks, answers, failures);
}

/** Each site's outcomes, accepted or not. A console's own checks are among its first site's. */
export async function judgeSites(context: FleetContext, checks: Check[]) {
  const fleet = await context.fleet();
  const siteChecks = checks.filter(({ per }) => per === 'site');
  const judged = new Set<Console>();

  return sweepTargets(context, context.selection, { target: 'site' }, async (target, signal) => {
    TimeLimit.of(signal)?.restartOnAnswers();
    const site = target.site as Site;
    // A token that covers only some of a console's sites may not see the console's own settings.
    const withConsole = !judged.has(site.console) && fleet.coversConsole(site.console);
    judged.add(site.console);
    const api = await fleet.within({ signal }).api(site.console);
    // A console that cannot be probed fails here, once, and not in each source.
    await api.capabilities();
    const outcomes = await judgeSite(new SiteReader(api, site), withConsole ? checks : siteChecks);
    return { target: targetOfSite(site), outcomes };
  });
}
