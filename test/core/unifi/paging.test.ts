import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Settings } from '../../../src/core/platform/settings/settings.ts';
import { allByOffset } from '../../../src/core/unifi/offset-paging.ts';
import { allByCursor } from '../../../src/core/unifi/paging.ts';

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
  ['stops early', (at) => ({ rows: at ? [] : rowsUpTo(20), total: 50 }), /stopped at 18 of 50/],
  ['ignores the offset', () => ({ rows: rowsUpTo(20), total: 50 }), /repeats a page/],
  ['says it ignores it', () => ({ rows: [{}], total: 3, offset: 0 }), /repeats a page/],
  ['is no list', () => ({ rows: 'soon', total: 1 }), /not a list/],
  ['claims a billion rows', () => ({ rows: rowsUpTo(20), total: 1e9 }), /more than 10,000 pages/],
])('a listing that %s is an error', async (_, reply, message) => {
  await expect(allByOffset(listing(), {}, async (at) => reply(at))).rejects.toThrow(message);
});

const pageOf = (all, at, most) => ({ rows: all.slice(at, at + most), total: all.length });

test.each([
  ['joins at the front', (all) => [{ id: 'new' }, ...all]],
  ['leaves the first page', (all) => all.slice(1)],
  ['leaves the end', (all) => all.slice(0, -2)],
  ['leaves while another joins', (all) => [...all.slice(1), { id: 'new' }]],
  ['moves to the front', (all) => [all[50], ...all.toSpliced(50, 1)]],
  ['is all that is left', (all) => all.slice(-1)],
])('a listing is read again when a row %s between pages', async (_, change) => {
  for (const field of ['id', 'mac', 'code']) {
    const [before, later] = [rowsUpTo(61), change(rowsUpTo(61))].map((rows) =>
      rows.map(({ id }) => ({ [field]: id })),
    );
    let calls = 0;
    const page = await allByOffset(listing(), {}, async (at, most) =>
      pageOf(calls++ === 0 ? before : later, at, most),
    );
    expect(page).toMatchObject({ data: later, totalCount: later.length });
  }
});

test('a list that never holds still gives every row that stayed, once', async () => {
  const churn = fc.array(fc.record({ leaves: fc.nat(), joins: fc.nat() }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 21, max: 150 }), churn, async (size, changes) => {
      const all = rowsUpTo(size);
      let calls = 0;
      const { data } = await allByOffset(listing(), {}, async (at, most) => {
        const { leaves, joins } = changes[calls++ % changes.length];
        all.splice(leaves % all.length, 1);
        all.splice(joins % all.length, 0, { id: `new${calls}` });
        return pageOf(all, at, most);
      });
      const ids = data.map(({ id }) => id);
      expect(new Set(ids).size).toBe(ids.length);
      expect(all.filter(({ id }) => id.startsWith('r') && !ids.includes(id))).toEqual([]);
    }),
    { seed: 14 },
  );
});

test('a list whose order changes with each request is an error', async () => {
  let calls = 0;
  const reordered = async (at, most) => {
    const stride = 2 + calls++;
    const all = rowsUpTo(101).map((_, index) => ({ id: `r${(index * stride) % 101}` }));
    return pageOf(all, at, most);
  };
  await expect(allByOffset(listing(), {}, reordered)).rejects.toThrow(/changed too fast/);
});

test('a list at rest is read once', async () => {
  const offsets = [];
  await allByOffset(listing(), {}, async (at, most) => {
    offsets.push(at);
    return pageOf(rowsUpTo(45), at, most);
  });
  expect(offsets).toEqual([0, 18, 36]);
});

test.each([
  ['no rows', () => [], /no new row/, 0],
  ['the same rows', () => rowsUpTo(3), /no new row/, 1],
  ['new rows', (page) => [{ id: `r${page}`, note: 'x'.repeat(300_000) }], /more than 1 MB/, 3],
])('cursors that never end, with %s, are an error', async (_, rowsOn, message, newPages) => {
  let [pages, progress] = [0, 0];
  const endless = allByCursor(
    { ...listing({ UNIFI_MAX_REPLY_MB: '1' }), onProgress: () => progress++ },
    async () => ({ rows: rowsOn(++pages), next: `c${pages}` }),
  );
  await expect(endless).rejects.toThrow(message);
  expect(pages).toBeLessThan(25);
  expect(progress).toBe(newPages);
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
