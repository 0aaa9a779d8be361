// Batches writes of data that can be fetched again. A failure is a warning, never a failed call.
import { messageOf } from '../../util/errors.ts';
import { StoreOutage } from './outage.ts';

const GATHER_MS = 500;

interface DeferredWrite<Writer> {
  /** Undefined for a write that belongs to no controller. */
  controllerIds: string[] | undefined;
  work: (writer: Writer) => Promise<unknown>;
}

type Transact<Writer> = (write: DeferredWrite<Writer>) => Promise<unknown>;

export class DeferredWrites<Writer> {
  readonly #transact: Transact<Writer>;
  readonly #warn: (message: string) => void;
  readonly #waiting: DeferredWrite<Writer>[] = [];
  #timer: NodeJS.Timeout | undefined;
  #flushed: Promise<void> = Promise.resolve();

  constructor(transact: Transact<Writer>, warn: (message: string) => void) {
    this.#transact = transact;
    this.#warn = warn;
  }

  add(write: DeferredWrite<Writer>): void {
    this.#waiting.push(write);
    this.#timer ??= setTimeout(() => void this.flush(), GATHER_MS).unref();
  }

  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#waiting.length > 0) {
      // The batch is taken when this flush starts, so all flushes during one commit share the next.
      this.#flushed = this.#flushed.then(async () => {
        const batch = this.#waiting.splice(0);
        // These go first, since one may create the row of the environment's controller.
        await this.#commit(batch.filter(({ controllerIds }) => !controllerIds));
        await this.#commit(batch.filter(({ controllerIds }) => controllerIds));
      });
    }
    return this.#flushed;
  }

  async #commit(batch: DeferredWrite<Writer>[]): Promise<void> {
    if (batch.length === 0) return;
    const ids = new Set(batch.flatMap(({ controllerIds }) => controllerIds ?? []));
    let done = 0;
    try {
      await this.#transact({
        controllerIds: batch[0]?.controllerIds && [...ids],
        async work(writer) {
          for (const { work } of batch) {
            await work(writer);
            done += 1;
          }
        },
      });
    } catch (error) {
      // If a controller was removed meanwhile, lose only its own writes and not the whole batch.
      if (/foreign key/i.test(messageOf(error)) && done < batch.length) {
        await this.#commit(batch.toSpliced(done, 1));
      } else if (!(error instanceof StoreOutage)) {
        // An outage has already been reported once.
        this.#warn(`Could not save what this run learned. ${messageOf(error)}`);
      }
    }
  }
}
