// One process's copy of the registry, which follows the store by reloading what has changed.
import { isDeepStrictEqual } from 'node:util';
import { StoreOutage } from '../platform/store/outage.ts';
import type { Store } from '../platform/store/store.ts';
import type { Controller } from './model.ts';
import { changedSince, readHead, type RegistryHead } from './registry-changes.ts';
import {
  addNamesOf,
  loadSnapshot,
  type RegistrySnapshot,
  type RegistrySource,
  updateSnapshot,
} from './registry-snapshot.ts';
import { saveAnchor } from './rows.ts';

export class RegistryCache {
  readonly #store: Store;
  readonly #source: RegistrySource;
  readonly #modified = new Set<Controller>();
  #loaded: { head: RegistryHead; snapshot: RegistrySnapshot } | undefined;
  #lastRefresh: Promise<unknown> = Promise.resolve();

  constructor(store: Store, source: Omit<RegistrySource, 'read'>) {
    this.#store = store;
    this.#source = { ...source, read: store.read };
  }

  /** The current registry or, while the store is unreachable, the last one loaded. */
  async current(): Promise<RegistrySnapshot> {
    if (this.#loaded)
      for (const one of this.#modified) addNamesOf(one, this.#loaded.snapshot.names);
    try {
      const head = this.#loaded && (await readHead(this.#store.read));
      if (this.#loaded && isDeepStrictEqual(head, this.#loaded.head)) return this.#loaded.snapshot;
      // One at a time, since each builds on the last.
      const refreshed = this.#lastRefresh.then(() => this.#refresh());
      this.#lastRefresh = refreshed.catch(() => undefined);
      return await refreshed;
    } catch (error) {
      if (error instanceof StoreOutage && this.#loaded) return this.#loaded.snapshot;
      throw error;
    }
  }

  /**
   * Notes a controller that was changed in memory. The next refresh reloads it, so that a change
   * which failed to be saved is learned and saved again.
   */
  noteModified(controller: Controller): void {
    this.#modified.add(controller);
  }

  async #refresh(): Promise<RegistrySnapshot> {
    const modified = [...this.#modified];
    await this.#store.flush();
    // Read before the rows, so that a change made in between is reloaded again and never missed.
    const head = await readHead(this.#store.read);
    const previous = this.#loaded;
    if (previous && isDeepStrictEqual(head, previous.head)) return previous.snapshot;

    let snapshot;
    if (previous && previous.head.epoch === head.epoch && previous.head.version < head.version) {
      const changed = await changedSince(this.#store.read, previous.head.version);
      const ids = new Set([...changed, ...modified.map(({ id }) => id)]);
      snapshot = await updateSnapshot(this.#source, previous.snapshot, ids);
    } else {
      snapshot = await loadSnapshot(this.#source);
    }
    for (const controller of modified) this.#modified.delete(controller);
    this.#loaded = { head, snapshot };

    const named = snapshot.controllers.get('default');
    if (named?.registered === false && named !== previous?.snapshot.controllers.get('default')) {
      this.#store.writeLater((writer) => saveAnchor(writer, named));
    }
    return snapshot;
  }
}
