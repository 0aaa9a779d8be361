// Our own tools: those in every `*.tools.ts` file, and those derived from every `*.resource.ts` file.
import { isResourceFile } from '../resources/registry.ts';
import type { Resource } from '../resources/resource.ts';
import { catalogue, findEntry } from '../tool/catalogue.ts';
import type { ToolEntry } from '../tool/entry.ts';
import type { ToolSource } from '../tool/sources.ts';
import { type AnyTool, mutates } from '../tool/tool.ts';
import { isObject } from '../util/values.ts';

const exportsWith = (exports: unknown, field: string) =>
  Object.values(exports as object).filter(
    (value) => isObject(value) && field in value,
  ) as unknown[];

/** `import()` costs a tenth of a millisecond even for a loaded module, and a sweep asks at every site. */
const declared = new Map<string, Promise<Resource[]>>();

/** `file` is the path below `core`, less `.ts`. */
export function resourcesIn(file: string): Promise<Resource[]> {
  const stem = file.replace(/\.resource$/, '');
  const resources =
    declared.get(stem) ??
    import(/* @vite-ignore */ `../${stem}.resource.ts`).then(
      (exports) => exportsWith(exports, 'nouns') as Resource[],
    );
  declared.set(stem, resources);
  return resources;
}

/** Deriving a resource's writing tools loads its schemas, so a read does not derive them. */
export async function toolsIn(file: string, writing: boolean): Promise<AnyTool[]> {
  if (!isResourceFile(file)) {
    const exports = (await import(/* @vite-ignore */ `../${file}.tools.ts`)) as object;
    const tools = exportsWith(Object.values(exports).flat(), 'tier') as AnyTool[];
    return tools.filter((tool) => mutates(tool) === writing);
  }
  const resources = await resourcesIn(file);
  if (!writing) {
    const { readTools } = await import('../resources/read-tools.ts');
    return resources.flatMap(readTools);
  }
  const { writeTools } = await import('../resources/write-tools.ts');
  return (await Promise.all(resources.map(writeTools))).flat();
}

const derived = new Map<string, Promise<AnyTool[]>>();

async function load({ name, file, mutates: writing }: ToolEntry): Promise<AnyTool> {
  const key = `${file} ${writing}`;
  const tools = derived.get(key) ?? toolsIn(file, writing);
  derived.set(key, tools);
  const tool = (await tools).find((candidate) => candidate.name === name);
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
