// Issued tokens, as the store holds them and as results show them.
import type { Reader } from '../platform/store/store.ts';
import type { TokenTables } from '../platform/store/tables/tokens.ts';
import { choose } from '../util/choose.ts';
import type { Scope } from './principal.ts';
import { digestOf, withoutTokens } from './token-text.ts';

export type TokenRow = TokenTables['tokens'];

export function tokenStatus({ revoked_at, expires_at }: TokenRow) {
  if (revoked_at !== null) return 'revoked';
  return expires_at !== null && expires_at <= Date.now() ? 'expired' : 'active';
}

export function describeScope(scope: Scope) {
  return {
    allow_modules: scope.allowModules,
    deny_modules: scope.denyModules,
    allow_tools: scope.allowTools,
    deny_tools: scope.denyTools,
    controller_labels: scope.labels,
    preset: scope.preset ?? null,
  };
}

export function describeToken(row: TokenRow) {
  const time = (milliseconds: number | null) =>
    milliseconds === null ? null : new Date(milliseconds).toISOString();
  return {
    id: row.id,
    name: row.name,
    role: row.role,
    status: tokenStatus(row),
    ...describeScope(JSON.parse(row.scope) as Scope),
    unattended: row.unattended,
    needs_approval: row.needs_approval === 1,
    created_by: row.created_by,
    created_at: time(row.created_at),
    expires_at: time(row.expires_at),
    revoked_at: time(row.revoked_at),
    last_used_at: time(row.last_used_at),
  };
}

/** Newest first. */
export function allTokens(read: Reader): Promise<TokenRow[]> {
  return read.selectFrom('tokens').selectAll().orderBy('created_at', 'desc').execute();
}

/** The name of whoever issued the token with this name, then of that issuer's issuer, and so on. */
export async function issuersOf(read: Reader, name: string): Promise<string[]> {
  const issuers = new Map((await allTokens(read)).map((row) => [row.name, row.created_by]));
  const found = new Set<string>();
  for (let next = issuers.get(name); next && !found.has(next); next = issuers.get(next)) {
    found.add(next);
  }
  return [...found];
}

/**
 * Finds a token by name, by id or by its own text, which may be all that is known of a leaked one.
 */
export async function findToken(read: Reader, query: string): Promise<TokenRow> {
  const rows = await allTokens(read);
  const digest = digestOf(query);
  const leaked = rows.find((row) => row.digest === digest);
  return leaked ?? choose(rows, withoutTokens(query), { kind: 'token' });
}
