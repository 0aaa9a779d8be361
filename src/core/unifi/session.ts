// A username and password's session with one controller. Consoles lock an account after about
// five logins in a minute, so a login is shared, kept, and renewed only when it is refused.
import { getSetCookies, Headers } from 'undici';
import { UnifiError } from '../errors.ts';
import { abortable, SharedWork } from '../http/waiting.ts';
import type { Login, LoginStore, Platform } from './api.ts';
import { object, text } from './decode/fields.ts';
import { failure, isHtml, needsLogin, nonsense, starting, succeeded } from './failures.ts';
import { updateHint, vendorError, type Answer, type Asked } from './failures.ts';
import type { Call, Link } from './link.ts';

const LOGIN_PATH: Record<Platform, string> = {
  'unifi-os': '/api/auth/login',
  'self-hosted': '/api/login',
};

/** How long a refusal stands in for further attempts, which would only bring on a lockout. */
const PAUSE_MS = { auth: 15 * 60_000, rate_limited: 3 * 60_000 };

export class Session {
  readonly #store: LoginStore;
  readonly #obtaining = new SharedWork<Login>();
  #login: Login | undefined;
  /** Counts logins, to tell a new one from the same one with rotated cookies. */
  #generation = 0;
  #refusal: { error: UnifiError; until: number } | undefined;

  constructor(store: LoginStore) {
    this.#store = store;
  }

  async send(link: Link, platform: Platform, call: Call): Promise<Answer> {
    const first = this.#login ?? (await this.#obtain(link, platform));
    const generation = this.#generation;
    let login = first;
    let answer = await this.#sendAs(login, link, call);

    // Either refusal comes before the request is processed, so even a write can be sent again.
    if (lacksCsrfToken(answer, call) && this.#login && this.#login.csrfToken !== first.csrfToken) {
      login = this.#login;
      answer = await this.#sendAs(login, link, call);
    }
    if (needsLogin(answer) || lacksCsrfToken(answer, call)) {
      const renewed = generation === this.#generation ? undefined : this.#login;
      login = renewed ?? (await this.#obtain(link, platform));
      answer = await this.#sendAs(login, link, call);
      if (needsLogin(answer)) throw this.#pause(failure(answer, asked(link, call, login)));
    }
    if (!succeeded(answer)) throw failure(answer, asked(link, call, login));
    return answer;
  }

  /** Lets the next request try the password again. */
  forgive(): void {
    this.#refusal = undefined;
  }

  async #sendAs(login: Login, link: Link, call: Call): Promise<Answer> {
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
  #obtain(link: Link, platform: Platform): Promise<Login> {
    const { connection, scope } = link;
    return this.#obtaining.run(scope.signal, async () => {
      if (this.#refusal && this.#refusal.until > Date.now()) throw this.#refusal.error;
      const stored = this.#login ? undefined : await this.#store.load(connection);
      const logIn = () => this.#logIn(link, platform);
      const login =
        stored ??
        (await abortable(this.#store.renew(connection, this.#login, logIn), scope.signal));
      this.#login = login;
      this.#generation++;
      return login;
    });
  }

  async #logIn(link: Link, platform: Platform): Promise<Login> {
    const { username, password } = link.credential;
    const call: Call = {
      method: 'POST',
      path: LOGIN_PATH[platform],
      body: { username, password },
      effect: 'read',
      once: true,
    };
    const answer = await link.send(call);
    if (!succeeded(answer)) throw this.#pause(loginFailure(answer, link.asked(call, 'login')));
    const login = absorb({ cookies: {}, csrfToken: null }, answer);
    if (Object.keys(login.cookies).length > 0) return login;
    throw nonsense(link.title, 'the login was answered without a session cookie');
  }

  #pause(error: UnifiError): UnifiError {
    if (error.code === 'auth' || error.code === 'rate_limited') {
      this.#refusal = { error, until: Date.now() + PAUSE_MS[error.code] };
    }
    return error;
  }
}

function asked(link: Link, call: Call, login: Login): Asked {
  return link.asked(call, 'login', [login.csrfToken, ...Object.values(login.cookies)]);
}

/** UniFi OS answers a stale token with 403; Network's own 403 is about the account's role. */
function lacksCsrfToken(answer: Answer, { method = 'GET' }: Call): boolean {
  if (answer.status !== 403 || method === 'GET') return false;
  return !vendorError(answer).code?.startsWith('api.err.NoPermission');
}

function loginFailure(answer: Answer, asked: Asked): UnifiError {
  const { status } = answer;
  const code = vendorError(answer).code ?? '';
  if (status === 499 || /MFA_AUTH_REQUIRED|2fa/i.test(code)) {
    const hint = 'Use an API key, or a local admin account, which needs no second factor.';
    return failure(answer, asked, ['auth', 'the account needs a second factor', hint]);
  }
  if (status === 429) {
    const hint = 'Wait a few minutes: more attempts prolong it. An API key needs no login.';
    return failure(answer, asked, ['rate_limited', 'logins are locked for now', hint]);
  }
  if (isHtml(answer) && status !== 404 && (status < 300 || status >= 400)) {
    return starting(answer, asked);
  }
  if ([400, 401, 403].includes(status) || code === 'api.err.Invalid') {
    const meaning = 'the username or password was refused';
    return failure(answer, asked, ['auth', meaning, updateHint(asked)]);
  }
  if (status === 404) {
    const hint = 'Check the address and port. Behind a reverse proxy, set its platform.';
    return failure(answer, asked, ['bad_response', 'no UniFi login is at this address', hint]);
  }
  return failure(answer, asked);
}

/** The login with the cookies and CSRF token that an answer brings; any answer may. */
function absorb(login: Login, { headers }: Answer): Login {
  const lines = [headers['set-cookie'] ?? []].flat();
  const set = getSetCookies(new Headers(lines.map((line) => ['set-cookie', line])));
  const fresh = Object.fromEntries(
    set.filter(({ name, value }) => name && value).map(({ name, value }) => [name, value]),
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
