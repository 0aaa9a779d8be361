import type { Channel, Principal } from '../auth/principal.ts';
import type { Tier } from '../platform/roles.ts';
import type { JsonObject } from '../util/values.ts';

export type AuditResult = 'attempt' | 'success' | 'error' | 'dry_run' | 'denied';

/** What happened, already redacted. The log adds the time and the chain's fields. */
export interface AuditEvent {
  /** Shared by a call's attempt and its outcome. */
  callId: string;
  /** The call or rollout that this one is a part of. */
  parentId?: string | undefined;
  eventType: 'tool_call' | 'denied' | 'admin' | 'system';
  /** The tool's name, or a system event such as `server_start`. */
  operation: string;
  tier?: Tier;
  /** Absent where the caller could not be identified. */
  principal?: Principal | undefined;
  door: Channel;
  sessionId?: string | undefined;
  where?: AuditPlace | undefined;
  parameters?: JsonObject;
  result: AuditResult;
  error?: { code: string; message: string };
  details?: JsonObject | undefined;
  durationMs?: number;
}

/** Names are for display. The ids decide whether a scoped caller may see the record. */
export interface AuditPlace {
  controller?: string;
  controllerId?: string;
  console?: string | null;
  consoleId?: string;
  /** The site's display name. */
  site?: string;
  /** The site's short name. */
  siteId?: string;
}
