import * as z from 'zod';
import { hasLabelScope } from '../../auth/principal.ts';
import { findEntry } from '../../tool/catalogue.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { pastMoment } from '../../util/values.ts';
import { type AuditMatch, findRecords, visibleTo } from './search.ts';

const name = (description: string) =>
  z.string().trim().min(1).max(256).optional().describe(description);

export const searchAuditLog = defineTool({
  name: 'search_audit_log',
  module: 'admin_tools',
  tier: 'fleet-admin',
  description:
    'Find who did what, where and with what result, newest first. An attempt with no outcome is marked unfinished.',
  tags: ['audit', 'history', 'who changed', 'refused', 'denied', 'trail'],
  target: 'none',
  audited: true,
  honoursScope: true,
  input: {
    since: pastMoment.optional().describe('From this time: 2h, 7d or a date'),
    until: pastMoment.optional().describe('Before this time'),
    event_type: z
      .enum(['tool_call', 'denied', 'admin', 'system'])
      .optional()
      .describe('The kind of record'),
    operation: name("A tool's name"),
    principal: name("A token's name, user@host, or a principal's id"),
    controller: name("A controller's name at the time"),
    site_id: name("A site's name or short name at the time"),
    call_id: name(
      'One call or rollout, and the calls that it made: its id, or the first 8 characters',
    ),
    result: z
      .enum(['attempt', 'success', 'error', 'dry_run', 'denied', 'unfinished'])
      .optional()
      .describe('How the call ended'),
    limit: z.int().positive().max(10_000).default(100).describe('Return at most this many'),
    cursor: z.int().nonnegative().optional().describe('The next_cursor of the page before'),
  },
  async run({ limit, cursor, ...filter }, context) {
    const { read } = await context.store();
    const operation = filter.operation && (findEntry(filter.operation)?.name ?? filter.operation);
    // Gaps in the sequence numbers would reveal how many records other customers have. So a caller
    // limited by labels sees no numbers, and its cursor counts the rows that it has received.
    const limited = hasLabelScope(context.principal.scope);
    const visible = limited ? visibleTo(await context.fleet()) : () => true;
    const before = limited ? undefined : cursor;
    const offset = limited ? (cursor ?? 0) : 0;

    const rows: AuditMatch[] = [];
    let skipped = 0;
    for await (const record of findRecords(
      read,
      { ...filter, operation, before },
      context.signal,
    )) {
      if (record.call_id === context.callId || !visible(record)) continue;
      if (skipped < offset) skipped += 1;
      else if (rows.length < limit) rows.push(limited ? withoutChain(record) : record);
      else return { ...listOf(rows), next_cursor: rows.at(-1)?.seq ?? offset + limit };
    }
    return { ...listOf(rows), next_cursor: null };
  },
});

function withoutChain({ seq, prev_hash, hmac, hash, ...rest }: AuditMatch): AuditMatch {
  return rest;
}
