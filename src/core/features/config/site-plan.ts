// Plans a site's operations as the steps of a rollout.
import { keyOf } from '../../fleet/place-key.ts';
import { planCall } from '../../pipeline/index.ts';
import type { SiteContext } from '../../tool/context.ts';
import { hasCode } from '../../util/errors.ts';
import { type RolloutCall, stepsOf, unplannedCall } from '../rollout/call-step.ts';
import type { SiteSurvey } from '../rollout/survey.ts';
import { type ConfigOperation, operationsOf, prerequisitesOf } from './operations.ts';
import { referredResources } from './sections.ts';
import type { ConfigOmission, SiteDiff } from './site-diff.ts';

/** More deletions than this, and than this share of a site's listed objects, need a flag. */
const MASS_DELETION = { count: 2, share: 0.3 };

export interface ConfigSitePlan extends SiteSurvey {
  /** Faults in what was asked, such as a missing secret. Nothing may be applied anywhere. */
  problems: string[];
}

/** `place` is the site's own context, and not that of a `LiveSite`, whose reads are cached. */
export async function planSite(
  place: SiteContext,
  diff: SiteDiff,
  { allowMassDelete = false } = {},
): Promise<ConfigSitePlan> {
  const operations = await operationsOf(diff);
  const problems = [
    ...operations.flatMap(({ missingSecrets = [], name, source }) =>
      missingSecrets.map((secret) => {
        return `${source ? `${source}: ` : ''}${name} needs its secret, and ${secret} is not set.`;
      }),
    ),
    ...(allowMassDelete ? [] : massDeletion(place, diff)),
  ];
  if (problems.length > 0) return { steps: [], skipped: [], problems };

  const omissions = [...diff.omissions];
  const calls = new Map<ConfigOperation, RolloutCall>();
  for (const operation of operations) {
    try {
      calls.set(operation, await callOf(place, operation, calls));
    } catch (error) {
      if (!hasCode(error, 'unsupported', 'conflict', 'not_found', 'invalid_input')) throw error;
      const { section, name, source } = operation;
      const reason = source ? `${source}: ${error.message}` : error.message;
      omissions.push({ section: section.name, name, reason, code: error.code });
    }
  }

  const skipped = [
    ...omissions.map(({ section, name, reason, code }) => {
      return {
        name: name === null ? section : `${section}: ${name}`,
        reason,
        ...(code && { code }),
      };
    }),
    ...diff.uncompared.map(({ section, name, field, reference }) => ({
      name: `${section}: ${name}`,
      reason: `${field} is left as it is, since ${reference} is not set.`,
    })),
  ];
  if (!omissions.some((omission) => holdsBackSite(omission, diff))) {
    return { steps: stepsOf([...calls.values()]), skipped, problems };
  }
  const reason = 'Nothing is changed at this site until the entries named here can be applied.';
  return { steps: [], skipped: [...skipped, { name: 'everything else', reason }], problems };
}

/** The other entries were written to go with this one, and may be unsafe without it. */
function holdsBackSite({ section, name, code }: ConfigOmission, { sections }: SiteDiff): boolean {
  const own = sections.find((one) => one.section.name === section)?.section;
  if (!own || name === null || code === undefined) return false;
  // Sites differ in their hardware and version, and so in what they can take.
  const isBeyondSite = code === 'unsupported' || (code === 'not_found' && !own.spec.create);
  return own.resource.ordered === true || !isBeyondSite;
}

function massDeletion({ site }: SiteContext, { sections }: SiteDiff): string[] {
  const deleted = sections.flatMap(({ deletions }) => deletions).length;
  if (deleted <= MASS_DELETION.count) return [];
  const existing = sections
    .filter(({ section }) => section.spec.remove)
    .flatMap(({ live }) => live.objects.filter((object) => !object.builtIn())).length;
  if (deleted <= existing * MASS_DELETION.share) return [];
  return [
    `${site.console.controller.name}/${site.name} would lose ${deleted} of its ${existing} objects in these sections. If that is meant, add --allow-mass-delete.`,
  ];
}

async function callOf(
  place: SiteContext,
  operation: ConfigOperation,
  earlier: Map<ConfigOperation, RolloutCall>,
): Promise<RolloutCall> {
  const { tool, input, verb, section } = operation;
  const before = [...earlier.keys()];
  const dependsOn = prerequisitesOf(operation, before).flatMap(
    (one) => earlier.get(one)?.call.id ?? [],
  );
  try {
    // Even one that must wait is tried now, so that a fault in it shows before anything is changed.
    const planned = await planCall(place, tool, input, keyOf(place));
    if (dependsOn.length > 0) return inItsTurn(place, operation, dependsOn);
    // Earlier steps alter what these are planned from: a rule's neighbours, an object's users.
    const shifts = verb === 'Delete' || (section.resource.ordered && verb !== 'Update');
    if (!shifts || before.length === 0) return planned;
    return { ...planned, call: unplannedCall(tool, input, place) };
  } catch (error) {
    const namesWhatIsToCome = dependsOn.length > 0 && hasCode(error, 'not_found');
    const mayBeUnblocked =
      hasCode(error, 'conflict', 'not_found', 'invalid_input') &&
      before.some((other) => mayUnblock(other, operation));
    if (namesWhatIsToCome || mayBeUnblocked) return inItsTurn(place, operation, dependsOn);
    throw error;
  }
}

/** Whether a call that is refused now may be accepted once `earlier` has been applied. */
function mayUnblock(earlier: ConfigOperation, { verb, section, input }: ConfigOperation): boolean {
  const [own, other] = [section.resource, earlier.section.resource];
  // An object in use, or a rule's temporary copy.
  if (verb === 'Delete') return own === other || referredResources(other).includes(own.names[1]);
  if (verb === 'Move') return own === other;
  // A VLAN, subnet or port that another object gives up.
  if (own === other) return earlier.verb === 'Update';
  // An address that must lie in one of the site's subnets.
  const hasAddress = /\d+\.\d+\.\d+\.\d+/.test(JSON.stringify(input));
  return hasAddress && other.names[1] === 'networks' && !own.ordered;
}

function inItsTurn(
  place: SiteContext,
  operation: ConfigOperation,
  dependsOn: string[],
): RolloutCall {
  const { verb, section, name, tool, input, diff } = operation;
  const summary = `${verb} ${section.resource.nouns[0]} ${name}`;
  return {
    call: { ...unplannedCall(tool, input, place), dependsOn },
    preview: { changes: [{ summary, target: { name }, diff }], warnings: [] },
    reversible: true,
    revokesAccess: verb === 'Delete' && section.spec.remove?.revokesAccess === true,
  };
}
