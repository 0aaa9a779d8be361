// One request to a service that is not a controller, with no retry and no redirect followed.
import { unescape } from 'node:querystring';
import { toUnifiError, UnifiError } from '../../util/errors.ts';
import type { Runtime } from '../runtime.ts';
import { isLoopback } from './address.ts';
import type { Endpoint } from './endpoint.ts';
import { type Bounds, exchange, type HttpRequest, type Reply } from './exchange.ts';
import { Pool } from './pool.ts';
import { type HttpRoute, routeTo } from './route.ts';

const MAX_REPLY_BYTES = 1024 * 1024;
const TITLE = 'The service';

const FAILURES: Partial<Record<UnifiError['code'], string>> = {
  timeout: 'did not answer in time',
  certificate: 'has a certificate that is not trusted',
  unreachable: 'cannot be reached',
};

type OneRequest = Omit<HttpRequest, 'path'> & { timeoutSeconds: number; signal?: AbortSignal };

/** Such an address is often a credential, so an error holds no part of it. A login in it is sent as Basic. */
export async function requestOnce(
  { settings, addressOverride, version }: Runtime,
  address: string,
  { timeoutSeconds, signal = new AbortController().signal, ...request }: OneRequest,
): Promise<Reply> {
  const url = new URL(address);
  const trust = { fingerprint: null, ca: null, insecure: false, proxy: null };
  const endpoint = { url: url.origin, name: TITLE, ...trust };
  const route = routeTo(endpoint, {
    settings,
    addressOverride: isLoopback(url.hostname) ? undefined : addressOverride,
  });
  const login = Buffer.from(`${unescape(url.username)}:${unescape(url.password)}`);
  const headers = {
    'user-agent': `unifi/${version}`,
    ...((url.username || url.password) && { authorization: `Basic ${login.toString('base64')}` }),
    ...request.headers,
  };
  try {
    const whole = { ...request, headers, path: url.pathname + url.search };
    return await exchangeOnce(endpoint, route, whole, { signal, timeoutSeconds });
  } catch (error) {
    const { code } = toUnifiError(error);
    throw new UnifiError(code, `${TITLE} ${FAILURES[code] ?? 'gave no usable answer'}.`);
  }
}

/** On a connection of its own. Its errors name the endpoint and its host, and never the path. */
export function exchangeOnce(
  endpoint: Endpoint & { name: string },
  route: HttpRoute,
  request: HttpRequest,
  limits: Pick<Bounds, 'signal' | 'timeoutSeconds'>,
): Promise<Reply> {
  const pool = new Pool(endpoint, route, 1);
  const bounds = { ...limits, title: endpoint.name, maxBytes: MAX_REPLY_BYTES };
  return exchange(pool, request, bounds).finally(() => pool.retire());
}
