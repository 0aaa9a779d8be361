// The audit log for a person: a row for each call, saying what it changed.
import { formatValue } from '../../cli/render/format.ts';
import type { AuditMatch } from '../../core/features/audit/search.ts';
import { listed } from '../../core/util/choose.ts';
import { isObject } from '../../core/util/values.ts';

const SHOWN_FIELDS = 3;

/** The plan is recorded with a call's attempt, and the result with its outcome. */
export function oneRowEach(newestFirst: AuditMatch[]): AuditMatch[] {
  const isAttempt = ({ result }: AuditMatch) => result === 'attempt';
  const attempts = new Map(newestFirst.filter(isAttempt).map((row) => [row.call_id, row]));
  const ended = new Set(newestFirst.filter((row) => !isAttempt(row)).map((row) => row.call_id));
  return newestFirst
    .filter((row) => !isAttempt(row) || !ended.has(row.call_id))
    .map((row) => ({ ...row, details: { ...attempts.get(row.call_id)?.details, ...row.details } }));
}

/** "Update Wi-Fi network Staff (name: Staff → Team)", or else the tool's name. */
export function describeRecord({ operation = '', details }: AuditMatch): string {
  const changes = objectsIn(details?.changes);
  const [first] = changes;
  if (typeof first?.summary !== 'string') return operation;
  const steps = typeof details?.steps === 'number' ? details.steps : changes.length;
  const summary = operation === 'undo' ? `Undo: ${first.summary}` : first.summary;
  if (steps > 1) return `${summary}, and ${steps - 1} more`;
  const fields = objectsIn(first.diff)
    .filter(({ from }) => from !== null && from !== undefined)
    .map(({ field, from, to }) => {
      const name = formatValue(field).replace(/.*\./, '');
      // A secret is redacted on both sides.
      return from === to ? name : `${name}: ${formatValue(from)} → ${formatValue(to)}`;
    });
  return fields.length > 0 ? `${summary} (${listed(fields, SHOWN_FIELDS)})` : summary;
}

function objectsIn(value: unknown) {
  return Array.isArray(value) ? value.filter(isObject) : [];
}
