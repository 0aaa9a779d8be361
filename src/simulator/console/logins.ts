import { randomBytes, randomUUID } from 'node:crypto';
import { fieldsOf, json, Refusal, type Reply, type Request } from '../server/messages.ts';
import { seconds } from '../state/facts.ts';
import type { Console, Login } from '../state/types.ts';
import { rows } from './classic/api.ts';
import type { ConsoleContext } from './context.ts';
import { acceptsCode } from './second-factor.ts';

const LOGIN_LIFETIME = 2 * 3_600_000;

/** How each kind of controller words the same things. */
const DIALECTS = {
  'unifi-os': {
    cookie: 'TOKEN',
    wrongPassword: [
      403,
      'Invalid username or password',
      'AUTHENTICATION_FAILED_INVALID_CREDENTIALS',
    ],
    mfa: [499, 'MFA token required', 'MFA_AUTH_REQUIRED'],
    lockedOut: [429, 'Too many login attempts', 'AUTHENTICATION_FAILED_LIMIT_REACHED'],
  },
  'self-hosted': {
    cookie: 'unifises',
    wrongPassword: [400, 'Invalid username or password', 'api.err.Invalid'],
    mfa: [400, 'MFA token required', 'api.err.Ubic2faTokenRequired'],
    lockedOut: [429, 'Too many login attempts', 'api.err.TooManyRequests'],
  },
} as const;

const refusal = ([status, message, code]: readonly [number, string, string]) =>
  new Refusal(status, message, code);

export function logIn(request: Request, context: ConsoleContext): Reply {
  const { console, faults } = context;
  const dialect = DIALECTS[console.kind];
  const now = Date.now();
  // Refused attempts count too, so trying again prolongs a lockout.
  console.loginTimes = [...console.loginTimes.filter((time) => time > now - 60_000), now];
  if (console.loginTimes.length > (faults.loginsPerMinute ?? Infinity)) {
    const [status, message, code] = dialect.lockedOut;
    const forbids = console.kind === 'unifi-os' && console.osVersion.startsWith('3.1.');
    throw refusal([forbids ? 403 : status, message, code]);
  }
  const { username, password } = fieldsOf(request.body);
  if (username !== console.username || password !== console.password) {
    throw refusal(dialect.wrongPassword);
  }
  const challenge = faults.mfa && checkSecondFactor(request, context);
  if (challenge) return challenge;

  const login = newLogin(console, now + LOGIN_LIFETIME);
  console.logins = [...console.logins.filter(({ expiresAt }) => expiresAt > now), login];
  if (console.kind === 'self-hosted') {
    const cookies = [`unifises=${login.token}; Path=/; Secure; HttpOnly`, csrfCookie(login)];
    return { ...rows([]), headers: { 'set-cookie': cookies } };
  }
  return {
    ...json({ unique_id: console.hardwareId, username, status: 'ACTIVE', isSuperAdmin: true }),
    headers: {
      'set-cookie': `TOKEN=${login.token}; path=/; samesite=none; secure; httponly; partitioned`,
      ...(!faults.csrfInCookieOnly && { 'x-csrf-token': login.csrfToken }),
    },
  };
}

/** Gives the challenge, throws for a wrong code, and gives nothing for a right one. */
function checkSecondFactor({ body, headers }: Request, context: ConsoleContext): Reply | undefined {
  const { kind, hardwareId } = context.console;
  const { mfa, wrongPassword } = DIALECTS[kind];
  const mfaCookie = `UBIC_2FA=sim-mfa-${hardwareId}`;
  const { token, ubic_2fa_token } = fieldsOf(body);
  if (kind === 'self-hosted' && ubic_2fa_token === undefined) throw refusal(mfa);
  if (kind === 'unifi-os' && (token === undefined || headers.cookie !== mfaCookie)) {
    const [status, message, code] = mfa;
    return json({ code, message, data: { mfaCookie } }, status);
  }
  if (acceptsCode(kind === 'unifi-os' ? token : ubic_2fa_token, context)) return undefined;
  throw refusal(wrongPassword);
}

function newLogin({ kind }: Console, expiresAt: number): Login {
  const csrfToken = randomUUID();
  const random = randomBytes(24).toString('base64url');
  if (kind === 'self-hosted') return { token: random, csrfToken, expiresAt };
  const claims = [
    { alg: 'HS256', typ: 'JWT' },
    { csrfToken, exp: seconds(expiresAt) },
  ].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'));
  return { token: [...claims, random].join('.'), csrfToken, expiresAt };
}

const csrfCookie = (login: Login) => `csrf_token=${login.csrfToken}; Path=/; Secure`;

function loginOf({ method, headers }: Request, console: Console): Login {
  const cookies = headers.cookie?.split(/;\s*/) ?? [];
  const login = console.logins.find(({ token }) =>
    cookies.includes(`${DIALECTS[console.kind].cookie}=${token}`),
  );
  if (!login || login.expiresAt <= Date.now()) throw new Refusal(401, 'Unauthorized');
  if (method !== 'GET' && headers['x-csrf-token'] !== login.csrfToken) {
    throw new Refusal(403, 'Invalid CSRF Token');
  }
  return login;
}

export function logOut(request: Request, { console }: ConsoleContext): Reply {
  const login = loginOf(request, console);
  console.logins = console.logins.filter((other) => other !== login);
  return console.kind === 'self-hosted' ? rows([]) : json({ success: true });
}

/** Answers a request that carries a live login and, unless it is a GET, that login's CSRF token. */
export function withLogin(request: Request, context: ConsoleContext, answer: () => Reply): Reply {
  const login = loginOf(request, context.console);
  const reply = answer();
  if (!context.faults.rotateCsrf) return reply;
  login.csrfToken = randomUUID();
  const announcement =
    context.console.kind === 'self-hosted'
      ? { 'set-cookie': csrfCookie(login) }
      : { 'x-updated-csrf-token': login.csrfToken };
  return { ...reply, headers: { ...reply.headers, ...announcement } };
}
