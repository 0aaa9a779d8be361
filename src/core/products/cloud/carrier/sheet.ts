// A spreadsheet of subscribers, checked whole and matched to those who exist.
import * as z from 'zod';
import { type FileRecord, rowErrors, type RowProblem } from '../../../platform/files/records.ts';
import { describeIssues } from '../../../tool/validate.ts';
import { hasCode, invalid } from '../../../util/errors.ts';
import { groupBy } from '../../../util/lists.ts';
import type { JsonObject } from '../../../util/values.ts';
import type { Directory } from './directory.ts';
import { doubtsAbout, type SheetRow } from './doubts.ts';
import { detailsInput, hostInput, planInput, subscriberNumber } from './fields.ts';

export const COLUMNS = {
  subscriber_number: ['number', 'subscriber', 'subscriber no', 'account', 'account number'],
  name: ['subscriber name', 'customer', 'customer name', 'full name'],
  email: ['email address', 'e-mail'],
  notes: ['note', 'comments'],
  service_address: ['address'],
  plan: ['plan id', 'plan name', 'service plan'],
  host: ['host id', 'gateway', 'console'],
};

const { name, email, notes, service_address } = detailsInput;

const rowSchema = z.object({
  subscriber_number: subscriberNumber.refine(
    (number) => !/^\d([.,]\d+)?E\+\d+$/i.test(number),
    'was rounded by a spreadsheet; format the column as text and enter it again',
  ),
  ...{ name, email, notes, service_address },
  plan: planInput.optional(),
  host: hostInput.optional(),
});

type Row = z.output<typeof rowSchema> & { line: number };

export interface SubscriberEntry {
  line: number;
  number: string;
  /** The row, in the vendor's fields. */
  fields: JsonObject;
  current: JsonObject | undefined;
}

/** What can be told from the file alone, before any request. */
export function checkRows(records: FileRecord[], source: string): Row[] {
  const problems: RowProblem[] = [];
  const lines = new Map<unknown, number>();
  const rows = records.flatMap(({ line, values }) => {
    const earlier = lines.get(values.subscriber_number);
    if (earlier === undefined) lines.set(values.subscriber_number, line);
    else problems.push({ line, message: `its number is also on line ${earlier}` });
    const { data, error } = rowSchema.safeParse(values);
    if (error) problems.push({ line, message: describeIssues(error) });
    return data ? [{ ...data, line }] : [];
  });
  if (problems.length > 0) throw rowErrors(source, problems);
  return rows;
}

export async function matchRows(
  rows: Row[],
  directory: Directory,
  { source, allowDoubtful }: { source: string; allowDoubtful: boolean },
) {
  const subscribers = await directory.subscribers();
  const find = finder(subscribers, rows, allowDoubtful);
  const hostHolders = new Map(subscribers.map((one) => [one.hostId, String(one.subscriberNumber)]));
  const problems: RowProblem[] = [];
  const entries: SubscriberEntry[] = [];
  for (const row of rows) {
    const { line, subscriber_number: number, plan, host, ...details } = row;
    try {
      const current = find(row);
      const typed = { ...details, plan_id: plan, host_id: host };
      const fields = await directory.fieldsOf(typed, current);
      if (fields.hostId) {
        const holder = hostHolders.get(fields.hostId) ?? number;
        if (holder !== number) throw invalid(`Its host belongs to ${holder}.`, 'Detach it first.');
        hostHolders.set(fields.hostId, number);
      }
      entries.push({ line, number, fields, current });
    } catch (error) {
      if (!hasCode(error, 'invalid_input', 'not_found', 'ambiguous') || error.status) throw error;
      problems.push({ line, message: `${error.message} ${error.hint ?? ''}` });
    }
  }
  if (problems.length > 0) throw rowErrors(source, problems);
  return entries;
}

/** Finds the subscriber with a row's number, and throws where the row is doubtful. */
function finder(subscribers: JsonObject[], rows: Row[], allowDoubtful: boolean) {
  const holders = groupBy(subscribers, (subscriber) => String(subscriber.subscriberNumber));
  const doubt = doubtsAbout(rows.map(sheetRow), [...holders.keys()]);
  return (row: Row): JsonObject | undefined => {
    const number = row.subscriber_number;
    const [found, duplicate] = holders.get(number) ?? [];
    if (duplicate) {
      throw invalid(`Several subscribers have the number ${number}.`, 'Update them by their ids.');
    }
    const reason = found || allowDoubtful ? undefined : doubt(sheetRow(row));
    if (!reason) return found;
    throw invalid(`"${number}" ${reason}`, 'If it is a new subscriber, add --allow-doubtful-rows.');
  };
}

function sheetRow({ line, subscriber_number, ...details }: Row): SheetRow {
  const hasDetails = Object.keys(details).length > 0;
  return { line, number: subscriber_number, name: details.name, hasDetails };
}
