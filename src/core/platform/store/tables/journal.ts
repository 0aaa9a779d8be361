import type { PlaceKey } from './history.ts';

/**
 * - `pending`: the request may leave at any moment, or has left and is unanswered.
 * - `sent`: the controller took it, and the read-back is under way.
 * - `failed`: nothing was changed.
 * - `unknown`: the call ended without learning whether the change was made.
 */
export type JournalState = 'pending' | 'sent' | 'applied' | 'failed' | 'unknown';

/** The place has no foreign key, since the controller that the environment describes has no row. */
export interface JournalRow extends PlaceKey {
  call_id: string;
  /** The order of changes, which replicas' clocks cannot be trusted for. */
  seq: number;
  /** The change that this is a part of, such as a rollout. */
  parent_id: string | null;
  tool: string;
  principal_id: string;
  state: JournalState;
  /** The change's summary and its reversal, before-state included. */
  sealed: string;
  /** The change that this one reverses. */
  undoes: string | null;
  /** The call that reversed this one. */
  undone_by: string | null;
  created_at: number;
  expires_at: number;
}

export interface JournalTables {
  journal: JournalRow;
  object_leases: {
    /** A digest of the object's place and name. */
    name: string;
    /** A call's id. Null once released. */
    holder: string | null;
    expires_at: number;
    /** Counts releases across the table, so that a plan can tell if it was made before this one. */
    turn: number;
  };
}
