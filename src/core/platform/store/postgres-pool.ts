// A PostgreSQL pool with readable errors, which fails fast once the server is known to be down.
import type { PostgresPool, PostgresPoolClient } from 'kysely';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { messageOf, UnifiError } from '../../util/errors.ts';
import { shownAddress } from '../server-urls.ts';
import { StoreOutage } from './outage.ts';
import { connectionUrls, misconfiguration, refusesTls } from './postgres-tls.ts';

export interface PostgresOptions {
  url: string;
  defaultSslMode: string | undefined;
  schema: string;
  connections: number;
  timeoutMs: number;
  warn: (message: string) => void;
}

const LONGEST_CONNECT_MS = 10_000;
/** How long a call waits to learn whether an outage is over. */
const PROBE_TIMEOUT_MS = 250;
/** SQLSTATE classes: a broken connection, and a server that is stopping or starting. */
const OUTAGE_CODES = /^(08|57P)/;

export class Connections implements PostgresPool {
  readonly #pool: pg.Pool;
  /** Under `sslmode=prefer`, connections without TLS. */
  readonly #plainPool: pg.Pool | undefined;
  readonly #options: PostgresOptions;
  readonly #inSchema = new WeakSet<pg.PoolClient>();
  #outage: StoreOutage | undefined;
  #probe: Promise<void> | undefined;
  #everConnected = false;
  #tlsRefused = false;

  constructor(options: PostgresOptions) {
    const [url, plainUrl] = connectionUrls(options.url, options.defaultSslMode);
    this.#options = options;
    this.#pool = openPool(url, options);
    this.#plainPool = plainUrl ? openPool(plainUrl, options) : undefined;
  }

  async connect(): Promise<PostgresPoolClient> {
    await this.#refuseDuringOutage();
    const client = await this.#acquire();
    let broken: StoreOutage | undefined;
    const query = async (text: string, parameters: readonly unknown[]) => {
      if (broken) throw broken;
      try {
        if (!this.#inSchema.has(client)) await this.#enterSchema(client);
        return await client.query(text, parameters.map(storable));
      } catch (cause) {
        const error = this.#explain(cause);
        if (error instanceof StoreOutage) broken = error;
        throw error;
      }
    };
    const release = (discard?: boolean) => client.release(discard === true || broken !== undefined);
    return { query, release } as unknown as PostgresPoolClient;
  }

  async end(): Promise<void> {
    await Promise.all([this.#pool.end(), this.#plainPool?.end()]);
  }

  /** One attempt to reconnect at a time, so that calls do not each wait out a silent server. */
  async #refuseDuringOutage(): Promise<void> {
    if (this.#outage) {
      this.#probe ??= this.#acquire()
        .then((client) => client.release())
        .catch(() => undefined)
        .finally(() => (this.#probe = undefined));
      await Promise.race([this.#probe, sleep(PROBE_TIMEOUT_MS, undefined, { ref: false })]);
    }
    if (this.#outage) throw this.#outage;
  }

  async #acquire(): Promise<pg.PoolClient> {
    try {
      const client = await this.#dial();
      this.#outage = undefined;
      this.#everConnected = true;
      return client;
    } catch (cause) {
      const error = this.#explain(cause);
      if (error instanceof StoreOutage) this.#noteOutage(error);
      throw error;
    }
  }

  async #dial(): Promise<pg.PoolClient> {
    const plain = this.#plainPool;
    if (plain && this.#tlsRefused) return plain.connect();
    try {
      return await this.#pool.connect();
    } catch (error) {
      if (!plain || !refusesTls(error)) throw error;
      const client = await plain.connect();
      this.#tlsRefused = true;
      return client;
    }
  }

  #noteOutage(error: StoreOutage): void {
    if (!this.#outage && this.#everConnected) {
      this.#options.warn(
        `${error.message} Until it does, reads use the last registry and show no mutes, and changes and issued tokens are refused.`,
      );
    }
    this.#outage = error;
  }

  async #enterSchema(client: pg.PoolClient): Promise<void> {
    const { schema, timeoutMs } = this.#options;
    // The timeout keeps a frozen process from holding the write lock for ever.
    await client.query(
      `select set_config('search_path', $1, false),
        set_config('idle_in_transaction_session_timeout', $2, false)`,
      [schema, timeoutMs],
    );
    this.#inSchema.add(client);
  }

  #explain(cause: unknown): UnifiError {
    const server = `PostgreSQL at ${shownAddress(this.#options.url)}`;
    if (cause instanceof pg.DatabaseError && !OUTAGE_CODES.test(cause.code ?? '')) {
      const hint = adviceFor(cause.code ?? '');
      return new UnifiError('store_error', `${server} refused: ${cause.message}.`, { hint, cause });
    }
    const [reason, hint] = misconfiguration(cause) ?? [];
    if (reason) {
      return new UnifiError('store_error', `${server} cannot be used: ${reason}.`, { hint, cause });
    }
    const why = messageOf(cause) || 'no connection';
    return new StoreOutage(`${server} is not answering (${why}).`, cause);
  }
}

function openPool(connectionString: string, options: PostgresOptions): pg.Pool {
  const types = new pg.TypeOverrides();
  // Times, counts and their sums, all far below 2^53.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);
  const pool = new pg.Pool({
    connectionString,
    application_name: 'unifi',
    max: options.connections,
    connectionTimeoutMillis: Math.min(options.timeoutMs, LONGEST_CONNECT_MS),
    query_timeout: options.timeoutMs,
    keepAlive: true,
    allowExitOnIdle: true,
    types,
  });
  // Without a listener, a dropped connection would crash the process. Its next statement reports
  // the error.
  pool.on('error', () => undefined);
  pool.on('connect', (client) => client.on('error', () => undefined));
  return pool;
}

/** A controller may put a NUL in any name, and PostgreSQL's text cannot hold one. */
function storable(value: unknown): unknown {
  return typeof value === 'string' ? value.replaceAll('\0', '\uFFFD') : value;
}

function adviceFor(sqlState: string): string {
  if (sqlState.startsWith('28')) return 'Check the user and the password in its URL.';
  if (sqlState === '3D000') return 'Create the database first. unifi makes only its own schema.';
  if (sqlState === '42501') return 'Grant the user CREATE on the database, or give it the schema.';
  if (sqlState === '53300') return 'Lower UNIFI_DATABASE_CONNECTIONS, or raise max_connections.';
  return "See the server's log.";
}
