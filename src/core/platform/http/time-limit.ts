const limits = new WeakMap<AbortSignal, TimeLimit>();

/**
 * The time left before a signal is aborted for slowness. It is found by that signal, so it reaches
 * every request made under it, through any tools in between.
 */
export class TimeLimit {
  readonly #lengthMs: number;
  readonly #expire: () => void;
  readonly #outer: TimeLimit | undefined;
  #endsAt: number;
  #timer: NodeJS.Timeout;

  static of(signal: AbortSignal): TimeLimit | undefined {
    return limits.get(signal);
  }

  /** `outer` is the limit on work that this is a part of, which lasts as long as this does. */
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

  /** Allows the whole time again, counted from the end of a pause that is not the peer's doing. */
  restart(pauseMs = 0): void {
    this.#endsAt = Math.max(this.#endsAt, performance.now() + pauseMs + this.#lengthMs);
    this.#outer?.restart(pauseMs);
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
