// Whether a request may be repeated, and how long to wait first.
import { MAX_RETRIES, RETRY_BACKOFF_FACTOR, RETRY_TOTAL_TIMEOUT } from '../settings/http.ts';
import type { Settings } from '../settings/settings.ts';
import { Dropped, type Reply } from './exchange.ts';
import type { TimeLimit } from './time-limit.ts';

export interface RetryRules {
  /** `never` is for logins, where even a refused attempt counts towards a lockout. */
  repeat: 'freely' | 'if-unprocessed' | 'never';
  /** Whether a reply other than a 429 promises that nothing was processed. */
  isUnprocessed?: ((reply: Reply) => boolean) | undefined;
}

const FIRST_WAIT_MS = 250;
/** No rate limit is counted over less than a second. */
const LEAST_THROTTLED_WAIT_MS = 1000;
/**
 * The largest share of a call's remaining time to spend waiting. The rest is for the next attempt.
 */
const LONGEST_WAIT_SHARE = 0.8;
const PASSING_STATUSES = [500, 502, 503, 504];

/** What `Retry-After` asks for, in seconds; it may be a number or a date. */
export function retryAfterSeconds({ headers }: Reply): number | undefined {
  const text = String(headers['retry-after']);
  const seconds = /^\d+(\.\d+)?$/.test(text)
    ? Number(text)
    : (Date.parse(text) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}

/** The retries of one request. */
export class Retries {
  readonly #rules: RetryRules;
  readonly #settings: Settings;
  readonly #timeLimit: TimeLimit | undefined;
  readonly #startedAt = performance.now();
  #made = 0;

  constructor(rules: RetryRules, settings: Settings, timeLimit?: TimeLimit) {
    this.#rules = rules;
    this.#settings = settings;
    this.#timeLimit = timeLimit;
  }

  /** The milliseconds to wait before another attempt, or undefined if this reply is final. */
  afterReply(reply: Reply): number | undefined {
    const { status } = reply;
    const unprocessed = status === 429 || this.#rules.isUnprocessed?.(reply);
    if (!unprocessed && !PASSING_STATUSES.includes(status)) return undefined;
    const asked = retryAfterSeconds(reply);
    if (asked === undefined) {
      const least = status === 429 ? LEAST_THROTTLED_WAIT_MS : 0;
      return this.#spend(!unprocessed, least + this.#backoff());
    }
    // The vendor rounds Retry-After down, so a retry at exactly that time is refused again.
    return this.#spend(!unprocessed, asked * 1000 + 500 + Math.random() * 500);
  }

  /** A refusal, a timeout or a bad certificate would only happen again, so those are final. */
  afterError(error: unknown): number | undefined {
    if (!(error instanceof Dropped)) return undefined;
    return this.#spend(error.sent, error.stale ? 0 : this.#backoff());
  }

  #backoff(): number {
    const longest = FIRST_WAIT_MS * this.#settings.get(RETRY_BACKOFF_FACTOR) ** this.#made;
    return longest * (0.5 + Math.random() / 2);
  }

  #spend(maybeProcessed: boolean, waitMs: number): number | undefined {
    const { repeat } = this.#rules;
    if (repeat === 'never' || (maybeProcessed && repeat !== 'freely')) return undefined;
    if (this.#made >= this.#settings.get(MAX_RETRIES)) return undefined;
    const seconds = (performance.now() - this.#startedAt + waitMs) / 1000;
    if (seconds > this.#settings.get(RETRY_TOTAL_TIMEOUT)) return undefined;
    // Do not wait past the time limit, or the refusal would be reported as a timeout.
    if (waitMs > (this.#timeLimit?.remainingMs ?? Infinity) * LONGEST_WAIT_SHARE) return undefined;
    this.#made++;
    return waitMs;
  }
}
