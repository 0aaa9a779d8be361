// One sliding window shared by all processes, on Redis's clock. A fixed window would allow bursts
// of twice the limit.
import { LocalRateLimiter, type RateLimit, type RateLimiter } from '../http/rate-limiter.ts';
import type { SharedRedis } from './connection.ts';

const CLOCK = `
  local window, request, allowed = tonumber(ARGV[1]), ARGV[2], tonumber(ARGV[3])
  local time = redis.call('TIME')
  local now = time[1] * 1000 + math.floor(time[2] / 1000)`;
const COUNT = `
  redis.call('ZADD', KEYS[1], now, request)
  redis.call('PEXPIRE', KEYS[1], window)
  return 0`;
const TAKE = `${CLOCK}
  redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - window)
  local blocking = redis.call('ZRANGE', KEYS[1], -allowed, -allowed, 'WITHSCORES')[2]
  if blocking then return blocking + window - now end
  ${COUNT}`;
const RECOUNT = CLOCK + COUNT;

/** The extra millisecond is the one that the clock rounds away. */
const windowMsOf = (limit: RateLimit) => Math.ceil(limit.periodSeconds * 1000) + 1;

export class SharedRateLimiter implements RateLimiter {
  readonly #redis: SharedRedis;
  readonly #local: LocalRateLimiter;
  #lastOutage = -Infinity;

  /** While Redis is down, each of `replicas` processes takes an equal share of the limit. */
  constructor(redis: SharedRedis, replicas: number) {
    this.#redis = redis;
    this.#local = new LocalRateLimiter(replicas);
  }

  async take(limit: RateLimit, requestId: string): Promise<number> {
    // Redis did not count the requests sent during its outage, so keep to the local share for one
    // more window.
    const recovering = performance.now() - this.#lastOutage < windowMsOf(limit);
    const ownWait = recovering ? this.#local.take(limit, requestId) : 0;
    if (ownWait > 0) return ownWait;

    const wait = await this.#run(TAKE, limit, requestId);
    if (typeof wait !== 'number') {
      this.#lastOutage = performance.now();
      return recovering ? 0 : this.#local.take(limit, requestId);
    }
    if (wait === 0 && !recovering) this.#local.count(limit, requestId);
    return wait;
  }

  async recount(limit: RateLimit, requestId: string): Promise<void> {
    this.#local.recount(limit, requestId);
    await this.#run(RECOUNT, limit, requestId);
  }

  #run(script: string, limit: RateLimit, requestId: string): Promise<unknown> {
    const key = `unifi:ratelimit:v1:${limit.key}`;
    return this.#redis.attempt((client) =>
      client.eval(script, 1, key, windowMsOf(limit), requestId, limit.requests),
    );
  }
}
