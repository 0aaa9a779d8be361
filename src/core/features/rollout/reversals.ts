// Plans the undo of a rollout: at each site, the journaled reversal of each step, last first.
import pLimit from 'p-limit';
import { openJournal, planCall } from '../../pipeline/index.ts';
import { SWEEP_CONCURRENCY } from '../../platform/settings/fleet.ts';
import { UNDO_RETENTION } from '../../platform/settings/undo.ts';
import { vaultService } from '../../platform/store/vault.ts';
import type { Context, ConsoleContext } from '../../tool/context.ts';
import { hasCode } from '../../util/errors.ts';
import { stepsOf, unplannedCall } from './call-step.ts';
import { placeFinder, requireTool } from './caller.ts';
import { siteErrorOf } from './failures.ts';
import type { Pace } from './inputs.ts';
import { marksOf } from './locks.ts';
import {
  mayBeApplied,
  type Omission,
  type PlannedStep,
  type Rollout,
  type RolloutStep,
  type SitePlan,
  type SiteWork,
  titleOfSite,
} from './model.ts';
import { readSites } from './records.ts';
import { openSecret } from './secrets.ts';
import { siteTimeZone } from './site-time-zone.ts';
import { blankPlan } from './survey.ts';
import { UPDATE_WIFI } from './wifi.ts';
import { SITE_ZONE } from './window.ts';

const EXPIRED = `What it replaced is no longer kept: see ${UNDO_RETENTION.name}.`;

export async function planReversals(
  context: Context,
  { id }: Rollout,
  { timezone }: Pace,
): Promise<SitePlan[]> {
  const fleet = await context.fleet();
  const find = placeFinder(fleet);
  const timeZoneOf = timezone === SITE_ZONE ? siteTimeZone() : undefined;
  const all = await readSites((await context.store()).read, id);
  const touched = all.filter(({ steps }) => steps.some(mayBeApplied));
  let done = 0;
  return pLimit(context.settings.get(SWEEP_CONCURRENCY)).map(touched, async (work) => {
    const target = find(work);
    if (!target)
      return missed(work, { reason: 'The site is gone, or out of reach.', code: 'not_found' });

    try {
      const place = { ...context, ...target, api: await fleet.api(target.console) };
      const reversals = await reverseSite(place, work);
      const zone = timeZoneOf && (work.timezone ?? (await timeZoneOf(place)));
      return {
        ...blankPlan(target),
        marks: marksOf(target, null),
        timezone: zone ?? null,
        ...reversals,
      };
    } catch (error) {
      // The caller's own lack of a right is no fault of one site's.
      if (hasCode(error, 'forbidden') && error.status === undefined) throw error;
      const { code, message } = siteErrorOf(error, context.signal);
      return missed(work, { reason: message, code });
    } finally {
      context.progress({ done: ++done, total: touched.length });
    }
  });
}

function missed(work: SiteWork, why: Omit<Omission, 'name'>): SitePlan {
  const label = titleOfSite(work);
  return { ...work, label, marks: [], wave: null, steps: [], skipped: [{ name: label, ...why }] };
}

async function reverseSite(place: ConsoleContext, work: SiteWork) {
  const steps: PlannedStep[] = [];
  const skipped: Omission[] = [];
  for (const step of work.steps.filter(mayBeApplied).toReversed()) {
    const found =
      (await storedReversal(place, step)) ?? (await reverseStep(place, step, steps.length === 0));
    if ('change' in found) steps.push({ ...found, stage: steps.length });
    else skipped.push({ name: step.change.name, ...found });
  }
  return { steps, skipped };
}

async function reverseStep(
  place: ConsoleContext,
  { call_id, change }: RolloutStep,
  isFirst: boolean,
): Promise<PlannedStep | Omit<Omission, 'name'>> {
  const row = await (await openJournal(place)).find(call_id ?? '');
  if (!row || row.expires_at <= Date.now()) return { reason: EXPIRED };
  const alreadyBack = { reason: 'It is as it was before.', alreadyRight: true };
  if (row.undone_by || row.state === 'failed') return alreadyBack;
  if (change.call?.reversible === false) return { reason: 'It cannot be undone.' };

  // A later reversal may become possible, or plan otherwise, once those before it are applied.
  const inItsTurn = unplannedCall('undo', { call_id });
  try {
    const planned = await planCall(place, 'undo', { call_id });
    return stepsOf([isFirst ? planned : { ...planned, call: inItsTurn }])[0] ?? alreadyBack;
  } catch (error) {
    if (!hasCode(error, 'conflict', 'invalid_input')) throw error;
    if (isFirst) return { reason: error.message, code: 'conflict' };
    const changes = [{ summary: `Undo "${change.summary}"`, target: { name: change.name } }];
    return (
      stepsOf([{ call: inItsTurn, preview: { changes, warnings: [] }, reversible: true }])[0] ??
      alreadyBack
    );
  }
}

/** 0.1.0 kept the old passphrase beside the step, and not in the journal. */
async function storedReversal(
  place: ConsoleContext,
  step: RolloutStep,
): Promise<PlannedStep | undefined> {
  const { name, data, call } = step.change;
  if (call) return undefined;
  const [{ read }, vault] = [await place.store(), await place.runtime.use(vaultService)];
  const secret = await openSecret(read, vault, { ...step, holds: 'before' });
  if (!secret) return undefined;
  await requireTool(place, UPDATE_WIFI);
  return {
    stage: 0,
    change: { name, summary: `Put back the passphrase of ${name}`, data },
    secret,
  };
}
