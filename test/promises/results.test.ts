// results.txt lists the fields that each reading tool has returned, over the demo fleet. Record new
// ones with `npm run stress -- test/promises/results -u`.
// @module-tag stress
import { test, vi } from 'vitest';
import { catalogue } from '../../src/core/tool/catalogue.ts';
import { startTour } from '../support/tour.ts';
import { ResultShapes } from './shapes.ts';

// Protect's ten requests a second have no setting.
vi.mock('../../src/core/unifi/rate-limits.ts', () => ({ limitsFor: () => [] }));

/** What they return depends on the path asked for, or on what has gone before. */
const UNSHAPED = /^(api_get|connector_.*_get|tail_.*|wrk|search_audit_log)$/;

test('every field of a released result is still there, with its type', async () => {
  const { callsOf, attempt } = await startTour();
  const shapes = new ResultShapes();
  for (const tool of catalogue().filter(({ name, mutates }) => !mutates && !UNSHAPED.test(name))) {
    for (const input of await callsOf(tool)) {
      const { result } = await attempt(tool, input);
      if (result) shapes.add(tool.name, result);
    }
  }
  await shapes.expectToKeep('results.txt');
}, 600_000);
