// Makes a call's plan, with its preview, id and tier.
import { presetGrants } from '../auth/presets.ts';
import { leastRoleFor, roleAllows } from '../auth/principal.ts';
import { placeOf, type Target } from '../fleet/model.ts';
import type { Tier } from '../platform/roles.ts';
import { vaultService } from '../platform/store/vault.ts';
import { withSetsSorted } from '../tool/diff.ts';
import type { Preview, Step } from '../tool/plan.ts';
import type { ActingTool, AnyMutatingTool, ForwardedPlan } from '../tool/tool.ts';
import { UnifiError } from '../util/errors.ts';
import { redact } from '../util/redact.ts';
import { originOf } from './audited-arguments.ts';
import type { Call } from './call-state.ts';
import { targetOf } from './target.ts';
import { higherTier } from './tiers.ts';
import { refuseCleanedValues } from './write-back.ts';

export interface PlannedChange {
  plan: ForwardedPlan;
  preview: Preview;
  /** The acting tool's tier, raised by the plan's risks. */
  tier: Tier;
  /** The tool that was called or, for `undo`, the one that it forwards to, if any. */
  acting: ActingTool | undefined;
  /** What the call's own arguments were aimed at. */
  ownTarget: Target | undefined;
}

export async function makePlan(
  call: Call,
  tool: AnyMutatingTool,
  earlier?: PlannedChange,
): Promise<PlannedChange> {
  const { input, auditor } = call;
  const ownTarget = await targetOf(call, tool);
  const context = await call.contextFor(ownTarget);
  const plan: ForwardedPlan =
    'forward' in tool
      ? await tool.forward(input, context, earlier?.plan)
      : await tool.plan(input, context);
  // What `undo` writes comes from the journal, not from the caller.
  if (!('forward' in tool)) await refuseCleanedValues(call, plan.steps);
  const acting = 'forward' in tool ? plan.acting : { tool, input, target: ownTarget };

  const risks = plan.risks ?? [];
  const declared = higherTier(acting?.tool.tier ?? tool.tier, plan.tier ?? 'read');
  const tier = risks.length > 0 ? higherTier(declared, 'destructive') : declared;
  const target = acting?.target;
  const place = target && placeOf(target);
  const changes = plan.steps.map(({ summary, target, diff, request }) => ({
    summary,
    target: { ...place, ...target },
    ...(diff && { diff }),
    ...(request && { request }),
  }));
  const sole = changes.length === 1 ? changes[0]?.target : undefined;
  if (target) auditor.target = target;
  auditor.subject = sole?.controller;
  auditor.tier = higherTier(tool.tier, tier);

  const vault = await call.runtime.use(vaultService);
  const ids = [target?.controller.id, target?.console?.id, target?.site?.shortName];
  const given = Object.entries(call.given).sort(([one], [other]) => one.localeCompare(other));
  const identity = [tool.name, ids, given, place, plan.steps.map(identityOf), ...risks];
  const shown: Preview = {
    ...plan.preview,
    dry_run: true,
    operation: tool.name,
    plan_id: vault.sign(JSON.stringify(identity)).slice(0, 16),
    target: sole ?? place ?? {},
    changes,
    ...(Object.keys(plan.names ?? {}).length > 0 && { names: plan.names }),
    ...(risks.length > 0 && { risks }),
    warnings: [...new Set([...risks, ...(plan.warnings ?? [])])],
  };
  const redacted = redact(shown, originOf(call.entry));
  const { dry_run, operation, plan_id } = redacted;
  const preview = Object.assign({ dry_run, operation, plan_id }, redacted);
  return { plan, preview, tier, acting, ownTarget };
}

/** The caller may use the tool, but a risky plan needs a higher role than the tool does. */
export function authoriseRisks(
  { principal }: Call,
  { tier, plan, acting, preview }: PlannedChange,
): void {
  const isWaived =
    plan.isOwnUndo === true || presetGrants(principal.scope, acting?.tool.name ?? '');
  const needed = isWaived && !preview.risks ? (plan.tier ?? 'write') : tier;
  if (roleAllows(principal.role, needed)) return;
  const role = leastRoleFor(needed);
  const refusal = `This change is risky, so it needs the ${role} role, and this caller's role is ${principal.role}.`;
  throw new UnifiError('forbidden', [refusal, ...(preview.risks ?? [])].join(' '), {
    hint: `Ask someone with the ${role} role to make it.`,
    details: { plan: preview },
  });
}

/** The parts of a step that go into its plan's id. */
function identityOf({ summary, target, diff, request, precondition, sets }: Step<unknown>) {
  const changes = diff?.map(({ field, from, to }) => ({
    from: { [field]: from },
    to: { [field]: to },
  }));
  const identity = { summary, target, changes, request, precondition };
  return sets ? withSetsSorted(identity, sets) : identity;
}
