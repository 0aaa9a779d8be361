import * as z from 'zod';
import { mayUse } from '../../access/authorise.ts';
import { TIERS } from '../../access/principal.ts';
import { noSuch } from '../../choose.ts';
import { catalogue, findEntry, summaryOf } from '../../pipeline/catalogue.ts';
import { unknownTool } from '../../pipeline/load.ts';
import { defineTool, listOf } from '../../pipeline/tool.ts';

export const listTools = defineTool({
  name: 'list_tools',
  module: 'discovery',
  tier: 'read',
  description: 'List the tools that this caller may use.',
  tags: ['catalogue', 'commands'],
  target: 'none',
  input: {
    module: z.string().optional().describe('Only this module'),
    tier: z.enum(TIERS).optional().describe('Only this tier'),
  },
  fields: ['name', 'tier', 'description'],
  run({ module, tier }, { principal, caller, settings }) {
    const modules = catalogue().map((tool) => tool.module);
    if (module !== undefined && !modules.includes(module)) throw noSuch('module', module, modules);
    const tools = catalogue()
      .filter((tool) => mayUse(tool, { principal, door: caller.door, settings }))
      .filter(
        (tool) => tool.module === (module ?? tool.module) && tool.tier === (tier ?? tool.tier),
      );
    return listOf(
      tools.map((tool) => ({
        name: tool.name,
        aliases: tool.aliases,
        module: tool.module,
        tier: tool.tier,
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
  run({ name }) {
    const tool = findEntry(name);
    if (!tool) throw unknownTool(name);
    const { aliases, module, tier, description, inputSchema, command } = tool;
    return {
      name: tool.name,
      aliases,
      module,
      tier,
      description,
      input_schema: inputSchema,
      command,
    };
  },
});
