// The one policy that decides whether a planned change may go ahead.
import type { Call } from './call-state.ts';
import type { PlannedChange } from './plan.ts';

/** `await approval`: nobody can be asked now, so the call ends and hands back its plan. */
export type Decision = 'allow' | 'ask' | 'await approval';

export function decide({ caller, controls, request }: Call, change: PlannedChange): Decision {
  // A part of a change that was confirmed as a whole.
  if (request.confirmedTier) return 'allow';

  if (caller.channel === 'cli') {
    if (controls.confirm) return 'allow';
    return caller.ask ? 'ask' : 'await approval';
  }

  // Over MCP, `confirm` comes from a model. A change to many sites must have been previewed, and
  // a destructive one is put to the person too, where the client can ask.
  if (!controls.confirm) return 'await approval';
  if (change.acting?.tool.impact === 'many-sites' && !controls.plan_id) return 'await approval';
  return caller.ask && isDestructive(change) ? 'ask' : 'allow';
}

/** Whether a person at a terminal must type the target's name, and not just answer yes. */
export function needsTypedAnswer(change: PlannedChange): boolean {
  return isDestructive(change) || change.acting?.tool.impact === 'data-loss';
}

function isDestructive({ tier, plan }: PlannedChange): boolean {
  return tier === 'destructive' || (plan.risks ?? []).length > 0;
}
