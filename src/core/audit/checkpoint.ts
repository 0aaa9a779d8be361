// `audit archive` leaves a checkpoint: a record that says which records it moved to a file. A log
// may start after record 1 only if one of its own records is such a checkpoint.
import * as z from 'zod';
import type { AuditRecord } from './record.ts';

/** The operation of a checkpoint. */
export const CHECKPOINT = 'records_archived';

const archivedRange = z.object({ first_seq: z.int(), last_seq: z.int(), last_hash: z.string() });

export type ArchivedRange = z.output<typeof archivedRange>;

/** Undefined for any record but a checkpoint. */
export function archivedRangeOf(record: Partial<AuditRecord>): ArchivedRange | undefined {
  if (record.operation !== CHECKPOINT || record.event_type !== 'system') return undefined;
  return archivedRange.safeParse(record.details).data;
}
