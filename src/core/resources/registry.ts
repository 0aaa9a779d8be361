// Every declared resource. A declaration is loaded only when it is asked for.
import type { Runtime, Service } from '../platform/runtime.ts';
import { catalogue, findEntry } from '../tool/catalogue.ts';
import type { Resource } from './resource.ts';

/** Loads the resources in a catalogue entry's file. `app/runtime.ts` provides it. */
export const resourceLoader: Service<(file: string) => Promise<Resource[]>> = {
  open: () => () => Promise.resolve([]),
};

export const isResourceFile = (file: string) => file.endsWith('.resource');

export async function allResources(runtime: Runtime): Promise<Resource[]> {
  const files = new Set(catalogue().map(({ file }) => file));
  const load = await runtime.use(resourceLoader);
  return (await Promise.all([...files].filter(isResourceFile).map(load))).flat();
}

/** By its plural name, such as `firewall_zones`. */
export async function loadResource(runtime: Runtime, name: string): Promise<Resource> {
  const file = findEntry(`list_${name}`)?.file ?? '';
  const declared = isResourceFile(file) ? await (await runtime.use(resourceLoader))(file) : [];
  const resource = declared.find(({ names }) => names[1] === name);
  if (!resource) throw new Error(`No resource is named ${name}.`);
  return resource;
}
