import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isNestedTooDeep, MAX_REPLY_DEPTH } from '../../../../src/core/platform/http/nesting.ts';

it('counts brackets, but not those inside strings', () => {
  const strings = fc.array(fc.string({ unit: fc.constantFrom(...'[]{}"\\a') }));
  const holds = (texts, extra) => {
    let value = [...texts];
    for (let depth = 1; depth < MAX_REPLY_DEPTH + extra; depth++) {
      value = depth % 2 ? { [texts[0] ?? '']: value } : [...texts, value];
    }
    expect(isNestedTooDeep(JSON.stringify(value))).toBe(extra > 0);
  };
  fc.assert(fc.property(strings, fc.nat(1), holds), { seed: 20, numRuns: 100 });
});

it('reads on past a very long string, and a very long list', () => {
  const deep = '['.repeat(MAX_REPLY_DEPTH);
  expect(isNestedTooDeep(`["${'a'.repeat(2e7)}\\"",${deep}`)).toBe(true);
  expect(isNestedTooDeep(`[${'"",'.repeat(2e6)}${deep}`)).toBe(true);
});
