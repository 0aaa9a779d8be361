// The changes that this tool made on controllers. The audit log outlasts the journal's week.
import * as z from 'zod';
import { storedRange } from '../../audit/stored.ts';
import { idOfKey } from '../../fleet/place-key.ts';
import { findEntry } from '../../tool/catalogue.ts';
import type { Context } from '../../tool/context.ts';
import { valueAt } from '../../util/fields.ts';
import { HOUR_MS } from '../../util/time.ts';
import { type AuditMatch, findRecords } from '../audit/search.ts';
import type { Period } from '../monitoring/history/period.ts';

const auditedPlan = z.object({
  changes: z.array(
    z.object({
      summary: z.string(),
      target: z.object({ name: z.string() }),
      diff: z
        .array(
          z.object({ field: z.string(), from: z.unknown().optional(), to: z.unknown().optional() }),
        )
        .default([]),
      request: z.unknown().optional(),
    }),
  ),
});

/** `since` is later than the period's start if older records have been archived. */
export async function readAuditedChanges(context: Context, period: Period) {
  const { read } = await context.store();
  // A change that began in the period may have ended after it.
  const filter = { since: new Date(period.since), until: new Date(period.until + HOUR_MS) };
  const outcomes = new Map<string | undefined, AuditMatch>();
  const changes = [];
  for await (const record of findRecords(read, filter, context.signal)) {
    if (record.result === 'success') outcomes.set(record.call_id, { details: record.details });
    if (record.result !== 'attempt') continue;
    const outcome = outcomes.get(record.call_id);
    outcomes.delete(record.call_id);
    const at = Date.parse(record.timestamp ?? '');
    if (at >= period.until || !(outcome ?? record.unfinished)) continue;
    const isCertain =
      outcome !== undefined && valueAt(outcome, 'details.verification.status') !== 'mismatch';
    changes.push(...stepsOf(record).map((step) => ({ ...step, at, isCertain })));
  }

  const { first } = await storedRange(read);
  const oldest = await read
    .selectFrom('audit')
    .select('time')
    .where('seq', '=', first)
    .executeTakeFirst();
  return { changes, since: Math.max(period.since, first > 1 ? (oldest?.time ?? 0) : 0) };
}

function stepsOf({ controller_id, console_id, site_id, operation = '', details }: AuditMatch) {
  if (controller_id === undefined || console_id === undefined) return [];
  // A console's doors and cameras are no part of a network report.
  if (site_id === undefined && findEntry(operation)?.module !== 'network') return [];
  const steps = auditedPlan.safeParse(details).data?.changes ?? [];
  // A plan that sends nothing, such as a label or a mute, changed only our own records.
  if (steps.every(({ request }) => request === undefined)) return [];
  const placeId = idOfKey({ controller_id, console_id, site: site_id ?? '' });
  return steps.map((step) => {
    // The other site may be another customer's.
    const isMove = valueAt(step, 'request.body.cmd') === 'move-device';
    return isMove
      ? { placeId, summary: `Move ${step.target.name} to another site`, diff: [] }
      : { placeId, summary: step.summary, diff: step.diff };
  });
}
