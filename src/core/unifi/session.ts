// A username and password's session with one controller. Consoles lock an account after about
// five logins in a minute, so a login is shared, kept, and renewed only when it is refused.
import { getSetCookies, Headers } from 'undici';
import { retryAfterSeconds } from '../platform/http/retry.ts';
import { abortable, SharedWork } from '../platform/http/waiting.ts';
import { UnifiError } from '../util/errors.ts';
import { MINUTE_MS } from '../util/time.ts';
import type { Connection, Login, LoginPause, LoginStore, Platform } from './api.ts';
import { object, text } from './decode/fields.ts';
import {
  type Asked,
  badResponse,
  failure,
  type HttpAnswer,
  isHtml,
  needsLogin,
  starting,
  succeeded,
  updateHint,
  vendorError,
} from './failures.ts';
import type { Link, LinkCall } from './link.ts';
import { answerTo, type CodePrompt, generatedCode, typedCode, wantsCode } from './second-factor.ts';

const LOGIN_PATH: Record<Platform, string> = {
  'unifi-os': '/api/auth/login',
  'self-hosted': '/api/login',
};

/** The attempts for one request, while concurrent requests keep rotating the CSRF token. */
const MOST_ATTEMPTS = 5;
/**
 * How long after a refused login further attempts are blocked, since they would cause a lockout.
 */
const PAUSE_MS = { auth: 15 * MINUTE_MS, rate_limited: 3 * MINUTE_MS };
const LONGEST_PAUSE_MS = 60 * MINUTE_MS;

export class Session {
  readonly #store: LoginStore;
  readonly #askForCode: CodePrompt | undefined;
  readonly #obtaining = new SharedWork<Login>();
  #login: Login | undefined;
  /** Counts logins, to tell a new one from the same one with rotated cookies. */
  #generation = 0;
  #loggedInAt = 0;
  /** A copy of the stored pause, which still holds when the store cannot be written. */
  #pause: LoginPause | undefined;

  constructor(store: LoginStore, askForCode?: CodePrompt) {
    this.#store = store;
    this.#askForCode = askForCode;
  }

  async send(link: Link, platform: Platform, call: LinkCall): Promise<HttpAnswer> {
    let login = this.#login ?? (await this.#obtain(link, platform, call));
    let renewed = false;
    // Each refusal here comes before the request is processed, so even a write can be sent again.
    for (let attempt = 1; ; attempt++) {
      const generation = this.#generation;
      const answer = await this.#sendAs(login, link, call);
      if (succeeded(answer)) return answer;

      const latest = this.#login ?? login;
      const staleToken = mayLackCsrfToken(answer, call);
      if (staleToken && latest.csrfToken !== login.csrfToken && attempt < MOST_ATTEMPTS) {
        login = latest;
      } else if (!renewed && (needsLogin(answer) || (staleToken && !this.#loggedInLately()))) {
        login = generation === this.#generation ? await this.#obtain(link, platform, call) : latest;
        renewed = true;
      } else {
        const secrets = [login.csrfToken, ...Object.values(login.cookies)];
        const error = failure(answer, link.asked(call, 'login', secrets));
        if (needsLogin(answer)) await this.#startPause(link.connection, error, MINUTE_MS);
        throw error;
      }
    }
  }

  /**
   * Lets the next request try a refused password again, since the account may have been fixed on
   * the console. At most once a minute, and never in a lockout, which an attempt would prolong.
   */
  async retryPassword(connection: Connection): Promise<void> {
    const pause = (await this.#store.loadPause(connection)) ?? this.#pause;
    const now = Date.now();
    if (pause?.error.code !== 'auth' || now - (pause.retriedAt ?? 0) < MINUTE_MS) return;
    this.#pause = { ...pause, endsAt: now, retriedAt: now };
    await this.#store.savePause(connection, this.#pause);
  }

  /**
   * A 403 this soon after a login is caused by the account's role, so logging in again would not
   * help.
   */
  #loggedInLately(): boolean {
    return Date.now() - this.#loggedInAt < MINUTE_MS;
  }

  async #sendAs(login: Login, link: Link, call: LinkCall): Promise<HttpAnswer> {
    const generation = this.#generation;
    const cookie = Object.entries(login.cookies).map(([name, value]) => `${name}=${value}`);
    const answer = await link.send(call, {
      cookie: cookie.join('; '),
      ...(login.csrfToken && { 'x-csrf-token': login.csrfToken }),
    });
    // A late answer to an older login must not overwrite the newer one.
    if (this.#login && generation === this.#generation && !needsLogin(answer)) {
      const rotated = absorb(this.#login, answer);
      if (JSON.stringify(rotated) !== JSON.stringify(this.#login)) {
        this.#login = rotated;
        this.#store.update(link.connection, rotated);
      }
    }
    return answer;
  }

  /** The stored login at first; after that, a replacement for the current one. */
  #obtain(link: Link, platform: Platform, { optional }: LinkCall): Promise<Login> {
    const { connection, scope } = link;
    return this.#obtaining.run(scope.signal, async () => {
      const stored = this.#login ? undefined : await this.#store.load(connection);
      const logIn = () => this.#logIn(link, platform, optional);
      const login =
        stored ??
        (await abortable(this.#store.renew(connection, this.#login, logIn), scope.signal));
      this.#login = login;
      this.#generation++;
      return login;
    });
  }

  async #logIn(link: Link, platform: Platform, optional?: boolean): Promise<Login> {
    this.#pause = (await this.#store.loadPause(link.connection)) ?? this.#pause;
    // Nobody is disturbed for a request that can be done without.
    const ask = optional ? undefined : this.#askForCode;
    if (!(ask && this.#pause?.error.details?.needs_code)) requireUnpaused(this.#pause);
    const { username, password, totpSecret } = link.credential;
    const call: LinkCall = {
      method: 'POST',
      path: LOGIN_PATH[platform],
      body: { username, password },
      effect: 'read',
      once: true,
      optional,
    };
    let answer = await link.send(call);
    let code: string | undefined;
    if (wantsCode(answer)) {
      if (totpSecret) code = await generatedCode(totpSecret, link, this.#store);
      else if (ask) code = await typedCode(ask, link, this.#store);
    }
    const reply = code === undefined ? undefined : answerTo(answer, platform, code);
    if (reply) {
      const body = { username, password, ...reply.fields };
      answer = await link.send({ ...call, body }, reply.headers);
    }
    if (!succeeded(answer)) {
      const asked = link.asked(call, 'login', [code ?? null, reply?.headers.cookie ?? null]);
      const error =
        codeFailure(answer, asked, link, reply !== undefined) ??
        loginFailure(answer, asked, this.#login !== undefined);
      if (error.code === 'auth' || error.code === 'rate_limited') {
        const askedMs = Math.min((retryAfterSeconds(answer) ?? 0) * 1000, LONGEST_PAUSE_MS);
        await this.#startPause(link.connection, error, Math.max(PAUSE_MS[error.code], askedMs));
      }
      throw error;
    }
    this.#loggedInAt = Date.now();
    const login = absorb({ cookies: {}, csrfToken: null }, answer);
    if (Object.keys(login.cookies).length > 0) return login;
    throw badResponse(link.title, 'the login was answered without a session cookie');
  }

  #startPause(connection: Connection, error: UnifiError, lengthMs: number): Promise<void> {
    this.#pause = {
      error,
      endsAt: Date.now() + lengthMs,
      retriedAt: this.#pause?.retriedAt ?? null,
    };
    return this.#store.savePause(connection, this.#pause);
  }
}

function requireUnpaused(pause: LoginPause | undefined): void {
  if (!pause || pause.endsAt <= Date.now()) return;
  const { code, message, hint = '', status, details } = pause.error;
  const until = new Date(pause.endsAt).toISOString().replace(/\.\d+/, '');
  throw new UnifiError(code, `${message} No login is tried until ${until}, to avoid a lockout.`, {
    hint,
    status,
    details: { ...details, paused_until: until },
  });
}

/** UniFi OS answers a stale token with 403; Network's own 403 is about the account's role. */
function mayLackCsrfToken(answer: HttpAnswer, { method = 'GET' }: LinkCall): boolean {
  if (answer.status !== 403 || method === 'GET') return false;
  return !vendorError(answer).code?.startsWith('api.err.NoPermission');
}

/**
 * UniFi OS 3.1 answers both its login limit and a wrong password with 403. If the password has
 * worked before and the reply does not blame it, assume the limit.
 */
function isLockout(answer: HttpAnswer, hasWorked: boolean): boolean {
  if (answer.status !== 403) return answer.status === 429;
  const { code, message } = vendorError(answer);
  const vendorText = `${code ?? ''} ${message ?? ''}`;
  return /limit|too many/i.test(vendorText) || (hasWorked && !/invalid|password/i.test(vendorText));
}

/** Undefined unless a code was wanted and missing, or sent and refused. */
function codeFailure(answer: HttpAnswer, asked: Asked, link: Link, sentCode: boolean) {
  const isRefusal =
    sentCode && [400, 401, 403].includes(answer.status) && !isLockout(answer, false);
  if (!wantsCode(answer) && !isRefusal) return undefined;
  const store = `\`unifi controller update ${link.connection.name} --totp-secret-file FILE\``;
  const meaning = sentCode ? 'the one-time code was refused' : 'the account needs a second factor';
  if (link.credential.totpSecret) {
    const hint = `Check this machine's clock, or store the secret again with ${store}.`;
    return failure(answer, asked, ['auth', meaning, hint]);
  }
  const hint = `Run this on a terminal to type a code, or store the secret with ${store}. An API key or a local admin needs neither.`;
  const { message, status, details } = failure(answer, asked, ['auth', meaning, hint]);
  // `needs_code` lets a person at a terminal try during the pause that follows.
  return new UnifiError('auth', message, {
    hint,
    status,
    details: { ...details, needs_code: true },
  });
}

function loginFailure(answer: HttpAnswer, asked: Asked, hasWorked: boolean): UnifiError {
  const { status } = answer;
  const code = vendorError(answer).code ?? '';
  if (isLockout(answer, hasWorked)) {
    const hint = 'Wait a few minutes: more attempts prolong it. An API key needs no login.';
    return failure(answer, asked, ['rate_limited', 'logins are locked for now', hint]);
  }
  if (isHtml(answer) && status !== 404 && (status < 300 || status >= 400)) {
    return starting(answer, asked);
  }
  // A self-hosted controller wants a login even for UniFi OS's login path.
  if (status === 404 || code === 'api.err.LoginRequired') {
    const hint = 'Check the address and port. Behind a reverse proxy, set its platform.';
    return failure(answer, asked, ['bad_response', 'no UniFi login is at this address', hint]);
  }
  if ([400, 401, 403].includes(status) || code === 'api.err.Invalid') {
    const meaning = 'the username or password was refused';
    return failure(answer, asked, ['auth', meaning, updateHint(asked)]);
  }
  return failure(answer, asked);
}

/** Merges the cookies and CSRF token of a reply into the login. Any reply may rotate them. */
export function absorb(login: Login, { headers }: Pick<HttpAnswer, 'headers'>): Login {
  const lines = [headers['set-cookie'] ?? []].flat();
  const set = getSetCookies(new Headers(lines.map((line) => ['set-cookie', line])));
  const fresh = Object.fromEntries(
    // A cookie that undici cannot parse comes as null.
    set
      .filter(Boolean)
      .filter(({ name, value }) => name && value)
      .map(({ name, value }) => [name, value]),
  );
  const csrfToken =
    text(headers['x-updated-csrf-token']) ??
    text(headers['x-csrf-token']) ??
    fresh.csrf_token ??
    csrfClaim(fresh.TOKEN ?? fresh.UOS_TOKEN) ??
    login.csrfToken;
  return { cookies: { ...login.cookies, ...fresh }, csrfToken };
}

function csrfClaim(token: string | undefined): string | null {
  const claims = token?.split('.')[1];
  if (!claims) return null;
  try {
    return text(object(JSON.parse(Buffer.from(claims, 'base64url').toString())).csrfToken);
  } catch {
    return null;
  }
}
