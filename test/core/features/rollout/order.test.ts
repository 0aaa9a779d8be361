import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { upgradeStages } from '../../../../src/core/features/rollout/jobs/upgrade-order.ts';
import { inWaves } from '../../../../src/core/features/rollout/waves.ts';
import { parseWindow, windowTest } from '../../../../src/core/features/rollout/window.ts';
import { Topology } from '../../../../src/core/unifi/topology.ts';

const SEEDED = { seed: 10, numRuns: 300 };
const FEATURES = ['accessPoint', 'switching', 'gateway'];

describe('the order within a site', () => {
  // An uplink may be any device, itself, or one that the controller does not list.
  const sites = fc.array(fc.tuple(fc.nat(2), fc.nat(12)), { maxLength: 12 }).map((rows) =>
    rows.map(([rank, uplink], index) => ({
      rank,
      model: null,
      features: [FEATURES[rank]],
      macAddress: `mac-${index}`,
      uplinkMacAddress: `mac-${uplink}`,
    })),
  );

  function hangsFrom(device, other, all) {
    let next = device;
    return all.some(() => {
      next = all.find(({ macAddress }) => macAddress === next?.uplinkMacAddress);
      return next === other;
    });
  }

  it('has each device once, from the edge inward, and never beside what it depends on', () => {
    const holds = (devices) => {
      const stages = upgradeStages(new Topology(devices), devices);
      const ranks = stages.flat().map(({ rank }) => rank);
      expect(ranks).toEqual(devices.map(({ rank }) => rank).sort());
      expect(new Set(stages.flat()).size).toBe(devices.length);
      const clashes = stages.flatMap((stage) =>
        stage.filter((one) =>
          stage.some((other) => one !== other && hangsFrom(one, other, devices)),
        ),
      );
      expect(clashes).toEqual([]);
    };
    fc.assert(fc.property(sites, holds), SEEDED);
  });
});

describe('waves', () => {
  const sitesWith = (counts) => counts.map((count, id) => ({ id, steps: Array(count).fill({}) }));
  function sizes(sites) {
    const waves = sites.map(({ wave }) => wave);
    return [...new Set(waves)].map((wave) => waves.filter((each) => each === wave).length);
  }

  it('grow fourfold up to the largest', () => {
    expect(sizes(inWaves(sitesWith(Array(200).fill(1)), [], 50))).toEqual([
      1, 4, 16, 50, 50, 50, 29,
    ]);
  });

  it('hold every site that has steps once, and begin with the smallest', () => {
    const holds = (counts, largest) => {
      const placed = inWaves(sitesWith(counts), [], largest);
      expect(placed.map(({ id }) => id).sort()).toEqual([...counts.keys()].sort());
      const changing = placed.filter(({ wave }) => wave);
      expect(changing).toHaveLength(counts.filter(Boolean).length);
      expect(Math.max(...sizes(changing))).toBeLessThanOrEqual(largest);
      expect(changing[0]?.steps.length ?? Infinity).toBe(Math.min(...counts.filter(Boolean)));
    };
    fc.assert(
      fc.property(fc.array(fc.nat(4), { maxLength: 60 }), fc.integer({ min: 1, max: 9 }), holds),
      SEEDED,
    );
  });
});

describe('a window', () => {
  it.each([
    ['02:00-04:00', 'UTC', '2026-01-10T02:00:00Z', true],
    ['02:00-04:00', 'UTC', '2026-01-10T01:59:59Z', false],
    ['02:00-04:00', 'UTC', '2026-01-10T03:59:59Z', true],
    ['02:00-04:00', 'UTC', '2026-01-10T04:00:00Z', false],
    ['22:00-01:00', 'UTC', '2026-01-10T00:30:00Z', true],
    ['22:00-01:00', 'UTC', '2026-01-10T12:00:00Z', false],
    ['00:00-24:00', 'UTC', '2026-01-10T23:59:59Z', true],
    ['02:00-04:00', 'Europe/London', '2026-07-10T01:30:00Z', true],
    ['02:00-04:00', 'Europe/London', '2026-01-10T01:30:00Z', false],
    ['02:00-04:00', 'Asia/Kolkata', '2026-01-09T20:30:00Z', true],
    // The clocks go from 02:00 to 03:00 at this instant.
    ['02:00-03:00', 'America/New_York', '2026-03-08T07:00:00Z', false],
  ])('of %s in %s, at %s, is open: %s', (window, zone, time, open) => {
    expect(windowTest(window, zone)(Date.parse(time))).toBe(open);
  });

  it.each(['', '2-4', '02:00', '02:00-02:00', '25:00-04:00', '02:60-04:00', '02:00-24:30'])(
    'is not "%s"',
    (text) => expect(parseWindow(text)).toBeUndefined(),
  );
});
