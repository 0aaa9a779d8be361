// Reads the sites that a rollout names, to find what it would change at each.
import {
  type Console,
  LOCAL_CONSOLE,
  placeOf,
  type Site,
  type Target,
  targetOfConsole,
  targetOfSite,
  titleOf,
} from '../../fleet/model.ts';
import { keyOf, placeName } from '../../fleet/place-key.ts';
import { resolveTarget } from '../../fleet/resolve.ts';
import { siteNamesOf, type SweepRequest } from '../../fleet/selection.ts';
import { selectsByLabel } from '../../fleet/site-filter.ts';
import type { Failure } from '../../fleet/sweep.ts';
import type { ConsoleContext, FleetContext, SiteContext } from '../../tool/context.ts';
import type { Needs } from '../../tool/needs.ts';
import { sweepTargets } from '../../tool/sweep-targets.ts';
import { isGateway } from '../../unifi/gateway.ts';
import { siteTimeZone } from './site-time-zone.ts';
import { SITE_ZONE } from './window.ts';
import { hasCode, invalid, UnifiError } from '../../util/errors.ts';
import { marksOf } from './locks.ts';
import { type SitePlan, titleOfSite } from './model.ts';

export interface SiteSurvey extends Pick<SitePlan, 'steps' | 'skipped'> {
  /** Where the survey has read the site's devices anyway. */
  gatewayMac?: string | null;
}

interface Reach {
  all_controllers?: boolean | undefined;
  all_sites?: boolean | undefined;
  timezone?: string | undefined;
}

/**
 * Plans each selected site, and gives the plans in a stable order. `survey` gives undefined for a
 * site that is to be left out unmentioned. If it throws, the site is named as not reached.
 */
export async function surveySites(
  context: FleetContext,
  reach: Reach,
  survey: (place: SiteContext) => Promise<SiteSurvey | undefined>,
): Promise<SitePlan[]> {
  const fleet = await context.fleet();
  const request = await explicitSelection(context, reach);
  const timeZoneOf = reach.timezone === SITE_ZONE ? siteTimeZone() : undefined;
  // One plan is one caller's, and looking a token up again for each site would only slow it.
  const caller = { ...context.caller, identify: () => Promise.resolve(context.principal) };
  const { answers, failures, errors } = await sweepTargets(
    context,
    request,
    { target: 'site' },
    async ({ site }, signal): Promise<SitePlan | undefined> => {
      const target = targetOfSite(site as Site);
      const api = await fleet.within({ signal }).api(target.console);
      const place = { ...context, ...target, caller, signal, api };
      const found = await survey(place);
      if (!found) return undefined;
      const { steps, skipped } = found;
      if (steps.length === 0) return { ...blankPlan(target), skipped };
      const marks = marksOf(target, found.gatewayMac ?? (await gatewayMacOf(place)));
      const timezone = (await timeZoneOf?.(place)) ?? null;
      return { ...blankPlan(target), marks, timezone, steps, skipped };
    },
  );
  context.signal.throwIfAborted();
  if (answers.length === 0 && failures[0]) {
    const { code, message, hint } = failures[0].error;
    throw new UnifiError(
      code,
      hasCode(failures[0].error, 'invalid_input', 'unsupported')
        ? message
        : `No site could be read. ${message}`,
      { hint, details: { errors } },
    );
  }

  return inOrder(
    answers.flatMap((plan) => plan ?? []),
    failures,
  );
}

/**
 * Plans each selected console, for changes to a whole console or to several of its sites at once. A
 * console that lacks what the change `needs` is left out. If `survey` throws, it is named as not reached.
 */
export async function surveyConsoles(
  context: FleetContext,
  reach: Reach & { needs?: Needs | undefined },
  survey: (place: ConsoleContext) => Promise<(SiteSurvey & { site?: Site })[]>,
): Promise<SitePlan[]> {
  const fleet = await context.fleet();
  const { selection } = context;
  const namesConsoles = selection.controllers !== undefined && siteNamesOf(selection).length === 0;
  const request = await explicitSelection(context, {
    ...reach,
    all_sites: namesConsoles || reach.all_sites,
  });
  const timeZoneOf = reach.timezone === SITE_ZONE ? siteTimeZone() : undefined;
  const { answers, failures } = await sweepTargets(
    context,
    request,
    { target: 'console', needs: reach.needs },
    async ({ console }, signal) => {
      const whole = targetOfConsole(console as Console);
      const place = {
        ...context,
        ...whole,
        signal,
        api: await fleet.within({ signal }).api(whole.console),
      };
      const plans: SitePlan[] = [];
      for (const { site, steps, skipped } of await survey(place)) {
        const target = site ? targetOfSite(site) : whole;
        const timezone = (steps[0] && (await timeZoneOf?.({ ...place, ...target }))) ?? null;
        plans.push({
          ...blankPlan(target),
          marks: marksOf(target, null),
          timezone,
          steps,
          skipped,
        });
      }
      return plans;
    },
  );
  context.signal.throwIfAborted();
  return inOrder(answers.flat(), failures);
}

function inOrder(plans: SitePlan[], failures: Failure[]): SitePlan[] {
  const unreached = failures.map(({ target, error: { code, message } }): SitePlan => {
    const plan = blankPlan(target);
    return { ...plan, skipped: [{ name: plan.label, reason: message.slice(0, 500), code }] };
  });
  return [...plans, ...unreached]
    .map((site) => ({ site, order: `${titleOfSite(site)}\n${site.console_id}\n${site.site}` }))
    .sort((one, other) => (one.order < other.order ? -1 : 1))
    .map(({ site }) => site);
}

/** For the lock, which must also hold against another route to the same site. */
async function gatewayMacOf({ site, api }: SiteContext): Promise<string | null> {
  if (site.gatewayMac) return site.gatewayMac;
  const { data: devices } = await api.devices(site);
  return devices.find(isGateway)?.macAddress ?? null;
}

export function blankPlan(target: Target): SitePlan {
  const names = { ...placeOf(target), site: target.site?.name ?? null };
  const nothing = { marks: [], wave: null, timezone: null, steps: [], skipped: [] };
  return { ...keyOf(target), names, label: placeName(target), ...nothing };
}

/** Neither a default controller nor `controller use` ever decides what a rollout touches. */
async function explicitSelection(context: FleetContext, reach: Reach): Promise<SweepRequest> {
  const { selection } = context;
  const { controllers = [], console } = selection;
  const { all_controllers, all_sites } = reach;
  const names = siteNamesOf(selection);
  if (all_controllers && controllers.length > 0) {
    throw invalid(
      'Give a controller or all controllers, not both.',
      'For every site of one controller, use --all-sites.',
    );
  }
  if (all_sites && names.length > 0) {
    throw invalid('Give a site or all sites, not both.', 'Leave out --site or --all-sites.');
  }
  // Leaving some of a controller's sites out says as clearly as --all-sites that the rest are meant.
  const meansAll =
    all_sites === true || (names.length === 0 && (selection.exclude ?? []).length > 0);
  if (all_controllers || selectsByLabel(selection) || controllers.length > (meansAll ? 0 : 1))
    return selection;
  if (names.length === 0) {
    throw invalid(
      'A rollout must name its sites.',
      'Use --site, --label, --controller with --all-sites, or --all-controllers.',
    );
  }

  // One name is one site: "default" must not come to mean every console's.
  const [controller] = controllers;
  const fleet = await context.fleet();
  const found: Site[] = [];
  for (const site of names) {
    const wanted = { kind: 'site', writing: true, controller, console, site } as const;
    found.push((await resolveTarget(fleet, wanted)).site as Site);
  }
  const consoles = found.map(({ console }) => consoleAddress(console));
  const sites = found.map((site) => titleOf(targetOfSite(site)));
  return {
    ...selection,
    controllers: [...new Set(consoles)],
    console: undefined,
    site: undefined,
    sites,
  };
}

/** As `--controller` takes it. */
export function consoleAddress({ id, controller }: Console): string {
  return id === LOCAL_CONSOLE ? controller.name : `${controller.name}/${id}`;
}
