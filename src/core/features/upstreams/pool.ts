// The process's sessions with upstream servers: opened on first use, and all ended with it.
import { addAbortListener } from 'node:events';
import type { Runtime, Service } from '../../platform/runtime.ts';
import { storeService } from '../../platform/store/service.ts';
import type { Store } from '../../platform/store/store.ts';
import { messageOf, toUnifiError, UnifiError } from '../../util/errors.ts';
import { MINUTE_MS } from '../../util/time.ts';
import type { JsonObject } from '../../util/values.ts';
import type { Upstream } from './config.ts';
import { type UpstreamAnswer, UpstreamConnection, type Watch, within } from './connection.ts';
import { ServerFailure } from './failure.ts';
import { expandLaunch, secretsOf } from './registry.ts';
import type { RemoteTool } from './remote-tool.ts';

const IDLE_MS = 10 * MINUTE_MS;
const LAST_LISTING_MS = 2000;

interface Session {
  connection: UpstreamConnection;
  ready: Promise<void>;
  users: number;
  idle?: NodeJS.Timeout;
  /** The listings that notices have asked for, one after another. */
  listing: Promise<void>;
  listingDue: boolean;
}

export class UpstreamPool {
  readonly #runtime: Runtime;
  readonly #store: Store;
  /** By server id. A session that has failed leaves this, and ends when its last user does. */
  readonly #current = new Map<string, Session>();
  readonly #all = new Set<Session>();

  constructor(runtime: Runtime, store: Store) {
    this.#runtime = runtime;
    this.#store = store;
  }

  /** Lists a server's tools, and remembers them. */
  discover(upstream: Upstream, signal: AbortSignal): Promise<void> {
    return this.#use(upstream, signal, ({ connection }) =>
      this.#list(upstream, connection, signal),
    );
  }

  /** `ms` leaves out the start of a program, which says little about its speed. */
  call(upstream: Upstream, tool: RemoteTool, input: JsonObject, watch: Watch) {
    return this.#use(upstream, watch.signal, async ({ connection }) => {
      const started = performance.now();
      const answer: UpstreamAnswer = await connection.call(tool, input, watch);
      return { answer, ms: performance.now() - started };
    });
  }

  async close(): Promise<void> {
    const listings = Promise.all([...this.#current.values()].map(({ listing }) => listing));
    await within(LAST_LISTING_MS, listings).catch(() => undefined);
    await Promise.all([...this.#all].map((session) => this.#end(session)));
  }

  async #use<T>(
    upstream: Upstream,
    signal: AbortSignal,
    work: (session: Session) => Promise<T>,
  ): Promise<T> {
    const { session, reused } = await this.#sessionFor(upstream);
    clearTimeout(session.idle);
    session.users += 1;
    let started = false;
    try {
      await unlessAborted(session.ready, signal);
      started = true;
      return await work(session);
    } catch (error) {
      if (!(error instanceof ServerFailure)) throw error;
      if (this.#current.get(upstream.id) === session) this.#current.delete(upstream.id);
      // A server that has restarted turns the old session away, and takes a new one.
      if (reused && started && !error.mayHaveArrived)
        return await this.#use(upstream, signal, work);
      throw error;
    } finally {
      session.users -= 1;
      if (session.users === 0) {
        const wait = this.#current.get(upstream.id) === session ? IDLE_MS : 0;
        session.idle = setTimeout(() => void this.#end(session), wait).unref();
      }
    }
  }

  async #sessionFor(upstream: Upstream): Promise<{ session: Session; reused: boolean }> {
    const { launch, secrets } = await this.#prepare(upstream);
    const existing = this.#current.get(upstream.id);
    if (existing && !existing.connection.closed) return { session: existing, reused: true };

    const connection = new UpstreamConnection(this.#runtime, upstream.name, launch, secrets);
    const ready = connection.open(() => this.#relist(upstream, session));
    const session = { connection, ready, users: 0, listing: Promise.resolve(), listingDue: false };
    ready.catch(() => this.#end(session));
    this.#current.set(upstream.id, session);
    this.#all.add(session);
    return { session, reused: false };
  }

  async #prepare(upstream: Upstream) {
    try {
      const launch = expandLaunch(upstream.launch, this.#runtime.settings);
      return { launch, secrets: await secretsOf(this.#runtime, upstream) };
    } catch (error) {
      if (!(error instanceof UnifiError)) throw error;
      throw new ServerFailure(error.code, `${upstream.name} cannot start. ${error.message}`, false);
    }
  }

  /** A burst of notices costs one more listing. */
  #relist(upstream: Upstream, session: Session): void {
    if (session.listingDue) return;
    session.listingDue = true;
    session.listing = session.listing
      .then(async () => {
        await session.ready;
        session.listingDue = false;
        await this.#list(upstream, session.connection);
      })
      .catch((error: unknown) => {
        if (!session.connection.closed) this.#runtime.warn(messageOf(error));
      });
  }

  async #list(
    { id }: Upstream,
    connection: UpstreamConnection,
    signal?: AbortSignal,
  ): Promise<void> {
    const tools = JSON.stringify(await connection.listTools(signal));
    await this.#store.write((writer) =>
      writer
        .updateTable('upstreams')
        .set({ tools, discovered_at: Date.now() })
        .where('id', '=', id)
        .execute(),
    );
  }

  async #end(session: Session): Promise<void> {
    clearTimeout(session.idle);
    for (const [id, current] of this.#current) if (current === session) this.#current.delete(id);
    await session.connection.close();
    this.#all.delete(session);
  }
}

/** Several calls may await one start, so a caller that leaves does not cancel it. */
function unlessAborted(work: Promise<void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(toUnifiError(signal.reason)));
    void work.then(resolve, reject).finally(() => listener[Symbol.dispose]());
  });
}

export const poolService: Service<UpstreamPool> = {
  open: async (runtime) => new UpstreamPool(runtime, await runtime.use(storeService)),
  close: (pool) => pool.close(),
};
