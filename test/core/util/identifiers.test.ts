import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareVersions, normaliseMac, parseVersion } from '../../../src/core/util/identifiers.ts';

test('every spelling of a MAC gives lower case with colons', () => {
  const spellings = fc.constantFrom([2, ':'], [2, '-'], [2, ' '], [4, '.'], [6, '-'], [12, '']);
  const bytes = fc.uint8Array({ minLength: 6, maxLength: 6 });
  fc.assert(
    fc.property(bytes, spellings, (octets, [width, separator]) => {
      const hex = Buffer.from(octets).toString('hex');
      const typed = hex.match(new RegExp(`.{${width}}`, 'g')).join(separator);
      expect(normaliseMac(` ${typed.toUpperCase()} `)).toBe(hex.match(/../g).join(':'));
    }),
  );
  expect(normaliseMac('2:0:5e:10:0:1')).toBe('02:00:5e:10:00:01');
});

test.each(['', 'Lobby AP', '192.168.100.200', '02:00:5e:10:00', '02:00:5e:10:00:0g'])(
  '%j is not a MAC',
  (text) => expect(normaliseMac(text)).toBeNull(),
);

test.each([
  ['6.6.77', [6, 6, 77]],
  ['6.6.77.15402', [6, 6, 77, 15402]],
  ['v4.3.9+abc', [4, 3, 9]],
  ['4.3.9.1a2b3c', [4, 3, 9]],
  ['UDMPRO.al324.v5.0.12.1234567.260101.1200', [5, 0, 12]],
  ['unknown', null],
])('the version in %s', (text, numbers) => expect(parseVersion(text)).toEqual(numbers));

test.each([
  ['6.6.9', '6.6.77', -1],
  ['10.0.1', '9.5.21', 1],
  ['6.6.77', '6.6.77.15402', 0],
  ['6.6.77.15402', '6.6.77.9', 1],
  ['5.0', '5.0.3', -1],
  ['UDM.al324.v5.0.12.abc1234.260101', '5.0.12', 0],
  ['unknown', '1.0.0', -1],
])('%s against %s is %i', (a, b, order) => {
  expect(compareVersions(a, b)).toBe(order);
  expect(compareVersions(b, a) + order).toBe(0);
});
