import type { Kysely, Transaction } from 'kysely';
import { DeferredWrites } from './deferred-writes.ts';
import type { WriteLocks } from './locks.ts';
import type { Tables } from './tables/index.ts';

export type Writer = Transaction<Tables>;
export type Reader = Pick<Kysely<Tables>, 'selectFrom'>;
type Work<T> = (writer: Writer) => Promise<T>;
type WriteQueue = 'ordered' | 'controllers' | 'unlocked';

/**
 * The database. Its type lets no write run outside a transaction. On PostgreSQL the kinds of write
 * differ in what they exclude; on SQLite each excludes all others.
 */
export class Store {
  /** Inside a write, read through the writer: SQLite has one connection, and this would wait. */
  readonly read: Reader;
  readonly #database: Kysely<Tables>;
  readonly #locks: WriteLocks;
  readonly #deferred: DeferredWrites<Writer>;
  /** Writers queue in this process, so that waiting for a lock uses one connection and not all. */
  readonly #queues: Record<WriteQueue, Promise<unknown>> = {
    ordered: Promise.resolve(),
    controllers: Promise.resolve(),
    unlocked: Promise.resolve(),
  };

  constructor(database: Kysely<Tables>, locks: WriteLocks, warn: (message: string) => void) {
    this.read = database;
    this.#database = database;
    this.#locks = locks;
    this.#deferred = new DeferredWrites(
      ({ controllerIds, work }) =>
        controllerIds ? this.writeFor(controllerIds, work) : this.write(work),
      warn,
    );
  }

  /** Excludes every other `write`. For the audit chain, and whatever else is written rarely. */
  write<T>(work: Work<T>): Promise<T> {
    return this.#transact('ordered', work, this.#locks.ordered);
  }

  /**
   * For rows that belong to these controllers. It excludes only a `writeFor` of one of the same
   * controllers, and none of them can be removed while it runs.
   */
  writeFor<T>(controllerIds: string[], work: Work<T>): Promise<T> {
    const lock = (writer: Writer) => this.#locks.controllers(writer, controllerIds);
    return this.#transact('controllers', work, lock);
  }

  /** Excludes nothing. For one statement that is atomic by itself, such as taking a lease. */
  writeUnlocked<T>(work: Work<T>): Promise<T> {
    return this.#transact('unlocked', work);
  }

  /** Excludes every `write` and `writeFor`. For changing the registry or all tables at once. */
  writeExclusive<T>(work: Work<T>): Promise<T> {
    return this.#transact('ordered', work, this.#locks.exclusive);
  }

  /** A batched `write` of data that can be fetched again. A failure is only a warning. */
  writeLater(work: Work<unknown>): void {
    this.#deferred.add({ controllerIds: undefined, work });
  }

  /** A batched `writeFor` of data that can be fetched again. A failure is only a warning. */
  writeLaterFor(controllerIds: string[], work: Work<unknown>): void {
    this.#deferred.add({ controllerIds, work });
  }

  flush(): Promise<void> {
    return this.#deferred.flush();
  }

  async close(): Promise<void> {
    await this.flush();
    await Promise.all(Object.values(this.#queues));
    await this.#database.destroy();
  }

  #transact<T>(queue: WriteQueue, work: Work<T>, lock?: Work<void>): Promise<T> {
    const written = this.#queues[queue].then(() =>
      this.#database.transaction().execute(async (writer) => {
        await lock?.(writer);
        return work(writer);
      }),
    );
    this.#queues[queue] = written.catch(() => undefined);
    return written;
  }
}
