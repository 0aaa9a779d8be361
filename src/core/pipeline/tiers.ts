import { type Tier, TIERS } from '../platform/roles.ts';

export function higherTier(one: Tier, other: Tier): Tier {
  return TIERS.indexOf(other) > TIERS.indexOf(one) ? other : one;
}

/** A change set's tier is the highest of its calls'. */
export function tierOf({ calls }: { calls: { tier: Tier }[] }): Tier {
  return calls.map(({ tier }) => tier).reduce(higherTier, 'read');
}
