import type { Kysely, Transaction } from 'kysely';
import { messageOf } from '../../util/errors.ts';
import { StoreOutage } from './outage.ts';
import type { Tables } from './tables/index.ts';

export type Writer = Transaction<Tables>;
export type Reader = Pick<Kysely<Tables>, 'selectFrom'>;
type Work<T> = (writer: Writer) => Promise<T>;

const GATHER_MS = 500;

/** The database. Its type lets no write run outside a transaction. */
export class Store {
  /** Inside `write`, read through the writer: SQLite has one connection, and this would wait. */
  readonly read: Reader;
  readonly #database: Kysely<Tables>;
  readonly #warn: (message: string) => void;
  readonly #waiting: Work<unknown>[] = [];
  #timer: NodeJS.Timeout | undefined;
  #flushed: Promise<void> = Promise.resolve();
  #lastWrite: Promise<unknown> = Promise.resolve();

  constructor(database: Kysely<Tables>, warn: (message: string) => void) {
    this.read = database;
    this.#database = database;
    this.#warn = warn;
  }

  /** One transaction, which excludes all other writers. */
  write<T>(work: Work<T>): Promise<T> {
    // Writers queue in this process, so that waiting for the lock uses none of the readers'
    // connections.
    const written = this.#lastWrite.then(() => this.#database.transaction().execute(work));
    this.#lastWrite = written.catch(() => undefined);
    return written;
  }

  /**
   * For data that can be fetched again, such as a probe's result. Writes are batched into one
   * transaction, and a failure is a warning, never a failed call.
   */
  writeLater(work: Work<unknown>): void {
    this.#waiting.push(work);
    this.#timer ??= setTimeout(() => void this.flush(), GATHER_MS).unref();
  }

  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#waiting.length > 0) {
      // The batch is taken when this flush starts, so all flushes during one commit share the next.
      this.#flushed = this.#flushed.then(() => this.#writeBatch(this.#waiting.splice(0)));
    }
    return this.#flushed;
  }

  async close(): Promise<void> {
    await this.flush();
    await this.#lastWrite;
    await this.#database.destroy();
  }

  async #writeBatch(batch: Work<unknown>[]): Promise<void> {
    if (batch.length === 0) return;
    let done = 0;
    try {
      await this.write(async (writer) => {
        for (const work of batch) {
          await work(writer);
          done += 1;
        }
      });
    } catch (error) {
      // If a controller was removed meanwhile, lose only its own writes and not the whole batch.
      if (/foreign key/i.test(messageOf(error)) && done < batch.length) {
        await this.#writeBatch(batch.toSpliced(done, 1));
      } else if (!(error instanceof StoreOutage)) {
        // An outage has already been reported once.
        this.#warn(`Could not save what this run learned. ${messageOf(error)}`);
      }
    }
  }
}
