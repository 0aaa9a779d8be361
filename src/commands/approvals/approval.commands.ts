import { toolCommand } from '../../cli/command.ts';
import { describePlan } from '../../cli/plan.ts';
import { formatAge } from '../../cli/render/format.ts';
import { safe } from '../../cli/render/safe.ts';
import { formatTime } from '../../cli/render/time.ts';
import type { Screen } from '../../cli/render/view.ts';
import type * as approvals from '../../core/features/approvals/approvals.tools.ts';
import type { Status } from '../../core/features/rollout/status.ts';
import type { Verification } from '../../core/tool/plan.ts';
import type { ResultOf } from '../../core/tool/tool.ts';
import type { JsonObject } from '../../core/util/values.ts';
import { siteColumn } from '../fleet/site-columns.ts';
import { describeRollout } from '../../cli/render/rollout-status.ts';

export const topics = {
  approval: 'Approve or deny what AI clients and colleagues ask to change',
};

function describeRequest(approval: ResultOf<typeof approvals.getApproval>, screen: Screen): string {
  const { id, status, requested_by, requested_over, decided_by, expires_at, plan } = approval;
  const { error } = approval as { error?: { message: string } };
  const lines = [
    `Approval ${id} is ${status}. Requested by ${requested_by} over ${requested_over}.`,
    status === 'pending' && `It expires at ${formatTime(expires_at)}.`,
    decided_by !== null && `${status === 'denied' ? 'Denied' : 'Approved'} by ${decided_by}.`,
    error?.message,
  ].filter((line) => typeof line === 'string');
  return [...lines.map(safe), '', describePlan(plan, screen)].join('\n');
}

function describeOutcome(
  approval: ResultOf<typeof approvals.approveChange>,
  screen: Screen,
): string {
  const { status, summary, requested_by, secrets } = approval;
  const created = Object.values(secrets).map(String);
  // In a pipe the secret stands alone, as it does for `token create`.
  if (created.length > 0 && screen.width === null) return created.join('\n');

  const { result = {} } = approval as { result?: JsonObject };
  const verification = result.verification as Verification | undefined;
  const verdict = status === 'applied' ? 'Applied' : 'Approved, but not fully applied,';
  return [
    safe(`${verdict} for ${requested_by}: ${summary}.`),
    'counts' in result && describeRollout(result as unknown as Status),
    verification && safe(`Read-back: ${verification.status}. ${verification.detail ?? ''}`.trim()),
    typeof result.call_id === 'string' && `Its call id is ${result.call_id.slice(0, 8)}.`,
    ...created.map((secret) => `\nSave this secret now: it is not shown again.\n\n${secret}`),
  ]
    .filter(Boolean)
    .join('\n');
}

export default {
  'approval list': toolCommand<typeof approvals.listApprovals>({
    tool: 'list_approvals',
    examples: [
      ['See what awaits a decision', 'approval list'],
      ['See the past week too', 'approval list --all'],
    ],
    view: {
      empty: 'No changes await approval.',
      columns: [
        { header: 'ID', value: (row) => row.id },
        {
          header: 'AGE',
          value: (row) => formatAge((Date.now() - Date.parse(row.requested_at)) / 1000),
        },
        { header: 'FROM', value: (row) => row.requested_by },
        { header: 'CHANGE', value: (row) => row.summary, wrap: true },
        { ...siteColumn, header: 'WHERE' },
        'status',
      ],
    },
  }),

  'approval show': toolCommand<typeof approvals.getApproval>({
    tool: 'get_approval',
    args: ['approval_id'],
    examples: [['Read the plan, or learn how it ended', 'approval show 5d1c9a7e20b4']],
    view: { text: describeRequest },
  }),

  'approval approve': toolCommand<typeof approvals.approveChange>({
    tool: 'approve_change',
    args: ['approval_id'],
    examples: [['Read the plan, and apply it if you agree', 'approval approve 5d1c9a7e20b4']],
    view: { text: describeOutcome },
  }),

  'approval deny': toolCommand<typeof approvals.denyChange>({
    tool: 'deny_change',
    args: ['approval_id'],
    examples: [['Refuse it', 'approval deny 5d1c9a7e20b4']],
    view: { text: ({ summary }) => safe(`Denied: ${summary}.`) },
  }),
};
