// Puts a failing site back, by undoing its steps from the journal, last first.
import { openJournal } from '../../pipeline/index.ts';
import type { Verification } from '../../tool/plan.ts';
import { unplannedCall } from './call-step.ts';
import { describeMismatch, restoreByHand, siteErrorOf } from './failures.ts';
import { failedSteps, mayBeApplied, type RolloutStep, type SiteWork, storable } from './model.ts';
import type { StepParts } from './steps.ts';

type RevertParts = Pick<StepParts, 'rolloutStore' | 'caller' | 'signal'>;

export async function revertSite(parts: RevertParts, site: SiteWork): Promise<void> {
  const { rolloutStore } = parts;
  const steps = site.steps.filter((step) => mayBeApplied(step) && step.change.call?.reversible);
  const cause = failedSteps(site)[0]?.detail ?? `The site got worse: ${site.regression ?? ''}.`;
  // Recorded first: a resume that found the site healthy again would take the steps for applied.
  for (const step of steps.filter(({ state }) => state !== 'reverting')) {
    await rolloutStore.updateStep(step, { state: 'reverting', detail: storable(cause) });
  }

  let problem: string | undefined;
  for (const step of steps.toReversed()) {
    // Earlier steps may be what keeps a later one safe, so they stay if that one does.
    problem ??= await undoStep(parts, step);
    const left = steps.filter(({ state }) => state !== 'reverted');
    const outcome = problem
      ? `It could not be put back: ${problem} ${restoreByHand(left)}.`
      : 'It was put back.';
    await rolloutStore.updateStep(step, {
      state: problem ? 'failed' : 'reverted',
      detail: storable(`${step.detail?.slice(0, 300) ?? ''} ${outcome}`),
    });
  }
}

/** Gives the reason if it failed. */
async function undoStep({ caller, signal }: RevertParts, { call_id }: RolloutStep) {
  const journal = await openJournal(await caller.context('undo'));
  const row = await journal.find(call_id ?? '');
  if (row && (row.undone_by || row.state === 'failed')) return undefined;
  try {
    const result = await caller.apply(unplannedCall('undo', { call_id }));
    const verification = result.verification as Verification | undefined;
    return verification?.status === 'mismatch' ? describeMismatch(verification) : undefined;
  } catch (error) {
    return siteErrorOf(error, signal).message;
  }
}
