import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesOf, Pages } from '../../src/mcp/pages.ts';

const LIMIT = 4000;

function allPages(result) {
  const pages = new Pages(result);
  const all = [pages.page(LIMIT)];
  while (all.at(-1).next) all.push(pages.page(LIMIT, all.at(-1).next.offsets));
  for (const { body } of all) expect(bytesOf(body)).toBeLessThanOrEqual(LIMIT);
  return all.map(({ body }) => body);
}

const row = fc.record({ name: fc.string({ unit: 'grapheme', maxLength: 40 }), n: fc.integer() });
const rows = fc.array(row, { minLength: 40, maxLength: 300, size: 'max' });

test('pages hold every row of every list once, in order, within the limit', () => {
  fc.assert(
    fc.property(rows, rows, (data, errors) => {
      const pages = allPages({ data, errors, count: data.length });
      expect(pages.flatMap((page) => page.data)).toEqual(data);
      expect(pages.flatMap((page) => page.errors)).toEqual(errors);
      expect(Object.keys(pages[0])[0]).toBe('count');
      expect(pages[0].errors.length).toBeGreaterThan(0);
    }),
    { numRuns: 30 },
  );
});

test("a fan-out's map and a plan inside an error are cut at a row", () => {
  const names = Array.from({ length: 500 }, (_, index) => `console-${index}`);
  const results = Object.fromEntries(names.map((name) => [name, { ok: true, data: { name } }]));
  const fanned = allPages({ tool: 'x', results, succeeded: 500 });
  expect(Object.assign({}, ...fanned.map((page) => page.results))).toEqual(results);

  const planned = allPages({ error: { code: 'x', plan: { changes: names, plan_id: 'p' } } });
  expect(planned.flatMap(({ error }) => error.plan.changes)).toEqual(names);
  expect(planned.map(({ error }) => error.plan.plan_id)).toEqual(planned.map(() => 'p'));
});

test('a row or an object that no page can hold says how to narrow it', () => {
  const huge = { id: 'big', notes: '"é'.repeat(9000) };
  const abridged = {
    id: 'big',
    truncated: true,
    incomplete_fields: ['notes'],
    how_to_narrow: expect.stringContaining('fields'),
  };
  expect(allPages(huge)).toMatchObject([abridged]);
  const data = allPages({ data: [{ id: 1 }, huge, { id: 3 }] }).flatMap((page) => page.data);
  expect(data).toMatchObject([{ id: 1 }, abridged, { id: 3 }]);
  const results = allPages({ results: { a: huge, b: { ok: true } } }).map((page) => page.results);
  expect(Object.assign({}, ...results)).toMatchObject({ a: abridged, b: { ok: true } });
});

test('any JSON object ends, within the limit', () => {
  const bulky = fc.oneof(fc.jsonValue(), rows, fc.string({ maxLength: 9000, size: 'max' }));
  fc.assert(
    fc.property(fc.dictionary(fc.string(), bulky), (result) => void allPages(result)),
    { numRuns: 50 },
  );
});
