import type { PlaceKey } from './history.ts';

/** A finding that someone has accepted. `site` is empty for a setting of a whole console. */
export interface AcceptanceRow extends PlaceKey {
  check_id: string;
  /** Empty where it excuses a check that could not be made. */
  subject: string;
  /** The finding's, when it was accepted. */
  severity: 'high' | 'medium' | 'low' | null;
  reason: string;
  accepted_by: string;
  accepted_at: number;
  expires_at: number;
}

export interface AcceptanceTables {
  acceptances: AcceptanceRow;
}
