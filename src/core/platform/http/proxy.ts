import { once } from 'node:events';
import { BlockList, isIP, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { UnifiError } from '../../util/errors.ts';
import { HTTPS_PROXY, NO_PROXY } from '../settings/http.ts';
import type { Settings } from '../settings/settings.ts';
import { bareHost } from './address.ts';

/** The proxy answered, and would not open the tunnel. */
export class TunnelRefused extends Error {
  readonly status: number;

  constructor(status: number) {
    super(`the proxy answered ${status}`);
    this.status = status;
  }
}

/** A proxy's URL; `source` names it in the error, since the text itself may hold a password. */
export function parseProxy(text: string, source = 'The proxy'): URL {
  const spelled = text.includes('://') ? text.trim() : `http://${text.trim()}`;
  const url = URL.canParse(spelled) ? new URL(spelled) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  const code = source === HTTPS_PROXY.name ? 'invalid_setting' : 'invalid_input';
  throw new UnifiError(code, `${source} is not an HTTP proxy's address.`, {
    hint: 'Write it like http://proxy.example.com:3128. SOCKS is not supported.',
  });
}

export function environmentProxy(host: string, port: number, settings: Settings): URL | null {
  const proxy = settings.get(HTTPS_PROXY);
  if (!proxy) return null;
  const exceptions = (settings.get(NO_PROXY) ?? '').toLowerCase().split(/[\s,]+/);
  if (exceptions.some((exception) => covers(exception, host, port))) return null;
  return parseProxy(proxy, HTTPS_PROXY.name);
}

function covers(exception: string, host: string, port: number): boolean {
  if (exception === '*') return true;
  if (exception.includes('/')) return inRange(exception, host);
  const [, name = exception, onlyPort] = /^(\[.*\]|[^:]*):(\d+)$/.exec(exception) ?? [];
  if (onlyPort && Number(onlyPort) !== port) return false;
  const domain = bareHost(name).replace(/^\*?\./, '');
  return host === domain || (domain !== '' && !isIP(host) && host.endsWith(`.${domain}`));
}

function inRange(range: string, host: string): boolean {
  const [, network = '', bits] = /^(.+)\/(\d+)$/.exec(range) ?? [];
  const version = isIP(network);
  if (!version || version !== isIP(host) || Number(bits) > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const list = new BlockList();
  list.addSubnet(network, Number(bits), family);
  return list.check(host, family);
}

/** A socket to `host` through the proxy, which sees only the encrypted stream. */
export async function openTunnel(
  proxy: URL,
  { host, port }: { host: string; port: number },
  signal: AbortSignal,
): Promise<Socket> {
  const secure = proxy.protocol === 'https:';
  const { request } = secure ? await import('node:https') : await import('node:http');
  const authority = `${host.includes(':') ? `[${host}]` : host}:${port}`;
  const login = Buffer.from(`${unescape(proxy.username)}:${unescape(proxy.password)}`);
  const proxyHost = bareHost(proxy.hostname);
  const connecting = request({
    method: 'CONNECT',
    host: proxyHost,
    port: proxy.port,
    // Left out, the proxy's certificate would be checked against the Host header.
    servername: isIP(proxyHost) ? '' : proxyHost,
    path: authority,
    agent: false,
    signal,
    headers: {
      host: authority,
      ...(proxy.username && { 'proxy-authorization': `Basic ${login.toString('base64')}` }),
    },
  }).end();
  const [reply, socket] = (await once(connecting, 'connect')) as [{ statusCode: number }, Socket];
  if (reply.statusCode >= 200 && reply.statusCode < 300) return socket;
  socket.destroy();
  throw new TunnelRefused(reply.statusCode);
}
