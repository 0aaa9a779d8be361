import * as z from 'zod';
import type { Controller } from '../../fleet/model.ts';
import { idOfKey } from '../../fleet/place-key.ts';
import { Selector } from '../../fleet/selection.ts';
import { onAccess } from '../../products/access/api.ts';
import type { Context, FleetContext } from '../../tool/context.ts';
import { defineTool } from '../../tool/tool.ts';
import { groupBy } from '../../util/lists.ts';
import { requireTool } from '../rollout/caller.ts';
import { planChangeRollout, runsAsRollout } from '../rollout/change.ts';
import {
  checkTimes,
  common,
  consolePaceInputs,
  maxFailures,
  reachInputs,
} from '../rollout/inputs.ts';
import { lockConflicts } from '../rollout/locks.ts';
import type { SitePlan } from '../rollout/model.ts';
import { blankPlan, surveyConsoles } from '../rollout/survey.ts';
import { planAdminRemovals, planDoorRevocations } from './accounts.ts';
import { NameMatches } from './name-matches.ts';

const NEVER_CHECKED =
  "Protect's users and the members of a cloud account are never checked. Remove the person there yourself.";

export const fleetOffboard = defineTool({
  ...common,
  ...runsAsRollout,
  name: 'fleet_offboard',
  description:
    "Find a person's Network admin accounts, Access users and visitor passes by email address, and end them all in one rollout. " +
    'Every place that could not be checked or changed is named, and makes the result partial.',
  tags: ['leaver', 'employee left', 'fired', 'revoke everywhere', 'doors', 'badge'],
  target: 'fleet',
  input: {
    email: z.email().describe('Their email address'),
    ...reachInputs,
    ...consolePaceInputs,
    // A leaver's access should end quickly, and one console's failure is no reason to spare the rest.
    max_failures: maxFailures
      .optional()
      .describe('Halt past this many failures (default: go on to the end)'),
  },
  check: checkTimes,
  async plan({ email, ...pace }, context) {
    await requireTool(context, 'fleet_admins');
    // With nothing selected, it is the whole fleet.
    const { controllers, site, sites: named } = context.selection;
    const reach = {
      ...pace,
      all_controllers: pace.all_controllers === true || !(controllers ?? site ?? named),
    };
    const selected = new Selector(await context.fleet(), context.selection, { withDisabled: true })
      .controllers;
    const disabled = selected.filter(({ enabled }) => !enabled);
    const found =
      disabled.length < selected.length ? await surveyAccounts(context, reach, email) : [];

    const sites = await withoutLocked([...found, ...disabled.map(notChecked)], context);
    const steps = sites.flatMap((place) => place.steps);
    const plan = await planChangeRollout(context, {
      title: `Offboard ${email}`,
      sites,
      pace: { ...pace, max_failures: pace.max_failures ?? steps.length },
    });
    if (
      steps.length === 0 &&
      !sites.some(({ skipped }) => skipped.some(({ alreadyRight }) => alreadyRight))
    ) {
      plan.warnings?.push(
        `No account of ${email} was found that can be ended. Check the spelling.`,
      );
    }
    plan.warnings?.push(NEVER_CHECKED);
    return plan;
  },
});

async function surveyAccounts(
  context: FleetContext,
  reach: Parameters<typeof surveyConsoles>[1],
  email: string,
): Promise<SitePlan[]> {
  const nameMatches = new NameMatches();
  const admins = await surveyConsoles(context, reach, (place) =>
    planAdminRemovals(place, email, context.selection, nameMatches),
  );
  const doors = await surveyConsoles(context, { ...reach, needs: onAccess.needs }, (place) =>
    planDoorRevocations(place, email, nameMatches),
  );
  return mergeByPlace([...doors, ...admins, ...nameMatches.plans()]);
}

/** Disabling a controller here ends nobody's account on it. */
function notChecked(controller: Controller): SitePlan {
  const { name } = controller;
  const reason = `It is disabled, so it was not checked. Enable it with \`unifi controller update ${name} --enabled\`.`;
  return { ...blankPlan({ controller }), skipped: [{ name, reason, code: 'unsupported' }] };
}

/** A place that another rollout holds is named, and does not keep the leaver's access open elsewhere. */
async function withoutLocked(plans: SitePlan[], context: Context): Promise<SitePlan[]> {
  const conflictAt = await lockConflicts((await context.store()).read);
  return plans.map((plan) => {
    const conflict = plan.steps.length > 0 && conflictAt(plan);
    if (!conflict) return plan;
    const { message: reason, code } = conflict;
    return { ...plan, steps: [], skipped: [...plan.skipped, { name: plan.label, reason, code }] };
  });
}

/** Several surveys may have something to say of one console. */
function mergeByPlace(plans: SitePlan[]): SitePlan[] {
  return [...groupBy(plans, idOfKey).values()].flatMap(([first, ...others]) =>
    first ? { ...first, skipped: [first, ...others].flatMap(({ skipped }) => skipped) } : [],
  );
}
