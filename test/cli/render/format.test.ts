import { expect, test } from 'vitest';
import { formatAge, formatBytes } from '../../../src/cli/render/format.ts';

test('ages use their largest useful unit', () => {
  const ages = [null, -2, 59.9, 60, 3 * 3600, 47 * 3600, 12 * 86_400].map((age) => formatAge(age));
  expect(ages).toEqual(['-', '0 s', '59 s', '1 min', '3 h', '47 h', '12 d']);
});

test('sizes are rounded for reading', () => {
  const sizes = [null, 0, 1023, 1536, 2 ** 20 - 1, 20 * 2 ** 30].map((size) => formatBytes(size));
  expect(sizes).toEqual(['-', '0 B', '1023 B', '1.5 KB', '1 MB', '20 GB']);
});
