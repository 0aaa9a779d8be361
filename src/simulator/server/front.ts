import type { IncomingMessage, RequestListener, Server } from 'node:http';
import { createServer as createHttpServer, ServerResponse } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import type { Socket } from 'node:net';
import type { Certificate } from './certificates.ts';
import type { Traffic } from './traffic.ts';

/**
 * Speaks TLS and HTTP on the sockets that ports accept. There is one server for each certificate
 * rather than each port, which is what lets thousands of controllers start quickly.
 */
export class Front {
  readonly #servers = new Map<Certificate | null, Server>();
  readonly #targets = new Map<number | undefined, string>();
  readonly #listener: RequestListener;

  constructor(traffic: Traffic) {
    this.#listener = (request, response) => {
      void traffic.handle(this.#targets.get(request.socket.localPort) ?? '', request, response);
    };
  }

  /** Serves a socket as the named controller; without a certificate, in plain HTTP. */
  serve(socket: Socket, target: string, certificate: Certificate | null): void {
    this.#targets.set(socket.localPort, target);
    let server = this.#servers.get(certificate);
    if (!server) {
      server = certificate
        ? createHttpsServer({ key: certificate.key, cert: certificate.cert }, this.#listener)
        : createHttpServer(this.#listener);
      server.keepAliveTimeout = 75_000;
      server.on('upgrade', (request) => this.#listener(request, responseToUpgrade(request)));
      this.#servers.set(certificate, server);
    }
    server.emit('connection', socket);
  }
}

/** Node makes no response for an upgrade, and one may be refused like any other request. */
function responseToUpgrade(request: IncomingMessage): ServerResponse {
  const response = new ServerResponse(request);
  response.assignSocket(request.socket.on('error', () => request.socket.destroy()));
  return response.once('finish', () => request.socket.end());
}
