import * as z from 'zod';
import { TIERS } from '../../../platform/roles.ts';
import { type AuthContext, mayUse } from '../../../tool/authorise.ts';
import type { Context } from '../../../tool/context.ts';
import type { ToolEntry } from '../../../tool/entry.ts';
import { noSuch } from '../../../util/choose.ts';

/** What `server` says of the built-in tools. */
export const OWN_SERVER = 'builtin';

export const filters = {
  category: z.string().optional().describe('Only this category'),
  module: z.string().optional().describe('Only this module'),
  tier: z.enum(TIERS).optional().describe('Only this tier'),
  server: z.string().optional().describe('Only this upstream server, or builtin'),
};

type Filters = z.output<z.ZodObject<typeof filters>>;

export const serverOf = (tool: ToolEntry) => tool.server ?? OWN_SERVER;

export function authOf({ principal, caller, settings }: Context): AuthContext {
  return { principal, channel: caller.channel, remote: caller.remote, settings };
}

/** The tools that the caller may use, and that pass the filters. */
export function usableTools(tools: ToolEntry[], asked: Filters, context: Context): ToolEntry[] {
  const auth = authOf(context);
  return tools.filter(matching(tools, asked)).filter((tool) => mayUse(tool, auth));
}

/** A test for the filters. A value that no tool has is refused. */
export function matching(
  tools: ToolEntry[],
  { category, module, tier, server }: Filters,
): (tool: ToolEntry) => boolean {
  const facet = (kind: string, asked: string | undefined, of: (tool: ToolEntry) => string) => {
    if (asked === undefined) return () => true;
    const known = [...new Set(tools.map(of))];
    if (!known.includes(asked)) throw noSuch(kind, asked, known);
    return (tool: ToolEntry) => of(tool) === asked;
  };
  const tests = [
    facet('category', category, (tool) => tool.category),
    facet('module', module, (tool) => tool.module),
    facet('server', server, serverOf),
    (tool: ToolEntry) => tool.tier === (tier ?? tool.tier),
  ];
  return (tool) => tests.every((test) => test(tool));
}
