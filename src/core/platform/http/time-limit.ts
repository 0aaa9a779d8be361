const limits = new WeakMap<AbortSignal, TimeLimit>();

/**
 * The time left before a signal times out. It is looked up by that signal, so every request made
 * under the signal can find it, even through nested tools.
 */
export class TimeLimit {
  readonly #lengthMs: number;
  readonly #expire: () => void;
  readonly #outer: TimeLimit | undefined;
  #endsAt: number;
  #timer: NodeJS.Timeout;
  /** Set once answers restart the timer. */
  #answeredPaths: Set<string> | undefined;

  static of(signal: AbortSignal): TimeLimit | undefined {
    return limits.get(signal);
  }

  /** `outer` is the limit of the enclosing work, which is extended to last as long as this one. */
  constructor(signal: AbortSignal, lengthMs: number, expire: () => void, outer?: TimeLimit) {
    this.#outer = outer;
    this.#lengthMs = lengthMs;
    this.#expire = expire;
    this.#endsAt = performance.now() + lengthMs;
    this.#timer = setTimeout(this.#check, lengthMs);
    limits.set(signal, this);
  }

  get remainingMs(): number {
    return this.#endsAt - performance.now();
  }

  /** Restarts the timer, from the end of a pause that the server did not cause. */
  restart(pauseMs = 0): void {
    this.#endsAt = Math.max(this.#endsAt, performance.now() + pauseMs + this.#lengthMs);
    this.#outer?.restart(pauseMs);
  }

  /** For work that reads many things in turn: from now on, each answer restarts the timer. */
  restartOnAnswers(): void {
    this.#answeredPaths ??= new Set();
  }

  /** A path counts once, whatever its query, so that an endless list or poll still times out. */
  noteAnswer(pathAndQuery: string): void {
    if (!this.#answeredPaths) return;
    const [path = ''] = pathAndQuery.split('?', 1);
    if (this.#answeredPaths.has(path)) return;
    this.#answeredPaths.add(path);
    this.restart();
  }

  cancel(): void {
    clearTimeout(this.#timer);
  }

  readonly #check = (): void => {
    const { remainingMs } = this;
    if (remainingMs < 1) this.#expire();
    else this.#timer = setTimeout(this.#check, Math.min(remainingMs, this.#lengthMs));
  };
}
