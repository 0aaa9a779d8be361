// The pipeline's only entrance. What only changes need is loaded on first use, so that reads and
// start-up do not pay for it.
import type { Context } from '../tool/context.ts';
import type * as ChangeSets from './change-set.ts';
import type * as Journals from './journal.ts';
import type * as PlannedCalls from './planned-call.ts';

export { type Approval, approvalStatus, noSuchApproval, notPending } from './approval.ts';
export { callTool } from './call.ts';
export type { PlannedCall } from './change-set.ts';
export { contextAt, findPlace } from './context-at.ts';
export type { Journal, JournalContents } from './journal.ts';
export { type FinishedCall, observeCalls } from './observe.ts';
export type { CallOrigin } from './planned-call.ts';
export { tierOf } from './tiers.ts';

export const planCall: typeof PlannedCalls.planCall = async (...args) =>
  (await import('./planned-call.ts')).planCall(...args);

export const applyPlan: typeof PlannedCalls.applyPlan = async (...args) =>
  (await import('./planned-call.ts')).applyPlan(...args);

export const sealChangeSet: typeof ChangeSets.sealChangeSet = async (...args) =>
  (await import('./change-set.ts')).sealChangeSet(...args);

export const openChangeSet: typeof ChangeSets.openChangeSet = async (...args) =>
  (await import('./change-set.ts')).openChangeSet(...args);

export const openJournal: typeof Journals.openJournal = async (...args) =>
  (await import('./journal.ts')).openJournal(...args);

export const openApprovals = async (context: Context) =>
  new (await import('./approval-store.ts')).ApprovalStore(context);
