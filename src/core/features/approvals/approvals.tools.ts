import * as z from 'zod';
import {
  type Approval,
  approvalStatus,
  noSuchApproval,
  notPending,
  openApprovals,
  tierOf,
} from '../../pipeline/index.ts';
import type { Context } from '../../tool/context.ts';
import type { Plan } from '../../tool/plan.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { approve } from './approve.ts';
import { maySee, requireMayApprove, requireMayDecide } from './rights.ts';

const common = { module: 'approvals', category: 'access', target: 'none' } as const;
const decision = { ...common, tier: 'write', impact: 'approval' } as const;

const approval_id = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[\da-f]{12}$/, 'expected the 12 characters of an approval id')
  .describe("The approval's id");

function describeApproval(approval: Approval) {
  const { id, preview, requester, channel, decided_by, decided_at } = approval;
  const [first, ...others] = preview.changes;
  const more = others.length > 0 ? `, and ${others.length} more` : '';
  const { controller = null, console = null, site = null } = preview.target;
  return {
    id,
    status: approvalStatus(approval),
    tool: preview.operation,
    tier: tierOf(approval),
    summary: `${first?.summary ?? preview.operation}${more}`,
    controller,
    console,
    site,
    requested_by: requester.name,
    requested_over: channel,
    requested_at: new Date(approval.created_at).toISOString(),
    expires_at: new Date(approval.expires_at).toISOString(),
    decided_by,
    decided_at: decided_at === null ? null : new Date(decided_at).toISOString(),
  };
}

export const listApprovals = defineTool({
  ...common,
  name: 'list_approvals',
  tier: 'read',
  description: "List the changes that await a person's approval, newest first.",
  tags: ['pending', 'waiting', 'requests', 'sign-off'],
  input: {
    all: z.boolean().default(false).describe('Include those already decided or expired'),
    limit: z.int().positive().default(100).describe('Return at most this many'),
  },
  async run({ all, limit }, context) {
    const rows = [];
    for await (const approval of (await openApprovals(context)).list({ pendingOnly: !all })) {
      if (await maySee(approval, context)) rows.push(describeApproval(approval));
      if (rows.length === limit) break;
    }
    return listOf(rows);
  },
});

export const getApproval = defineTool({
  ...common,
  name: 'get_approval',
  tier: 'read',
  description:
    'Show a change that needed approval: its plan and status, then its result or error. ' +
    'The status is pending, approved (being applied), applied, failed, denied or expired.',
  tags: ['outcome', 'approved yet', 'approval_required'],
  input: { approval_id },
  async run({ approval_id }, context) {
    const approval = await (await openApprovals(context)).get(approval_id);
    if (!(await maySee(approval, context))) throw noSuchApproval(approval_id);
    const { outcome, preview } = approval;
    return { ...describeApproval(approval), ...outcome, plan: preview };
  },
});

export const approveChange = defineTool({
  ...decision,
  name: 'approve_change',
  description:
    'Approve a waiting change, and apply it as whoever asked for it. ' +
    "It needs the change's own role and scope, and fails if the plan has changed. No caller can approve its own.",
  tags: ['approval', 'pending', 'sign off', 'request'],
  shownOnce: ['secrets'],
  input: { approval_id },
  async plan({ approval_id }, context): Promise<Plan<Approval>> {
    const approval = await pendingApproval(approval_id, context, requireMayApprove);
    const { changes, warnings, names, risks, ...rest } = approval.preview;
    const { requester, channel } = approval;
    const origin = `Requested by ${requester.name} over ${channel}.`;
    const summary = typeof rest.summary === 'string' ? `${origin} ${rest.summary}` : origin;
    return {
      // The change takes its own leases when it is applied.
      steps: changes.map((step) => ({ ...step, objects: [], data: approval })),
      tier: tierOf(approval),
      warnings,
      names,
      risks,
      preview: { ...rest, summary },
    };
  },
  async apply(plan, context) {
    const { approval, secrets, exitCode } = await approve(approvalOf(plan), context);
    return { ...describeApproval(approval), ...approval.outcome, secrets, exit_code: exitCode };
  },
  exitCode: ({ exit_code }) => exit_code || undefined,
  undo: {
    reverse: (plan) =>
      `Undo the change that it approved: \`unifi undo ${approvalOf(plan).calls[0]?.id ?? ''}\`.`,
    // The approved change has its own journal row, which is the one that a bare `undo` should find.
    sentNothing: () => Promise.resolve(true),
  },
});

export const denyChange = defineTool({
  ...decision,
  name: 'deny_change',
  description: 'Deny a waiting change, so that it can never be applied.',
  tags: ['approval', 'pending', 'reject', 'request'],
  input: { approval_id },
  async plan({ approval_id }, context): Promise<Plan<Approval>> {
    const approval = await pendingApproval(approval_id, context, requireMayDecide);
    const { requested_by, summary } = describeApproval(approval);
    const step = {
      summary: `Deny the request of ${requested_by}: ${summary}`,
      target: { ...approval.preview.target, name: approval.id },
      data: approval,
    };
    return { steps: [step] };
  },
  apply: async (plan, context) =>
    describeApproval(await (await openApprovals(context)).decide(approvalOf(plan), 'denied')),
  undo: {
    reverse: () => 'It can be requested again.',
    sentNothing: () => Promise.resolve(true),
  },
});

async function pendingApproval(
  id: string,
  context: Context,
  authorise: (approval: Approval, context: Context) => Promise<void>,
): Promise<Approval> {
  const approval = await (await openApprovals(context)).get(id);
  if (approvalStatus(approval) !== 'pending') {
    throw (await maySee(approval, context)) ? notPending(approval) : noSuchApproval(id);
  }
  await authorise(approval, context);
  return approval;
}

/** Every step carries it, and a plan without steps is never applied. */
function approvalOf({ steps: [step] }: Plan<Approval>): Approval {
  if (!step) throw new Error('An approval has at least one step.');
  return step.data;
}
