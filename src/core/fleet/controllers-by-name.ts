import type { Controller } from './model.ts';

/** Past this many, a change costs more in copying them than one merge would. */
const MOST_UNMERGED = 1000;

/**
 * An unchanging set of controllers. A changed copy shares this one's map and holds the differences
 * beside it, so a change costs the same however large the fleet is.
 */
export class ControllersByName {
  /** In order of name. */
  #merged = new Map<string, Controller>();
  /** The ids of those in `#merged` that no longer count. */
  #superseded = new Set<string>();
  #recent = new Map<string, Controller>();
  #byId: Map<string, Controller> | undefined;

  get(name: string): Controller | undefined {
    const merged = this.#merged.get(name);
    return this.#recent.get(name) ?? (merged && this.#counts(merged) ? merged : undefined);
  }

  /** Indexed on first use: most calls never ask, and a rollout asks at every site. */
  withId(id: string): Controller | undefined {
    this.#byId ??= new Map([...this.values()].map((one) => [one.id, one]));
    return this.#byId.get(id);
  }

  /** In order of name. */
  values(): Iterable<Controller> {
    this.#merge();
    return this.#merged.values();
  }

  /** A copy without the controllers of these ids, and with `fresh`, which replace their namesakes. */
  replacing(ids: ReadonlySet<string>, fresh: Controller[]): ControllersByName {
    const next = new ControllersByName();
    const kept = [...this.#recent.values()].filter(({ id }) => !ids.has(id));
    next.#merged = this.#merged;
    next.#superseded = new Set([...this.#superseded, ...ids]);
    next.#recent = new Map([...kept, ...fresh].map((one) => [one.name, one]));
    if (next.#superseded.size > MOST_UNMERGED) next.#merge();
    return next;
  }

  #counts({ id, name }: Controller): boolean {
    return !this.#superseded.has(id) && !this.#recent.has(name);
  }

  #merge(): void {
    if (this.#superseded.size + this.#recent.size === 0) return;
    const all = [...this.#merged.values()]
      .filter((one) => this.#counts(one))
      .concat([...this.#recent.values()])
      .sort((one, other) => (one.name < other.name ? -1 : 1));
    this.#merged = new Map(all.map((one) => [one.name, one]));
    this.#superseded = new Set();
    this.#recent = new Map();
  }
}
