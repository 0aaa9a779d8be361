// Every tool's metadata, written by the build. A tool's code loads only when it is called.
import { createRequire } from 'node:module';
import type { PropertySchema, ToolEntry } from './entry.ts';

/** An argument that many tools have is stored once, and each tool holds its index in `shared`. */
interface StoredCatalogue {
  shared: PropertySchema[];
  tools: ToolEntry[];
}

let entries: ToolEntry[] | undefined;
const found = new Map<string, ToolEntry>();

export function catalogue(): ToolEntry[] {
  if (entries) return entries;
  const { shared, tools } = createRequire(import.meta.url)('#catalogue') as StoredCatalogue;
  for (const { inputSchema } of tools) {
    const properties: Record<string, unknown> = inputSchema.properties;
    for (const name in properties) {
      const schema = properties[name];
      if (typeof schema === 'number') properties[name] = shared[schema];
    }
  }
  return (entries = tools);
}

/** Lets a command call its own tool without the catalogue being read. */
export function preloadEntry(entry: ToolEntry): void {
  found.set(entry.name, entry);
}

export function findEntry(name: string): ToolEntry | undefined {
  const entry =
    found.get(name) ?? catalogue().find((one) => one.name === name || one.aliases.includes(name));
  if (entry) found.set(name, entry);
  return entry;
}

export function summaryOf({ description }: Pick<ToolEntry, 'description'>): string {
  return description.split(/(?<=\.)\s/, 1)[0] ?? description;
}
