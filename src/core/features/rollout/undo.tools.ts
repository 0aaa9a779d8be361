import { targetOfSite } from '../../fleet/model.ts';
import { UNDO_RETENTION } from '../../platform/settings/undo.ts';
import { vaultService } from '../../platform/store/vault.ts';
import type { Context } from '../../tool/context.ts';
import { defineTool } from '../../tool/tool.ts';
import { UnifiError } from '../../util/errors.ts';
import { requireTool, siteFinder } from './caller.ts';
import { checkWindow, common, paceInputs, rolloutId, termsOf } from './inputs.ts';
import { passphraseJob, type PassphraseRotation } from './jobs/wifi.ts';
import { launch, openRollout, stillRunning } from './launch.ts';
import { marksOf } from './locks.ts';
import { hasEnded, isLive, type Rollout, shortId, type SitePlan, wasTouched } from './model.ts';
import { draftOf, planRollout } from './plan.ts';
import { endRollout, readRollout, readSites } from './records.ts';
import { openSecret } from './secrets.ts';
import { exitCodeOf, findRollout } from './status.ts';
import { blankPlan } from './survey.ts';

interface Reversal extends PassphraseRotation {
  /** The number of the step that it reverses. */
  reverses: number;
}

export const undoRollout = defineTool({
  ...common,
  name: 'undo_rollout',
  description:
    'Put back the passphrases that a rollout changed, as a rollout of its own. ' +
    'A network whose passphrase has changed again since is skipped. Upgrades cannot be undone.',
  tags: ['revert', 'roll back', 'restore', 'password', 'Wi-Fi'],
  target: 'none',
  input: { rollout_id: rolloutId, ...paceInputs(0) },
  check: checkWindow,
  async plan(input, context) {
    const rollout = await findRollout(context, input.rollout_id);
    requireUndoable(rollout);
    await requireTool(context, passphraseJob.tool);
    const terms = termsOf(`Undo rollout ${shortId(rollout.id)}`, input, { undoes: rollout.id });
    const sites = await reversals(context, rollout);
    const plan = await planRollout(context, { kind: 'undo', terms, sites }, input);
    if (!hasEnded(rollout) && plan.steps.length > 0) {
      plan.warnings?.push(`Rollout ${shortId(rollout.id)} is unfinished, and this aborts it.`);
    }
    return { ...plan, undoes: rollout.id };
  },
  async apply(plan, context) {
    const draft = draftOf(plan);
    const id = draft.terms.undoes ?? '';
    const secrets = [];
    for (const { change } of draft.sites.flatMap(({ steps }) => steps)) {
      const before = await beforeImage(context, id, change.data.reverses);
      if (!before) throw new UnifiError('plan_changed', 'An old passphrase has just expired.');
      secrets.push(before);
    }
    const claim = await openRollout(context, draft, {
      secrets,
      async first(writer) {
        const original = await readRollout(writer, id);
        requireUndoable(original);
        const detail = `Undone by rollout ${shortId(context.callId)}.`;
        if (!hasEnded(original)) await endRollout(writer, original, 'aborted', detail);
      },
    });
    return launch(context, claim);
  },
  exitCode: exitCodeOf,
  undo: 'Make the change again instead.',
});

function requireUndoable(rollout: Rollout): void {
  const id = shortId(rollout.id);
  if (rollout.kind === 'upgrade') {
    throw new UnifiError(
      'unsupported',
      `Rollout ${id} upgraded firmware, which cannot be undone.`,
      {
        hint: 'A controller installs only what it offers. Downgrade a device from its own page there.',
      },
    );
  }
  if (rollout.kind === 'undo') {
    throw new UnifiError('unsupported', `Rollout ${id} is an undo, which cannot be undone.`, {
      hint: 'Set the passphrases again with `unifi fleet rotate-wifi`.',
    });
  }
  if (isLive(rollout)) throw stillRunning(rollout.id);
}

async function beforeImage(context: Context, rollout_id: string, number: number) {
  const [{ read }, vault] = [await context.store(), await context.runtime.use(vaultService)];
  return openSecret(read, vault, { rollout_id, number, holds: 'before' });
}

/** Every step that may have been sent. One that was not finds its old passphrase still there. */
async function reversals(context: Context, { id }: Rollout): Promise<SitePlan<Reversal>[]> {
  const find = siteFinder(await context.fleet());
  const plans: SitePlan<Reversal>[] = [];
  for (const work of (await readSites((await context.store()).read, id)).filter(wasTouched)) {
    const site = find(work);
    if (!site) {
      const nothing = {
        label: work.names.site ?? '',
        marks: [],
        wave: null,
        steps: [],
        skipped: [],
      };
      plans.push({ ...work, ...nothing, unreached: 'The site is gone, or out of reach.' });
      continue;
    }
    const target = targetOfSite(site);
    const plan = { ...blankPlan<Reversal>(target), marks: marksOf(target, null) };
    for (const { number, change } of work.steps.filter(({ sent_at }) => sent_at !== null)) {
      const { name } = change;
      if (await beforeImage(context, id, number)) {
        const data = { ...(change.data as PassphraseRotation), reverses: number };
        const summary = `Put back the passphrase of ${name}`;
        plan.steps.push({ stage: plan.steps.length, change: { name, summary, data } });
      } else {
        const reason = `Its old passphrase is no longer kept: see ${UNDO_RETENTION.name}.`;
        plan.skipped.push({ name, reason });
      }
    }
    plans.push(plan);
  }
  return plans;
}
