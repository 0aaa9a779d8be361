import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { releaseLease, takeLease } from '../platform/store/leases.ts';
import { duringOutage } from '../platform/store/outage.ts';
import type { Store, Writer } from '../platform/store/store.ts';
import type { Vault } from '../platform/store/vault.ts';
import type { Connection, Login, LoginPause, LoginStore } from '../unifi/api.ts';
import { type ErrorCode, type ErrorOptions, hasCode, UnifiError } from '../util/errors.ts';

const LEASE_MS = 10_000;
const POLL_MS = 100;

type StoredError = ErrorOptions & { code: ErrorCode; message: string };

/** Logins, encrypted in the store and shared by every process that uses it. */
export class StoredLogins implements LoginStore {
  readonly #store: Store;
  readonly #vault: Vault;

  constructor(store: Store, vault: Vault) {
    this.#store = store;
    this.#vault = vault;
  }

  async load({ id, revision }: Connection): Promise<Login | undefined> {
    const query = this.#store.read
      .selectFrom('logins')
      .select('sealed')
      .where((login) => login.and({ id, revision }));
    const row = await duringOutage(undefined, query.executeTakeFirst());
    try {
      return row && (this.#vault.open(row.sealed, `login ${id}`) as Login);
    } catch {
      // The login was encrypted with a key that is gone. Logging in again replaces it.
      return undefined;
    }
  }

  update(connection: Connection, login: Login): void {
    this.#store.writeLaterFor([connection.id], (writer) => this.#save(writer, connection, login));
  }

  /** One process logs in while the rest wait for its login: a burst would lock the account. */
  async renew(
    connection: Connection,
    rejected: Login | undefined,
    logIn: () => Promise<Login>,
  ): Promise<Login> {
    const [lease, holder] = [`login ${connection.id}`, randomUUID()];
    try {
      while (!(await takeLease(this.#store, lease, holder, LEASE_MS))) {
        await sleep(POLL_MS);
        const theirs = await this.#newerThan(rejected, connection);
        if (theirs) return theirs;
      }
    } catch (error) {
      // If the store cannot be written, log in anyway. The login is just not shared.
      if (hasCode(error, 'store_error')) return logIn();
      throw error;
    }
    try {
      const login = (await this.#newerThan(rejected, connection)) ?? (await logIn());
      this.update(connection, login);
      await this.#store.flush();
      return login;
    } finally {
      // If releasing fails, the lease expires by itself.
      await releaseLease(this.#store, lease, holder).catch(() => undefined);
    }
  }

  claimCode(name: string, milliseconds: number): Promise<boolean> {
    return takeLease(this.#store, `login code ${name}`, randomUUID(), milliseconds);
  }

  async loadPause({ id, revision }: Connection): Promise<LoginPause | undefined> {
    const query = this.#store.read
      .selectFrom('login_pauses')
      .selectAll()
      .where((pause) => pause.and({ id, revision }));
    const row = await duringOutage(undefined, query.executeTakeFirst());
    if (!row) return undefined;
    const { code, message, ...options } = JSON.parse(row.error) as StoredError;
    const error = new UnifiError(code, message, options);
    return { error, retriedAt: row.retried_at, endsAt: row.ends_at };
  }

  savePause({ id, revision }: Connection, pause: LoginPause): Promise<void> {
    this.#store.writeLaterFor([id], async (writer) => {
      await writer.deleteFrom('login_pauses').where('id', '=', id).execute();
      const { code, message, hint, status, details } = pause.error;
      const error = JSON.stringify({ code, message, hint, status, details } satisfies StoredError);
      await writer
        .insertInto('login_pauses')
        .values({ id, revision, retried_at: pause.retriedAt, ends_at: pause.endsAt, error })
        .execute();
    });
    // Flush now, since another process may be waiting for this login.
    return this.#store.flush();
  }

  async #newerThan(rejected: Login | undefined, connection: Connection) {
    const stored = await this.load(connection);
    return isDeepStrictEqual(stored?.cookies, rejected?.cookies) ? undefined : stored;
  }

  #save(writer: Writer, { id, revision }: Connection, login: Login) {
    const columns = { revision, sealed: this.#vault.seal(login, `login ${id}`) };
    return writer
      .insertInto('logins')
      .values({ id, ...columns })
      .onConflict((conflict) => conflict.column('id').doUpdateSet(columns))
      .execute();
  }
}
