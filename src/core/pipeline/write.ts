// A change up to the point of no return: plan, confirm, and take a turn at its objects.
import { FORCE_DRY_RUN } from '../platform/settings/access.ts';
import { isCommandLine } from '../tool/caller.ts';
import type { ControlName } from '../tool/entry.ts';
import type { Preview } from '../tool/plan.ts';
import type { AnyMutatingTool } from '../tool/tool.ts';
import { formatLength } from '../util/durations.ts';
import { UnifiError } from '../util/errors.ts';
import type { JsonObject } from '../util/values.ts';
import { applyChange, auditDetails } from './apply.ts';
import type { Call } from './call-state.ts';
import { confirmationOf, decide, needsSecondPerson, needsTypedAnswer } from './confirmation.ts';
import { ObjectLeases, objectsOf } from './object-leases.ts';
import { authoriseRisks, makePlan, type PlannedChange } from './plan.ts';
import { higherTier } from './tiers.ts';

export async function write(
  call: Call,
  tool: AnyMutatingTool,
): Promise<{ result: JsonObject; previewed: boolean }> {
  if (call.controls.dry_run || call.runtime.settings.get(FORCE_DRY_RUN)) {
    const { preview } = await makePlan(call, tool);
    await call.auditor.finished({ result: 'dry_run', details: auditDetails(preview) });
    return { result: preview, previewed: true };
  }

  const leases = new ObjectLeases(call.context(), call.request.parentId);
  try {
    return { result: await confirmAndApply(call, tool, leases), previewed: false };
  } finally {
    await leases.close();
  }
}

async function confirmAndApply(call: Call, tool: AnyMutatingTool, leases: ObjectLeases) {
  let agreedId = call.controls.plan_id;
  let answered = false;
  let change: PlannedChange | undefined;
  for (;;) {
    // A second plan must see the registry as it is by then.
    if (change) call.forgetFleet();
    await leases.beforePlanning();
    change = await makePlan(call, tool, change);
    const { preview } = change;
    authoriseRisks(call, change);
    if ((agreedId && agreedId !== preview.plan_id) || exceedsConfirmedTier(call, change)) {
      throw planChanged(preview);
    }

    const decision = answered ? 'allow' : decide(call, change);
    if (decision === 'unconfirmed') throw unconfirmed(call, preview);
    if (decision === 'ask' && preview.changes.length > 0) {
      // A remote command line's answer comes with its request, so this plan is still fresh.
      const waitsForPerson = !call.caller.remote;
      if (waitsForPerson) await leases.close();
      await requireYes(call, change);
      [agreedId, answered] = [preview.plan_id, true];
      // A person takes a while to answer, so plan again and compare the ids.
      if (waitsForPerson) continue;
    }

    if (decision === 'await approval' || needsSecondPerson(call, change)) {
      throw await (await import('./request-approval.ts')).requestApproval(call, change);
    }

    if (preview.changes.length > 0) call.auditor.confirmation = confirmationOf(call, answered);
    await call.request.onWarnings?.(preview.warnings);
    await call.request.beforeApply?.(preview, change.plan.outage);
    const result = await applyChange(call, change, leases);
    if (result) return withWarnings(result, preview);
    // Another change to one of the objects overlapped this plan, which may therefore be stale.
    await leases.wait(objectsOf(change, call.auditor.callId));
  }
}

async function requireYes(call: Call, change: PlannedChange): Promise<void> {
  const { caller, controls } = call;
  const warnings = [...change.preview.warnings];
  if (needsSecondPerson(call, change)) {
    warnings.push('This token needs approval, so a yes only asks somebody else for it.');
  }
  const lapseSeconds = change.acting?.tool.approvalSeconds;
  const askedAt = Date.now();
  const how = {
    typed: needsTypedAnswer(change),
    confirmed: controls.confirm === true,
    lapseSeconds,
  };
  if (!(await caller.ask?.({ ...change.preview, warnings }, how))) {
    throw new UnifiError('declined', 'Not confirmed, so nothing was changed.');
  }
  if (lapseSeconds === undefined || Date.now() - askedAt <= lapseSeconds * 1000) return;
  const message = `The answer took more than ${formatLength(lapseSeconds)}, so nothing was changed.`;
  throw new UnifiError('declined', message, {
    hint: 'If the change is still wanted, ask for it again.',
  });
}

function exceedsConfirmedTier({ request: { confirmedTier } }: Call, { tier }: PlannedChange) {
  return confirmedTier !== undefined && higherTier(confirmedTier, tier) !== confirmedTier;
}

/** A caller that confirms at once has seen no preview, so the result repeats its warnings. */
function withWarnings(result: JsonObject, { warnings }: Preview): JsonObject {
  if (warnings.length === 0) return result;
  const own: unknown[] = [result.warnings ?? []].flat();
  return { ...result, warnings: [...new Set([...warnings, ...own])] };
}

function unconfirmed({ caller, entry }: Call, plan: Preview): UnifiError {
  const argument = (control: ControlName) =>
    Object.keys(entry.controls).find((name) => entry.controls[name] === control) ?? control;
  return new UnifiError('confirmation_required', `${entry.name} needs confirmation.`, {
    hint: isCommandLine(caller)
      ? 'Add --confirm to apply it, or --dry-run to see the plan.'
      : `Show the plan to the user. To apply it, call again with ${argument('confirm')}=true and ${argument('plan_id')}="${plan.plan_id}".`,
    details: { plan },
  });
}

function planChanged(plan: Preview): UnifiError {
  return new UnifiError('plan_changed', 'The plan has changed, so nothing was applied.', {
    hint: `Read the new plan, whose id is ${plan.plan_id}, and confirm that.`,
    details: { plan },
  });
}
