import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { hasCode } from '../errors.ts';
import { releaseLease, takeLease } from '../store/leases.ts';
import { duringOutage } from '../store/outage.ts';
import type { Store, Writer } from '../store/store.ts';
import type { Vault } from '../store/vault.ts';
import type { Connection, Login, LoginStore } from '../unifi/api.ts';

const LEASE_MS = 10_000;
const POLL_MS = 100;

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
      // Sealed under a key that is gone. Logging in again replaces it.
      return undefined;
    }
  }

  update(connection: Connection, login: Login): void {
    this.#store.writeLater((writer) => this.#save(writer, connection, login));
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
      // A store that cannot be written costs only the sharing.
      if (hasCode(error, 'store_error')) return logIn();
      throw error;
    }
    try {
      const login = (await this.#newerThan(rejected, connection)) ?? (await logIn());
      this.update(connection, login);
      await this.#store.flush();
      return login;
    } finally {
      // It lapses by itself if this fails.
      await releaseLease(this.#store, lease, holder).catch(() => undefined);
    }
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
