// Runs checks on every selected site. Only their outcomes are kept, never what was read.
import type { Console, Site } from '../../fleet/model.ts';
import { targetOfSite } from '../../fleet/model.ts';
import type { FleetContext } from '../../tool/context.ts';
import { sweepTargets } from '../../tool/sweep-targets.ts';
import type { Check } from './check.ts';
import { judgeSite } from './judge-site.ts';
import { type Findings, findingsOf } from './result.ts';
import { SiteReader } from './source.ts';

export async function sweepChecks(context: FleetContext, checks: Check[]): Promise<Findings> {
  const fleet = await context.fleet();
  const siteChecks = checks.filter(({ per }) => per === 'site');
  const judged = new Set<Console>();

  const { answers, failures } = await sweepTargets(
    context,
    context.selection,
    { target: 'site' },
    async (target, signal) => {
      const site = target.site as Site;
      // A token that covers only some of a console's sites may not see the console's own settings.
      const withConsole = !judged.has(site.console) && fleet.coversConsole(site.console);
      judged.add(site.console);
      const reader = new SiteReader(await fleet.within({ signal }).api(site.console), site);
      const outcomes = await judgeSite(reader, withConsole ? checks : siteChecks);
      return { target: targetOfSite(site), outcomes };
    },
  );
  return findingsOf(context, checks, answers, failures);
}
