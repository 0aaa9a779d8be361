import { Readable } from 'node:stream';
import * as z from 'zod';
import { freshnessInput } from '../../fleet/freshness.ts';
import { placeName } from '../../fleet/place-key.ts';
import type { SweepRequest } from '../../fleet/selection.ts';
import { defineTool } from '../../tool/tool.ts';
import { invalid } from '../../util/errors.ts';
import { groupBy } from '../../util/lists.ts';
import { isTimeZone } from '../../util/time-zone.ts';
import { pastMoment } from '../../util/values.ts';
import { documents, secrets } from '../config/inputs.ts';
import { countStates, type SiteHealth } from '../monitoring/health/read.ts';
import { periodFields } from '../monitoring/history/period.ts';
import { brandingInput, brandingOf } from './branding.ts';
import { calendarOf } from './calendar.ts';
import { havingLabel, labelValueAt } from './customers.ts';
import { ageOf, gather } from './gather.ts';
import { renderPage } from './page.ts';
import { surveyFleet } from './survey.ts';

/** Kept as typed, since what a date means depends on the time zone. */
const moment = z.string().superRefine((text, context) => {
  for (const { message } of pastMoment.safeParse(text).error?.issues ?? [])
    context.addIssue(message);
});

export const fleetReport = defineTool({
  name: 'fleet_report',
  module: 'fleet',
  tier: 'read',
  description:
    'Write one self-contained HTML page about the fleet, or one customer, over a period. ' +
    'It shows health, availability, outages, firmware, findings, drift and changes.',
  tags: ['html', 'monthly', 'customer', 'manager', 'summary', 'print', 'pdf', 'sla', 'insurer'],
  target: 'fleet',
  input: {
    title: z.string().trim().min(1).max(200).optional().describe("The page's heading"),
    since: moment
      .optional()
      .describe('Start of the period: a date or time, or 7d (default: 30 days before its end)'),
    until: moment.optional().describe('End of the period, not included (default: now)'),
    timezone: z
      .string()
      .trim()
      .refine(isTimeZone, 'expected a time zone, such as Europe/London or UTC')
      .default('UTC')
      .describe('The time zone of the period and of the page'),
    per_label: z
      .string()
      .trim()
      .min(1)
      .optional()
      .describe('Write a report for each value of this label, such as customer'),
    ...brandingInput,
    findings: z
      .boolean()
      .optional()
      .describe('Run the security review and the diagnosis (default: true)'),
    documents: documents.optional().meta({
      description: 'Configuration files to show drift from, as YAML texts by file name',
      writeOnly: true,
    }),
    secrets,
    ...freshnessInput,
  },
  check({ cached, documents }) {
    if (cached && documents) {
      throw invalid(
        'Drift cannot be found without asking the controllers.',
        'Leave out --cached or --config.',
      );
    }
  },
  async run(input, context) {
    const { title, per_label: label } = input;
    const calendar = calendarOf(input, context.settings);
    const branding = brandingOf(input);
    const labelled =
      label === undefined
        ? undefined
        : havingLabel(await context.fleet(), context.selection, label);
    const selection = labelled?.selection ?? context.selection;
    const survey = await surveyFleet({ ...context, selection }, input, calendar.period);
    const { sites, errors } = survey;

    const pageOf = async (own: SiteHealth[], heading: string) =>
      renderPage(await gather(context, survey, own, calendar), heading, branding);
    // A line for each report, made as it is sent, so that a thousand are never in memory at once.
    async function* pagesBy(name: string) {
      for (const [value, own] of groupBy(sites, ({ target }) => labelValueAt(target, name))) {
        context.signal.throwIfAborted();
        if (value === undefined) continue;
        const subject = soleName(own) ?? value;
        const content = await pageOf(own, title ? `${subject}: ${title}` : subject);
        yield `${JSON.stringify({ value, sites: own.length, content })}\n`;
      }
    }
    const file = await context.deliver(
      label === undefined
        ? {
            contentType: 'text/html',
            body: Readable.from([await pageOf(sites, title ?? titleFor(sites, selection))]),
          }
        : {
            contentType: 'application/x-ndjson',
            body: Readable.from(pagesBy(label), { highWaterMark: 1 }),
          },
    );
    return {
      ...periodFields(calendar.period),
      count: sites.length,
      counts: countStates(sites),
      ...(labelled && { unlabelled: labelled.unlabelled }),
      errors,
      ...ageOf(survey, sites),
      ...file,
    };
  },
});

const soleName = ([first, second]: SiteHealth[]) =>
  first && !second ? placeName(first.target) : undefined;

function titleFor(sites: SiteHealth[], { labels = {} }: SweepRequest): string {
  const selected = Object.entries(labels).map(([name, value]) => `${name}: ${value}`);
  return soleName(sites) ?? (selected.join(', ') || 'Fleet overview');
}
