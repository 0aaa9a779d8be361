import * as z from 'zod';
import { isLimited } from '../../auth/principal.ts';
import { USAGE } from '../../platform/settings/usage.ts';
import { allTools } from '../../tool/sources.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { pastMoment } from '../../util/values.ts';
import { usableTools } from './search/filter.ts';
import { usageReport } from './usage/report.ts';

export const toolUsage = defineTool({
  name: 'get_tool_usage',
  module: 'discovery',
  tier: 'read',
  description:
    'Show how often each tool is called, how long it takes and how it fails. `totals` covers every tool, whatever `top` is.',
  tags: ['analytics', 'latency', 'popular', 'slowest'],
  target: 'none',
  input: {
    top: z.int().positive().optional().describe('Only this many, busiest first'),
    since: pastMoment.optional().describe('From this time, to the hour: 2h, 7d or a date'),
  },
  fields: ['tool', 'calls', 'success_rate', 'p50_ms', 'p95_ms', 'last_used', 'top_errors'],
  async run({ top, since }, context) {
    const { runtime, principal, settings } = context;
    const usable = usableTools(await allTools(runtime), {}, context);
    const names = new Set(usable.flatMap((tool) => [tool.name, ...tool.aliases]));
    const visible = (tool: string) => !isLimited(principal) || names.has(tool);
    const { rows, totals } = await usageReport(runtime, visible, since?.getTime());
    return { ...listOf(rows.slice(0, top)), totals, recording: settings.get(USAGE) };
  },
});
