import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import type { OutgoingFile } from '../../core/tool/caller.ts';
import type { JsonObject } from '../../core/util/values.ts';

/** A file that arrives from the server in pieces, and is saved as it comes. */
export class IncomingFile {
  readonly #body = new PassThrough();
  readonly #saved: Promise<JsonObject>;

  constructor(contentType: string, save: (file: OutgoingFile) => Promise<JsonObject>) {
    // A failure is reported by `write`, `end` or the call that broke off, whichever comes first.
    this.#body.on('error', () => undefined);
    this.#saved = save({ contentType, body: this.#body });
    this.#saved.catch(() => undefined);
  }

  /** Waits while the disk is behind. A reader such as `head` may leave early, which is no failure. */
  async write(data: Buffer): Promise<void> {
    if (this.#body.write(data)) return;
    const drained = once(this.#body, 'drain').catch(() => this.#saved);
    await Promise.race([drained, this.#saved]);
  }

  /** Resolves to the fields that say where it went. */
  end(): Promise<JsonObject> {
    this.#body.end();
    return this.#saved;
  }

  /** Leaves no half-written file behind. After `end` it does nothing. */
  async abandon(): Promise<void> {
    this.#body.destroy(new Error('The file was cut off.'));
    await this.#saved.catch(() => undefined);
  }
}
