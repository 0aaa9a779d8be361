// Stores a change for a person to approve, and tells the client what to pass on to them.
import { randomUUID } from 'node:crypto';
import { keyOf } from '../fleet/place-key.ts';
import { unattendedTier } from '../tool/attendance.ts';
import { isCommandLine } from '../tool/caller.ts';
import type { ControlName } from '../tool/entry.ts';
import { UnifiError } from '../util/errors.ts';
import { ApprovalStore } from './approval-store.ts';
import type { Call } from './call-state.ts';
import type { PlannedCall } from './change-set.ts';
import type { PlannedChange } from './plan.ts';

/** How a call is made, as against what it changes. */
const NOT_STORED: unknown[] = [
  'confirm',
  'dry_run',
  'plan_id',
  'show_secrets',
] satisfies ControlName[];

/** Resolves to the `approval_required` error that ends the call. */
export async function requestApproval(call: Call, change: PlannedChange): Promise<UnifiError> {
  const { principal, caller, runtime, entry } = call;
  const { preview, acting } = change;
  if (call.request.onFile) {
    return new UnifiError(
      'forbidden',
      `${entry.name} saves a file, so it cannot wait for approval.`,
      {
        hint: 'Drop --out, or ask somebody whose changes need no approval to run it.',
      },
    );
  }
  const context = call.context();
  const secretFields = acting?.tool.shownOnce ?? [];
  const contents = {
    // One call stands for the whole change: a rollout's sites are the steps of its plan.
    calls: [plannedCallOf(call, change)],
    // The approver's process does not have this server's settings.
    requester: { ...principal, unattended: unattendedTier(context) },
    channel: caller.channel,
    remoteVariables: caller.remote && Object.fromEntries(caller.remote.variables),
    preview,
    secretFields,
  };
  const { id, expires_at } = await new ApprovalStore(context).add(
    contents,
    acting?.tool.approvalSeconds,
  );

  // Only the demo fleet overrides addresses, and it has a store of its own.
  const isLocalDemo = runtime.addressOverride && !caller.remote;
  const command = `unifi approval approve ${id}${isLocalDemo ? ' --demo' : ''}`;
  const isPerson = isCommandLine(caller);
  const asked = principal.needsApproval ? 'the user to have somebody else' : 'the user to';
  const hint = [
    isPerson
      ? `Ask somebody else to run "${command}".`
      : `Ask ${asked} run "${command}" in a terminal, and do not run it yourself.`,
    secretFields.length > 0 && 'The secret that it creates is shown there, to them alone.',
    isPerson
      ? `That applies the change. "unifi approval show ${id}" gives the outcome.`
      : 'That applies the change, so do not repeat this call. get_approval gives the outcome.',
  ];
  const message = `${entry.name} needs a person's approval, and waits as ${id}. Nothing was changed.`;
  return new UnifiError('approval_required', message, {
    hint: hint.filter(Boolean).join(' '),
    details: {
      approval_id: id,
      command,
      expires_at: new Date(expires_at).toISOString(),
      plan: preview,
    },
  });
}

function plannedCallOf({ entry, request }: Call, change: PlannedChange): PlannedCall {
  const input = Object.entries(request.arguments).filter(
    ([name]) => !NOT_STORED.includes(entry.controls[name]),
  );
  return {
    id: randomUUID(),
    tool: entry.name,
    input: Object.fromEntries(input),
    target: change.ownTarget ? keyOf(change.ownTarget) : null,
    tier: change.tier,
    planId: change.preview.plan_id,
    dependsOn: [],
  };
}
