import { expect, test } from 'vitest';
import { toColumn } from '../../src/cli/render/columns.ts';
import { sortRows } from '../../src/cli/sort.ts';

const sorted = (values, order) =>
  sortRows(
    values.map((value) => ({ value })),
    order,
    [],
  ).map(({ value }) => value);

test.each([
  [['45 s', '12 min', '2 h 5 min so far', '3 h', '2 d']],
  [['512 B', '1.5 MB', '900 MB', '20 GB']],
  [['100 Mbit/s', '1 Gbit/s']],
  [['-83 dBm', '-45 dBm']],
  [['9.5%', '9.75%', '100%']],
  [['10.0.0.9', '10.0.0.10', '10.2.0.1']],
  [['ap 1', 'AP 2', 'AP 10']],
  [['2026-03-01T10:00:00+02:00', '2026-03-01T09:00:00Z']],
])('%j is in order', (values) => {
  expect(sorted(values.toReversed(), 'value')).toEqual(values);
  expect(sorted(values, '-value')).toEqual(values.toReversed());
});

test('words follow numbers, and empty cells come last, in either direction', () => {
  expect(sorted([null, 'offline', 1, 2], 'value:desc')).toEqual([2, 1, 'offline', null]);
  expect(sorted([null, 'offline', 2, 1], 'value')).toEqual([1, 2, 'offline', null]);
});

test('a later key breaks ties, and a key is a column, a field or a path', () => {
  const rows = [
    { id: 1, lastSeen: 2, uplink: { port: 1 } },
    { id: 2, lastSeen: 1, uplink: { port: 1 } },
    { id: 3, lastSeen: 1, uplink: { port: 2 } },
  ];
  const columns = [toColumn('lastSeen')];
  expect(sortRows(rows, 'last-seen,-uplink.port', columns).map(({ id }) => id)).toEqual([3, 2, 1]);
  expect(() => sortRows(rows, 'size', columns)).toThrow('no column or field "size"');
});
