import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 4;

/** Like `map`, but yields to the event loop every few milliseconds, so that keys are answered. */
export async function mapInSlices<T, U>(items: T[], transform: (item: T) => U): Promise<U[]> {
  const results: U[] = [];
  let sliceStart = performance.now();
  for (const item of items) {
    results.push(transform(item));
    if (performance.now() - sliceStart < SLICE_MS) continue;
    await setImmediate();
    sliceStart = performance.now();
  }
  return results;
}
