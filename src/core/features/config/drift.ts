// Compares every selected site with the files.
import { placeOf, type Site, targetOfSite } from '../../fleet/model.ts';
import { mayReadSecrets } from '../../tool/attendance.ts';
import type { FleetContext } from '../../tool/context.ts';
import { sweepTargets } from '../../tool/sweep-targets.ts';
import { openLiveSite } from './live.ts';
import { ConfigProblems } from './problems.ts';
import { diffSite } from './site-diff.ts';
import { type ConfigStandard, noSiteSelected } from './standard.ts';

interface DriftOptions {
  prune: boolean;
  secrets?: Record<string, string> | undefined;
}

/** The sites that the files select and that answered, each with how it differs. */
export async function diffSites(
  context: FleetContext,
  standard: ConfigStandard,
  options: DriftOptions,
) {
  const fleet = await context.fleet();
  // A comparison would let someone who may not read a secret test guesses at it.
  const secrets = mayReadSecrets(context) ? options.secrets : undefined;
  const { answers, ...unanswered } = await sweepTargets(
    context,
    await standard.sweepRequest(context),
    { target: 'site' },
    async ({ site }, signal) => {
      const problems = new ConfigProblems();
      const wanted = standard.wantedAt(site as Site, problems, secrets);
      if (!wanted) return [];
      problems.throwIfAny();
      const target = targetOfSite(site as Site);
      const api = await fleet.within({ signal }).api(target.console);
      const live = openLiveSite({ ...context, ...target, signal, api });
      // Only these are kept, since the live objects of a whole fleet would not fit in memory.
      const { differences, omissions, uncompared } = await diffSite(live, wanted, options);
      return [{ target, differences, omissions, uncompared }];
    },
  );
  return { compared: answers.flat(), ...unanswered };
}

export async function findDrift(
  context: FleetContext,
  standard: ConfigStandard,
  options: DriftOptions,
) {
  const fleet = await context.fleet();
  const { compared, errors } = await diffSites(context, standard, options);
  const sites = compared.map(({ target, ...diff }) => {
    return { place: { ...placeOf(target), site: target.site.name }, ...diff };
  });
  const failed = new Set(errors.map(({ controller }) => controller));
  const unmatched = standard.unmatched(fleet, context.selection, failed);
  if (sites.length + errors.length + unmatched.length === 0) throw noSiteSelected();

  const omissions = sites.flatMap(({ place, omissions }) =>
    omissions.map((one) => ({ ...place, ...one })),
  );
  const unchecked = [
    ...errors,
    ...unmatched.map(({ message, ...place }) => ({ ...place, code: 'not_found', message })),
    ...omissions.flatMap(({ section, name, reason, code, ...place }) => {
      const what = name === null ? section : `${section}: ${name}`;
      return code ? [{ ...place, code, message: `${what} was not checked. ${reason}` }] : [];
    }),
  ];
  return {
    differences: sites.flatMap(({ place, differences }) =>
      differences.map((one) => ({ ...place, ...one })),
    ),
    sites: {
      checked: sites.length,
      drifted: sites.filter(({ differences }) => differences.length > 0).length,
    },
    skipped: omissions.filter(({ code }) => !code),
    uncompared: sites.flatMap(({ place, uncompared }) =>
      uncompared.map((one) => ({ ...place, ...one })),
    ),
    errors: unchecked,
  };
}
