// An approval: a change set that waits in the store for a person's decision.
import type { Channel, Principal } from '../auth/principal.ts';
import type { ApprovalRow, ApprovalState } from '../platform/store/tables/approvals.ts';
import type { Preview } from '../tool/plan.ts';
import { UnifiError } from '../util/errors.ts';
import type { JsonObject } from '../util/values.ts';
import type { ChangeSet } from './change-set.ts';

export interface ApprovalContents extends ChangeSet {
  requester: Principal;
  channel: Channel;
  /** Set for a remote command line: its values for the `env:NAME` references in the calls. */
  remoteVariables?: Record<string, string> | undefined;
  preview: Preview;
  /** The fields of the result that go to the approver alone. */
  secretFields: string[];
  outcome?: { result: JsonObject } | { error: JsonObject };
}

export interface Approval extends Omit<ApprovalRow, 'sealed'>, ApprovalContents {}

export function approvalStatus({ state, expires_at }: Approval): ApprovalState | 'expired' {
  return state === 'pending' && expires_at <= Date.now() ? 'expired' : state;
}

export function notPending(approval: Approval): UnifiError {
  const { id, decided_by } = approval;
  const decided = `was already ${approval.state === 'denied' ? 'denied' : 'approved'}`;
  const why = decided_by === null ? 'has expired' : `${decided} by ${decided_by}`;
  return new UnifiError('conflict', `Approval ${id} ${why}.`, {
    hint: `See \`unifi approval show ${id}\`. If the change is still wanted, it must be requested again.`,
  });
}

export function noSuchApproval(id: string): UnifiError {
  return new UnifiError('not_found', `No approval has the id ${id}.`, {
    hint: 'See `unifi approval list`.',
  });
}
