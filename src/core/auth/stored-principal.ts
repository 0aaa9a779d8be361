import { type Role } from '../platform/roles.ts';
import type { Runtime } from '../platform/runtime.ts';
import { storeService } from '../platform/store/service.ts';
import { TokenRefused } from './identity.ts';
import { lowerRole, type Principal, type Scope } from './principal.ts';
import { tokenStatus } from './tokens.ts';

/**
 * The rights that a principal stored earlier has now, for a process that lacks their token.
 * Only an issued token can be looked up: any other caller keeps what was stored.
 */
export async function currentRights(runtime: Runtime, stored: Principal): Promise<Principal> {
  const [, tokenId] = /^token:(.+)$/.exec(stored.id) ?? [];
  if (tokenId === undefined) return stored;
  const { read } = await runtime.use(storeService);
  const query = read.selectFrom('tokens').selectAll().where('id', '=', tokenId);
  const row = await query.executeTakeFirst();
  if (!row) throw new TokenRefused('is not known', stored);
  if (tokenStatus(row) !== 'active') throw new TokenRefused(`is ${tokenStatus(row)}`, stored);
  // The server that took the call may have capped the role, and the cap still holds.
  const role = lowerRole(row.role as Role, stored.role);
  return { ...stored, role, scope: JSON.parse(row.scope) as Scope };
}
