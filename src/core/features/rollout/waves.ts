import type { SitePlan } from './model.ts';

const GROWTH = 4;

/**
 * Gives each site that has steps a wave, and returns all the sites in the order of work. Without
 * named canaries, the first wave is the site with the least to lose.
 */
export function inWaves(sites: SitePlan[], canaries: SitePlan[], largest: number) {
  const changing = sites.filter(({ steps }) => steps.length > 0);
  const first =
    canaries.length > 0
      ? canaries
      : changing.toSorted((one, other) => one.steps.length - other.steps.length).slice(0, 1);
  const rest = changing.filter((site) => !first.includes(site));

  const waves = [first.map((site, index) => (index === 0 ? withOneStepFirst(site) : site))];
  for (let [start, size] = [0, first.length]; start < rest.length; start += size) {
    size = Math.min(size * GROWTH, largest);
    waves.push(rest.slice(start, start + size));
  }
  return [
    ...waves.flatMap((wave, index) => wave.map((site): SitePlan => ({ ...site, wave: index + 1 }))),
    ...sites.filter(({ steps }) => steps.length === 0),
  ];
}

/** A bad release is found on one device, not on all the access points of a site. */
function withOneStepFirst(site: SitePlan): SitePlan {
  const steps = site.steps.map((step, index) => (index === 0 ? { ...step, stage: -1 } : step));
  return { ...site, steps };
}
