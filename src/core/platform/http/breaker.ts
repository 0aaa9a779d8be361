// A circuit breaker: stops calling a console that repeatedly fails to answer, until it may be back.
import { LRUCache } from 'lru-cache';
import { UnifiError } from '../../util/errors.ts';

const FAILURES_TO_OPEN = 5;
const OPEN_MS = 30_000;

export interface BreakerState {
  key: string;
  title: string;
  state: 'closed' | 'open' | 'half_open';
  /** Calls in a row that got no answer. */
  failures: number;
}

interface Trouble {
  title: string;
  failures: number;
  last: Pick<UnifiError, 'code' | 'message' | 'hint'>;
  openUntil: number;
}

export class Breakers {
  /** A console that answers has no entry. */
  readonly #troubled = new LRUCache<string, Trouble>({ maxSize: 20_000, sizeCalculation: () => 1 });

  /** Throws while the breaker is open. After that one call goes through, as a trial. */
  admit(key: string): void {
    const trouble = this.#troubled.get(key);
    if (!trouble || trouble.failures < FAILURES_TO_OPEN) return;
    const seconds = Math.ceil((trouble.openUntil - Date.now()) / 1000);
    if (seconds > 0) {
      const { code, message, hint } = trouble.last;
      const pause = `After ${trouble.failures} failures in a row, the next try is in ${seconds} s.`;
      throw new UnifiError(code, `${message} ${pause}`, { hint });
    }
    trouble.openUntil = Date.now() + OPEN_MS;
  }

  failed(key: string, title: string, { code, message, hint }: UnifiError): void {
    const failures = (this.#troubled.get(key)?.failures ?? 0) + 1;
    const last = { code, message, hint };
    this.#troubled.set(key, { title, failures, last, openUntil: Date.now() + OPEN_MS });
  }

  reset(key: string): void {
    this.#troubled.delete(key);
  }

  /** The consoles whose last call got no answer. */
  list(): BreakerState[] {
    return [...this.#troubled].map(([key, { title, failures, openUntil }]) => {
      const tripped = openUntil > Date.now() ? 'open' : 'half_open';
      return { key, title, failures, state: failures < FAILURES_TO_OPEN ? 'closed' : tripped };
    });
  }
}
