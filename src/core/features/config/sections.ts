// The sections of a configuration file, derived from the list of resources.
import type { Runtime, Service } from '../../platform/runtime.ts';
import { edit, type Flags, setAt } from '../../resources/edits.ts';
import { type LoadedSpec, loadSpec, objectSchema } from '../../resources/loaded-spec.ts';
import { allResources } from '../../resources/registry.ts';
import type { Resource } from '../../resources/resource.ts';
import type { Schema } from '../../resources/schema.ts';
import { memoize } from '../../util/memoize.ts';
import { isSecretField } from '../../util/redact.ts';
import type { JsonObject } from '../../util/values.ts';
import type { ConfigEntry } from './model.ts';

export interface ConfigSection {
  name: string;
  resource: Resource;
  spec: LoadedSpec;
  flags: Flags;
  /** A map by name, a list, or a map by number or band under each of `devices`. */
  layout: 'map' | 'list' | 'device';
  /** The flag that an entry's name sets. Absent for settings, ports and radios. */
  nameFlag: string | undefined;
  /** The schema of an object as `get` shows it. A setting's depends on its name. */
  schemaOf: (name: string) => Schema;
}

const sections: Service<ConfigSection[]> = {
  async open(runtime) {
    const resources = (await allResources(runtime)).filter((one) => one.section && one.write);
    return Promise.all(inDependencyOrder(resources).map(sectionOf));
  },
};

/** In the order of creation. Deletion goes in reverse. */
export const loadSections = (runtime: Runtime) => runtime.use(sections);

async function sectionOf(resource: Resource): Promise<ConfigSection> {
  const spec = await loadSpec(resource, resource.write ?? {});
  const flags = spec.flags ?? {};
  const isList = resource.ordered === true || resource.key({}).length > 1;
  const schema = objectSchema(spec, false);
  return {
    name: resource.section ?? '',
    resource,
    spec,
    flags,
    layout: resource.embedded ? 'device' : isList ? 'list' : 'map',
    nameFlag:
      resource.kind === 'collection'
        ? ['name', 'domain', 'client'].find((flag) => flag in flags)
        : undefined,
    schemaOf: (name) => (resource.singleton ? objectSchema(spec, false, name) : schema),
  };
}

export const referredResources = ({ references = {} }: Resource) =>
  Object.values(references).map((to) => (typeof to === 'string' ? to : to.resource));

/**
 * Each comes after those that it refers to. Rules come as early as that allows, so that they are in
 * force before a Wi-Fi network, a port or a forward lets traffic in.
 */
function inDependencyOrder(resources: Resource[]): Resource[] {
  const [seen, sorted] = [new Set<Resource>(), [] as Resource[]];
  const visit = (resource: Resource | undefined) => {
    if (!resource || seen.has(resource)) return;
    seen.add(resource);
    for (const name of referredResources(resource)) {
      visit(resources.find(({ names }) => names[1] === name));
    }
    sorted.push(resource);
  };
  const rank = ({ ordered, kind }: Resource) =>
    ordered ? 0 : { collection: 1, singleton: 2, embedded: 3 }[kind];
  const byName = resources.toSorted((one, other) => (one.names[1] < other.names[1] ? -1 : 1));
  byName.sort((one, other) => rank(one) - rank(other)).forEach(visit);
  return sorted;
}

/** The entry as the input of its resource's `create` or `update` tool. */
export function inputOf({ nameFlag }: ConfigSection, entry: ConfigEntry): JsonObject {
  const fields = Object.entries(entry.fields);
  // `set` refuses secrets, since it is typed on command lines.
  const secrets = fields.filter(([path]) => isSecretField(path));
  const plain = fields.filter(([path]) => !isSecretField(path));
  const nested = secrets.reduce<unknown>((all, [at, one]) => setAt(all, at.split('.'), one), {});
  return {
    ...(nameFlag && { [nameFlag]: entry.name }),
    ...entry.flags,
    ...(plain.length > 0 && { set: Object.fromEntries(plain) }),
    ...(secrets.length > 0 && { input: nested }),
  };
}

/** `object` with the entry's values, as the tools would edit it. References stay as written. */
export function withEntry(section: ConfigSection, entry: ConfigEntry, object: JsonObject = {}) {
  const input = inputsIn(section)(entry);
  return edit(object, input, section.flags, section.schemaOf(entry.name)).wanted;
}

/** Most entries are the same at every site. */
const inputsIn = memoize((section: ConfigSection) =>
  memoize((entry: ConfigEntry) => inputOf(section, entry)),
);
