// A change: plan → confirm → audit attempt → apply → remember → verify → audit outcome.
import { placeOf, type Target } from '../fleet/model.ts';
import { FORCE_DRY_RUN } from '../platform/settings/access.ts';
import { vaultService } from '../platform/store/vault.ts';
import { withSetsSorted } from '../tool/diff.ts';
import type { ControlName } from '../tool/entry.ts';
import type { Plan, Preview, Step, Verification } from '../tool/plan.ts';
import type { AnyWriteTool } from '../tool/tool.ts';
import { messageOf, UnifiError } from '../util/errors.ts';
import { redact } from '../util/redact.ts';
import type { JsonObject } from '../util/values.ts';
import { originOf } from './audited-arguments.ts';
import type { Call } from './call-state.ts';
import { targetOf } from './target.ts';
import { remember } from './undo-log.ts';

/** An import may have 50,000 steps; a record names the first few and counts the rest. */
const AUDITED_STEPS = 50;

interface Planned {
  target: Target | undefined;
  plan: Plan<unknown>;
  preview: Preview;
}

export async function write(
  call: Call,
  tool: AnyWriteTool,
): Promise<{ result: JsonObject; previewed: boolean }> {
  const { auditor: trail, controls } = call;
  const first = await makePlan(call, tool);
  if (controls.dry_run || call.runtime.settings.get(FORCE_DRY_RUN)) {
    await trail.finished({ result: 'dry_run', details: auditDetails(first.preview) });
    return { result: first.preview, previewed: true };
  }

  const { target, plan, preview } = await confirm(call, tool, first);
  await call.announceWarnings(preview.warnings);
  if (plan.steps.length === 0) {
    await trail.finished({ result: 'success', details: { changed: false } });
    return {
      result: withWarnings({ changed: false, ...plan.unchanged }, preview),
      previewed: false,
    };
  }

  call.context().signal.throwIfAborted();
  await trail.attempt(auditDetails(preview));
  const context = await call.contextFor(target, { mayWrite: true });
  const result = await tool.apply(plan, context, call.input);
  const reading = await call.contextFor(target);
  // Before the read-back, which may wait for minutes and be killed.
  const changed = plan.standsFor?.target ?? target;
  if (changed) await remember({ tool, target: changed, plan, result: { ...result } }, reading);
  const verification = await tool.verify?.(plan, reading, result).catch(unverified);
  await trail.finished({ result: 'success', details: verification && { verification } });
  const receipt = { ...(verification && { verification }), call_id: trail.callId };
  return { result: withWarnings({ ...result, ...receipt }, preview), previewed: false };
}

/** A caller that confirms at once has seen no preview, so the result repeats its warnings. */
function withWarnings(result: JsonObject, { warnings }: Preview): JsonObject {
  if (warnings.length === 0) return result;
  const own: unknown[] = [result.warnings ?? []].flat();
  return { ...result, warnings: [...new Set([...warnings, ...own])] };
}

async function makePlan(call: Call, tool: AnyWriteTool): Promise<Planned> {
  const target = await targetOf(call, tool);
  const plan = await tool.plan(call.input, await call.contextFor(target));
  const aim = plan.standsFor?.target ?? target;
  if (aim) call.auditor.target = aim;
  const place = aim && placeOf(aim);
  const changes = plan.steps.map(({ summary, target, diff, request }) => ({
    summary,
    target: { ...place, ...target },
    ...(diff && { diff }),
    ...(request && { request }),
  }));
  const sole = changes.length === 1 ? changes[0]?.target : undefined;
  call.auditor.subject = sole?.controller;

  const vault = await call.runtime.use(vaultService);
  const ids = [aim?.controller.id, aim?.console?.id, aim?.site?.shortName];
  const given = Object.entries(call.given).sort(([one], [other]) => one.localeCompare(other));
  const identity = JSON.stringify([tool.name, ids, given, place, plan.steps.map(identityOf)]);
  const shown: Preview = {
    ...plan.preview,
    dry_run: true,
    operation: tool.name,
    plan_id: vault.sign(identity).slice(0, 16),
    target: sole ?? place ?? {},
    changes,
    ...(Object.keys(plan.names ?? {}).length > 0 && { names: plan.names }),
    warnings: plan.warnings ?? [],
  };
  const preview = redact(shown, originOf(call.entry));
  const { dry_run, operation, plan_id } = preview;
  return { target, plan, preview: Object.assign({ dry_run, operation, plan_id }, preview) };
}

/** What of a step goes into its plan's id. */
function identityOf({ summary, target, diff, request, precondition, sets }: Step<unknown>) {
  const changes = diff?.map(({ field, from, to }) => ({
    from: { [field]: from },
    to: { [field]: to },
  }));
  const identity = { summary, target, changes, request, precondition };
  return sets ? withSetsSorted(identity, sets) : identity;
}

/** The plan that was agreed to, or the reason that none was. */
async function confirm(call: Call, tool: AnyWriteTool, planned: Planned): Promise<Planned> {
  const { caller, controls } = call;
  const { preview, plan } = planned;
  const entry = { ...call.entry, tier: plan.standsFor?.tier ?? call.entry.tier };
  if (controls.plan_id && controls.plan_id !== preview.plan_id) throw planChanged(preview);
  const idMissing = tool.needsPlanId && caller.channel !== 'cli' && !controls.plan_id;
  if (idMissing || (!controls.confirm && !caller.prompt)) throw unconfirmed(call, preview);

  const countersign = entry.tier === 'destructive' ? caller.countersign : undefined;
  const ask = controls.confirm ? countersign : caller.prompt;
  if (!ask || preview.changes.length === 0) return planned;
  if (!(await ask(preview, entry))) {
    throw new UnifiError('declined', 'Not confirmed, so nothing was changed.');
  }

  // A person takes a while to answer, and the world may have moved.
  call.forgetFleet();
  const fresh = await makePlan(call, tool);
  if (fresh.preview.plan_id !== preview.plan_id) throw planChanged(fresh.preview);
  return fresh;
}

function unconfirmed({ caller, entry }: Call, plan: Preview): UnifiError {
  const argument = (control: ControlName) =>
    Object.keys(entry.controls).find((name) => entry.controls[name] === control) ?? control;
  return new UnifiError('confirmation_required', `${entry.name} needs confirmation.`, {
    hint:
      caller.channel === 'cli'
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

/** The change was made, so a failed read-back must not report it as failed. */
function unverified(error: unknown): Verification {
  return { status: 'accepted', detail: `It could not be read back: ${messageOf(error)}` };
}

function auditDetails({ plan_id, changes }: Preview): JsonObject {
  return { plan_id, steps: changes.length, changes: changes.slice(0, AUDITED_STEPS) };
}
