// A change as a value: planned now, stored or staged, and applied later by code that knows nothing
// of its tool.
import { randomUUID } from 'node:crypto';
import type { Fleet } from '../fleet/fleet.ts';
import { keyOf } from '../fleet/place-key.ts';
import type { PlaceKey } from '../platform/store/tables/history.ts';
import type { CallRequest, Outcome } from '../tool/caller.ts';
import type { Context } from '../tool/context.ts';
import type { Preview } from '../tool/plan.ts';
import { loadCalledTool } from '../tool/variants.ts';
import { mutates } from '../tool/tool.ts';
import { invalid, toUnifiError } from '../util/errors.ts';
import { redact } from '../util/redact.ts';
import type { JsonObject } from '../util/values.ts';
import { callTool, openCall, withoutSecrets } from './call.ts';
import { CallAuditor } from './call-auditor.ts';
import type { PlannedCall } from './change-set.ts';
import { authoriseRisks, makePlan } from './plan.ts';

export type CallOrigin = Pick<Context, 'runtime' | 'caller' | 'signal'>;

interface PlanOrigin extends CallOrigin {
  /** Spares a rollout's plan one look at the registry for each site. */
  callersFleet?: Fleet;
}

export interface CallPlan {
  call: PlannedCall;
  /** Redacted. With no `changes`, there is nothing to apply. */
  preview: Preview;
  /** The result of a plan with no changes. */
  unchanged: JsonObject;
  /** False where the tool declares that it has no reversal. */
  reversible: boolean;
  revokesAccess: boolean;
  dropsClients: boolean;
}

/** Authorises, validates and previews a call. It cannot write, and leaves no audit record. */
export async function planCall(
  { runtime, caller, signal, callersFleet }: PlanOrigin,
  name: string,
  input: JsonObject,
  target?: PlaceKey | null,
): Promise<CallPlan> {
  const loaded = await loadCalledTool(runtime, name, input);
  const { entry, tool } = loaded;
  const request = { tool: name, arguments: input, signal, target: target ?? undefined };
  const auditor = new CallAuditor(runtime, caller, request, entry, randomUUID());
  try {
    const call = await openCall({ runtime, caller, request, auditor }, loaded);
    if (callersFleet) call.useFleet(callersFleet);
    if (!mutates(tool)) throw invalid(`${name} changes nothing.`, 'Name a tool that does.');
    const planned = await makePlan(call, tool);
    authoriseRisks(call, planned);
    const { preview, plan, tier, acting } = planned;
    return {
      call: {
        id: auditor.callId,
        tool: entry.name,
        input,
        target: planned.ownTarget ? keyOf(planned.ownTarget) : null,
        tier,
        planId: preview.plan_id,
        dependsOn: [],
      },
      preview,
      unchanged: redact(plan.unchanged ?? {}),
      reversible: typeof acting?.tool.undo === 'object',
      revokesAccess: acting?.tool.revokesAccess === true,
      dropsClients: plan.dropsClients === true,
    };
  } catch (error) {
    throw withoutSecrets(toUnifiError(error), auditor.secrets);
  }
}

/**
 * Plans the call again, compares the ids, journals, applies and verifies. It asks nobody, so the
 * whole must have been confirmed. The caller's role and labels are checked as they are now.
 */
export function applyPlan(
  { runtime, caller, signal }: CallOrigin,
  { tool, input, target, tier, planId }: PlannedCall,
  options: Pick<
    CallRequest,
    'parentId' | 'callId' | 'onProgress' | 'onWarnings' | 'beforeApply'
  > = {},
): Promise<Outcome> {
  return callTool(
    runtime,
    { ...caller, ask: undefined },
    {
      ...options,
      tool,
      arguments: input,
      controls: { confirm: true, ...(planId && { plan_id: planId }) },
      signal,
      target: target ?? undefined,
      confirmedTier: tier,
    },
  );
}
