import { UnifiError } from '../errors.ts';
import { nearest } from '../nearest.ts';
import { isObject } from '../values.ts';
import { catalogue, findEntry, type ToolEntry } from './catalogue.ts';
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

export async function loadTool(name: string): Promise<LoadedTool> {
  const entry = findEntry(name);
  const tool = entry && (await toolsIn(entry.file)).find((found) => found.name === entry.name);
  if (!entry || !tool) throw unknownTool(name);
  return { entry, tool };
}

export function unknownTool(name: string): UnifiError {
  const names = catalogue().map((entry) => entry.name);
  const similar = nearest(name, names);
  return new UnifiError('unknown_tool', `There is no tool named "${name}".`, {
    hint: similar.length > 0 ? `Did you mean ${similar.join(', ')}?` : 'See `unifi tools list`.',
    details: { nearest: similar },
  });
}
