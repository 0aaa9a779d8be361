import { defineTool } from '../../tool/tool.ts';
import { UnifiError } from '../../util/errors.ts';
import { checkTimes, common, optionsOf, paceInputs, rolloutId } from './inputs.ts';
import { launch, openRollout, stillRunning } from './launch.ts';
import { hasEnded, isLive, type Rollout, shortId } from './model.ts';
import { draftOf, planRollout } from './plan.ts';
import { endRollout, readRollout } from './records.ts';
import { planReversals } from './reversals.ts';
import { exitCodeOf, findRollout } from './status.ts';

export const undoRollout = defineTool({
  ...common,
  name: 'undo_rollout',
  description:
    'Put back what a rollout changed, as a rollout of its own. ' +
    'Whatever has been changed again since is spared. Upgrades and restarts cannot be undone.',
  tags: ['revert', 'roll back', 'restore', 'password', 'Wi-Fi'],
  target: 'none',
  input: { rollout_id: rolloutId, ...paceInputs(0) },
  check: checkTimes,
  async plan(input, context) {
    const rollout = await findRollout(context, input.rollout_id);
    requireUndoable(rollout);
    const id = shortId(rollout.id);
    const { tier = 'destructive' } = rollout.terms;
    const terms = optionsOf(`Undo rollout ${id}`, input, { undoes: rollout.id, tier });
    const sites = await planReversals(context, rollout, input);
    const plan = await planRollout(context, { kind: 'undo', terms, sites }, input);
    const missed = sites.filter(({ skipped }) =>
      skipped.some(({ code }) => code && code !== 'conflict'),
    );
    if (plan.steps.length === 0) {
      if (rollout.state === 'queued') throw notStarted(id);
      // With a warning, `undo` keeps the rollout as the latest change, to be tried again.
      plan.warnings = missed.map(
        ({ label }) => `${label} could not be read, so it was not put back.`,
      );
    } else if (!hasEnded(rollout)) {
      plan.warnings?.push(`Rollout ${id} is unfinished, and this aborts it.`);
    }
    return { ...plan, tier, undoes: rollout.id };
  },
  async apply(plan, context) {
    const draft = draftOf(plan);
    const id = draft.terms.undoes ?? '';
    const claim = await openRollout(context, draft, async (writer) => {
      const original = await readRollout(writer, id);
      requireUndoable(original);
      const detail = `Undone by rollout ${shortId(context.callId)}.`;
      if (!hasEnded(original)) await endRollout(writer, id, 'aborted', detail);
    });
    return launch(context, claim);
  },
  exitCode: exitCodeOf,
  undo: 'Make the change again instead.',
});

function notStarted(id: string): UnifiError {
  return new UnifiError('conflict', `Rollout ${id} has not started, so there is nothing to undo.`, {
    hint: `Cancel it with \`unifi rollout abort ${id}\`.`,
  });
}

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
      hint: 'Make the change again instead.',
    });
  }
  if (isLive(rollout)) throw stillRunning(rollout.id);
}
