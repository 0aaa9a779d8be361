import { safeLines } from '../../cli/render/safe.ts';

const SHOWN_MS = 15_000;

/** Holds the session's warnings for the dashboard to draw. On stderr they would break its screen. */
export class Warnings {
  #latest = { text: '', at: -Infinity };
  #prints = false;

  readonly add = (text: string): void => {
    if (this.#prints) process.stderr.write(`Warning: ${safeLines(text)}\n`);
    else this.#latest = { text, at: Date.now() };
  };

  get recent(): string | undefined {
    return Date.now() - this.#latest.at < SHOWN_MS ? this.#latest.text : undefined;
  }

  /** For work that is done on the ordinary screen. */
  async printedDuring(work: () => Promise<void>): Promise<void> {
    this.#prints = true;
    await work().finally(() => (this.#prints = false));
  }
}
