// The entry point for rolling out planned calls: any tools, and a different set for each site.
import type { Context } from '../../tool/context.ts';
import { optInModuleOf } from '../../tool/opt-in.ts';
import type { Plan } from '../../tool/plan.ts';
import type { Reversing, Undoable } from '../../tool/undo.ts';
import { invalid } from '../../util/errors.ts';
import { refusalOfTool } from './caller.ts';
import { type ChangePace, optionsOf } from './inputs.ts';
import { launch, openRollout } from './launch.ts';
import type { Rollout, RolloutKind, RolloutOptions, SitePlan, StepChange } from './model.ts';
import { draftOf, planRollout, type RolloutDraft } from './plan.ts';
import { exitCodeOf } from './status.ts';

interface ChangeRollout {
  title: string;
  /** From `surveySites`, with steps from `stepsOf`. */
  sites: SitePlan[];
  pace: ChangePace;
  kind?: RolloutKind;
  options?: Partial<RolloutOptions>;
}

export async function planChangeRollout(
  context: Context,
  { title, sites, pace, kind = 'change', options }: ChangeRollout,
): Promise<Plan<RolloutDraft>> {
  const on_failure = await onFailureOf(context, sites, pace.on_failure);
  const opt_in_module = optInModuleOf(
    sites.flatMap(({ steps }) => steps.map(({ change }) => change.call?.tool)),
  );
  const terms = optionsOf(title, pace, { on_failure, opt_in_module, ...options });
  return planRollout(context, { kind, terms, sites }, pace);
}

async function onFailureOf(context: Context, sites: SitePlan[], asked: ChangePace['on_failure']) {
  const steps = sites.flatMap((site) => site.steps);
  if (asked === 'halt' || steps.length === 0) return 'halt';
  const obstacle = steps.some(({ change }) => change.call?.reversible)
    ? await refusalOfTool(context, 'undo')
    : invalid('This change cannot be undone, so it cannot be reverted.', 'Leave out --on-failure.');
  if (asked === 'revert' && obstacle) throw obstacle;
  // Putting back a passphrase or an admin would let in whoever was being shut out.
  const revokesAccess = steps.some((step) => step.revokesAccess);
  return asked ?? (obstacle || revokesAccess ? 'halt' : 'revert');
}

async function sentNothing(rolloutId: string, context: Context): Promise<boolean> {
  const { read } = await context.store();
  const rollout = await read
    .selectFrom('rollouts')
    .select('state')
    .where('id', '=', rolloutId)
    .executeTakeFirst();
  // One that is waiting or running may yet send something, so `undo` must not look past it.
  if (rollout?.state === 'queued' || rollout?.state === 'running') return false;
  const sent = await read
    .selectFrom('rollout_steps')
    .select('number')
    .where('rollout_id', '=', rolloutId)
    .where('sent_at', 'is not', null)
    .limit(1)
    .executeTakeFirst();
  return sent === undefined;
}

/** What a bare `undo` does after the rollout: it reverses it, with the same soak. */
export function reversalOf(
  { id, kind, terms }: Pick<Rollout, 'id' | 'kind' | 'terms'>,
  sites: { steps: { change: StepChange }[] }[],
): Reversing {
  if (kind === 'upgrade') return 'A controller installs only the firmware that it offers.';
  if (kind === 'undo') return 'Make the change again instead.';
  const isReversible =
    kind === 'rotate-wifi' ||
    sites.some(({ steps }) => steps.some(({ change }) => change.call?.reversible));
  if (!isReversible) return 'None of its steps can be taken back.';
  return { tool: 'undo_rollout', input: { rollout_id: id, soak_seconds: terms.soak_seconds } };
}

/** The rest of a tool whose `plan` makes a rollout's plan. Spread it into the definition. */
export const runsAsRollout = {
  apply: async (plan: Plan<RolloutDraft>, context: Context) =>
    launch(context, await openRollout(context, draftOf(plan))),
  exitCode: exitCodeOf,
  undo: {
    reverse: (plan, { callId }) =>
      reversalOf({ id: callId, ...draftOf(plan) }, draftOf(plan).sites),
    sentNothing,
  } satisfies Undoable<Context, unknown, unknown, RolloutDraft>,
};
