import { LRUCache } from 'lru-cache';

export interface RateLimit {
  /** What the limit applies to, such as one console. It holds no secret. */
  key: string;
  requests: number;
  periodSeconds: number;
}

/**
 * A server counts a request when it arrives, which is some time between sending and the reply. So a
 * request counts against the limit from when it is sent until one period after its reply.
 */
export interface RateLimiter {
  /** Counts the request and gives 0, or counts nothing and gives the milliseconds to wait. */
  take(limit: RateLimit, requestId: string): number | Promise<number>;
  /** Counts the request from now, whatever the limit says. */
  recount(limit: RateLimit, requestId: string): void | Promise<void>;
}

interface Counted {
  requestId: string;
  at: number;
}

/** A sliding window in this process, which takes an equal share of each limit among replicas. */
export class LocalRateLimiter implements RateLimiter {
  readonly #replicas: number;
  readonly #sent = new LRUCache<string, Counted[]>({ maxSize: 20_000, sizeCalculation: () => 1 });

  constructor(replicas: number) {
    this.#replicas = replicas;
  }

  take(limit: RateLimit, requestId: string): number {
    const share = Math.max(1, Math.floor(limit.requests / this.#replicas));
    const windowStart = performance.now() - limit.periodSeconds * 1000;
    const blocking = this.#sent.get(limit.key)?.at(-share)?.at ?? -Infinity;
    if (blocking > windowStart) return Math.ceil(blocking - windowStart);
    this.count(limit, requestId);
    return 0;
  }

  recount(limit: RateLimit, requestId: string): void {
    const sent = this.#sent.get(limit.key) ?? [];
    const index = sent.findLastIndex((counted) => counted.requestId === requestId);
    if (index >= 0) sent.splice(index, 1);
    this.count(limit, requestId);
  }

  /** Counts a request regardless of the limit, as when another limiter has allowed it. */
  count({ key, periodSeconds }: RateLimit, requestId: string): void {
    const at = performance.now();
    const sent = this.#sent.get(key) ?? [];
    while (sent[0] && sent[0].at <= at - periodSeconds * 1000) sent.shift();
    sent.push({ requestId, at });
    this.#sent.set(key, sent);
  }
}
