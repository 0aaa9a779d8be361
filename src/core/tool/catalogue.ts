// Every tool's metadata, written by the build. A tool's code loads only when it is called.
import { createRequire } from 'node:module';
import type { ToolEntry } from './entry.ts';

let entries: ToolEntry[] | undefined;

export function catalogue(): ToolEntry[] {
  entries ??= createRequire(import.meta.url)('#catalogue') as ToolEntry[];
  return entries;
}

export function findEntry(name: string): ToolEntry | undefined {
  return catalogue().find((entry) => entry.name === name || entry.aliases.includes(name));
}

export function summaryOf({ description }: Pick<ToolEntry, 'description'>): string {
  return description.split(/(?<=\.)\s/, 1)[0] ?? description;
}
