import * as z from 'zod';
import { GATEWAY_STRATEGY } from '../../platform/settings/gateway.ts';
import { onlyStep } from '../../tool/plan.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { noSuch } from '../../util/choose.ts';
import { routes, upstreamNamed, upstreams } from './config.ts';

const common = {
  module: 'gateway',
  tier: 'fleet-admin' as const,
  target: 'none' as const,
  localOnly: true,
  tags: ['mcp', 'upstream', 'routing', 'failover'],
};

const pattern = z.string().trim().min(1).max(128).describe('Bare tool names; * is any text');

export const addRoute = defineTool({
  ...common,
  name: 'add_upstream_route',
  description:
    'Send matching upstream tools to chosen MCP servers first. They are tried in the order given. A rule with the same pattern is replaced.',
  input: {
    pattern,
    servers: z.array(z.string()).min(1).describe('The servers, first choice first'),
    priority: z.int().default(0).describe('Rules with a higher one are tried first'),
  },
  async plan(rule, { runtime }) {
    const all = await upstreams.read(runtime);
    for (const server of rule.servers) upstreamNamed(all, server);
    const others = (await routes.read(runtime)).filter((one) => one.pattern !== rule.pattern);
    const data = [...others, rule].sort((one, other) => other.priority - one.priority);
    const summary = `Route ${rule.pattern} to ${rule.servers.join(', then ')}`;
    return { steps: [{ summary, target: { name: rule.pattern }, data }] };
  },
  async apply(plan, { runtime }, rule) {
    await routes.write(runtime, onlyStep(plan).data);
    return rule;
  },
  undo: 'Remove the route, or add the former one again.',
});

export const listRoutes = defineTool({
  ...common,
  name: 'list_upstream_routes',
  description: 'List the rules that route tools among upstream MCP servers, in the order tried.',
  input: {},
  run: async (_, { runtime, settings }) => ({
    ...listOf(await routes.read(runtime)),
    strategy: settings.get(GATEWAY_STRATEGY),
  }),
});

export const removeRoute = defineTool({
  ...common,
  name: 'remove_upstream_route',
  description: 'Remove a rule that routes tools among upstream MCP servers.',
  input: { pattern },
  async plan({ pattern }, { runtime }) {
    const rules = await routes.read(runtime);
    const patterns = rules.map((rule) => rule.pattern);
    if (!patterns.includes(pattern)) throw noSuch('route', pattern, patterns);
    const data = rules.filter((rule) => rule.pattern !== pattern);
    return { steps: [{ summary: `Remove the route ${pattern}`, target: { name: pattern }, data }] };
  },
  async apply(plan, { runtime }, { pattern }) {
    await routes.write(runtime, onlyStep(plan).data);
    return { removed: pattern };
  },
  undo: 'Add the route again.',
});
