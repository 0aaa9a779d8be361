// Tells, once a change has failed, whether any of its requests may have taken effect.
import { Dropped } from '../platform/http/exchange.ts';
import { type HttpAnswer, succeeded } from '../unifi/failures.ts';
import { hasCode } from '../util/errors.ts';

export class SentRequests {
  #possiblyApplied = 0;

  get anyPossiblyApplied(): boolean {
    return this.#possiblyApplied > 0;
  }

  async watch(send: () => Promise<HttpAnswer>): Promise<HttpAnswer> {
    this.#possiblyApplied += 1;
    try {
      const answer = await send();
      if (wasRefused(answer)) this.#possiblyApplied -= 1;
      return answer;
    } catch (error) {
      if (neverArrived(error)) this.#possiblyApplied -= 1;
      throw error;
    }
  }
}

/** A 5xx, a 408 or an unreadable 200 can come from a proxy after the change was made. */
function wasRefused(answer: HttpAnswer): boolean {
  const { status, json } = answer;
  if (status < 300) return json !== undefined && !succeeded(answer);
  return status < 500 && status !== 408;
}

function neverArrived(error: unknown): boolean {
  if (!hasCode(error, 'unreachable', 'certificate', 'invalid_input')) return false;
  return ![error, error.cause].some((one) => one instanceof Dropped && one.sent);
}
