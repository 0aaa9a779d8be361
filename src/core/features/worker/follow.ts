// Keeps a worker's list of controllers in step with the registry.
import { pause } from '../../platform/heartbeat.ts';
import { REGISTRY_REFRESH } from '../../platform/settings/worker.ts';
import { counted } from '../../util/counted.ts';
import { messageOf } from '../../util/errors.ts';
import { timerMs } from '../../util/values.ts';
import type { JobParts, Jobs } from './jobs.ts';

export class RegistryFollower {
  readonly #jobs: Jobs;
  readonly #parts: JobParts;
  readonly #refreshMs: number;
  #wake = new AbortController();
  #watched: number | undefined;

  constructor(jobs: Jobs, parts: JobParts) {
    this.#jobs = jobs;
    this.#parts = parts;
    this.#refreshMs = timerMs(parts.runtime.settings.get(REGISTRY_REFRESH));
  }

  /** Reads the registry now, without waiting for the next interval. */
  readonly changed = (): void => {
    this.#jobs.invalidateSnapshot();
    this.#wake.abort();
  };

  /** Gives `cover` the names of the controllers that have jobs, again and again until `signal`. */
  async follow(cover: (names: string[]) => void | Promise<void>, signal: AbortSignal) {
    const { log } = this.#parts;
    signal.addEventListener('abort', () => this.#wake.abort(), { once: true });
    const stopped = () => signal.aborted;
    while (!stopped()) {
      this.#wake = new AbortController();
      try {
        const names = (await this.#jobs.controllers()).map((controller) => controller.name);
        await cover(names);
        if (names.length !== this.#watched) {
          log('info', `Watching ${counted(names.length, 'controller')}.`);
        }
        this.#watched = names.length;
      } catch (error) {
        if (!stopped()) log('error', `Could not follow the registry. ${messageOf(error)}`);
      }
      await pause(this.#refreshMs, this.#wake.signal);
    }
  }
}
