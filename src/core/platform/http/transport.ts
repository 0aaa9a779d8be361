// Every request to a controller goes through here: breaker, rate limit, pool, retries. Redirects
// are not followed, so a credential reaches only the endpoint that it was given for.
import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { hasCode, interrupted, UnifiError } from '../../util/errors.ts';
import { timerMs } from '../../util/values.ts';
import { EXPECTED_REPLICAS, REQUEST_TIMEOUT } from '../settings/http.ts';
import { MAX_REPLY_BYTES } from '../settings/limits.ts';
import { Breakers } from './breaker.ts';
import type { Endpoint } from './endpoint.ts';
import { type Bounds, Dropped, exchange, type HttpRequest, type Reply } from './exchange.ts';
import { OpenPools } from './open-pools.ts';
import { Pool } from './pool.ts';
import { LocalRateLimiter, type RateLimit, type RateLimiter } from './rate-limiter.ts';
import { Retries, type RetryRules } from './retry.ts';
import { type RouteOptions, routeTo } from './route.ts';
import { TimeLimit } from './time-limit.ts';
import { sleep } from './waiting.ts';

export interface TransportOptions extends RouteOptions {
  rateLimiter?: RateLimiter | undefined;
}

/** Whom a request is for. Consoles behind one endpoint share its pool, but not a breaker. */
export interface Peer {
  endpoint: Endpoint & { name: string };
  title: string;
  poolKey: string;
  poolSize: number;
  breakerKey: string;
}

export interface SendOptions extends RetryRules {
  signal: AbortSignal;
  limits: RateLimit[];
  /** In place of the usual timeout. */
  timeoutSeconds?: number | undefined;
  /** For an optional request: a shorter timeout, which does not count towards the breaker. */
  optionalTimeoutSeconds?: number | undefined;
  /**
   * Detects a reply from an intermediary, such as the cloud connector, that could not reach the
   * peer.
   */
  absence?: ((reply: Reply) => UnifiError | undefined) | undefined;
}

export class Transport {
  readonly breakers = new Breakers();
  readonly pools: OpenPools;
  readonly #options: TransportOptions;
  readonly #limiter: RateLimiter;
  readonly #running = new Set<{ follower: AbortController }>();
  readonly #followers = new WeakMap<AbortSignal, AbortController>();

  constructor(options: TransportOptions) {
    const { settings } = options;
    this.#options = options;
    this.#limiter = options.rateLimiter ?? new LocalRateLimiter(settings.get(EXPECTED_REPLICAS));
    this.pools = new OpenPools(settings);
  }

  /** The final reply, whatever its status. Throws only where there was none. */
  async send(peer: Peer, request: HttpRequest, options: SendOptions): Promise<Reply> {
    const { signal } = options;
    signal.throwIfAborted();
    this.breakers.admit(peer.breakerKey);

    const running = { follower: this.#followerOf(signal) };
    const forget = () => this.#running.delete(running);
    this.#running.add(running);
    try {
      const reply = await this.#persist(peer, request, options, running.follower.signal);
      if (reply.stream) reply.stream.once('close', forget);
      else forget();
      return reply;
    } catch (error) {
      forget();
      throw error;
    }
  }

  /** Ends every connection, request and wait. */
  close(): void {
    for (const { follower } of this.#running) follower.abort(interrupted());
    this.pools.releaseAll();
  }

  /** Aborts with `signal`, or on close(). Requests share it, since Node is slow to make a signal. */
  #followerOf(signal: AbortSignal): AbortController {
    const known = this.#followers.get(signal);
    if (known && !known.signal.aborted) return known;
    const follower = new AbortController();
    setMaxListeners(0, signal, follower.signal);
    signal.addEventListener('abort', () => follower.abort(signal.reason));
    this.#followers.set(signal, follower);
    return follower;
  }

  async #persist(peer: Peer, request: HttpRequest, options: SendOptions, signal: AbortSignal) {
    const { settings } = this.#options;
    const { timeoutSeconds = settings.get(REQUEST_TIMEOUT), optionalTimeoutSeconds = Infinity } =
      options;
    const bounds = {
      title: peer.title,
      signal,
      timeoutSeconds: Math.min(timeoutSeconds, optionalTimeoutSeconds),
      maxBytes: settings.get(MAX_REPLY_BYTES),
    };
    const timeLimit = TimeLimit.of(options.signal);
    let retries: Retries | undefined;
    for (;;) {
      const onAnswered =
        options.limits.length > 0
          ? await this.#waitForRateLimit(options.limits, signal, timeLimit)
          : undefined;
      retries ??= new Retries(options, settings, timeLimit);
      let waitMs;
      try {
        const reply = await this.#attempt(peer, request, bounds).finally(onAnswered);
        const absence = options.absence?.(reply);
        if (absence) throw absence;
        this.breakers.reset(peer.breakerKey);
        waitMs = retries.afterReply(reply);
        if (waitMs === undefined) {
          timeLimit?.noteAnswer(request.path);
          return reply;
        }
      } catch (error) {
        waitMs = retries.afterError(error);
        if (waitMs === undefined) throw this.#giveUp(error, peer, options);
      }
      await sleep(timerMs(waitMs / 1000), signal);
    }
  }

  async #attempt(peer: Peer, request: HttpRequest, bounds: Bounds): Promise<Reply> {
    if (!request.upgrade) return exchange(this.#poolFor(peer), request, bounds);
    const { openWebSocket } = await import('./websocket.ts');
    return openWebSocket(peer.endpoint, routeTo(peer.endpoint, this.#options), request, bounds);
  }

  /** Resolves to the function to call once the request has been answered, or has failed. */
  async #waitForRateLimit(limits: RateLimit[], signal: AbortSignal, timeLimit?: TimeLimit) {
    const requestId = randomUUID();
    for (const limit of limits) {
      let waitMs;
      while ((waitMs = await this.#limiter.take(limit, requestId)) > 0) {
        // Time spent in our own rate limiter must not count towards the console's timeout.
        timeLimit?.restart(waitMs);
        await sleep(timerMs(waitMs / 1000), signal);
      }
    }
    return async () => {
      for (const limit of limits) await this.#limiter.recount(limit, requestId);
    };
  }

  #giveUp(error: unknown, peer: Peer, options: SendOptions): unknown {
    if (!hasCode(error, 'unreachable', 'timeout', 'console_offline')) return error;
    if (!options.optionalTimeoutSeconds) this.breakers.failed(peer.breakerKey, peer.title, error);

    const mayHaveArrived = error instanceof Dropped ? error.sent : error.code !== 'unreachable';
    if (options.repeat !== 'if-unprocessed' || !mayHaveArrived || options.signal.aborted) {
      return error;
    }
    return new UnifiError(error.code, error.message, {
      hint: 'The change may have been made. Read the current state before trying again.',
      status: error.status,
      cause: error,
    });
  }

  #poolFor({ endpoint, poolKey, poolSize }: Peer): Pool {
    let pool = this.pools.get(poolKey);
    if (!pool) {
      pool = new Pool(endpoint, routeTo(endpoint, this.#options), poolSize);
      this.pools.add(poolKey, pool);
    }
    return pool;
  }
}
