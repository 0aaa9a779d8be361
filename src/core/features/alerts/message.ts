// What a channel is sent. A webhook receives these shapes as they are, so their fields are public.
import type { AlertKindSpec } from '../../fleet/alerts/kinds.ts';

export interface ShownAlert {
  id: string;
  /** What the owner calls the place. It and the next three are null for an alert with no place. */
  name: string | null;
  controller: string | null;
  console: string | null;
  site: string | null;
  summary: string;
  detail: string | null;
  since: string;
  resolved_at: string | null;
  flapping: boolean;
  command: string;
}

export interface AlertMessage {
  /** The same at every attempt. */
  id: string;
  /** The same in a message, its reminders and its recoveries. */
  incident_id: string;
  status: 'firing' | 'reminder' | 'resolved';
  kind: string;
  severity: AlertKindSpec['severity'];
  title: string;
  /** Plain text, in which nothing is a link or a mention. */
  lines: string[];
  count: number;
  /** The first of the `count` alerts. */
  alerts: ShownAlert[];
  /** How many of the incident's alerts are open after this message. */
  still_open: number;
  created_at: string;
}
