// Sends a remote command line what happens during its call: progress, warnings, rows and files.
import type { OutgoingFile, Progress } from '../../core/tool/caller.ts';
import type { JsonObject } from '../../core/util/values.ts';
import type { Exchange } from '../exchange.ts';
import { type CommandLineEvent, EVENT_METHOD } from './contract.ts';
import type { CommandLineLink } from './running-commands.ts';

const PROGRESS_INTERVAL_MS = 100;

export class EventStream {
  readonly #request: Exchange['request'];
  readonly #link: CommandLineLink;
  #latest: Progress | undefined;
  #progressTimer: NodeJS.Timeout | undefined;

  constructor({ request }: Exchange, link: CommandLineLink) {
    this.#request = request;
    this.#link = link;
  }

  /** Never fails: a caller that has gone away cancels its call by that alone. */
  async send(event: CommandLineEvent): Promise<void> {
    await this.#request.notify({ method: EVENT_METHOD, params: event }).catch(() => undefined);
  }

  /** MCP's own progress may only rise, while a command's starts again with each phase. */
  progress(progress: Progress): void {
    this.#latest = progress;
    this.#progressTimer ??= setTimeout(() => {
      this.#progressTimer = undefined;
      if (this.#latest) void this.send({ type: 'progress', ...this.#latest });
    }, PROGRESS_INTERVAL_MS);
  }

  /** Streams at the caller's pace. Only the caller knows the path, and fills it in. */
  async file({ contentType, body }: OutgoingFile, signal: AbortSignal): Promise<JsonObject> {
    await this.send({ type: 'file-start', contentType });
    let bytes = 0;
    for await (const chunk of body as AsyncIterable<Buffer | string>) {
      const data = Buffer.from(chunk);
      bytes += data.length;
      await this.send({ type: 'file-data', base64: data.toString('base64') });
      await this.#link.drained(signal);
    }
    await this.send({ type: 'file-end' });
    return { path: null, bytes, content_type: contentType };
  }

  close(): void {
    clearTimeout(this.#progressTimer);
  }
}
