/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key) {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(item);
  }
  return groups;
}

/** The default size keeps a statement under both databases' limits on parameters. */
export function* batches<Item>(items: readonly Item[], size = 500): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** The warnings whose conditions hold. */
export const compact = <Warning extends string | object>(
  ...warnings: (Warning | false | undefined)[]
) => warnings.filter((warning): warning is Warning => warning !== false && warning !== undefined);
