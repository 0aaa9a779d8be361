import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Settings } from '../../src/core/settings/settings.ts';
import { allByCursor, allByOffset } from '../../src/core/unifi/paging.ts';

const listing = (environment = {}) => ({
  title: 'harbour',
  settings: new Settings(environment),
  pageSize: 20,
});
const rowsUpTo = (count) => Array.from({ length: count }, (_, index) => ({ id: `r${index}` }));

test('any window comes whole and in order, however the server cuts its pages', async () => {
  const shape = fc.record({
    size: fc.nat(120),
    caps: fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 }),
    saysTotal: fc.boolean(),
    offset: fc.nat(130),
    limit: fc.option(fc.integer({ min: 1, max: 130 }), { nil: undefined }),
  });
  await fc.assert(
    fc.asyncProperty(shape, async ({ size, caps, saysTotal, offset, limit }) => {
      const all = rowsUpTo(size);
      let calls = 0;
      const page = await allByOffset(listing(), { offset, limit }, async (at, most) => ({
        rows: all.slice(at, at + Math.min(most, caps[calls++ % caps.length])),
        total: saysTotal ? size : null,
      }));
      expect(page.data).toEqual(all.slice(offset, offset + (limit ?? size)));
      if (saysTotal) expect(page.totalCount).toBe(size);
    }),
  );
});

test.each([
  ['stops early', (at) => ({ rows: at ? [] : rowsUpTo(20), total: 50 }), /stopped at 20 of 50/],
  ['ignores the offset', () => ({ rows: rowsUpTo(20), total: 50 }), /repeats a page/],
  ['says it ignores it', () => ({ rows: [{}], total: 3, offset: 0 }), /repeats a page/],
  ['is no list', () => ({ rows: 'soon', total: 1 }), /not a list/],
  ['claims a billion rows', () => ({ rows: rowsUpTo(20), total: 1e9 }), /more than 10,000 pages/],
])('a listing that %s is an error', async (_, reply, message) => {
  await expect(allByOffset(listing(), {}, async (at) => reply(at))).rejects.toThrow(message);
});

test('a list that changes while it is read gives no row twice and does not fail', async () => {
  for (const later of [[{ id: 'new' }, ...rowsUpTo(41)], rowsUpTo(39)]) {
    const { data } = await allByOffset(listing(), {}, async (at, most) => {
      const all = at === 0 ? rowsUpTo(41) : later;
      return { rows: all.slice(at, at + most), total: all.length };
    });
    expect(data).toEqual(later.filter(({ id }) => id !== 'new'));
  }
});

test('a cursor is followed past an empty page, and no further than the page limit', async () => {
  const pages = [[{ id: 'a' }, null], [], [{ id: 'b' }]];
  const fetchPage = async (cursor = '0') => ({
    rows: pages[cursor],
    next: cursor === '2' ? '' : String(Number(cursor) + 1),
  });
  expect(await allByCursor(listing(), fetchPage)).toEqual([{ id: 'a' }, { id: 'b' }]);
  await expect(allByCursor(listing({ UNIFI_MAX_PAGES: '2' }), fetchPage)).rejects.toMatchObject({
    code: 'limit_exceeded',
  });
});
