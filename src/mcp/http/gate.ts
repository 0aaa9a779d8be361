// Who an HTTP request is from: an entry of MCP_AUTH_TOKEN, or an issued token.
import { LRUCache } from 'lru-cache';
import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { BlockList } from 'node:net';
import { tokenPrincipal, TokenRefused } from '../../core/auth/identity.ts';
import { lowerRole, type Principal, UNLIMITED } from '../../core/auth/principal.ts';
import { digestOf } from '../../core/auth/token-text.ts';
import { type Role, ROLES } from '../../core/platform/roles.ts';
import {
  MCP_AUTH_FAILURE_WINDOW,
  MCP_AUTH_MAX_FAILURES,
  MCP_AUTH_TOKENS,
  MCP_TRUSTED_PROXIES,
} from '../../core/platform/settings/mcp.ts';
import { storeService } from '../../core/platform/store/service.ts';
import { hasCode, UnifiError } from '../../core/util/errors.ts';
import { timerMs } from '../../core/util/values.ts';
import type { Host } from '../host.ts';
import { clientAddress, parseProxies } from './client-address.ts';
import { Refusal } from './reply.ts';

const REMEMBERED_ADDRESSES = 10_000;
/** Nothing slows a guesser down, since a good token always works. So a token must be too long to guess. */
const SAFE_TOKEN_LENGTH = 20;
const CHALLENGE = { 'www-authenticate': 'Bearer realm="unifi"' };

export interface Bearer {
  principal: Principal;
  /** Looks the token up again, as each call must. */
  identify: () => Promise<Principal>;
}

export class Gate {
  readonly #host: Host;
  readonly #highestRole: Role;
  readonly #configured: { digest: Buffer; principal: Principal; isShort: boolean }[];
  readonly #proxies: BlockList;
  readonly #maxFailures: number;
  readonly #failures: LRUCache<string, number>;

  constructor(host: Host, highestRole: Role) {
    const { settings } = host.runtime;
    this.#host = host;
    this.#highestRole = highestRole;
    this.#configured = (settings.get(MCP_AUTH_TOKENS) ?? []).map(parseEntry);
    this.#proxies = parseProxies(settings.get(MCP_TRUSTED_PROXIES) ?? []);
    this.#maxFailures = settings.get(MCP_AUTH_MAX_FAILURES) || Infinity;
    const ttl = timerMs(settings.get(MCP_AUTH_FAILURE_WINDOW));
    this.#failures = new LRUCache({ max: REMEMBERED_ADDRESSES, ttl, noUpdateTTL: true });
  }

  warnOfShortTokens(): void {
    if (!this.#configured.some(({ isShort }) => isShort)) return;
    this.#host.runtime.warn(
      `${MCP_AUTH_TOKENS.name} has a token of under ${SAFE_TOKEN_LENGTH} characters, which could be guessed. Replace it with one from \`unifi token create\`.`,
    );
  }

  async checkSomeoneCanEnter(): Promise<void> {
    if (this.#configured.length > 0) return;
    const store = await this.#host.runtime.use(storeService);
    const tokens = await store.read
      .selectFrom('tokens')
      .select('expires_at')
      .where('revoked_at', 'is', null)
      .execute();
    if (tokens.some(({ expires_at }) => expires_at === null || expires_at > Date.now())) return;
    throw new UnifiError('invalid_setting', 'Serving over HTTP needs a token, and there is none.', {
      hint: `Issue one with \`unifi token create\`, or set ${MCP_AUTH_TOKENS.name}.`,
    });
  }

  async admit(request: IncomingMessage): Promise<Bearer> {
    const token = bearerOf(request);
    try {
      if (token === undefined)
        throw new UnifiError('auth', 'Send a token as "Authorization: Bearer TOKEN".');
      const identify = () => this.#identify(token);
      return { principal: await identify(), identify };
    } catch (error) {
      if (!hasCode(error, 'auth')) throw error;
      const address = clientAddress(request, this.#proxies);
      this.#refuseIfOverLimit(address, error.message);
      this.#failures.set(address, (this.#failures.get(address) ?? 0) + 1);
      const { code, message } = error;
      await this.#host.record({
        eventType: 'denied',
        operation: 'authenticate',
        principal: error instanceof TokenRefused ? error.principal : undefined,
        door: 'http',
        result: 'denied',
        error: { code, message },
        details: { address },
      });
      throw new Refusal(401, message, CHALLENGE);
    }
  }

  /** The limit keeps a flood of failures out of the audit log. */
  #refuseIfOverLimit(address: string, reason: string): void {
    if ((this.#failures.get(address) ?? 0) < this.#maxFailures) return;
    const seconds = Math.max(1, Math.ceil(this.#failures.getRemainingTTL(address) / 1000));
    throw new Refusal(429, `${reason} Too many sign-ins have failed from this address.`, {
      'retry-after': String(seconds),
    });
  }

  async #identify(token: string): Promise<Principal> {
    const digest = Buffer.from(digestOf(token));
    const [configured] = this.#configured.filter((entry) => timingSafeEqual(entry.digest, digest));
    const principal = configured?.principal ?? (await tokenPrincipal(this.#host.runtime, token));
    return { ...principal, role: lowerRole(principal.role, this.#highestRole) };
  }
}

export function bearerOf({ headers }: IncomingMessage): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
}

/** `TOKEN` or `ROLE:TOKEN`. A mistyped role is refused, since it would otherwise mean fleet-admin. */
function parseEntry(entry: string) {
  const [, prefix = 'fleet-admin', token = ''] = /^(?:([^:]*):)?\s*(.*)$/s.exec(entry) ?? [];
  const role = ROLES.find((known) => known === prefix.trim().toLowerCase());
  if (!role || !/^\S+$/.test(token)) {
    throw new UnifiError(
      'invalid_setting',
      `${MCP_AUTH_TOKENS.name}: an entry is not TOKEN or ROLE:TOKEN.`,
      {
        hint: `The roles are ${ROLES.join(', ')}. A token has no spaces, and one with a colon needs its role in front.`,
      },
    );
  }
  const digest = digestOf(token);
  const id = `env:${digest.slice(0, 12)}`;
  return {
    digest: Buffer.from(digest),
    isShort: token.length < SAFE_TOKEN_LENGTH,
    principal: { id, name: id, role, breakGlass: true, scope: UNLIMITED },
  };
}
