import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createProgress } from '../../../src/cli/render/progress.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function run(isTTY) {
  const written = [];
  const progress = createProgress({ isTTY, columns: 40, write: (text) => written.push(text) });
  for (let done = 1; done <= 50; done++)
    progress.update({ done, total: 100, message: 'a\nlong message' });
  vi.runAllTimers();
  progress.update({ done: 100, total: 100 });
  progress.clear();
  vi.runAllTimers();
  return written;
}

test('a burst of updates draws the latest once, on one line, and is erased', () => {
  expect(run(true)).toEqual(['\r\u001b[K██████████░░░░░░░░░░ 50/100 a long mes…', '\r\u001b[K']);
});

test('a pipe gets no progress', () => {
  expect(run(false)).toEqual([]);
});
