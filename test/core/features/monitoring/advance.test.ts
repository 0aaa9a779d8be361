import fc from 'fast-check';
import { expect, it } from 'vitest';
import { advance, openSpan } from '../../../../src/core/features/monitoring/health/advance.ts';
import {
  judgeFailure,
  NOT_CHECKED,
} from '../../../../src/core/features/monitoring/health/judge.ts';
import { outagesIn, tally } from '../../../../src/core/features/monitoring/history/availability.ts';

const SHELF_LIFE = 180;
const failure = (code) => ({
  finding: judgeFailure({ code, message: code }, null),
  unanswered: true,
});
const answer = (health, reason) => ({ finding: { ...NOT_CHECKED, health, reason } });
const SEEN = {
  ok: answer('ok', null),
  degraded: answer('degraded', 'device_offline'),
  gateway: answer('down', 'gateway_offline'),
  silent: failure('timeout'),
  limited: failure('rate_limited'),
};

/** Takes checks as [time since the last, what was seen]. */
function replay(checks, downAfter = 3) {
  const spans = [];
  let snapshot;
  let now = 0;
  for (const [gap, seen] of checks) {
    now += gap;
    const { next, closed } = advance(snapshot, SEEN[seen], {
      now,
      maxAgeMs: SHELF_LIFE,
      downAfter,
    });
    snapshot = next;
    if (closed) spans.push(closed);
  }
  spans.push(...[openSpan(snapshot)].filter(Boolean));
  const period = { since: 0, until: now };
  return { snapshot, spans, time: tally(spans, period), outages: outagesIn(spans, period) };
}

const everyMinute = (...seen) => seen.map((one, index) => [index && 60, one]);

it('dates an outage from the first of the checks that failed', () => {
  const { snapshot, time } = replay(everyMinute('ok', 'ok', 'silent', 'silent', 'silent'));
  expect(snapshot).toMatchObject({ since: 120, finding: { health: 'down' } });
  expect(time).toEqual({ ok: 120, down: 120, degraded: 0, unmonitored: 0 });
});

it('counts a glitch as neither up nor down', () => {
  const { time, snapshot } = replay(everyMinute('ok', 'silent', 'silent', 'ok', 'silent', 'ok'));
  expect(time).toEqual({ ok: 120, down: 0, degraded: 0, unmonitored: 180 });
  expect(snapshot.since).toBe(0);
});

it('forgets failures from before a pause in watching', () => {
  const { snapshot } = replay([...everyMinute('ok', 'silent', 'silent'), [9000, 'silent']]);
  expect(snapshot).toMatchObject({ failures: 1, finding: { health: 'ok' } });
});

it('makes one outage of a spell whose reason changes', () => {
  const { outages } = replay(everyMinute('ok', 'gateway', 'silent', 'silent', 'ok'));
  expect(outages).toMatchObject([{ startedAt: 60, endedAt: 240, milliseconds: 180 }]);
});

it('never overlaps spans, and counts as up exactly the time after a good, followed-up check', () => {
  const check = fc.tuple(fc.integer({ min: 1, max: 260 }), fc.constantFrom(...Object.keys(SEEN)));
  fc.assert(
    fc.property(
      fc.array(check, { minLength: 1, maxLength: 40 }),
      fc.integer({ min: 1, max: 4 }),
      (checks, downAfter) => {
        const { spans, time } = replay(checks, downAfter);
        spans
          .slice(1)
          .forEach((span, index) =>
            expect(span.started_at).toBeGreaterThanOrEqual(spans[index].ended_at),
          );
        const vouched = checks.filter(
          ([gap], index) => checks[index - 1]?.[1] === 'ok' && gap <= SHELF_LIFE,
        );
        expect(time.ok).toBe(vouched.reduce((sum, [gap]) => sum + gap, 0));
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});
