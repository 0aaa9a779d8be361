// Every tool's metadata, written by the build. A tool's code loads only when it is called.
import { createRequire } from 'node:module';
import type { Tier } from '../access/principal.ts';
import { readPreference } from '../preferences.ts';
import type { Runtime } from '../runtime.ts';
import type { Needs } from '../unifi/needs.ts';
import type { TargetKind } from './context.ts';
import type { ControlName } from './controls.ts';

export interface PropertySchema {
  type?: string;
  description?: string;
  format?: string;
  enum?: unknown[];
  default?: unknown;
  items?: PropertySchema;
  writeOnly?: boolean;
  [keyword: string]: unknown;
}

export interface InputSchema {
  type: 'object';
  properties: Record<string, PropertySchema>;
  required?: string[];
  [keyword: string]: unknown;
}

export interface ToolEntry {
  name: string;
  aliases: string[];
  module: string;
  tier: Tier;
  description: string;
  tags: string[];
  category: string;
  /** The upstream MCP server that offers it. Absent for our own tools. */
  server?: string;
  target: TargetKind;
  mutates: boolean;
  localOnly: boolean;
  honoursScope: boolean;
  fields: string[] | null;
  /** What it needs of a console, where it says. */
  needs?: Needs | undefined;
  /** Includes the arguments that the pipeline adds. */
  inputSchema: InputSchema;
  /** Which of those arguments are the pipeline's. */
  controls: Record<string, ControlName>;
  /** As typed after `unifi`. */
  command: string | null;
  /** The path below `core/tools`, less `.tools.ts`. Empty for an upstream tool. */
  file: string;
}

let entries: ToolEntry[] | undefined;

export function catalogue(): ToolEntry[] {
  entries ??= createRequire(import.meta.url)('#catalogue') as ToolEntry[];
  return entries;
}

/** Our tools, then those of the upstream servers as last discovered. */
export async function allTools(runtime: Runtime): Promise<ToolEntry[]> {
  if (!(await hasUpstreams(runtime))) return catalogue();
  const { knownTools } = await import('../gateway/offers.ts');
  return (await knownTools(runtime)).entries;
}

export async function hasUpstreams(runtime: Runtime): Promise<boolean> {
  return (await readPreference(runtime, 'upstreams')) !== undefined;
}

/** What a call by this name would run, be it ours or an upstream server's. */
export async function resolveEntry(runtime: Runtime, name: string): Promise<ToolEntry | undefined> {
  const ours = findEntry(name);
  if (ours || !(await hasUpstreams(runtime))) return ours;
  const { offersOf } = await import('../gateway/offers.ts');
  return (await offersOf(runtime, name))?.entry;
}

export function findEntry(name: string): ToolEntry | undefined {
  return catalogue().find((entry) => entry.name === name || entry.aliases.includes(name));
}

export function summaryOf({ description }: Pick<ToolEntry, 'description'>): string {
  return description.split(/(?<=\.)\s/, 1)[0] ?? description;
}
