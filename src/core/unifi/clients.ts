import { LRUCache } from 'lru-cache';
import type { BreakerState } from '../platform/http/breaker.ts';
import { Transport, type TransportOptions } from '../platform/http/transport.ts';
import { SharedWork } from '../platform/http/waiting.ts';
import type { CallScope, CloudApi, Connection, ConsoleApi, ConsoleRef, LoginStore } from './api.ts';
import { cloudClient } from './cloud.ts';
import { ConsoleClient, type ConsoleState } from './console.ts';
import { connectionKey, consoleKey, Link } from './link.ts';
import type { CodePrompt } from './second-factor.ts';
import { Session } from './session.ts';

export interface ClientsOptions extends TransportOptions {
  logins: LoginStore;
  askForCode?: CodePrompt | undefined;
}

/**
 * Creates a cheap client for each call, and holds the state that they share: connections, limits,
 * breakers, logins and probes. All of it is bounded, and keyed by the connection's revision.
 */
export class Clients {
  readonly #options: ClientsOptions;
  readonly #transport: Transport;
  readonly #consoles = new LRUCache<string, ConsoleState>({
    maxSize: 20_000,
    sizeCalculation: () => 1,
  });

  constructor(options: ClientsOptions) {
    this.#options = options;
    this.#transport = new Transport(options);
  }

  console(connection: Connection, ref: ConsoleRef, scope: CallScope): ConsoleApi {
    const state = this.#stateOf(consoleKey(connection, ref.hostId));
    return new ConsoleClient(this.#link(connection, ref, scope), ref, state);
  }

  cloud(connection: Connection, scope: CallScope): CloudApi {
    return cloudClient(this.#link(connection, { hostId: null, title: connection.name }, scope));
  }

  /** Forgets a console's probe, breaker and refused password, so that the next call tries afresh. */
  async refresh(connection: Connection, hostId: string | null = null): Promise<void> {
    const key = consoleKey(connection, hostId);
    this.#transport.breakers.reset(key);
    if (connection.access) this.#transport.breakers.reset(consoleKey(connection.access, null));
    const state = this.#stateOf(key);
    state.capabilities = null;
    await state.session.retryPassword(connection);
  }

  /** The consoles whose last call got no answer. Every other breaker is closed. */
  breakers(): BreakerState[] {
    return this.#transport.breakers.list();
  }

  /** Keeps a controller's connections open, however many others are asked, until the signal. */
  keep(connection: Connection, until: AbortSignal): void {
    this.#transport.pools.keep(connectionKey(connection), until);
  }

  /** Closes a controller's idle connections now. Requests under way finish first. */
  release(connection: Connection): void {
    this.#transport.pools.release(connectionKey(connection));
    if (connection.access) this.release(connection.access);
  }

  /** Ends every connection, and fails whatever is still under way as interrupted. */
  close(): Promise<void> {
    this.#transport.close();
    return Promise.resolve();
  }

  #stateOf(key: string): ConsoleState {
    let state = this.#consoles.get(key);
    if (!state) {
      const session = new Session(this.#options.logins, this.#options.askForCode);
      state = { session, probing: new SharedWork(), capabilities: null };
      this.#consoles.set(key, state);
    }
    return state;
  }

  #link(
    connection: Connection,
    { hostId, title, osVersion }: Pick<ConsoleRef, 'hostId' | 'title' | 'osVersion'>,
    scope: CallScope,
  ): Link {
    const { settings } = this.#options;
    const transport = this.#transport;
    return new Link({ transport, settings, connection, hostId, title, osVersion, scope });
  }
}
