// Waits that an abort ends at once, with the signal's reason.

export function abortable<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason as Error);
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort, { once: true });
    void promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

export async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer;
  try {
    await abortable(new Promise((resolve) => (timer = setTimeout(resolve, ms))), signal);
  } finally {
    clearTimeout(timer);
  }
}

/** Deduplicates concurrent work, such as a login: overlapping callers share one run. */
export class SharedWork<T> {
  #running: { result: Promise<T>; signal: AbortSignal } | undefined;

  /** `work` runs under its own caller's signal. If that aborts, another caller takes over. */
  async run(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    while (this.#running) {
      const other = this.#running;
      try {
        return await abortable(other.result, signal);
      } catch (error) {
        if (signal.aborted || !other.signal.aborted) throw error;
      }
    }
    const result = abortable(work(), signal).finally(() => (this.#running = undefined));
    this.#running = { result, signal };
    return result;
  }
}
