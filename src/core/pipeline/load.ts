import { UnifiError } from '../errors.ts';
import { nearest } from '../nearest.ts';
import type { Runtime } from '../runtime.ts';
import { isObject } from '../values.ts';
import { allTools, catalogue, findEntry, hasUpstreams, type ToolEntry } from './catalogue.ts';
import type { AnyTool } from './tool.ts';

export interface LoadedTool {
  entry: ToolEntry;
  tool: AnyTool;
}

export async function toolsIn(file: string): Promise<AnyTool[]> {
  const [family = '', name = ''] = file.split('/');
  const exports = (await import(`../tools/${family}/${name}.tools.ts`)) as Record<string, unknown>;
  return Object.values(exports)
    .flat()
    .filter((value) => isObject(value) && 'tier' in value) as unknown as AnyTool[];
}

export async function loadTool(runtime: Runtime, name: string): Promise<LoadedTool> {
  const entry = findEntry(name);
  const tool = entry && (await toolsIn(entry.file)).find((found) => found.name === entry.name);
  if (entry && tool) return { entry, tool };

  const offered =
    (await hasUpstreams(runtime)) &&
    (await (await import('../gateway/offers.ts')).offersOf(runtime, name));
  if (!offered) throw unknownTool(name, await allTools(runtime));
  const { toolOf } = await import('../gateway/tool.ts');
  return { entry: offered.entry, tool: toolOf(offered.entry, offered.offers) };
}

export function unknownTool(name: string, known = catalogue()): UnifiError {
  const names = known.map((entry) => entry.name);
  const similar = nearest(name, names);
  return new UnifiError('unknown_tool', `There is no tool named "${name}".`, {
    hint: similar.length > 0 ? `Did you mean ${similar.join(', ')}?` : 'See `unifi tools list`.',
    details: { nearest: similar },
  });
}
