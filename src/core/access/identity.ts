import { createHash } from 'node:crypto';
import { hostname, userInfo } from 'node:os';
import { UnifiError } from '../errors.ts';
import type { Runtime } from '../runtime.ts';
import { LOCAL_ROLE, TOKEN } from '../settings/access.ts';
import { storeService } from '../store/service.ts';
import { lowerRole, type Principal, type Role, type Scope, UNLIMITED } from './principal.ts';

const LAST_USED_PRECISION_MS = 60_000;

export function digestOf(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}

/** Whoever started the process, on the command line or over stdio. */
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
  const now = Date.now();
  if (!row) throw refused('is not known');
  if (row.revoked_at !== null) throw refused('has been revoked');
  if (row.expires_at !== null && row.expires_at <= now) throw refused('has expired');

  if (now - (row.last_used_at ?? 0) > LAST_USED_PRECISION_MS) {
    store.writeLater((writer) =>
      writer.updateTable('tokens').set({ last_used_at: now }).where('id', '=', row.id).execute(),
    );
  }
  return {
    id: `token:${row.id}`,
    name: row.name,
    role: row.role as Role,
    breakGlass: false,
    scope: JSON.parse(row.scope) as Scope,
  };
}

function refused(why: string): UnifiError {
  return new UnifiError('auth', `The token ${why}.`, {
    hint: 'Ask a fleet-admin to issue another with `unifi token create`.',
  });
}

function systemUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no name.
    return `uid-${process.getuid?.() ?? 'unknown'}`;
  }
}
