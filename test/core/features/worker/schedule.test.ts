import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Schedule } from '../../../../src/core/features/worker/schedule.ts';

beforeEach(() => vi.useFakeTimers({ now: 0 }));
afterEach(() => vi.useRealTimers());

function schedule(names, jobSeconds, concurrency = 20) {
  const seen = { starts: [], peak: 0, behind: 0, running: 0 };
  const repeating = new Schedule({
    intervalSeconds: 60,
    concurrency,
    onBehind: () => seen.behind++,
    async run(name) {
      seen.starts.push({ name, at: Date.now() });
      seen.peak = Math.max(seen.peak, ++seen.running);
      await new Promise((resolve) => setTimeout(resolve, jobSeconds * 1000));
      seen.running--;
    },
  });
  repeating.cover(names);
  return { repeating, seen };
}

const many = (count) => Array.from({ length: count }, (_, index) => `console-${index}`);

it('spreads first runs over the interval', async () => {
  const { seen } = schedule(many(600), 0.1);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(new Set(seen.starts.map(({ name }) => name)).size).toBe(600);
  for (let from = 0; from < 50_000; from += 10_000) {
    expect(seen.starts.filter(({ at }) => at >= from && at < from + 10_000).length).toBeLessThan(
      140,
    );
  }
});

it('repeats within a tenth of the interval, however long the job takes', async () => {
  const { seen } = schedule(['office'], 20);
  await vi.advanceTimersByTimeAsync(600_000);
  const gaps = seen.starts.slice(1).map(({ at }, index) => at - seen.starts[index].at);
  expect(gaps.length).toBeGreaterThanOrEqual(9);
  expect(gaps.filter((gap) => gap < 54_000 || gap > 66_001)).toEqual([]);
});

it('never overlaps a job with itself, even if its controller leaves and returns', async () => {
  const { repeating, seen } = schedule(['office'], 150);
  await vi.advanceTimersByTimeAsync(10_000);
  repeating.cover([]);
  repeating.cover(['office']);
  await vi.advanceTimersByTimeAsync(400_000);
  expect([seen.starts.length, seen.peak]).toEqual([3, 1]);
});

it('keeps to its concurrency, says when it is behind, and drops its queue on stopping', async () => {
  const { repeating, seen } = schedule(many(50), 15, 2);
  await vi.advanceTimersByTimeAsync(100_000);
  expect(seen).toMatchObject({ peak: 2, behind: 1 });
  const started = seen.starts.length;
  await Promise.all([repeating.stop(), vi.advanceTimersByTimeAsync(15_000)]);
  expect([seen.starts.length, seen.running, vi.getTimerCount()]).toEqual([started, 0, 0]);
});
