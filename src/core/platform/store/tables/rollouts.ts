import type { PlaceKey } from './history.ts';

export interface RolloutTables {
  rollouts: {
    /** The id of the call that started it. */
    id: string;
    kind: 'change' | 'upgrade' | 'rotate-wifi' | 'undo';
    /** JSON of `RolloutOptions`. */
    terms: string;
    /** JSON of `Initiator`: whoever started it, or last resumed it. */
    sponsor: string;
    state: 'queued' | 'running' | 'interrupted' | 'halted' | 'completed' | 'aborted';
    /** What it is doing, or why it stopped. */
    detail: string | null;
    /** 1 once an abort is asked for, while the steps under way are followed to their end. */
    aborting: number;
    /** How many waves have soaked and passed their check. */
    waves_passed: number;
    holder: string | null;
    lease_expires_at: number | null;
    created_at: number;
    ended_at: number | null;
  };
  /** No foreign key to the controller, since a rollout's record outlives it. */
  rollout_sites: PlaceKey & {
    rollout_id: string;
    number: number;
    /** JSON of its names at planning. */
    names: string;
    /** Null where nothing is to change. */
    wave: number | null;
    /** Its own, where the rollout's window follows each site's clock. */
    timezone: string | null;
    /** JSON of `HealthFinding`, from just before its first step. */
    baseline: string | null;
    /** How it is less healthy than that. */
    regression: string | null;
  };
  rollout_steps: {
    rollout_id: string;
    number: number;
    site_number: number;
    /** A site's stages run in order, and the steps of one stage may run together. */
    stage: number;
    /** JSON of `StepChange`. */
    change: string;
    /** `excluded` and `unreached` were never part of the plan, and are kept to be reported. */
    state:
      | 'pending'
      | 'underway'
      | 'verified'
      | 'failed'
      | 'skipped'
      | 'reverting'
      | 'reverted'
      | 'excluded'
      | 'unreached';
    detail: string | null;
    call_id: string | null;
    /** Null until its turn, for a step that can be planned only then. */
    plan_id: string | null;
    /** Set before the request leaves, and cleared only if it is known to have had no effect. */
    sent_at: number | null;
    /** 1 once the controller has answered that it took the request. */
    accepted: number;
    ended_at: number | null;
  };
  /** A site that an unfinished rollout holds, under each name by which it can be recognised. */
  rollout_locks: { mark: string; rollout_id: string };
  rollout_secrets: {
    id: string;
    rollout_id: string;
    sealed: string;
    /** Null for one that goes when its rollout ends. */
    expires_at: number | null;
  };
}
