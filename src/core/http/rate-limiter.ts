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

  take(limit: RateLimit): number {
    const share = Math.max(1, Math.floor(limit.requests / this.#replicas));
    const windowStart = performance.now() - limit.periodSeconds * 1000;
    const blocking = this.#sent.get(limit.key)?.at(-share) ?? -Infinity;
    if (blocking > windowStart) return Math.ceil(blocking - windowStart);
    this.count(limit);
    return 0;
  }

  /** Counts a request whatever the limit says, as when another limiter has let it by. */
  count({ key, periodSeconds }: RateLimit): void {
    const now = performance.now();
    const times = this.#sent.get(key) ?? [];
    while (times[0] !== undefined && times[0] <= now - periodSeconds * 1000) times.shift();
    times.push(now);
    this.#sent.set(key, times);
  }
}
