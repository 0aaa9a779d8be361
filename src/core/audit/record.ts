// The fields of a record. docs/audit.md is their specification.
import type { Channel, Principal } from '../auth/principal.ts';
import type { Tier } from '../platform/roles.ts';
import type { JsonObject } from '../util/values.ts';
import type { AuditEvent, AuditResult } from './event.ts';

/** The `prev_hash` of the first record. */
export const GENESIS = '0'.repeat(64);
/** The tool that moves a chain to another key, and the system event that it leaves. */
export const ADOPT_TOOL = 'adopt_audit_records';
export const ADOPTION = 'records_adopted';

export interface ChainLink {
  seq: number;
  prev_hash: string;
  timestamp: string;
}

export interface AuditRecord extends ChainLink {
  v: 1;
  call_id: string;
  parent_id?: string | undefined;
  event_type: AuditEvent['eventType'];
  operation: string;
  tier?: Tier | undefined;
  principal?: (Pick<Principal, 'id' | 'name' | 'role'> & { break_glass: boolean }) | undefined;
  door: Channel;
  session_id?: string | undefined;
  controller?: string | undefined;
  controller_id?: string | undefined;
  console?: string | undefined;
  console_id?: string | undefined;
  site?: string | undefined;
  site_id?: string | undefined;
  parameters?: JsonObject | undefined;
  result: AuditResult;
  error?: AuditEvent['error'];
  details?: JsonObject | undefined;
  duration_ms?: number | undefined;
  hmac?: string;
  hash?: string;
}

export function recordOf(event: AuditEvent, link: ChainLink): AuditRecord {
  const { principal, where } = event;
  return {
    v: 1,
    ...link,
    call_id: event.callId,
    parent_id: event.parentId,
    event_type: event.eventType,
    operation: event.operation,
    tier: event.tier,
    principal: principal && {
      id: principal.id,
      name: principal.name,
      role: principal.role,
      break_glass: principal.breakGlass,
    },
    door: event.door,
    session_id: event.sessionId,
    controller: where?.controller,
    controller_id: where?.controllerId,
    console: where?.console ?? undefined,
    console_id: where?.consoleId,
    site: where?.site,
    site_id: where?.siteId,
    parameters: event.parameters,
    result: event.result,
    error: event.error,
    details: event.details,
    duration_ms: event.durationMs,
  };
}
