// Reads the sites that a rollout names, to find what it would change at each.
import { placeOf, type Site, siteIdOf, type Target, targetOfSite } from '../../fleet/model.ts';
import { keyOf, placeName } from '../../fleet/place-key.ts';
import { resolveTarget } from '../../fleet/resolve.ts';
import type { SweepRequest } from '../../fleet/selection.ts';
import type { FleetContext, SiteContext } from '../../tool/context.ts';
import { sweepTargets } from '../../tool/sweep-targets.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { marksOf } from './locks.ts';
import { type SitePlan, titleOfSite } from './model.ts';

export interface SiteSurvey<Data> extends Pick<SitePlan<Data>, 'steps' | 'skipped'> {
  gatewayMac: string | null;
}

export interface Reach {
  all_controllers?: boolean | undefined;
  all_sites?: boolean | undefined;
}

/** The plans come in a stable order, with those of the consoles that did not answer among them. */
export async function surveySites<Data>(
  context: FleetContext,
  reach: Reach,
  survey: (place: SiteContext) => Promise<SiteSurvey<Data>>,
) {
  const fleet = await context.fleet();
  const request = await explicitSelection(context, reach);
  const { answers, failures, errors } = await sweepTargets(
    context,
    request,
    { target: 'site' },
    async ({ site }, signal): Promise<SitePlan<Data>> => {
      const target = targetOfSite(site as Site);
      const api = await fleet.within({ signal }).api(target.console);
      const { steps, skipped, gatewayMac } = await survey({ ...context, ...target, signal, api });
      return { ...blankPlan(target), marks: marksOf(target, gatewayMac), steps, skipped };
    },
  );
  context.signal.throwIfAborted();
  if (answers.length === 0 && failures[0]) {
    const { code, message, hint } = failures[0].error;
    throw new UnifiError(code, `No site could be read. ${message}`, { hint, details: { errors } });
  }

  const unreached = failures.map(({ target, error }) => {
    return { ...blankPlan<Data>(target), unreached: error.message };
  });
  const sites = [...answers, ...unreached]
    .map((site) => ({ site, order: `${titleOfSite(site)}\n${site.console_id}\n${site.site}` }))
    .sort((one, other) => (one.order < other.order ? -1 : 1))
    .map(({ site }) => site);
  return { sites, errors };
}

export function blankPlan<Data>(target: Target): SitePlan<Data> {
  const names = { ...placeOf(target), site: target.site?.name ?? null };
  const nothing = { marks: [], wave: null, steps: [], skipped: [] };
  return { ...keyOf(target), names, label: placeName(target), ...nothing };
}

/** No default and no standing choice of controller ever decides what a rollout touches. */
async function explicitSelection(context: FleetContext, reach: Reach): Promise<SweepRequest> {
  const { selection } = context;
  const { controllers = [], console, site, labels = {} } = selection;
  const { all_controllers, all_sites } = reach;
  const labelled = Object.keys(labels).length > 0;
  if (all_controllers && controllers.length > 0) {
    throw invalid(
      'Give a controller or all controllers, not both.',
      'For every site of one controller, use --all-sites.',
    );
  }
  if (all_sites && site !== undefined) {
    throw invalid('Give a site or all sites, not both.', 'Leave out --site or --all-sites.');
  }
  if (all_controllers || labelled || (all_sites && controllers.length > 0)) return selection;
  if (site === undefined) {
    throw invalid(
      'A rollout must name its sites.',
      'Use --site, --label, --controller with --all-sites, or --all-controllers.',
    );
  }
  if (controllers.length > 1) return selection;

  // One name is one site: "default" must not come to mean every console's.
  const [controller] = controllers;
  const wanted = { kind: 'site', writing: true, controller, console, site } as const;
  const found = (await resolveTarget(await context.fleet(), wanted)).site as Site;
  return {
    ...selection,
    controllers: [found.console.controller.name],
    console: found.console.id,
    site: siteIdOf(found),
  };
}
