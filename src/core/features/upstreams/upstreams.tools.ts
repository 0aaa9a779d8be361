import * as z from 'zod';
import { fileInput } from '../../tool/inputs.ts';
import { onlyStep } from '../../tool/plan.ts';
import { defineTool } from '../../tool/tool.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { readClientFile, transportFor } from './client-file.ts';
import { type Launch, serverName, upstreamNamed, upstreams } from './config.ts';
import { checkDraft, removeUpstream, saveUpstreams, stepToSave } from './registry.ts';
import { describeLaunch } from './secrets.ts';
import { discoverAll, statusOf } from './status.ts';

const common = {
  module: 'gateway',
  tier: 'fleet-admin' as const,
  target: 'none' as const,
  localOnly: true,
  tags: ['mcp', 'upstream', 'server', 'replica'],
};

const name = serverName.describe("The server's name, which begins its tools' names");
const trust_hints = z
  .boolean()
  .default(false)
  .describe('Treat the tools that the server calls read-only as reads');
const sealedPairs = (description: string) =>
  z.record(z.string().min(1), z.string()).optional().meta({ description, writeOnly: true });

export const addUpstream = defineTool({
  ...common,
  name: 'add_upstream',
  description:
    'Add another MCP server, and discover its tools. Give a URL, or a command after --. A program is given only the variables named for it.',
  input: {
    name,
    // It may hold a key, so the audit log gets the plan's redacted form of it instead.
    command: z
      .array(z.string())
      .optional()
      .meta({ description: 'The program and its arguments', writeOnly: true }),
    url: z.string().optional().describe('The address of an HTTP server'),
    env: sealedPairs("The program's variables"),
    headers: sealedPairs("The HTTP server's headers"),
    trust_hints,
  },
  check({ command, url, env, headers }) {
    if (Boolean(command?.[0]) === Boolean(url)) {
      throw invalid('Give a command or a URL, and not both.', 'A command goes last, after --.');
    }
    if (url ? env : headers) {
      throw invalid('Variables are for a program, and headers for a URL.', 'Drop the other.');
    }
  },
  async plan({ name, command: words = [], url, ...input }, context) {
    const existing = await upstreams.read(context.runtime);
    if (existing.some((one) => one.name === name)) {
      throw new UnifiError('conflict', `There is already an upstream server named ${name}.`, {
        hint: `Choose another name, or first run \`unifi mcp upstream remove ${name}\`.`,
      });
    }
    const [command = '', ...args] = words;
    const launch: Launch = url
      ? { transport: transportFor(url), url }
      : { transport: 'stdio', command, args, cwd: process.cwd() };
    const secrets = input.env ?? input.headers ?? {};
    const draft = { name, launch, secrets, trustHints: input.trust_hints };
    return { steps: [stepToSave(checkDraft(draft, context.settings), existing)] };
  },
  async apply(plan, context) {
    return discoverAll(await saveUpstreams(context.runtime, [onlyStep(plan).data]), context);
  },
  undo: 'Remove it with `unifi mcp upstream remove`.',
});

export const importUpstreams = defineTool({
  ...common,
  name: 'import_upstreams',
  description:
    "Add the MCP servers in an AI client's file. It reads those of Claude Desktop, Claude Code, Cursor and VS Code. A server of the same name is replaced.",
  input: { ...fileInput('An mcpServers file'), trust_hints },
  async plan({ content, source, trust_hints: trustHints }, { runtime, settings }) {
    const { drafts, disabled, errors } = readClientFile(content, source, settings);
    const warnings = [
      ...disabled.map((server) => `${server} is disabled, and is left out.`),
      ...errors.map(({ message }) => message),
    ];
    if (drafts.length === 0) throw invalid(`${source} has no usable server.`, warnings.join(' '));
    const existing = await upstreams.read(runtime);
    const steps = drafts.map((draft) => stepToSave({ ...draft, trustHints }, existing));
    return { steps, warnings };
  },
  async apply({ steps }, context, { content, source }) {
    const { disabled, errors } = readClientFile(content, source, context.settings);
    const drafts = steps.map((step) => step.data);
    const found = await discoverAll(await saveUpstreams(context.runtime, drafts), context);
    return { ...found, disabled, errors: [...errors, ...found.errors] };
  },
  undo: 'Remove each with `unifi mcp upstream remove`.',
});

export const listUpstreams = defineTool({
  ...common,
  name: 'list_upstreams',
  description: 'List the upstream MCP servers, with their state when last used.',
  input: {},
  run: async (_, context) => statusOf(await upstreams.read(context.runtime), context),
});

export const refreshUpstreams = defineTool({
  ...common,
  name: 'refresh_upstreams',
  description:
    'Ask upstream MCP servers for their tools again. One that answers is no longer rested.',
  input: { name: name.optional().describe('Only this server') },
  async plan({ name }, { runtime }) {
    const all = await upstreams.read(runtime);
    const steps = (name === undefined ? all : [upstreamNamed(all, name)]).map((upstream) => ({
      summary: `Discover the tools of ${describeLaunch(upstream.launch)}`,
      target: { name: upstream.name },
      data: upstream,
    }));
    return { steps, unchanged: { count: 0, data: [], errors: [] } };
  },
  apply({ steps }, context) {
    const servers = steps.map((step) => step.data);
    return discoverAll(servers, context);
  },
  undo: 'It only read which tools the servers offer.',
});

export const removeUpstreamTool = defineTool({
  ...common,
  name: 'remove_upstream',
  description: 'Remove an upstream MCP server, with its secrets and its place in any route.',
  input: { name },
  async plan({ name }, { runtime }) {
    const upstream = upstreamNamed(await upstreams.read(runtime), name);
    const summary = `Remove the upstream server ${name}`;
    return { steps: [{ summary, target: { name }, precondition: upstream.id, data: upstream }] };
  },
  async apply(plan, { runtime }, { name }) {
    await removeUpstream(runtime, onlyStep(plan).data);
    return { removed: name };
  },
  undo: 'Its credentials are gone. Add it again with `unifi mcp upstream add`.',
});
