import { Readable } from 'node:stream';
import * as z from 'zod';
import { freshnessInput } from '../../fleet/freshness.ts';
import { placeName } from '../../fleet/place-key.ts';
import type { SweepRequest } from '../../fleet/selection.ts';
import { defineTool } from '../../tool/tool.ts';
import { countStates } from './health/read.ts';
import { periodFields, periodInput, periodOf } from './history/period.ts';
import { gather, type Report } from './report/gather.ts';
import { renderPage } from './report/page.ts';

export const fleetReport = defineTool({
  name: 'fleet_report',
  module: 'fleet',
  tier: 'read',
  description:
    'Write one self-contained HTML page about the fleet, or one customer, over a period. ' +
    'It shows health, availability, outages, WAN charts, offline devices and firmware.',
  tags: ['html', 'monthly', 'customer', 'manager', 'summary', 'print', 'pdf', 'sla'],
  target: 'fleet',
  input: {
    title: z.string().trim().min(1).max(200).optional().describe("The page's heading"),
    ...periodInput,
    ...freshnessInput,
  },
  async run(input, context) {
    const period = periodOf(input, context.settings);
    const report = await gather(context, input, period);
    const page = renderPage(report, input.title ?? titleFor(report, context.selection));
    const file = await context.deliver({ contentType: 'text/html', body: Readable.from([page]) });
    const { sites, errors, age } = report;
    return {
      ...periodFields(period),
      count: sites.length,
      counts: countStates(sites),
      errors,
      ...age,
      ...file,
    };
  },
});

function titleFor({ sites: [first, second] }: Report, { labels = {} }: SweepRequest): string {
  if (first && !second) return placeName(first.target);
  const selected = Object.entries(labels).map(([name, value]) => `${name}: ${value}`);
  return selected.join(', ') || 'Fleet overview';
}
