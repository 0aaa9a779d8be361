import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { type AddressInfo, isIPv6 } from 'node:net';
import { observeCalls } from '../../core/pipeline/index.ts';
import { isLoopback } from '../../core/platform/http/address.ts';
import type { Log } from '../../core/platform/log.ts';
import type { Role } from '../../core/platform/roles.ts';
import { MCP_BEHIND_PROXY, MCP_HOST, MCP_PORT } from '../../core/platform/settings/mcp.ts';
import type { Settings } from '../../core/platform/settings/settings.ts';
import { messageOf, UnifiError } from '../../core/util/errors.ts';
import type { Host } from '../host.ts';
import { Gate } from './gate.ts';
import { checkOrigin } from './origin.ts';
import { Refusal, sendRefusal } from './reply.ts';
import { routesOf } from './routes.ts';
import { Sessions } from './sessions.ts';
import { ServerCertificate } from './tls.ts';

export interface HttpOptions {
  /** No token acts above this role. */
  role: Role;
  stop: AbortSignal;
  log: Log;
}

/** Serves until `stop` is aborted, and then lets running calls finish. */
export async function serveHttp(host: Host, { role, stop, log }: HttpOptions): Promise<void> {
  const { settings, warn } = host.runtime;
  const certificate = await ServerCertificate.open(settings);
  const gate = new Gate(host, role);
  const sessions = new Sessions(host);
  const routes = routesOf(host, sessions);
  await gate.checkSomeoneCanEnter();
  observeCalls(host.runtime, ({ tool, outcome, durationMs }) => {
    const duration_ms = Math.round(durationMs);
    log('info', `${tool}: ${outcome} in ${duration_ms} ms`, { tool, outcome, duration_ms });
  });

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const admit = () => {
      checkOrigin(request, settings, certificate);
      return gate.admit(request);
    };
    try {
      if (host.stopping.aborted)
        throw new Refusal(503, 'The server is stopping.', { connection: 'close' });
      const url = URL.parse(request.url ?? '', 'http://localhost');
      const route = url && routes.get(url.pathname.replace(/\/$/, ''));
      if (!route) throw new Refusal(404, 'Nothing is here. MCP is at /mcp.');
      if (!route.methods.includes(request.method ?? '')) {
        throw new Refusal(405, 'Method not allowed.', { allow: route.methods.join(', ') });
      }
      await route.handle({ request, response, url, admit });
    } catch (error) {
      if (!(error instanceof Refusal)) warn(`A request failed: ${messageOf(error)}`);
      if (response.headersSent) response.destroy();
      else
        sendRefusal(
          response,
          error instanceof Refusal
            ? error
            : new Refusal(503, "The request failed. See the server's log."),
        );
    }
  }

  const tlsServer = certificate && createTlsServer(certificate.current);
  const server: Server = tlsServer ?? createServer();
  server.on('request', (request, response) => void host.track(answer(request, response)));
  // Longer than a balancer's usual minute, or it would send a call down a connection as that closes.
  server.keepAliveTimeout = 75_000;
  const url = `${tlsServer ? 'https' : 'http'}://${await listen(server, settings)}/mcp`;
  await host.recordStart('http', { url, role, stateless: sessions.stateless });
  if (!isLoopback(settings.get(MCP_HOST)) || settings.get(MCP_BEHIND_PROXY))
    gate.warnOfShortTokens();
  if (certificate) log('info', `Loaded the certificate. ${certificate.describe()}`);
  log('info', `Serving MCP at ${url}`, { url });

  await certificate?.watch((pair) => tlsServer?.setSecureContext(pair), log, stop);
  if (!stop.aborted) await once(stop, 'abort');
  log('info', 'Stopping once running calls finish.');
  server.close();
  host.outOfTime.addEventListener('abort', () => server.closeAllConnections());
  await host.drain();
  await sessions.close();
  server.closeAllConnections();
}

/** Resolves to the host and port. */
async function listen(server: Server, settings: Settings): Promise<string> {
  const hostname = settings.get(MCP_HOST);
  const wanted = settings.get(MCP_PORT);
  try {
    await once(server.listen(wanted, hostname), 'listening');
  } catch (cause) {
    throw new UnifiError(
      'unavailable',
      `Cannot listen on ${hostname}, port ${wanted}: ${messageOf(cause)}`,
      {
        hint: 'Choose another with --host or --port.',
        cause,
      },
    );
  }
  const { port } = server.address() as AddressInfo;
  return `${isIPv6(hostname) ? `[${hostname}]` : hostname}:${port}`;
}
