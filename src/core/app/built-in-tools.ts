// Our own tools: every `*.tools.ts` file below `features` and `products`.
import { catalogue, findEntry } from '../tool/catalogue.ts';
import type { ToolEntry } from '../tool/entry.ts';
import type { ToolSource } from '../tool/sources.ts';
import type { AnyTool } from '../tool/tool.ts';
import { isObject } from '../util/values.ts';

/** `file` is the path below `core`, less `.tools.ts`. */
export async function toolsIn(file: string): Promise<AnyTool[]> {
  const exports = (await import(/* @vite-ignore */ `../${file}.tools.ts`)) as object;
  return Object.values(exports)
    .flat()
    .filter((value) => isObject(value) && 'tier' in value) as AnyTool[];
}

async function load({ name, file }: ToolEntry): Promise<AnyTool> {
  const tool = (await toolsIn(file)).find((candidate) => candidate.name === name);
  if (!tool) throw new Error(`The catalogue is stale: ${file} has no ${name}. Build again.`);
  return tool;
}

export const builtInTools: ToolSource = {
  list: () => Promise.resolve(catalogue()),
  find(_runtime, name) {
    const entry = findEntry(name);
    return Promise.resolve(entry && { entry, load: () => load(entry) });
  },
};
