import type { PlaceKey } from './history.ts';

/**
 * Its place is all empty if it concerns no one controller. The row outlives its controller, so that
 * the incident can still be resolved.
 */
export interface AlertRow extends PlaceKey {
  id: string;
  kind: string;
  subject: string;
  /** The subject and place while it is open, and then null. Unique, so a fault is raised once. */
  open_key: string | null;
  summary: string;
  detail: string | null;
  command: string;
  flapping: number;
  since: number;
  raised_at: number;
  expires_at: number | null;
  resolved_at: number | null;
}

export interface AlertChannelRow {
  id: string;
  name: string;
  type: string;
  /** JSON of the labels that a site must carry. */
  labels: string;
  /** JSON of a list of kinds. Null means all, including those of later releases. */
  kinds: string | null;
  repeat_ms: number | null;
  /** The address, key and recipients. */
  sealed: string;
  created_at: number;
  /** A worker claims the channel by moving this past the end of its attempt. */
  next_attempt_at: number;
  failures: number;
  failing_since: number | null;
  last_error: string | null;
  delivered_at: number | null;
}

export interface AlertTables {
  alerts: AlertRow;
  /** Changes that have yet to be turned into messages. Written in the alert's own transaction. */
  alert_queue: {
    id: string;
    alert_id: string;
    kind: string;
    event: 'raised' | 'resolved';
    /** In the future while a mute holds it back. */
    queued_at: number;
  };
  alert_channels: AlertChannelRow;
  /** The open alerts that each channel has been told of. One message opens one incident. */
  alert_notices: {
    channel_id: string;
    alert_id: string;
    incident_id: string;
    /** JSON of the alert as the channel was shown it. */
    item: string;
    notified_at: number;
  };
  /** Messages that await delivery. */
  alert_outbox: {
    id: string;
    channel_id: string;
    incident_id: string;
    position: number;
    /** JSON of `WaitingMessage`. */
    message: string;
    /** How often the service has called this message invalid. */
    rejections: number;
  };
}
