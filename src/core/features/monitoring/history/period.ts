import type { Settings } from '../../../platform/settings/settings.ts';
import { HISTORY_DAYS } from '../../../platform/settings/worker.ts';
import { invalid } from '../../../util/errors.ts';
import { DAY_MS } from '../../../util/time.ts';
import { pastMoment } from '../../../util/values.ts';

const USUAL_DAYS = 30;

/** Epoch milliseconds. It includes `since` and stops short of `until`. */
export interface Period {
  since: number;
  until: number;
}

export const periodInput = {
  since: pastMoment
    .optional()
    .describe('Start of the period: a UTC date or time, or 7d (default: 30 days before its end)'),
  until: pastMoment.optional().describe('End of the period, not included (default: now)'),
};

/** The start of the UTC day. */
export const dayOf = (time: number) => Math.floor(time / DAY_MS) * DAY_MS;

export function periodOf(
  input: { since?: Date | undefined; until?: Date | undefined },
  settings: Settings,
): Period {
  const now = Date.now();
  const days = settings.get(HISTORY_DAYS);
  const until = Math.min(input.until?.getTime() ?? now, now);
  const since = input.since?.getTime() ?? until - Math.min(USUAL_DAYS, days) * DAY_MS;
  if (since >= until) {
    throw invalid('The period ends before it starts.', 'Give a --since before --until and now.');
  }
  if (until - since > (days + 1) * DAY_MS) {
    throw invalid(
      `The period is longer than the ${days} days for which history is kept.`,
      `Give a later --since, or raise ${HISTORY_DAYS.name}.`,
    );
  }
  return { since, until };
}

export function periodFields({ since, until }: Period) {
  return { since: new Date(since).toISOString(), until: new Date(until).toISOString() };
}

/** The period cut at midnights, into parts of `days` days each. */
export function divide({ since, until }: Period, days = 1): Period[] {
  const parts = [];
  for (let start = dayOf(since); start < until; start += days * DAY_MS) {
    parts.push({ since: Math.max(start, since), until: Math.min(start + days * DAY_MS, until) });
  }
  return parts;
}
