// The URLs of PostgreSQL and Redis, read as `psql` and `redis-cli` read them. No message here
// quotes the URL, which holds a password.
import * as z from 'zod';

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];

const ESCAPE_ADVICE = 'write % as %25, / as %2F, ? as %3F and # as %23 in a password';

/** `read` returns the URL in its normal form, or calls `refuse` with the reason. */
function serverUrl(read: (text: string, refuse: (reason: string) => never) => string) {
  return z.string().transform((text, context) =>
    read(text, (message) => {
      context.addIssue({ code: 'custom', message });
      return z.NEVER;
    }),
  );
}

function isPercentEncoded(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}

/** An @ after the host means that a character in the password ended the host early. */
function escapingProblem(text: string): string | undefined {
  const cutShort = /^\w+:\/\/[^/?#@]*:[^/?#@]*[/?#][^=]*@/.test(text);
  return cutShort || !isPercentEncoded(text)
    ? `the URL is not percent-encoded: ${ESCAPE_ADVICE}`
    : undefined;
}

export const postgresUrl = serverUrl((text, refuse) => {
  const [, login = '', host = '', rest = ''] =
    /^postgres(?:ql)?:\/\/([^/?#]*@)?([^/?#]*)(.*)$/i.exec(text) ?? [];
  const problem = escapingProblem(text);
  if (problem) return refuse(problem);
  if (host.includes(',')) return refuse('several hosts are not supported; name one, or a pooler');
  // A socket's URL may have no host, which the URL class does not allow beside a user or port.
  const placeholder = host.startsWith(':') || (login && !host) ? 'localhost' : '';
  const url = URL.parse(`postgres://${login}${placeholder}${host}${rest}`);
  if (!url || !(login + host + rest)) {
    return refuse('expected postgres://USER:PASSWORD@HOST/DATABASE');
  }
  const sslMode = url.searchParams.get('sslmode');
  if (sslMode !== null && !SSL_MODES.includes(sslMode)) {
    return refuse(`sslmode must be one of ${SSL_MODES.join(', ')}`);
  }
  return url.href;
});

export const redisUrl = serverUrl((text, refuse) => {
  if (/^(\/|(redis\+)?unix:)/i.test(text)) {
    return refuse('a Unix socket is not supported; use redis://HOST:PORT');
  }
  const problem = escapingProblem(text);
  if (problem) return refuse(problem);
  const url = URL.parse(text);
  if (!url?.hostname || !/^rediss?:$/.test(url.protocol)) {
    return refuse('expected redis://HOST:PORT or rediss://HOST:PORT');
  }
  const database = url.pathname.slice(1) || (url.searchParams.get('db') ?? '');
  if (!/^\d*$/.test(database)) return refuse('a Redis database is a number, such as /0');
  // With no colon before the @, redis-cli takes the word for a password.
  if (url.username && !/\/\/[^@]*:.*@/.test(text))
    [url.username, url.password] = ['', url.username];
  // The scheme is now in lower case, which alone makes ioredis use TLS.
  return url.href;
});

/** The host of a PostgreSQL or Redis URL. One that starts with a slash is a socket's directory. */
export const hostIn = (url: URL) => url.searchParams.get('host') ?? decodeURIComponent(url.host);

/** A server's URL as a message may show it: with no user, password or options. */
export function shownAddress(text: string): string {
  const url = new URL(text);
  return `${url.protocol}//${hostIn(url)}${url.pathname}`;
}
