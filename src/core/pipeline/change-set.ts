import type { Runtime } from '../platform/runtime.ts';
import { vaultService } from '../platform/store/vault.ts';
import type { PlannedCall } from './planned-call.ts';

/** Calls that are shown, confirmed and stored as one change. */
export interface ChangeSet {
  calls: PlannedCall[];
}

/**
 * Encrypts a change set for a `sealed` column, since its inputs may hold secrets. It opens only
 * for the same `purpose`, which should name the row.
 */
export async function sealChangeSet(
  runtime: Runtime,
  set: ChangeSet,
  purpose: string,
): Promise<string> {
  return (await runtime.use(vaultService)).seal(set, `change-set/${purpose}`);
}

export async function openChangeSet(
  runtime: Runtime,
  sealed: string,
  purpose: string,
): Promise<ChangeSet> {
  return (await runtime.use(vaultService)).open(sealed, `change-set/${purpose}`) as ChangeSet;
}
