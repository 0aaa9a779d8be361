// Who may see an approval, and who may decide it.
import {
  hasLabelScope,
  isLimited,
  leastRoleFor,
  type Principal,
  roleAllows,
} from '../../auth/principal.ts';
import { currentRights } from '../../auth/stored-principal.ts';
import { issuersOf } from '../../auth/tokens.ts';
import { carries } from '../../fleet/labels.ts';
import {
  type Approval,
  type CallOrigin,
  findPlace,
  planCall,
  tierOf,
} from '../../pipeline/index.ts';
import { READ_ONLY } from '../../platform/settings/access.ts';
import { mayReceiveNewSecrets } from '../../tool/attendance.ts';
import { mayUse } from '../../tool/authorise.ts';
import { warnCaller } from '../../tool/caller.ts';
import type { Context } from '../../tool/context.ts';
import { mayUseModule, optInModuleOf } from '../../tool/opt-in.ts';
import { resolveEntry } from '../../tool/sources.ts';
import { UnifiError } from '../../util/errors.ts';

/** Acts as the requester, with the rights that they have at each moment. */
export function asRequester(approval: Approval, context: Context): CallOrigin {
  const { id, requester } = approval;
  const { channel, remote } = context.caller;
  const approved = { id, by: context.principal.name, channel, remote: remote !== undefined };
  return originOf(approval, context, () =>
    currentRights(context.runtime, { ...requester, approval: approved }),
  );
}

function originOf(
  { channel, remoteVariables }: Approval,
  context: Context,
  identify: () => Promise<Principal>,
): CallOrigin {
  // A command line's change must be planned as a command line's again, to get the same plan.
  const remote = remoteVariables && {
    interactive: false,
    controller: undefined,
    variables: new Map(Object.entries(remoteVariables)),
    warn: (message: string) => warnCaller(context, message),
  };
  return {
    runtime: context.runtime,
    signal: context.signal,
    caller: { channel, identify, remote },
  };
}

export async function maySee(approval: Approval, context: Context): Promise<boolean> {
  if (approval.principal_id === context.principal.id) return true;
  return roleAllows(context.principal.role, tierOf(approval)) && inScope(approval, context);
}

/** For approving and denying alike. */
export async function requireMayDecide(approval: Approval, context: Context): Promise<void> {
  const { role } = context.principal;
  const tier = tierOf(approval);
  if (!roleAllows(role, tier)) {
    const needed = leastRoleFor(tier);
    throw new UnifiError(
      'forbidden',
      `This change needs the ${needed} role, and this caller's role is ${role}.`,
      { hint: `Ask someone with the ${needed} role to decide it.` },
    );
  }
  if (!(await inScope(approval, context))) throw outOfScope();
}

export async function requireMayApprove(approval: Approval, context: Context): Promise<void> {
  const { principal } = context;
  await requireSomebodyElse(approval, context);
  await requireMayDecide(approval, context);
  if (isLimited(principal)) await requireSamePlan(approval, context);
  if (approval.secretFields.length > 0 && !mayReceiveNewSecrets(context)) {
    const message = 'This change creates a secret, which this server does not send over MCP.';
    throw new UnifiError('forbidden', message, { hint: 'Approve it on the command line.' });
  }
}

async function requireSomebodyElse({ requester, channel }: Approval, context: Context) {
  const { principal, caller } = context;
  // The person who starts a stdio server shares its principal, and is the one who should approve.
  const isLocalUser = caller.channel === 'cli' && channel === 'stdio' && !requester.needsApproval;
  if (requester.id === principal.id && !isLocalUser) {
    throw new UnifiError('forbidden', 'A caller cannot approve its own change.', {
      hint: 'Someone else must approve it, on the command line or with another token.',
    });
  }
  // The local user issues everybody's tokens, and may approve with none.
  if (requester.id === 'local') return;
  const issuers = await issuersOf((await context.store()).read, principal.name);
  if (!issuers.includes(requester.name)) return;
  const message = `This token comes from ${requester.name}, so it cannot approve their change.`;
  throw new UnifiError('forbidden', message, {
    hint: 'Someone must approve it whose token they did not issue, directly or through another token.',
  });
}

async function inScope({ calls, requester }: Approval, context: Context): Promise<boolean> {
  const { principal, runtime } = context;
  if (!isLimited(principal)) {
    const optIn = optInModuleOf(calls.map(({ tool }) => tool));
    return optIn === undefined || mayUseModule(optIn, context);
  }
  // Read-only mode limits what this process does, and not what its caller may see.
  const settings = context.settings.with({ [READ_ONLY.name]: 'false' });
  for (const { tool, target } of calls) {
    const entry = await resolveEntry(runtime, tool);
    if (!entry || !mayUse(entry, { principal, settings, channel: 'cli' })) return false;
    if (!hasLabelScope(principal.scope)) continue;
    // A change without one target may reach whatever its requester does.
    const isCovered = target
      ? findPlace(await context.fleet(), target)
      : carries(requester.scope.labels, principal.scope.labels);
    if (!isCovered) return false;
  }
  return true;
}

/**
 * A plan can reach past its tool and target, as an undo or a raw request does. So it is made once
 * with the requester's rights and once with the approver's, and must come out the same.
 */
async function requireSamePlan(approval: Approval, context: Context): Promise<void> {
  const { role, scope } = context.principal;
  const withApproversRights = originOf(approval, context, () =>
    Promise.resolve({ ...approval.requester, role, scope }),
  );
  for (const { tool, input, target } of approval.calls) {
    const allowed = await planCall(withApproversRights, tool, input, target);
    const asked = await planCall(asRequester(approval, context), tool, input, target);
    if (allowed.call.planId !== asked.call.planId) throw outOfScope();
  }
}

function outOfScope(): UnifiError {
  return new UnifiError('forbidden', 'This token does not cover that change.', {
    hint: 'Ask someone whose token covers its tool and all its sites to decide it.',
  });
}
