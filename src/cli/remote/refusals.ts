// Explains the replies of a server that did not run the call.
import type { IncomingMessage } from 'node:http';
import { type ErrorCode, UnifiError } from '../../core/util/errors.ts';
import type { Login } from './login.ts';

const BY_STATUS: Record<number, [ErrorCode, hint: string]> = {
  401: ['auth', 'Ask a fleet-admin for a token, and give it to `unifi login` or in UNIFI_TOKEN.'],
  403: ['forbidden', "Ask the server's operator."],
  413: ['limit_exceeded', "Send less at once, or ask the server's operator to raise the limit."],
  429: ['rate_limited', 'Check the token, and wait before trying again.'],
  503: ['unavailable', 'Try again in a moment.'],
};

/** `said` is the message of the reply's JSON-RPC error, if it had one. */
export function refusalOf(
  login: Login,
  { statusCode: status = 0, headers }: IncomingMessage,
  said: string | undefined,
): UnifiError {
  if (status >= 300 && status < 400) {
    const to = headers.location ?? 'another address';
    return new UnifiError('bad_response', `${login.server} redirects to ${to}.`, {
      hint: 'A token is never sent to another address. If that one is right, log in to it.',
    });
  }
  const known = BY_STATUS[status];
  if (known) {
    const [code, hint] = known;
    return new UnifiError(code, `${login.server}: ${said ?? `HTTP ${status}.`}`, { hint });
  }
  // A server that predates protocol 2026-07-28 refuses the request with 400.
  return status === 400 && said !== undefined ? serverTooOld(login) : notAServer(login, status);
}

export function serverTooOld({ server }: Login): UnifiError {
  return new UnifiError('unsupported', `${server} is too old to serve a command line.`, {
    hint: 'Upgrade unifi on the server to the version on this machine.',
  });
}

export function notAServer({ server }: Login, status = 200): UnifiError {
  return new UnifiError('bad_response', `${server} is not a unifi server (HTTP ${status}).`, {
    hint: 'Give the address that `unifi mcp serve --http` prints as it starts.',
  });
}
