// Which controllers' connections stay open between requests.
import { LRUCache } from 'lru-cache';
import { KEPT_CLIENTS, MAX_OPEN_CLIENTS } from '../settings/http.ts';
import type { Settings } from '../settings/settings.ts';
import type { Pool } from './pool.ts';

export class OpenPools {
  readonly #recent: LRUCache<string, Pool>;
  readonly #kept = new Map<string, Pool>();
  readonly #mostKept: number;

  constructor(settings: Settings) {
    // Whoever sets the limit may be short of file descriptors, so nothing is added to it.
    this.#mostKept = settings.isSet(MAX_OPEN_CLIENTS) ? 0 : KEPT_CLIENTS;
    this.#recent = new LRUCache({
      maxSize: settings.get(MAX_OPEN_CLIENTS),
      sizeCalculation: () => 1,
      dispose: (pool, key) => {
        if (!this.#kept.has(key)) pool.retire();
      },
    });
  }

  get(key: string): Pool | undefined {
    return this.#kept.get(key) ?? this.#recent.get(key);
  }

  add(key: string, pool: Pool): void {
    this.#recent.set(key, pool);
  }

  /**
   * For work that asks the same controllers in rounds. Once they outnumber the limit, each pool
   * would be the least recently used just before its next turn.
   */
  keep(key: string, until: AbortSignal): void {
    const pool = this.#recent.peek(key);
    if (!pool || until.aborted || this.#kept.size >= this.#mostKept) return;
    this.#kept.set(key, pool);
    this.#recent.delete(key);
    until.addEventListener('abort', () => this.release(key));
  }

  release(key: string): void {
    this.get(key)?.retire();
    this.#kept.delete(key);
    this.#recent.delete(key);
  }

  releaseAll(): void {
    for (const key of this.#kept.keys()) this.release(key);
    this.#recent.clear();
  }
}
