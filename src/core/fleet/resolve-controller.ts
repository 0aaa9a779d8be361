import { ambiguous, noSuch } from '../util/choose.ts';
import { UnifiError } from '../util/errors.ts';
import type { Fleet } from './fleet.ts';
import { consoleName, type Controller, type Target, titleOf } from './model.ts';
import { knownAs, matchConsoles, matchesSite, sameWords } from './names.ts';
import type { TargetRequest } from './target-request.ts';

/** The argument, else the selection, else what a stored name implies, else the default. */
export function chooseController(fleet: Fleet, wanted: TargetRequest): Target {
  if (wanted.controller !== undefined) return suitable(fleet.named(wanted.controller), wanted);

  const fits = (controller: Controller) => !wanted.cloudOnly || controller.type === 'cloud';
  const candidates = fleet.controllers().filter((one) => one.enabled && fits(one));
  const holders = holdersOfName(fleet, candidates, wanted);
  if (wanted.selected !== undefined) {
    const selected = fleet.named(wanted.selected);
    // A read may use another controller if the name exists only there. A write may not.
    const elsewhere = holders.length === 1 && holders[0] !== selected.controller;
    if (wanted.writing || (fits(selected.controller) && !elsewhere)) {
      return suitable(selected, wanted);
    }
  }

  const possible = holders.length > 0 ? holders : candidates;
  const [only, another] = possible;
  if (!only) throw noControllers(fleet, wanted.cloudOnly);
  if (!another) return { controller: only };
  const usual = fleet.defaultController;
  if (usual && possible.includes(usual) && !wanted.writing) return { controller: usual };
  const name = wanted.console ?? wanted.site;
  if (name !== undefined && holders.length === 0) throw notKnown(fleet, candidates, wanted, name);
  const choosers = wanted.kind === 'site' && !wanted.site ? '--site, --controller' : '--controller';
  const all = wanted.canSweep ? ', or ask them all with --all-controllers' : '';
  throw ambiguous(
    'More than one controller could be meant',
    possible.map((controller) => controller.name),
    wanted.writing
      ? 'A change never guesses its target: choose with --controller.'
      : `Choose with ${choosers} or \`unifi controller use\`${all}.`,
  );
}

function notKnown(fleet: Fleet, candidates: Controller[], wanted: TargetRequest, name: string) {
  const consoles = candidates.flatMap((controller) => fleet.consoles(controller));
  const { message, hint = '' } =
    wanted.console === undefined
      ? noSuch('known site', name, consoles.flatMap((one) => fleet.sites(one)).map(knownAs))
      : noSuch(
          'known console',
          name,
          consoles.flatMap((one) => consoleName(one) ?? []),
        );
  return new UnifiError('not_found', message, {
    hint: `${hint} If it is new, name its controller with --controller.`,
  });
}

/** The controllers that are known to have the named site or console. */
function holdersOfName(
  fleet: Fleet,
  candidates: Controller[],
  wanted: TargetRequest,
): Controller[] {
  const { console, site } = wanted;
  if (console === undefined && site === undefined) return [];
  const consolesOf = (controller: Controller) =>
    console === undefined
      ? fleet.consoles(controller)
      : matchConsoles(fleet.consoles(controller), console);

  return candidates.filter((controller) => {
    if (site === undefined) return consolesOf(controller).length > 0;
    const sites = consolesOf(controller).flatMap((one) => fleet.sites(one));
    if (sites.length > 0) return sites.some((one) => matchesSite(one, site));
    return console === undefined ? likelyHas(controller, site) : consolesOf(controller).length > 0;
  });
}

/**
 * A controller that was never listed probably has the default site, or one named after the
 * controller.
 */
export function likelyHas(controller: Controller, site: string): boolean {
  return DEFAULT_SITE_NAMES.test(site) || sameWords(site, controller.name);
}

/** The default site's UUID is the same on unrelated consoles. */
const DEFAULT_SITE_NAMES = /^(default|88f7af54-98f8-306a-a1c7-c9349722b1f6)$/i;

function suitable(target: Target, { cloudOnly }: TargetRequest): Target {
  if (!cloudOnly || target.controller.type === 'cloud') return target;
  throw new UnifiError('invalid_input', `${titleOf(target)} is not a cloud account.`, {
    hint: 'This works through the UniFi cloud. Choose an account with --controller.',
  });
}

export function noControllers(fleet: Fleet, cloudOnly = false): UnifiError {
  const what = cloudOnly ? 'cloud account' : 'controller';
  if (fleet.limited) {
    return new UnifiError(
      'not_found',
      fleet.unmatchedScope ?? `This token covers no enabled ${what}.`,
      {
        hint: "Ask a fleet-admin to check the token's labels against `unifi fleet sites`.",
      },
    );
  }
  return new UnifiError('not_found', `No ${what} is set up.`, {
    hint: 'Run `unifi controller add`, or set UNIFI_API_KEY. To look around first, add --demo.',
  });
}
