import { expect, test } from 'vitest';
import {
  brokenPromises,
  currentSurface,
  releasedSurface,
} from '../../scripts/generated/surface.js';

const released = releasedSurface();

test('every released command, flag, tool, argument, exit code and setting keeps its meaning', async () => {
  expect(brokenPromises(released, await currentSurface())).toEqual([]);
});

test('a removal, a change of meaning and a new demand each break a promise, and an addition does not', () => {
  const changed = (subject, change) => {
    const surface = new Map(released).set(subject, change(released.get(subject)));
    return brokenPromises(released, surface);
  };
  const swap = (from, to) => (facts) => facts.map((fact) => (fact === from ? to : fact));
  expect(changed('command fleet health', () => undefined)).toEqual([
    'command fleet health is gone',
  ]);
  expect(changed('command fleet health', swap('--output=csv', '--output=tsv'))).toEqual([
    'command fleet health no longer has --output=csv',
  ]);
  expect(changed('error auth', swap('exit=4', 'exit=1'))).toEqual([
    'error auth no longer has exit=4',
  ]);
  expect(changed('tool fleet_health', (facts) => [...facts, 'requires:health'])).toEqual([
    'tool fleet_health now requires health',
  ]);
  expect(changed('tool fleet_health', (facts) => [...facts, 'region:string'])).toEqual([]);
});
