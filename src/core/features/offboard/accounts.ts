// Finds one person's accounts on a console, and plans the call that ends each.
import { runsNetwork, type Site, targetOfSite } from '../../fleet/model.ts';
import { keyOf } from '../../fleet/place-key.ts';
import { Selector, type SweepRequest } from '../../fleet/selection.ts';
import { planCall } from '../../pipeline/index.ts';
import { type AccessContext, withAccess } from '../../products/access/api.ts';
import { isVisitOver, readUsers, readVisitors, withEmail } from '../../products/access/people.ts';
import type { ConsoleContext } from '../../tool/context.ts';
import { consoleAdmins } from '../../unifi/extras.ts';
import { UnifiError } from '../../util/errors.ts';
import type { JsonObject } from '../../util/values.ts';
import { type RolloutCall, stepsOf } from '../rollout/call-step.ts';
import { requireTool } from '../rollout/caller.ts';
import { siteErrorOf } from '../rollout/failures.ts';
import type { SiteSurvey } from '../rollout/survey.ts';
import type { NameMatches } from './name-matches.ts';

type AccountSurvey = SiteSurvey & { site?: Site };

const DEACTIVATE = 'deactivate_access_user';
const CANCEL_VISIT = 'cancel_access_visitor';
const NOTHING = { steps: [], skipped: [] };

export async function planDoorRevocations(
  place: ConsoleContext,
  email: string,
  nameMatches: NameMatches,
): Promise<AccountSurvey[]> {
  const context = await withAccess(place);
  return reportingFailure(place, 'Access users and visitors', async () => {
    await requireTool(context, DEACTIVATE);
    const everyone = await readUsers(context);
    const users = withEmail(everyone, email);
    nameMatches.learnNames(users);
    const active = everyone.filter(({ status }) => status !== 'deactivated');
    nameMatches.consider(place.console, 'An Access user', active);
    const calls = [];
    for (const { id } of users) {
      calls.push({
        ...(await planCall(place, DEACTIVATE, { user: id }, keyOf(place))),
        revokesAccess: true,
      });
    }
    const visits = await planVisitCancellations(context, email, nameMatches);
    const done = {
      name: email,
      reason: 'The Access user is deactivated already.',
      alreadyRight: true,
    };
    const isDone = calls.some(({ preview }) => preview.changes.length === 0);
    return [
      {
        steps: stepsOf([...calls, ...visits.calls]),
        skipped: [...(isDone ? [done] : []), ...visits.skipped],
      },
    ];
  });
}

/** A failure here is reported, and does not keep the person's Access user active. */
async function planVisitCancellations(
  context: AccessContext,
  email: string,
  nameMatches: NameMatches,
) {
  const calls: RolloutCall[] = [];
  const skipped: SiteSurvey['skipped'] = [];
  try {
    // Someone who has come and gone may be able to come back until the visit's end.
    const passes = (await readVisitors(context)).filter(
      (visit) =>
        !isVisitOver(visit) ||
        (visit.status !== 'cancelled' && Date.parse(visit.ends_at ?? '') > Date.now()),
    );
    const theirs = withEmail(passes, email);
    nameMatches.learnNames(theirs);
    nameMatches.consider(context.console, 'A visitor pass', passes);
    for (const { id } of theirs) {
      await requireTool(context, CANCEL_VISIT);
      const planned = await planCall(context, CANCEL_VISIT, { visitor: id }, keyOf(context));
      calls.push({ ...planned, revokesAccess: true });
    }
  } catch (error) {
    const { code, message } = siteErrorOf(error, context.signal);
    skipped.push({ name: email, reason: `${message} A visitor pass may be left.`, code });
  }
  return { calls, skipped };
}

export function planAdminRemovals(
  place: ConsoleContext,
  email: string,
  selection: SweepRequest,
  nameMatches: NameMatches,
): Promise<AccountSurvey[]> {
  const { api, console } = place;
  const leftOver = (reason: string): AccountSurvey => ({
    steps: [],
    skipped: [{ name: email, reason, code: 'unsupported' }],
  });
  return reportingFailure(place, 'admins', async () => {
    if (!runsNetwork(console)) {
      return [
        leftOver(
          "It does not run Network, so its admins were not checked. See the console's own settings.",
        ),
      ];
    }
    // An account that was made by hand may have the address as its name.
    const admins = (await consoleAdmins(api)).filter((admin) =>
      [admin.email, admin.name].some((one) => one?.toLowerCase() === email.toLowerCase()),
    );
    if (admins.length === 0) return [NOTHING];
    nameMatches.learnNames(admins);
    if ((await api.capabilities()).platform !== 'self-hosted') {
      return [
        leftOver(
          `${email} is still an admin. UniFi OS has no API to remove one, so do it in the console's own settings.`,
        ),
      ];
    }

    const fleet = (await place.fleet()).within({ signal: place.signal });
    const sites = await fleet.refreshSites(console);
    const selector = new Selector(fleet, selection);
    const selected = selector.sites(console);
    if (admins.some(({ everywhere }) => everywhere)) {
      const [site] = selected;
      return site && selected.length === sites.length
        ? planRemoval(place, site, { email, super_admin: true })
        : [leftOver(`${email} is still a super admin, of sites that were not selected too.`)];
    }
    const plans: AccountSurvey[] = [NOTHING];
    for (const shortName of new Set(
      admins.flatMap(({ roles }) => roles.map((role) => role.shortName)),
    )) {
      const site = sites.find((one) => one.shortName === shortName);
      if (site && selected.includes(site))
        plans.push(...(await planRemoval(place, site, { email })));
      else if (!site)
        plans.push(
          leftOver(`${email} is still an admin of a site that the stored login cannot see.`),
        );
    }
    return plans;
  });
}

async function planRemoval(
  place: ConsoleContext,
  site: Site,
  input: JsonObject,
): Promise<AccountSurvey[]> {
  const target = targetOfSite(site);
  try {
    const planned = await planCall(place, 'remove_admin', input, keyOf(target));
    return [{ site, steps: stepsOf([{ ...planned, revokesAccess: true }]), skipped: [] }];
  } catch (error) {
    const { code, message } = siteErrorOf(error, place.signal);
    return [
      {
        site,
        steps: [],
        skipped: [
          { name: String(input.email), reason: `The admin cannot be removed. ${message}`, code },
        ],
      },
    ];
  }
}

/** Says which of the two products went unchecked, since the other may have been. */
async function reportingFailure(
  place: ConsoleContext,
  name: string,
  survey: () => Promise<AccountSurvey[]>,
) {
  try {
    return await survey();
  } catch (error) {
    const { code, message } = siteErrorOf(error, place.signal);
    throw new UnifiError(code, `${message} Its ${name} were not checked.`, { cause: error });
  }
}
