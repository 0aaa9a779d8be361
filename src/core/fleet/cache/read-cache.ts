// Each entry is stamped with the random tokens that Redis held before its read began, and is valid
// only while they are unchanged. Invalidation deletes a token, so a slow read cannot cache stale
// data.
import { hash, randomUUID } from 'node:crypto';
import type { SharedRedis } from '../../platform/redis/connection.ts';
import { noteNames } from '../../util/seen-names.ts';
import { machineIds } from '../machine-evidence.ts';
import { presentSites, type Target } from '../model.ts';

const PREFIX = 'unifi:v1';
/** Part of every stamp. */
const EPOCH = `${PREFIX}:epoch`;
/** Longer than any entry's lifetime. An expired token only causes cache misses. */
const TOKEN_SECONDS = 3600;
/** Replaces a token during a write, and stays in place if the writing process is killed. */
const WRITING = 'writing';
const WRITING_SECONDS = 120;
const LARGEST_ENTRY = 4 * 1024 * 1024;

export interface CachedRead {
  target: Target;
  tool: string;
  /** Everything else that the result depends on. */
  about: unknown;
  seconds: number;
  /** Asks the controller anyway, and replaces the entry. */
  fresh: boolean;
}

export class ReadCache {
  readonly #redis: SharedRedis;
  /** Redis was unreachable, so some process may have written without invalidating the cache. */
  #mayBeStale: boolean;

  constructor(redis: SharedRedis) {
    this.#redis = redis;
    this.#mayBeStale = !redis.connected;
    redis.client.on('close', () => (this.#mayBeStale = true));
    redis.client.on('ready', () => void this.#invalidateAfterOutage());
  }

  /** The result of `read` is stored in Redis unencrypted, so it must hold no secret. */
  async through(question: CachedRead, read: () => Promise<object>): Promise<object> {
    const key = entryKey(question);
    const found = await this.#lookUp(key, [EPOCH, ...tokenKeys(question.target)]);
    if (!found) return read();
    const { stamp, entry } = found;
    if (!question.fresh && entry?.startsWith(stamp)) {
      return noteNames(JSON.parse(entry.slice(stamp.length)) as object);
    }
    const result = await read();
    const text = stamp + JSON.stringify(result);
    await this.#redis.attempt<unknown>((client) =>
      text.length > LARGEST_ENTRY ? client.del(key) : client.set(key, text, 'EX', question.seconds),
    );
    return result;
  }

  /** Invalidates the entries of the target's controller, and of its console by any other route. */
  async clear(target: Target): Promise<void> {
    const cleared = await this.#redis.attempt((client) => client.del(tokenKeys(target)));
    if (cleared === undefined) this.#mayBeStale = true;
  }

  /** Disables caching for the target while `send` runs, then invalidates it, even on failure. */
  async aroundWrite<T>(target: Target, send: () => Promise<T>): Promise<T> {
    await this.#redis.attempt((client) => {
      const marking = client.pipeline();
      for (const key of tokenKeys(target)) marking.set(key, WRITING, 'EX', WRITING_SECONDS);
      return marking.exec();
    });
    return send().finally(() => this.clear(target));
  }

  /** Returns undefined if the cache must be bypassed. */
  async #lookUp(key: string, tokens: string[]) {
    await this.#invalidateAfterOutage();
    if (this.#mayBeStale) return undefined;
    const values = await this.#redis.attempt(async (client) => {
      const making = tokens.map((one) => client.set(one, randomUUID(), 'EX', TOKEN_SECONDS, 'NX'));
      return (await Promise.all([client.mget(key, ...tokens), ...making]))[0];
    });
    const [entry, ...stamp] = values ?? [];
    if (!values || stamp.some((token) => token === null || token === WRITING)) return undefined;
    return { entry, stamp: `${stamp.join()}\n` };
  }

  async #invalidateAfterOutage(): Promise<void> {
    if (!this.#mayBeStale) return;
    const dropped = await this.#redis.attempt((client) => client.del(EPOCH));
    if (dropped !== undefined) this.#mayBeStale = false;
  }
}

function entryKey({ target: { controller, console, site }, tool, about }: CachedRead): string {
  const identity = JSON.stringify([controller.revision, console?.id, site?.shortName, about]);
  const digest = hash('sha256', identity).slice(0, 32);
  return `${PREFIX}:${controller.id}:${tool}:${digest}`;
}

/**
 * The keys of two tokens: the controller's, and the hardware's, which direct and cloud routes
 * share.
 */
function tokenKeys({ controller, console, site }: Target): string[] {
  const sites = site ? [site] : console ? presentSites(console) : [];
  const macs = [
    ...(console ? machineIds(console) : []),
    ...sites.map(({ gatewayMac }) => gatewayMac),
  ];
  const owners = new Set([controller.id, ...macs.flatMap((mac) => mac ?? [])]);
  return [...owners].map((owner) => `${PREFIX}:${owner}:token`);
}
