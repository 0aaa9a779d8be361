// results.txt lists the fields that each reading tool has returned, over the demo fleet. Record new
// ones with `npm test -- test/promises/results -u`, which cannot hide the loss of an old one.
import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { catalogue } from '../../src/core/pipeline/catalogue.ts';
import { isObject } from '../../src/core/values.ts';
import { startTour } from '../faults/tour.ts';

// Protect's ten requests a second have no setting.
vi.mock('../../src/core/unifi/rate-limits.ts', () => ({ limitsFor: () => [] }));

const RECORD = new URL('results.txt', import.meta.url);
/** What they return depends on the path asked for, or on what has gone before. */
const UNSHAPED = /^(api_get|connector_.*_get|tail_.*|wrk|search_audit_log)$/;

const typeOf = (value) => (Array.isArray(value) ? 'list' : typeof value);
const fieldsOf = (object, prefix) =>
  Object.entries(object)
    .filter(([, value]) => value !== undefined)
    .flatMap(([name, value]) => [
      prefix + name,
      value !== null && `${prefix}${name}:${typeOf(value)}`,
    ])
    .filter(Boolean);

/** A result's own fields and those of its rows. What lies deeper is mostly the vendor's. */
function shapeOf(result) {
  const rows = Array.isArray(result.data) ? result.data.filter(isObject) : [];
  return [...fieldsOf(result, ''), ...rows.flatMap((row) => fieldsOf(row, 'data.'))];
}

test('every field of a released result is still there, with its type', async () => {
  const { callsOf, attempt } = await startTour();
  const current = new Map();
  for (const tool of catalogue().filter(({ name, mutates }) => !mutates && !UNSHAPED.test(name))) {
    const facts = new Set();
    for (const input of await callsOf(tool)) {
      const { result } = await attempt(tool, input);
      for (const fact of result ? shapeOf(result) : []) facts.add(fact);
    }
    if (facts.size > 0) current.set(tool.name, [...facts].sort());
  }

  const released = readFileSync(RECORD, 'utf8').split('\n').filter(Boolean);
  const lost = released.flatMap((line) => {
    const [tool, ...facts] = line.split(' ');
    return facts
      .filter((fact) => !current.get(tool)?.includes(fact))
      .map((fact) => `${tool} ${fact}`);
  });
  expect(lost).toEqual([]);
  const lines = [...current].map(([tool, facts]) => `${tool} ${facts.join(' ')}\n`);
  await expect(lines.join('')).toMatchFileSnapshot(RECORD.pathname);
}, 600_000);
