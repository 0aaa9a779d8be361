// What a caller may do with no person watching. Over MCP the caller is a model, so by default nothing.
import type { Tier } from '../platform/roles.ts';
import { TIERS } from '../platform/roles.ts';
import { MCP_ALLOW_SECRETS, MCP_UNATTENDED } from '../platform/settings/access.ts';
import type { Context } from './context.ts';

type Who = Pick<Context, 'caller' | 'principal' | 'settings'>;

/** The highest tier for which `confirm` is enough. `read` means that every change needs a person. */
export function unattendedTier({ caller, principal, settings }: Who): Tier {
  if (caller.channel === 'cli') return 'fleet-admin';
  const granted: unknown[] = [principal.unattended, settings.get(MCP_UNATTENDED)];
  return TIERS.findLast((tier) => granted.includes(tier)) ?? 'read';
}

export function mayRunUnattended(tier: Tier, who: Who): boolean {
  return TIERS.indexOf(tier) <= TIERS.indexOf(unattendedTier(who));
}

/** Whether secrets may leave by this caller's channel. Its role is checked separately. */
export function channelCarriesSecrets({ caller, settings }: Who): boolean {
  return caller.channel === 'cli' || settings.get(MCP_ALLOW_SECRETS);
}
