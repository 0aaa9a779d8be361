import * as z from 'zod';
import { allTools } from '../../tool/sources.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { filters, wanted } from './search/filter.ts';
import { hitsOf } from './search/hits.ts';
import { rank } from './search/rank.ts';

export const searchTools = defineTool({
  name: 'search_tools',
  module: 'discovery',
  tier: 'read',
  description: 'Find the tools for a task, best first, with their arguments.',
  tags: ['discover', 'help', 'commands'],
  target: 'none',
  input: {
    query: z.string().trim().min(1).max(500).describe('The task, in plain words'),
    ...filters,
    limit: z.int().positive().default(8).describe('At most this many'),
  },
  async run({ query, limit, ...asked }, context) {
    const tools = await allTools(context.runtime);
    const best = rank(tools, query)
      .filter(wanted(tools, asked, context))
      .slice(0, limit);
    return listOf(hitsOf(best, { commands: context.caller.channel === 'cli' }));
  },
});
