import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import * as z from 'zod';
import type { Runtime } from '../../../platform/runtime.ts';
import { USAGE_MAX_ROWS } from '../../../platform/settings/usage.ts';
import type { Writer } from '../../../platform/store/store.ts';
import { batches } from '../../../util/lists.ts';
import { HOUR_MS } from '../../../util/time.ts';
import { journalPath } from './journal-path.ts';
import { accumulate, tallyOf, type UsageTally } from './tally.ts';

const record = z.tuple([z.int(), z.string(), z.string(), z.string(), z.number()]);

/** Moves the journal's calls into the store. The transaction keeps two folds apart. */
export async function foldJournal(runtime: Runtime, writer: Writer): Promise<void> {
  const hours = new Map<number, Map<string, UsageTally>>();
  for (const [at, tool, door, outcome, ms] of takeLines(journalPath(runtime)).flatMap(parseLine)) {
    const hour = at - (at % HOUR_MS);
    const tallies = hours.get(hour) ?? new Map<string, UsageTally>();
    hours.set(hour, tallies);
    accumulate(tallies, tool, tallyOf(at, door, outcome, ms));
  }
  for (const [hour, tallies] of hours) await addToHour(writer, hour, tallies);
  if (hours.size > 0) await prune(writer, runtime.settings.get(USAGE_MAX_ROWS));
}

/** Renamed first, so that calls which end meanwhile start a new journal. */
function takeLines(path: string): string[] {
  if (!existsSync(path)) return [];
  const taken = `${path}.${randomUUID()}`;
  renameSync(path, taken);
  const text = readFileSync(taken, 'utf8');
  rmSync(taken);
  return text.split('\n');
}

/** A full disk may have cut a line short. */
function parseLine(line: string): z.output<typeof record>[] {
  try {
    return [record.parse(JSON.parse(line))];
  } catch {
    return [];
  }
}

async function addToHour(writer: Writer, hour: number, tallies: Map<string, UsageTally>) {
  const stored = await writer
    .deleteFrom('tool_usage')
    .where('hour', '=', hour)
    .returning(['tool', 'tally'])
    .execute();
  for (const { tool, tally } of stored) accumulate(tallies, tool, JSON.parse(tally) as UsageTally);
  const rows = [...tallies].map(([tool, tally]) => ({ hour, tool, tally: JSON.stringify(tally) }));
  for (const batch of batches(rows)) await writer.insertInto('tool_usage').values(batch).execute();
}

async function prune(writer: Writer, mostRows: number): Promise<void> {
  const excess = await writer
    .selectFrom('tool_usage')
    .select('hour')
    .orderBy('hour', 'desc')
    .limit(1)
    .offset(mostRows)
    .executeTakeFirst();
  if (excess) await writer.deleteFrom('tool_usage').where('hour', '<=', excess.hour).execute();
}
