/** `approved` lasts while the change is being applied, and stays if that process is killed. */
export type ApprovalState = 'pending' | 'approved' | 'applied' | 'failed' | 'denied';

export interface ApprovalRow {
  id: string;
  /** The requester. */
  principal_id: string;
  plan_id: string;
  state: ApprovalState;
  /** The change set, its preview, its requester and, later, its outcome. */
  sealed: string;
  /** The name of whoever approved or denied it. */
  decided_by: string | null;
  created_at: number;
  expires_at: number;
  decided_at: number | null;
}

export interface ApprovalTables {
  approvals: ApprovalRow;
}
