import { groupBy } from '../util/lists.ts';

/** Finds consoles or sites that share a name, with an index to avoid comparing every pair. */
export class Namesakes<Item extends { forgotten: boolean }> {
  readonly #nameOf: (item: Item) => string;
  readonly #indexes = new WeakMap<object, { size: number; keysByName: Map<string, string[]> }>();

  constructor(nameOf: (item: Item) => string) {
    this.#nameOf = nameOf;
  }

  /** Whether an item other than the one at `key` has this name. */
  has(siblings: Map<string, Item>, key: string, name: string): boolean {
    const nameAt = (at: string) => {
      const item = siblings.get(at);
      return item ? this.#nameOf(item) : '';
    };
    if (siblings.size <= 1) return false;
    let index = this.#indexes.get(siblings);
    // Rebuild the index when it is out of date: items are added and renamed in place.
    if (index?.size !== siblings.size || !index.keysByName.get(name)?.includes(key)) {
      index = { size: siblings.size, keysByName: groupBy([...siblings.keys()], nameAt) };
      this.#indexes.set(siblings, index);
    }
    const isNamesake = (other: string) =>
      other !== key && nameAt(other) === name && !siblings.get(other)?.forgotten;
    return index.keysByName.get(name)?.some(isNamesake) ?? false;
  }
}
