import * as z from 'zod';
import { mayUse } from '../../tool/authorise.ts';
import type { ToolEntry } from '../../tool/entry.ts';
import { allTools } from '../../tool/sources.ts';
import { isCommandLine } from '../../tool/caller.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { authOf, filters, matching } from './search/filter.ts';
import { hitsOf } from './search/hits.ts';
import { rank } from './search/rank.ts';
import { withheldAmong } from './search/withheld.ts';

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
    const auth = authOf(context);
    const usable = (tool: ToolEntry) => mayUse(tool, auth);
    const matches = matching(tools, asked);
    const ranked = rank(tools, query).filter(({ tool }) => matches(tool));
    const best = ranked.filter(({ tool }) => usable(tool)).slice(0, limit);
    const withheld = withheldAmong(ranked, auth);
    const poor = withheld.length === 0 && !best.some(({ convincing }) => convincing);
    const advice = {
      ...(withheld.length > 0 && { withheld }),
      ...(poor && {
        note: 'No tool matches well. Try other words, or one of the categories.',
        categories: categoriesOf(tools.filter(usable)),
      }),
    };
    const hits = hitsOf(
      best.map(({ tool }) => tool),
      {
        commands: isCommandLine(auth),
        reservedBytes: Buffer.byteLength(JSON.stringify(advice)),
      },
    );
    return { ...listOf(hits), ...advice };
  },
});

function categoriesOf(tools: ToolEntry[]): string[] {
  return [...new Set(tools.map(({ category }) => category))].sort();
}
