// The names that one call has read, from controllers or the store. Messages are plain strings, so
// this is how an adapter finds the names in them, without each message having to mark its own.
import { AsyncLocalStorage } from 'node:async_hooks';

const NAME_FIELD =
  /(name|names|ssid|alias)$|^(controller|console|site|desc|device|client|subject)$/i;

const current = new AsyncLocalStorage<{ own: Set<string>; shared: Set<ReadonlySet<string>> }>();

export const isNameField = (field: string) => NAME_FIELD.test(field);

/** Runs `work` with an empty set of names. Outside this, noting names does nothing. */
export function collectingNames<T>(work: () => T): T {
  return current.run({ own: new Set(), shared: new Set() }, work);
}

export function seenNames(): Set<string> | undefined {
  return current.getStore()?.own;
}

/** Notes a set of names that outlives the call, without copying it. The set may only grow. */
export function noteSharedNames(names: ReadonlySet<string>): void {
  current.getStore()?.shared.add(names);
}

export function sharedNames(): Iterable<ReadonlySet<string>> {
  return current.getStore()?.shared ?? [];
}

/** Notes the value of every name field, at any depth, and returns its argument. */
export function noteNames<T>(value: T, wanted: (name: string) => boolean = () => true): T {
  const names = seenNames();
  if (names) forEachName(value, (name) => wanted(name) && names.add(name));
  return value;
}

/** For the store's rows, which keep whole objects as JSON text. */
export function noteNamesInJsonColumns(rows: Record<string, unknown>[]): void {
  if (!seenNames()) return;
  for (const column of rows.flatMap((row) => Object.values(row))) {
    if (typeof column !== 'string' || !/^[[{]/.test(column)) continue;
    try {
      noteNames(JSON.parse(column));
    } catch {
      // Text that only begins like JSON.
    }
  }
}

/** Keeps its own stack, since a reply may be nested more deeply than the call stack allows. */
function forEachName(root: unknown, visit: (name: string) => void): void {
  const pending: [unknown, boolean][] = [[root, false]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [value, holdsNames] = next;
    if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) continue;
    for (const [field, inner] of Object.entries(value)) {
      const isName = holdsNames || isNameField(field);
      if (typeof inner === 'object') {
        pending.push([inner, Array.isArray(inner) ? isNameField(field) : field === 'names']);
      } else if (isName && typeof inner === 'string') visit(inner);
    }
  }
}
