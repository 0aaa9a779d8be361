// `tools/list`. Every byte of it is in the model's context for the whole conversation.
import type { ListToolsResult, Tool } from '@modelcontextprotocol/server';
import { roleAllows } from '../core/auth/principal.ts';
import type { Runtime } from '../core/platform/runtime.ts';
import { READ_ONLY } from '../core/platform/settings/access.ts';
import { mayUse } from '../core/tool/authorise.ts';
import { catalogue } from '../core/tool/catalogue.ts';
import { type InputSchema, type PropertySchema, type ToolEntry } from '../core/tool/entry.ts';
import { allTools } from '../core/tool/sources.ts';
import { noSuch } from '../core/util/choose.ts';
import type { Exchange } from './exchange.ts';
import { READ_DISPATCHER, WRITE_DISPATCHER } from './request.ts';
import { cleanUpstream } from './untrusted.ts';

const FIELDS = {
  type: 'array',
  items: { type: 'string' },
  description: 'Fields to return; ["*"] for all',
};
const CURSOR = { type: 'string', description: 'next_cursor of a cut result' };
const DISPATCHED = {
  tool: { type: 'string', description: 'Name from search_tools' },
  arguments: { type: 'object', description: "The tool's arguments", additionalProperties: true },
};

const READS = {
  readOnlyHint: true,
  destructiveHint: false,
  idempotentHint: true,
  openWorldHint: true,
};
const WRITES = {
  readOnlyHint: false,
  destructiveHint: true,
  idempotentHint: false,
  openWorldHint: true,
};

const CALL_READ: Tool = {
  name: READ_DISPATCHER,
  title: 'Read',
  description:
    'Run any tool that only reads. Most take controller and site_id (names work), or all_controllers or labels to ask the whole fleet.',
  inputSchema: {
    type: 'object',
    properties: { ...DISPATCHED, fields: FIELDS, cursor: CURSOR },
    required: ['tool'],
  },
  annotations: READS,
};

const CALL_WRITE: Tool = {
  name: WRITE_DISPATCHER,
  title: 'Change',
  description:
    'Run a tool that changes something. Preview with dry_run, then repeat with confirm and its plan_id for the user to approve.',
  inputSchema: {
    type: 'object',
    properties: {
      ...DISPATCHED,
      dry_run: { type: 'boolean' },
      confirm: { type: 'boolean' },
      plan_id: { type: 'string' },
      cursor: CURSOR,
    },
    required: ['tool'],
  },
  annotations: WRITES,
};

/** The catalogue's tools on the default list, each with the optional arguments worth their bytes. */
const LEAN: Record<string, { description: string; optional: string[] }> = {
  search_tools: {
    description:
      'Find a tool by what you want to do: sites, devices, clients, WiFi, firewall, Protect, cloud, audit. Gives its arguments.',
    optional: ['category', 'module', 'tier', 'server'],
  },
  fleet_health: {
    description:
      'Which sites are down or degraded, and why: fleet counts, then sites, worst first.',
    optional: ['health', 'controller', 'labels', 'fields', 'cursor'],
  },
  fleet_find: {
    description: 'Find where a client or device is connected, on any site, by MAC, IP or name.',
    optional: ['controller', 'labels', 'fresh', 'cursor'],
  },
};

export async function listTools({ host, caller }: Exchange): Promise<ListToolsResult> {
  const { runtime, listed } = host;
  const { settings } = runtime;
  const principal = await caller.identify();
  const permitted = (entry: ToolEntry) =>
    mayUse(entry, { principal, channel: caller.channel, settings });
  const asked = ({ module, name }: ToolEntry) =>
    ['all', module, name].some((word) => listed.includes(word));

  const named = listed.some((word) => word !== 'default');
  const direct = named ? (await allTools(runtime)).filter(asked).filter(permitted).map(inFull) : [];
  if (!listed.includes('default')) return { tools: direct };

  const lean = (name: string) =>
    catalogue()
      .filter((entry) => entry.name === name && !asked(entry) && permitted(entry))
      .flatMap(inBrief);
  const mayWrite = !settings.get(READ_ONLY) && roleAllows(principal.role, 'write');
  const dispatchers = mayWrite ? [CALL_READ, CALL_WRITE] : [CALL_READ];
  return {
    tools: [
      ...lean('search_tools'),
      ...dispatchers,
      ...lean('fleet_health'),
      ...lean('fleet_find'),
      ...direct,
    ],
  };
}

/** Refuses a word of `--tools` that would list nothing. */
export async function checkListed(runtime: Runtime, listed: string[]): Promise<void> {
  const unknownAmong = (entries: ToolEntry[]) =>
    listed.find((word) => !wordsFor(entries).includes(word));
  if (unknownAmong(catalogue()) === undefined) return;
  const entries = await allTools(runtime);
  const unknown = unknownAmong(entries);
  if (unknown !== undefined) throw noSuch('module or tool', unknown, wordsFor(entries));
}

function wordsFor(entries: ToolEntry[]): string[] {
  return [
    'default',
    'all',
    ...entries.map(({ module }) => module),
    ...entries.map(({ name }) => name),
  ];
}

function inFull(entry: ToolEntry): Tool {
  const { name, description, mutates, tier, module } = entry;
  const words = name.replaceAll(/_+/g, ' ');
  return {
    name,
    title: words.charAt(0).toUpperCase() + words.slice(1),
    description,
    inputSchema: cleanUpstream(publishedSchema(entry)) as Tool['inputSchema'],
    annotations: {
      ...(mutates ? { ...WRITES, destructiveHint: tier !== 'write' } : READS),
      openWorldHint: module !== 'discovery',
    },
  };
}

function inBrief(entry: ToolEntry): Tool[] {
  const lean = LEAN[entry.name];
  if (!lean) return [];
  const { properties, required } = publishedSchema(entry);
  const kept = Object.entries(properties).filter(
    ([name]) => lean.optional.includes(name) || required?.includes(name),
  );
  const inputSchema = { type: 'object' as const, properties: withoutLengths(kept), required };
  return [
    {
      ...inFull(entry),
      description: lean.description,
      inputSchema: inputSchema as Tool['inputSchema'],
    },
  ];
}

/** Limits on length are enforced all the same, and a model has no use for them. */
function withoutLengths(properties: [string, PropertySchema][]) {
  return Object.fromEntries(
    properties.map(([name, { minLength, maxLength, ...schema }]) => [name, schema]),
  );
}

/** With the arguments that this door adds, and without the formats that only the CLI knows. */
function publishedSchema({ inputSchema }: ToolEntry): InputSchema {
  const own = Object.entries(inputSchema.properties).map(
    ([name, { format, ...schema }]) => [name, schema] as const,
  );
  const added = Object.entries({ fields: FIELDS, cursor: CURSOR }).filter(
    ([name]) => !(name in inputSchema.properties),
  );
  return { ...inputSchema, properties: Object.fromEntries<PropertySchema>([...own, ...added]) };
}
