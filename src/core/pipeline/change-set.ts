import type { Tier } from '../platform/roles.ts';
import type { Runtime } from '../platform/runtime.ts';
import type { PlaceKey } from '../platform/store/tables/history.ts';
import { vaultService } from '../platform/store/vault.ts';
import type { JsonObject } from '../util/values.ts';

/** Plain JSON. `input` may hold secrets, so store it only through `sealChangeSet`. */
export interface PlannedCall {
  id: string;
  tool: string;
  input: JsonObject;
  /** Null for a tool that is aimed at no one controller, console or site. */
  target: PlaceKey | null;
  /** The highest tier that was agreed to. */
  tier: Tier;
  /** Absent for a call that can be planned only in its turn, after those that it depends on. */
  planId?: string | undefined;
  /** The ids of the calls that must be applied first. */
  dependsOn: string[];
}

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
