// What a caller may do with no person watching. Over MCP the caller is a model, so by default nothing.
import { roleAllows } from '../auth/principal.ts';
import { type Tier, TIERS } from '../platform/roles.ts';
import { MCP_ALLOW_SECRETS, MCP_UNATTENDED } from '../platform/settings/access.ts';
import { UnifiError } from '../util/errors.ts';
import { isCommandLine } from './caller.ts';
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

/** A command line is shown a secret that its own change creates, such as a new token. */
export function mayReceiveNewSecrets(who: Who): boolean {
  return isCommandLine(who.caller) || channelCarriesSecrets(who);
}

/** Whether secrets may leave by this caller's channel. Its role is checked separately. */
export function channelCarriesSecrets({ caller, settings }: Who): boolean {
  return caller.channel === 'cli' || settings.get(MCP_ALLOW_SECRETS);
}

export function mayReadSecrets(who: Who): boolean {
  return channelCarriesSecrets(who) && roleAllows(who.principal.role, 'destructive');
}

export function requireSecretsMayLeave(who: Who, what: string): void {
  if (channelCarriesSecrets(who)) return;
  if (who.caller.remote) {
    throw new UnifiError('forbidden', `This server does not reveal ${what} remotely.`, {
      hint: 'Run this on the server, or ask its operator to start it with --allow-secrets.',
    });
  }
  throw new UnifiError('forbidden', `This server does not reveal ${what} over MCP.`, {
    hint: `The user can do this on the command line, or start the server with ${MCP_ALLOW_SECRETS.name}=true.`,
  });
}
