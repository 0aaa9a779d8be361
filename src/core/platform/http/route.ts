// Opens a socket to an endpoint, and explains connection failures.
import { once } from 'node:events';
import net from 'node:net';
import { messageOf, UnifiError } from '../../util/errors.ts';
import type { Settings } from '../settings/settings.ts';
import { bareHost } from './address.ts';
import type { AddressOverride, Endpoint } from './endpoint.ts';
import { environmentProxy, openTunnel, parseProxy, TunnelRefused } from './proxy.ts';

export interface RouteOptions {
  settings: Settings;
  /** It may give undefined, to leave a name alone. */
  addressOverride?: ((hostname: string) => ReturnType<AddressOverride> | undefined) | undefined;
}

export interface HttpRoute {
  secure: boolean;
  /** The name that the certificate must be for. */
  hostname: string;
  /** Where to connect, or what to ask the proxy for. */
  host: string;
  port: number;
  proxy: URL | null;
  /** For messages, without the proxy's password. */
  description: string;
}

export function routeTo(
  endpoint: Endpoint,
  { settings, addressOverride }: RouteOptions,
): HttpRoute {
  const url = new URL(endpoint.url);
  const secure = url.protocol === 'https:';
  const hostname = bareHost(url.hostname);
  const ownPort = Number(url.port) || (secure ? 443 : 80);
  const overridden = addressOverride?.(hostname);
  const { host, port } = overridden ?? { host: hostname, port: ownPort };

  let proxy = endpoint.proxy ? parseProxy(endpoint.proxy) : null;
  // Plain HTTP and overridden names lead to this machine, which a shared proxy cannot reach.
  if (!proxy && secure && !overridden) proxy = environmentProxy(host, port, settings);

  const through = proxy ? ` through the proxy ${proxy.host}` : '';
  const description = `${url.hostname}:${ownPort}${through}`;
  return { secure, hostname, host, port, proxy, description };
}

/**
 * Node allows each of a name's addresses 250 ms by default, which is too short for a satellite
 * link.
 */
export const SLOW_LINK_OPTIONS = { autoSelectFamilyAttemptTimeout: 1500 };

/** A TCP connection along the route, with nothing sent on it. */
export async function openTcp(route: HttpRoute, signal: AbortSignal): Promise<net.Socket> {
  if (route.proxy) return openTunnel(route.proxy, route, signal);
  const socket = net.connect({ host: route.host, port: route.port, ...SLOW_LINK_OPTIONS });
  return ready(socket, 'connect', signal);
}

/** Waits for `event`, and leaves no socket behind if it never comes. */
export async function ready<S extends net.Socket>(socket: S, event: string, signal: AbortSignal) {
  // An error between this wait and the next owner's listener would end the process.
  socket.on('error', () => undefined);
  try {
    await once(socket, event, { signal });
    return socket.setNoDelay(true);
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

const CHECK_NAME = "Check the address's spelling, and this machine's DNS or VPN.";
const CHECK_PATH = 'Check that it is switched on, and the route, VPN or firewall on the way.';
const CHECK_PORT =
  'Check that it is running, and the port: usually 443 for a console, 11443 for UniFi OS Server and 8443 for a self-hosted controller.';

const CAUSES: Record<string, [words: string, hint: string]> = {
  ENOTFOUND: ['the name was not found', CHECK_NAME],
  EAI_AGAIN: ['the name could not be looked up', CHECK_NAME],
  ECONNREFUSED: ['the connection was refused', CHECK_PORT],
  EHOSTUNREACH: ['there is no route to the host', CHECK_PATH],
  ENETUNREACH: ['there is no route to its network', CHECK_PATH],
  ETIMEDOUT: ['the connection timed out', CHECK_PATH],
  ECONNRESET: ['the connection was dropped', CHECK_PATH],
  ERR_SSL_WRONG_VERSION_NUMBER: ['that port does not speak HTTPS', CHECK_PORT],
  ERR_SSL_PACKET_LENGTH_TOO_LONG: ['that port does not speak HTTPS', CHECK_PORT],
  EMFILE: ['this process has too many files open', 'Raise `ulimit -n`, or ask fewer at once.'],
};

export function systemCode(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

/** `title` is the controller's name, if it has one, and prefixes the message. */
export function connectFailure(error: unknown, route: HttpRoute, title?: string): UnifiError {
  if (error instanceof UnifiError) return error;
  const [words, usualHint] = CAUSES[systemCode(error)] ?? [messageOf(error).trim(), CHECK_PATH];
  let hint = usualHint;
  if (route.proxy) hint = 'Check the proxy, and that it can reach the controller.';
  if (error instanceof TunnelRefused && error.status === 407) {
    hint = 'The proxy wants a login. Write it as http://USER:PASSWORD@HOST:PORT.';
  }
  const opening = title ? `${title}: cannot` : 'Cannot';
  return new UnifiError('unreachable', `${opening} reach ${route.description}: ${words}.`, {
    hint,
    cause: error,
  });
}

export function timedOut(route: HttpRoute, seconds: number, title?: string): UnifiError {
  const opening = title ? `${title}: no` : 'No';
  return new UnifiError('timeout', `${opening} answer from ${route.description} in ${seconds} s.`, {
    hint: `${CHECK_PATH} If it is only slow, raise UNIFI_REQUEST_TIMEOUT.`,
  });
}
