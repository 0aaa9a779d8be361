// The one policy that decides whether a planned change may go ahead.
import { channelCarriesSecrets, mayRunUnattended } from '../tool/attendance.ts';
import { canPrompt, isCommandLine } from '../tool/caller.ts';
import { UnifiError } from '../util/errors.ts';
import type { Call } from './call-state.ts';
import type { PlannedChange } from './plan.ts';

/**
 * - `unconfirmed`: the call ends and hands back its plan, for the caller to confirm.
 * - `await approval`: the call ends, and its plan is stored for a person to approve.
 */
export type Decision = 'allow' | 'ask' | 'unconfirmed' | 'await approval';

/** How a change came to be confirmed, as its audit records say. */
type Confirmation = 'flag' | 'prompt' | 'elicitation' | 'unattended' | 'approval' | 'parent';

function isPartOfConfirmedChange({ request, controls }: Call): boolean {
  return Boolean(request.confirmedTier ?? (request.parentId && controls.confirm));
}

/** Whether the caller's own yes only asks somebody else for theirs. */
export function needsSecondPerson(call: Call, { acting, plan }: PlannedChange): boolean {
  if (!call.principal.needsApproval || isPartOfConfirmedChange(call)) return false;
  // Two such people may decide each other's changes.
  return plan.steps.length > 0 && acting?.tool.impact !== 'approval';
}

export function confirmationOf(call: Call, wasAsked: boolean): Confirmation {
  if (isPartOfConfirmedChange(call)) return call.principal.approval ? 'approval' : 'parent';
  if (isCommandLine(call.caller)) return call.controls.confirm ? 'flag' : 'prompt';
  return wasAsked ? 'elicitation' : 'unattended';
}

export function decide(call: Call, change: PlannedChange): Decision {
  const { caller, controls } = call;
  if (isPartOfConfirmedChange(call)) return 'allow';

  if (caller.channel === 'cli') {
    if (controls.confirm) return 'allow';
    return caller.ask ? 'ask' : 'unconfirmed';
  }
  // Even `--confirm` answers a question there. An answer counts once, so a request that a proxy
  // repeats cannot repeat the change.
  if (caller.remote && caller.ask)
    return controls.confirm || canPrompt(caller) ? 'ask' : 'unconfirmed';
  return controls.confirm ? decideOverMcp(call, change) : 'unconfirmed';
}

/** Here `confirm` comes from a model, so it only asks for a person's yes. */
function decideOverMcp(call: Call, change: PlannedChange): Decision {
  const { caller, controls } = call;
  const { acting, plan, tier } = change;
  if (!acting || plan.steps.length === 0) return 'allow';
  const { impact, shownOnce = [] } = acting.tool;

  if (impact === 'approval') {
    // A stdio client could be the requester under another token, and its user has a command line.
    if (caller.ask && caller.channel === 'http') return 'ask';
    throw new UnifiError('forbidden', 'Only a person can approve or deny a change.', {
      hint: 'Ask the user to decide it on the command line.',
    });
  }
  // Its user's yes would not count, so they are not asked.
  if (needsSecondPerson(call, change)) return 'await approval';
  // The model may not have the new secret, and a dialog cannot carry it past the model.
  if (shownOnce.length > 0 && !channelCarriesSecrets(call.context())) return 'await approval';

  if (mayRunUnattended(tier, call.context())) {
    // With nobody to read it, a change to many sites must at least have been previewed.
    return impact === 'many-sites' && !controls.plan_id ? 'unconfirmed' : 'allow';
  }
  return caller.ask ? 'ask' : 'await approval';
}

/** Whether a person at a terminal must type the target's name, and not just answer yes. */
export function needsTypedAnswer({ tier, plan, acting }: PlannedChange): boolean {
  const isRisky = (plan.risks ?? []).length > 0;
  return tier === 'destructive' || isRisky || acting?.tool.impact === 'data-loss';
}
