import * as z from 'zod';
import { summaryOf } from '../../tool/catalogue.ts';
import { type ToolEntry } from '../../tool/entry.ts';
import { allTools, resolveEntry, unknownTool } from '../../tool/sources.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { filters, serverOf, usableTools } from './search/filter.ts';

export const listTools = defineTool({
  name: 'list_tools',
  module: 'discovery',
  tier: 'read',
  description: 'List the tools that this caller may use.',
  tags: ['catalogue', 'commands'],
  target: 'none',
  input: filters,
  fields: ['name', 'tier', 'description'],
  async run(asked, context) {
    const tools = await allTools(context.runtime);
    return listOf(
      usableTools(tools, asked, context).map((tool) => ({
        name: tool.name,
        aliases: tool.aliases,
        server: serverOf(tool),
        module: tool.module,
        category: tool.category,
        tier: tool.tier,
        tags: tool.tags,
        description: summaryOf(tool),
        command: tool.command,
      })),
    );
  },
});

export const describeTool = defineTool({
  name: 'describe_tool',
  module: 'discovery',
  tier: 'read',
  description: "Show a tool's description, tier, input schema and command.",
  tags: ['schema', 'arguments', 'help'],
  target: 'none',
  input: { name: z.string().describe("The tool's name or alias") },
  async run({ name }, { runtime }) {
    const tool = await resolveEntry(runtime, name);
    if (!tool) throw unknownTool(name, await allTools(runtime));
    const { aliases, module, category, tier, tags, description, inputSchema, command } = tool;
    return {
      name: tool.name,
      aliases,
      server: serverOf(tool),
      module,
      category,
      tier,
      tags,
      description,
      input_schema: inputSchema,
      command,
    };
  },
});

export const toolStats = defineTool({
  name: 'get_tool_stats',
  module: 'discovery',
  tier: 'read',
  description:
    'Count the tools that this caller may use, by server, module, category, tier and tag.',
  tags: ['catalogue', 'categories'],
  target: 'none',
  input: {},
  fields: ['total', 'by_server', 'by_module', 'by_category', 'by_tier', 'by_tag'],
  async run(_, context) {
    const tools = usableTools(await allTools(context.runtime), {}, context);
    return {
      total: tools.length,
      by_server: countBy(tools, serverOf),
      by_module: countBy(tools, (tool) => tool.module),
      by_category: countBy(tools, (tool) => tool.category),
      by_tier: countBy(tools, (tool) => tool.tier),
      by_tag: countBy(tools, (tool) => [...new Set(tool.tags)]),
    };
  },
});

function countBy(tools: ToolEntry[], namesOf: (tool: ToolEntry) => string | string[]) {
  const counts = new Map<string, number>();
  for (const name of tools.flatMap(namesOf)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return Object.fromEntries([...counts].sort(([, one], [, other]) => other - one));
}
