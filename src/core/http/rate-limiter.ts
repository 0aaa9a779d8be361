import { LRUCache } from 'lru-cache';

export interface RateLimit {
  /** What the allowance belongs to, such as one console. It holds no secret. */
  key: string;
  requests: number;
  periodSeconds: number;
}

export interface RateLimiter {
  /** Counts one request and gives 0, or counts nothing and gives the milliseconds to wait. */
  take(limit: RateLimit): number | Promise<number>;
}

/** A sliding window in this process, which takes an equal share of each limit among replicas. */
export class LocalRateLimiter implements RateLimiter {
  readonly #replicas: number;
  readonly #sent = new LRUCache<string, number[]>({ maxSize: 20_000, sizeCalculation: () => 1 });

  constructor(replicas: number) {
    this.#replicas = replicas;
  }

  take({ key, requests, periodSeconds }: RateLimit): number {
    const now = performance.now();
    const windowStart = now - periodSeconds * 1000;
    const times = this.#sent.get(key) ?? [];
    while (times[0] !== undefined && times[0] <= windowStart) times.shift();

    const share = Math.max(1, Math.floor(requests / this.#replicas));
    const blocking = times.at(-share);
    if (blocking !== undefined) return Math.ceil(blocking - windowStart);
    times.push(now);
    this.#sent.set(key, times);
    return 0;
  }
}
