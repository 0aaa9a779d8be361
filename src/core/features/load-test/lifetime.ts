// How long a login lasts, as far as its reply says.
import { getSetCookies, Headers } from 'undici';
import type { Reply } from '../../platform/http/exchange.ts';
import { valueAt } from '../../util/fields.ts';
import { jsonIn } from './request.ts';

/** A Date header is whole seconds and takes time to arrive, so a smaller difference is no skew. */
const MIN_CLOCK_SKEW_MS = 2000;

/** In seconds, and negative once it has expired. Undefined for a token that is no JWT. */
export function jwtLifetime(token: string, now = Date.now()): number | undefined {
  const claims = jsonIn(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
  const expiry = valueAt(claims, 'exp');
  return typeof expiry === 'number' ? expiry - now / 1000 : undefined;
}

/** In seconds. `tokenField` is where the reply's token is; without one, its cookies are the login. */
export function loginLifetime(reply: Reply, tokenField: string | undefined): number | undefined {
  const stated = Date.parse(reply.headers.date ?? '');
  const now = Math.abs(stated - Date.now()) > MIN_CLOCK_SKEW_MS ? stated : Date.now();
  const lifetimes =
    tokenField === undefined ? cookieLifetimes(reply, now) : tokenLifetimes(reply, tokenField, now);
  const known = lifetimes.map(Number).filter((seconds) => seconds > 0);
  return known.length > 0 ? Math.min(...known) : undefined;
}

function tokenLifetimes({ text }: Reply, tokenField: string, now: number): unknown[] {
  const json = jsonIn(text);
  const parent = tokenField.slice(0, tokenField.lastIndexOf('.') + 1);
  const fields = ['', parent].flatMap((path) => [`${path}expires_in`, `${path}expiresIn`]);
  return [
    jwtLifetime(String(valueAt(json, tokenField)), now),
    ...fields.map((field) => valueAt(json, field)),
  ];
}

function cookieLifetimes({ headers }: Reply, now: number): unknown[] {
  const lines = [headers['set-cookie'] ?? []].flat();
  // A cookie that undici cannot parse comes as null.
  return getSetCookies(new Headers(lines.map((line) => ['set-cookie', line])))
    .filter(Boolean)
    .flatMap(({ value, maxAge, expires }) => [
      jwtLifetime(value, now),
      maxAge ?? (Number(expires) - now) / 1000,
    ]);
}
