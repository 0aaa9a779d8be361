import * as z from 'zod';
import { readRecords } from '../../../platform/files/records.ts';
import type { AccountContext } from '../../../tool/context.ts';
import { fileInput } from '../../../tool/inputs.ts';
import type { Plan, Step } from '../../../tool/plan.ts';
import { defineTool } from '../../../tool/tool.ts';
import { inParallel } from '../../../unifi/paging.ts';
import { hasCode, toUnifiError, UnifiError } from '../../../util/errors.ts';
import { changesTo, verdictOn } from '../account.ts';
import { edits, enrol, isMade, namedDiff, send } from './changes.ts';
import { Directory, titleOf } from './directory.ts';
import { exclusively } from './exclusive.ts';
import { carrierTool } from './fields.ts';
import { checkRows, COLUMNS, matchRows, type SubscriberEntry } from './sheet.ts';

const MOST_ROWS = 50_000;
const LISTED_FAILURES = 10;

export const importCarrierSubscribers = defineTool({
  ...carrierTool,
  name: 'import_carrier_subscribers',
  tier: 'write',
  description:
    'Create and update subscribers from a spreadsheet, matched by subscriber number. The columns are subscriber_number and any of name, email, notes, service_address, plan and host, as CSV, JSON or YAML. An empty cell changes nothing, nobody is removed, and running it again creates nobody twice.',
  tags: [...carrierTool.tags, 'csv', 'excel', 'bulk', 'migrate', 'sync'],
  input: {
    ...fileInput('The subscribers, as CSV, JSON or YAML'),
    ignore_other_columns: z.boolean().optional().describe('Skip columns that are not known'),
    allow_doubtful_rows: z
      .boolean()
      .optional()
      .describe('Create subscribers from rows that look like totals, headings or misspelt numbers'),
  },
  async plan({ content, source, ignore_other_columns, allow_doubtful_rows = false }, context) {
    const records = await readRecords(
      content,
      {
        source,
        columns: COLUMNS,
        required: ['subscriber_number'],
        maxRows: MOST_ROWS,
        extraColumns: ignore_other_columns ? 'keep' : 'refuse',
      },
      context.settings,
    );
    const directory = new Directory(context);
    const entries = await matchRows(checkRows(records, source), directory, {
      source,
      allowDoubtful: allow_doubtful_rows,
    });
    const steps: Step<SubscriberEntry>[] = [];
    for (const entry of entries) {
      const { number, fields, current } = entry;
      if (current && changesTo(current, fields).length === 0) continue;
      const title = titleOf({ ...current, ...fields, subscriberNumber: number });
      steps.push({
        summary: `${current ? 'Update' : 'Create'} subscriber ${title}`,
        target: { name: number },
        diff: await namedDiff(directory, current ?? {}, fields),
        before: current,
        // An import has one lease of its own, in place of one for each of its thousands of rows.
        objects: [],
        data: entry,
      });
    }
    const unchanged = entries.length - steps.length;
    const create = steps.filter(({ data }) => !data.current).length;
    const update = steps.length - create;
    return {
      steps,
      preview: {
        would_create: create,
        would_update: update,
        unchanged,
        summary: `${create} to create, ${update} to update, ${unchanged} left alone.`,
      },
      unchanged: { created: 0, updated: 0, unchanged },
    };
  },
  apply: (plan, context) =>
    exclusively(context, (checkLease) => applyAll(plan, context, checkLease)),
  async verify({ steps }, context) {
    const subscribers = await new Directory(context).subscribers();
    const byNumber = new Map(subscribers.map((one) => [one.subscriberNumber, one]));
    const actual = steps.map(({ data: { number, fields } }) => {
      const subscriber = byNumber.get(number) ?? {};
      const { mismatches = [] } = verdictOn(subscriber, { subscriberNumber: number, ...fields });
      return mismatches.map((mismatch) => ({ ...mismatch, field: `${number}.${mismatch.field}` }));
    });
    const mismatches = actual.flat();
    return mismatches.length > 0 ? { status: 'mismatch', mismatches } : { status: 'verified' };
  },
  undo: 'The API cannot delete a subscriber, and former values are not kept.',
});

interface Failure {
  line: number;
  error: UnifiError;
}

async function applyAll(
  plan: Plan<SubscriberEntry>,
  context: AccountContext,
  checkLease: () => void,
) {
  // The plan was made before this import took the lease, and another import may have run meanwhile.
  const subscribers = await new Directory(context).subscribers();
  const existing = new Set(subscribers.map((one) => one.subscriberNumber));
  const counts = { created: 0, updated: 0, unchanged: Number(plan.preview?.unchanged) };
  const failures: Failure[] = [];
  let stopper: UnifiError | undefined;
  let done = 0;

  async function applyOne({
    number,
    fields,
    current,
  }: SubscriberEntry): Promise<keyof typeof counts> {
    checkLease();
    if (current) {
      const needed = edits(fields).filter((change) => !isMade(current, change));
      for (const change of needed) await send(context, String(current.id), change);
      return 'updated';
    }
    if (existing.has(number)) return 'unchanged';
    await enrol(context, { subscriberNumber: number, ...fields });
    return 'created';
  }

  // No row rejects, so that every request has ended before the lease is released.
  await inParallel(plan.steps, async ({ data }) => {
    if (stopper) return;
    try {
      const outcome = await applyOne(data);
      counts[outcome]++;
    } catch (thrown) {
      const error = toUnifiError(thrown);
      failures.push({ line: data.line, error });
      const ownFault = hasCode(error, 'api_error', 'conflict', 'not_found');
      if (!ownFault) stopper ??= error;
    }
    context.progress({ done: ++done, total: plan.steps.length, message: 'Importing subscribers' });
  });
  if (failures.length === 0) return { changed: counts.created + counts.updated > 0, ...counts };
  throw incomplete({ ...counts, not_tried: plan.steps.length - done }, failures, stopper);
}

function incomplete(
  counts: Record<'created' | 'updated' | 'not_tried', number>,
  failures: Failure[],
  stopper: UnifiError | undefined,
): UnifiError {
  const problems = failures
    .map(({ line, error }) => ({ line, message: error.message }))
    .sort((a, b) => a.line - b.line);
  const message = [
    `The import is incomplete: ${counts.created} created, ${counts.updated} updated, ${problems.length} failed, ${counts.not_tried} not tried.`,
    ...problems.slice(0, LISTED_FAILURES).map(({ line, message }) => `  line ${line}: ${message}`),
  ].join('\n');
  return new UnifiError(stopper?.code ?? 'api_error', message, {
    hint: 'Fix the cause and run it again. Nobody will be created twice.',
    details: { ...counts, problems },
  });
}
