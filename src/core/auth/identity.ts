import { hostname, userInfo } from 'node:os';
import { type Role } from '../platform/roles.ts';
import type { Runtime } from '../platform/runtime.ts';
import { LOCAL_ROLE, TOKEN } from '../platform/settings/access.ts';
import { storeService } from '../platform/store/service.ts';
import { UnifiError } from '../util/errors.ts';
import { lowerRole, type Principal, type Scope, UNLIMITED } from './principal.ts';
import { digestOf } from './token-text.ts';

const LAST_USED_PRECISION_MS = 60_000;

/** Names the token where it is known, so that the audit log shows a revoked one still in use. */
export class TokenRefused extends UnifiError {
  readonly principal: Principal | undefined;

  constructor(why: string, principal?: Principal) {
    super('auth', `The token ${why}.`, {
      hint: 'Ask a fleet-admin to issue another with `unifi token create`.',
    });
    this.principal = principal;
  }
}

/** The user who started the process, for the command line and stdio. */
export async function localPrincipal(runtime: Runtime): Promise<Principal> {
  const role = runtime.settings.get(LOCAL_ROLE);
  const token = runtime.settings.get(TOKEN);
  if (token === undefined) {
    const name = `${systemUser()}@${hostname()}`;
    return { id: 'local', name, role, breakGlass: true, scope: UNLIMITED };
  }
  const principal = await tokenPrincipal(runtime, token);
  return { ...principal, role: lowerRole(principal.role, role) };
}

/** Looked up for every call and never cached, so a revocation holds at once. */
export async function tokenPrincipal(runtime: Runtime, token: string): Promise<Principal> {
  const store = await runtime.use(storeService);
  const row = await store.read
    .selectFrom('tokens')
    .selectAll()
    .where('digest', '=', digestOf(token))
    .executeTakeFirst();
  if (!row) throw new TokenRefused('is not known');
  const principal: Principal = {
    id: `token:${row.id}`,
    name: row.name,
    role: row.role as Role,
    breakGlass: false,
    scope: JSON.parse(row.scope) as Scope,
    unattended: row.unattended ?? undefined,
    needsApproval: row.needs_approval === 1,
  };
  const now = Date.now();
  if (row.revoked_at !== null) throw new TokenRefused('has been revoked', principal);
  if (row.expires_at !== null && row.expires_at <= now) {
    throw new TokenRefused('has expired', principal);
  }

  if (now - (row.last_used_at ?? 0) > LAST_USED_PRECISION_MS) {
    store.writeLater((writer) =>
      writer.updateTable('tokens').set({ last_used_at: now }).where('id', '=', row.id).execute(),
    );
  }
  return principal;
}

function systemUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no name.
    return `uid-${process.getuid?.() ?? 'unknown'}`;
  }
}
