// The upstream servers' tools as last discovered, in the catalogue's terms.
import type { Runtime } from '../../platform/runtime.ts';
import { storeService } from '../../platform/store/service.ts';
import { UPSTREAM_MODULE } from '../../tool/authorise.ts';
import { findEntry } from '../../tool/catalogue.ts';
import type { ControlName } from '../../tool/entry.ts';
import { type InputSchema, type ToolEntry } from '../../tool/entry.ts';
import { messageOf } from '../../util/errors.ts';
import { withoutInvisible } from '../../util/untrusted-text.ts';
import { upstreamCategoryOf } from '../discovery/search/category.ts';
import { SEPARATOR, type Upstream, upstreams } from './config.ts';
import type { RemoteTool } from './remote-tool.ts';

/** One tool of one server. */
export interface Offer {
  upstream: Upstream;
  remote: RemoteTool;
  entry: ToolEntry;
}

interface Known {
  revision: string;
  offers: Offer[];
  /** It stays the same array until a server changes, and so does its index. */
  entries: ToolEntry[];
}

const CONTROLS = {
  show_secrets: { type: 'boolean', description: 'Reveal secrets. Needs the admin role' },
  dry_run: { type: 'boolean', description: 'Show the call and send nothing' },
  confirm: { type: 'boolean', description: 'Send the call without asking' },
  plan_id: { type: 'string', description: 'Send it only if it is the call that was previewed' },
} satisfies Partial<Record<ControlName, object>>;

const remembered = new WeakMap<Runtime, Known>();

/** No server is started for this, and a fault here never costs us our own tools. */
export async function knownTools(runtime: Runtime): Promise<Omit<Known, 'revision'>> {
  try {
    return await readKnown(runtime);
  } catch (error) {
    runtime.warn(`Upstream tools are left out. ${messageOf(error)}`);
    return { offers: [], entries: [] };
  }
}

/** By `SERVER__TOOL`, or by a bare name, which leads to every server that offers it. */
export async function offersOf(runtime: Runtime, name: string) {
  const { offers } = await knownTools(runtime);
  const named = offers.find(({ entry }) => entry.name === name);
  if (named) return { entry: named.entry, offers: [named] };
  const [first, ...others] = offers.filter(({ entry }) => entry.aliases.includes(name));
  return first && { entry: routedEntry(name, [first, ...others]), offers: [first, ...others] };
}

async function readKnown(runtime: Runtime): Promise<Known> {
  const servers = await upstreams.read(runtime);
  const table = (await runtime.use(storeService)).read.selectFrom('upstreams');
  const stamps = await table.select(['id', 'discovered_at']).orderBy('id').execute();
  const revision = JSON.stringify([servers, stamps]);
  const known = remembered.get(runtime);
  if (known?.revision === revision) return known;

  const rows = await table.select(['id', 'tools']).execute();
  const byName = new Map<string, Offer>();
  for (const upstream of servers) {
    const listed = rows.find(({ id }) => id === upstream.id)?.tools ?? '[]';
    for (const remote of JSON.parse(listed) as RemoteTool[]) {
      const entry = entryOf(upstream, remote);
      if (!byName.has(entry.name)) byName.set(entry.name, { upstream, remote, entry });
    }
  }
  const offers = [...byName.values()];
  const entries = offers.map(({ entry }) => entry);
  remembered.set(runtime, { revision, offers, entries });
  return { revision, offers, entries };
}

function entryOf({ name: server, trustHints }: Upstream, remote: RemoteTool): ToolEntry {
  // Some clients refuse a whole list for one name with any other character.
  const bare = remote.name.replace(/[^\w-]/g, '_');
  const description = withoutInvisible(remote.description ?? '');
  const mutates = !(trustHints && remote.annotations?.readOnlyHint === true);
  const category = upstreamCategoryOf({ name: remote.name, description });
  // A bare name must not pass for one of ours, or for another server's.
  const routable = !findEntry(bare) && !bare.includes(SEPARATOR);
  return {
    name: server + SEPARATOR + bare,
    aliases: routable ? [bare] : [],
    module: UPSTREAM_MODULE,
    tier: mutates ? 'destructive' : 'read',
    description,
    tags: [server, category],
    category,
    server,
    target: 'none',
    mutates,
    localOnly: false,
    honoursScope: false,
    fields: null,
    ...withControls([remote], mutates),
    command: null,
    file: '',
  };
}

/** A bare name is as dangerous as the most dangerous tool that it may lead to. */
function routedEntry(name: string, offers: [Offer, ...Offer[]]): ToolEntry {
  const mutates = offers.some(({ entry }) => entry.mutates);
  const remotes = offers.map(({ remote }) => remote);
  return {
    ...offers[0].entry,
    name,
    aliases: offers.map(({ entry }) => entry.name),
    server: offers.map(({ upstream }) => upstream.name).join(', '),
    tier: mutates ? 'destructive' : 'read',
    mutates,
    ...withControls(remotes, mutates),
  };
}

/** An argument that a tool declares is always its own. Ours then goes by `unifi_NAME`. */
function withControls(remotes: RemoteTool[], mutates: boolean) {
  const { $schema, ...schema } = remotes[0]?.inputSchema ?? {};
  const inputSchema: InputSchema = {
    ...schema,
    type: 'object',
    properties: { ...remotes[0]?.inputSchema.properties },
  };
  const taken = (name: string) => remotes.some((tool) => tool.inputSchema.properties?.[name]);
  const controls: Record<string, ControlName> = {};
  for (const control of Object.keys(CONTROLS) as (keyof typeof CONTROLS)[]) {
    if (!mutates && control !== 'show_secrets') continue;
    let name: string = control;
    while (taken(name)) name = `unifi_${name}`;
    controls[name] = control;
    inputSchema.properties[name] = CONTROLS[control];
  }
  return { inputSchema, controls };
}
