// One sliding window for every process, by Redis's clock. A fixed one would let twice the limit by.
import { randomUUID } from 'node:crypto';
import { LocalRateLimiter, type RateLimit, type RateLimiter } from '../http/rate-limiter.ts';
import type { SharedRedis } from './connection.ts';

const TAKE = `
  local window, allowed = tonumber(ARGV[1]), tonumber(ARGV[2])
  local time = redis.call('TIME')
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window)
  local blocking = redis.call('ZRANGE', KEYS[1], -allowed, -allowed, 'WITHSCORES')[2]
  if blocking then return blocking + window - now end
  redis.call('ZADD', KEYS[1], now, ARGV[3])
  redis.call('PEXPIRE', KEYS[1], window)
  return 0`;

/** Requests take unequal times to arrive, so the window is a little longer than the vendor's. */
const MARGIN = 0.1;
const LONGEST_MARGIN_MS = 1000;

export class SharedRateLimiter implements RateLimiter {
  readonly #redis: SharedRedis;
  readonly #local: LocalRateLimiter;
  #lastOutage = -Infinity;

  /** While Redis is away, each of `replicas` processes takes an equal share. */
  constructor(redis: SharedRedis, replicas: number) {
    this.#redis = redis;
    this.#local = new LocalRateLimiter(replicas);
  }

  async take(limit: RateLimit): Promise<number> {
    const periodMs = limit.periodSeconds * 1000;
    const windowMs = Math.ceil(periodMs + Math.min(periodMs * MARGIN, LONGEST_MARGIN_MS));
    // Redis knows nothing of what was sent without it, so the share holds for one more window.
    const recovering = performance.now() - this.#lastOutage < windowMs;
    const ownWait = recovering ? this.#local.take(limit) : 0;
    if (ownWait > 0) return ownWait;

    const key = `unifi:ratelimit:v1:${limit.key}`;
    const wait = await this.#redis.attempt((client) =>
      client.eval(TAKE, 1, key, windowMs, limit.requests, randomUUID()),
    );
    if (typeof wait !== 'number') {
      this.#lastOutage = performance.now();
      return recovering ? 0 : this.#local.take(limit);
    }
    if (wait === 0 && !recovering) this.#local.count(limit);
    return wait;
  }
}
