import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseQuery, termsOf } from '../../../../src/core/features/inventory/query.ts';

const till = { name: 'Front Till', hostname: 'pos-01', mac: '02:00:5e:20:0a:09', ip: '10.0.0.12' };

it.each([
  ...['02-00-5E-20-0A-09', '0200.5e20.0a09', '2:0:5e:20:a:9', '02005e200a09'],
  ...['0a09', '00a09', '02005', '5e:20:a', '20.0a09', '20:0a:0'],
  ...['10.0.0.12', '10.0.0.', 'front  till', 'POS-01'],
])('finds it by %s', (typed) => {
  const query = parseQuery(typed);
  expect(query.matches(till)).toBe(true);
  expect(query.needles.some((needle) => termsOf(till).includes(needle))).toBe(true);
});

it.each(['10.0.0.1', '02:00:5e:20:0a:08', '5e', '20.0', 'till pos'])('does not by %s', (typed) => {
  expect(parseQuery(typed).matches(till)).toBe(false);
});

it('finds among stored terms whatever it finds live', () => {
  const name = fc.string({ unit: 'grapheme', minLength: 1 });
  const property = fc.property(name, name, (before, typed) => {
    const thing = { ...till, name: `${before} ${typed}` };
    const { matches, needles } = parseQuery(typed);
    expect(matches(thing)).toBe(true);
    expect(needles.some((needle) => termsOf(thing).includes(needle))).toBe(true);
  });
  fc.assert(property, { seed: 5 });
});
