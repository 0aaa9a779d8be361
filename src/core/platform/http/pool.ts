// undici's own Pool opens a second connection for back-to-back requests, which doubles a sweep's
// handshakes, and cannot abandon a connection attempt. This one lends out whole Clients instead.
import { Client } from 'undici';
import type { Endpoint } from './endpoint.ts';
import type { HttpRoute } from './route.ts';
import { openTrusted } from './trust.ts';
import { abortable } from './waiting.ts';

const KEEP_IDLE_MS = 30_000;

/** One connection, made when first needed, that carries one request at a time. */
export class PooledConnection {
  readonly client: Client;
  /** True until a connection is made, so that a failure is known to have sent nothing. */
  connecting = false;
  /** Whether it has carried a request, after which the other end may have closed it. */
  used = false;
  #attempt: AbortController | undefined;

  constructor(endpoint: Endpoint & { name: string }, route: HttpRoute) {
    this.client = new Client(endpoint.url, {
      keepAliveTimeout: KEEP_IDLE_MS,
      headersTimeout: 0,
      bodyTimeout: 0,
      connect: (_options, done) => {
        this.connecting = true;
        this.#attempt = new AbortController();
        openTrusted(endpoint, route, this.#attempt.signal).then(
          (socket) => {
            this.connecting = false;
            done(null, socket);
          },
          (error: unknown) => done(error as Error, null),
        );
      },
    });
  }

  /** Ends the connection, or the attempt at one, and fails its request with `reason`. */
  destroy(reason: Error): void {
    if (this.connecting) this.#attempt?.abort(reason);
    this.client.destroy(reason, () => undefined);
  }
}

// Created once, because capturing a stack trace for every connection is measurable in a sweep.
const CLOSED = new Error('The connection was closed.');

export class Pool {
  readonly route: HttpRoute;
  readonly #endpoint: Endpoint & { name: string };
  readonly #size: number;
  readonly #idle: PooledConnection[] = [];
  readonly #waiting = new Set<(connection: PooledConnection) => void>();
  #lent = 0;
  #retired = false;

  constructor(endpoint: Endpoint & { name: string }, route: HttpRoute, size: number) {
    this.#endpoint = endpoint;
    this.route = route;
    this.#size = size;
  }

  async borrow(signal: AbortSignal): Promise<PooledConnection> {
    if (this.#lent < this.#size) return this.#lend();
    let waiter: (connection: PooledConnection) => void = () => undefined;
    const available = new Promise<PooledConnection>((resolve) => (waiter = resolve));
    this.#waiting.add(waiter);
    try {
      return await abortable(available, signal);
    } catch (error) {
      // The abort may have come just as a connection was handed over.
      if (!this.#waiting.delete(waiter)) this.giveBack(await available);
      throw error;
    }
  }

  giveBack(connection: PooledConnection): void {
    this.#lent--;
    if (!connection.client.destroyed) this.#idle.push(connection);
    const [next] = this.#waiting;
    if (next) {
      this.#waiting.delete(next);
      next(this.#lend());
    }
    if (this.#retired) this.retire();
  }

  /** Closes idle connections now, and the others as their requests end. */
  retire(): void {
    this.#retired = true;
    for (const connection of this.#idle.splice(0)) connection.destroy(CLOSED);
  }

  #lend(): PooledConnection {
    this.#lent++;
    return this.#idle.pop() ?? new PooledConnection(this.#endpoint, this.route);
  }
}
