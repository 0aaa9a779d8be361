// Redis is only an optimisation, so nothing here throws or waits long during an outage.
import { Redis, type RedisOptions } from 'ioredis';
import { once } from 'node:events';
import { messageOf } from '../../util/errors.ts';
import type { Runtime } from '../runtime.ts';
import { shownAddress } from '../server-urls.ts';

const TIMEOUT_MS = 1000;
const RECONNECT_MS = 250;

export class SharedRedis {
  /** Commands fail at once during an outage. `attempt` turns that failure into undefined. */
  readonly client: Redis;
  readonly address: string;
  readonly #runtime: Runtime;
  readonly #others: Redis[] = [];
  #troubled = false;

  private constructor(url: string, runtime: Runtime) {
    this.address = shownAddress(url);
    this.#runtime = runtime;
    this.client = new Redis(url, {
      enableOfflineQueue: false,
      maxRetriesPerRequest: 0,
      autoResendUnfulfilledCommands: false,
      commandTimeout: TIMEOUT_MS,
      connectTimeout: 2 * TIMEOUT_MS,
      // Drop the connection to an unresponsive server, so that later commands do not each wait for
      // it.
      socketTimeout: 2 * TIMEOUT_MS,
      disconnectTimeout: 0,
      retryStrategy: () => RECONNECT_MS,
    });
    this.client.on('error', (error) => {
      this.#noteTrouble(error);
      // ioredis would carry on in database 0, which may be another program's.
      if (isMissingDatabase(error)) this.close();
    });
  }

  static async open(url: string, runtime: Runtime): Promise<SharedRedis> {
    const redis = new SharedRedis(url, runtime);
    await settled(redis.client);
    return redis;
  }

  get connected(): boolean {
    return this.client.status === 'ready';
  }

  /** The result of `work`, or undefined if Redis is down or refuses. Warns once for each outage. */
  async attempt<T>(work: (client: Redis) => Promise<T>): Promise<T | undefined> {
    if (!this.connected) return undefined;
    try {
      const answer = await work(this.client);
      this.#troubled = false;
      return answer;
    } catch (error) {
      this.#noteTrouble(error);
      return undefined;
    }
  }

  /** Sends `message` as JSON, with this process's instance id as `origin`. */
  async publish(channel: string, message: object = {}): Promise<void> {
    const text = JSON.stringify({ ...message, origin: this.#runtime.instanceId });
    await this.attempt((client) => client.publish(channel, text));
  }

  /**
   * Subscribes until the process ends, reconnecting after outages. Messages sent during an outage
   * are lost.
   */
  async subscribe(channel: string, listener: (text: string) => void): Promise<void> {
    const client = this.another({ autoResubscribe: false });
    const listen = () => client.subscribe(channel).catch(() => undefined);
    client.on('message', (_channel: string, text: string) => listener(text));
    await settled(client);
    client.on('ready', () => void listen());
    await listen();
  }

  /** A further connection, which closes with this one. */
  another(options: RedisOptions): Redis {
    const client = this.client.duplicate(options);
    // The first connection reports the outage.
    client.on('error', (error) => {
      if (isMissingDatabase(error)) client.disconnect();
    });
    this.#others.push(client);
    return client;
  }

  close(): void {
    for (const client of [this.client, ...this.#others]) client.disconnect();
  }

  #noteTrouble(error: unknown): void {
    if (this.#troubled) return;
    this.#troubled = true;
    this.#runtime.warn(
      `Redis at ${this.address} ${describeTrouble(error)}. Meanwhile nothing is cached, and rate limits apply to each process separately.`,
    );
  }
}

const isMissingDatabase = (error: unknown) => /DB index|SELECT is not/.test(messageOf(error));

function describeTrouble(error: unknown): string {
  const message = messageOf(error) || 'no connection';
  if (isMissingDatabase(error)) return `has no such database (${message})`;
  if (/^(WRONGPASS|NOAUTH)/.test(message)) return `refused the password in its URL (${message})`;
  if (/certificate/i.test(message)) {
    return `has a certificate that is not trusted (${message}); name its CA in NODE_EXTRA_CA_CERTS`;
  }
  return `is not answering (${message})`;
}

/** Waits for a first connection to succeed or fail. */
async function settled(client: Redis): Promise<void> {
  const signal = AbortSignal.timeout(2 * TIMEOUT_MS);
  await once(client, 'ready', { signal }).catch(() => undefined);
}
