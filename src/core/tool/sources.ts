// Where a runtime's tools come from. `app/runtime.ts` names the sources, and nothing here knows one.
import type { Runtime, Service } from '../platform/runtime.ts';
import { UnifiError } from '../util/errors.ts';
import { nearest } from '../util/nearest.ts';
import { catalogue } from './catalogue.ts';
import type { ToolEntry } from './entry.ts';
import type { AnyTool, LoadedTool } from './tool.ts';

interface FoundTool {
  entry: ToolEntry;
  load(): Promise<AnyTool>;
}

export interface ToolSource {
  /** The same array for as long as nothing changes. */
  list(runtime: Runtime): Promise<ToolEntry[]>;
  /** By name or alias. */
  find(runtime: Runtime, name: string): Promise<FoundTool | undefined>;
}

/** In order of precedence. */
export const toolSources: Service<ToolSource[]> = { open: () => [] };

const lastListed = new WeakMap<Runtime, { lists: ToolEntry[][]; all: ToolEntry[] }>();

/** The same array until a source changes, since the search index is cached by its identity. */
export async function allTools(runtime: Runtime): Promise<ToolEntry[]> {
  const sources = await runtime.use(toolSources);
  const lists = await Promise.all(sources.map((source) => source.list(runtime)));
  const known = lastListed.get(runtime);
  if (known?.lists.every((list, index) => list === lists[index])) return known.all;
  const all = lists.flat();
  lastListed.set(runtime, { lists, all });
  return all;
}

async function findTool(runtime: Runtime, name: string): Promise<FoundTool | undefined> {
  for (const source of await runtime.use(toolSources)) {
    const found = await source.find(runtime, name);
    if (found) return found;
  }
  return undefined;
}

/** What a call by this name would run. */
export async function resolveEntry(runtime: Runtime, name: string): Promise<ToolEntry | undefined> {
  return (await findTool(runtime, name))?.entry;
}

export async function loadTool(runtime: Runtime, name: string): Promise<LoadedTool> {
  const found = await findTool(runtime, name);
  if (!found) throw unknownTool(name, await allTools(runtime));
  return { entry: found.entry, tool: await found.load() };
}

export function unknownTool(name: string, known = catalogue()): UnifiError {
  const names = known.map((entry) => entry.name);
  const similar = nearest(name, names);
  return new UnifiError('unknown_tool', `There is no tool named "${name}".`, {
    hint: similar.length > 0 ? `Did you mean ${similar.join(', ')}?` : 'See `unifi tools list`.',
    details: { nearest: similar },
  });
}
