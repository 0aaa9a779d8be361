// The steps of `audit archive`. The log is whole, in the store or the file, after each of them.
import { lstat, open, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ArchivedRange } from '../../audit/checkpoint.ts';
import type { ChainKey } from '../../audit/line.ts';
import { type RecordRange, storedRange } from '../../audit/stored.ts';
import { writeWhole } from '../../platform/files/write.ts';
import type { Reader, Store } from '../../platform/store/store.ts';
import { UnifiError } from '../../util/errors.ts';
import { excerptLines } from './export.ts';
import { bytesOf, checkExport } from './exported.ts';

/** Each batch holds the lock that every change needs, so batches are small and spaced out. */
const PRUNE_BATCH = 5000;
const PRUNE_PAUSE_MS = 20;

/** The oldest records, up to the first that is not before `time`, even if a clock stepped back. */
export async function recordsBefore(read: Reader, time: Date): Promise<RecordRange> {
  const stored = await storedRange(read);
  const { kept } = await read
    .selectFrom('audit')
    .select(({ fn }) => fn.min<number | null>('seq').as('kept'))
    .where('time', '>=', time.getTime())
    .executeTakeFirstOrThrow();
  return { first: stored.first, last: kept === null ? stored.last : kept - 1 };
}

export async function requireForwarded(read: Reader, lastSeq: number): Promise<void> {
  const behind = await read
    .selectFrom('audit_collectors')
    .select(['name', 'forwarded_seq'])
    .where('forwarded_seq', '<', lastSeq)
    .orderBy('forwarded_seq')
    .executeTakeFirst();
  if (!behind) return;
  const missing = `records ${behind.forwarded_seq + 1} to ${lastSeq}`;
  throw new UnifiError('conflict', `The collector ${behind.name} has not received ${missing}.`, {
    hint: 'Send them with `unifi audit forward run`, or remove the collector, then archive.',
  });
}

/** An existing file may be an earlier archive, and a pipe or a device cannot be read back. */
export async function requireNewFile(path: string): Promise<void> {
  if (!(await lstat(path).catch(() => undefined))) return;
  throw new UnifiError('conflict', `${path} already exists.`, {
    hint: 'Name a new file, and keep that one: an archive is the only copy of its records.',
  });
}

/** Resolves once the file is on disk, and has been read back and verified. */
export async function writeArchive(
  read: Reader,
  { path, first_seq, last_seq, last_hash }: ArchivedRange & { path: string },
  key: ChainKey,
  signal: AbortSignal,
): Promise<void> {
  await requireNewFile(path);
  const lines = excerptLines(read, { first: first_seq, last: last_seq }, key, signal);
  await writeWhole(path, Readable.from(lines, { objectMode: false }));
  try {
    await syncFolder(dirname(path));
    const { problems } = await checkExport(bytesOf(path, signal), { key, head: last_hash });
    if (problems[0]) {
      throw new UnifiError('file_error', `${path} did not verify. ${problems[0].message}`, {
        hint: 'No record was removed. Run `unifi audit verify`, and check the disk.',
      });
    }
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  }
}

/** Syncing a file does not make its name durable. Windows cannot sync a folder, and need not. */
async function syncFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}

/** Deletes from the oldest on, so what is left at any moment is an unbroken chain. */
export async function prune(store: Store, range: ArchivedRange, signal: AbortSignal) {
  for (let from = range.first_seq; from <= range.last_seq; from += PRUNE_BATCH) {
    const through = Math.min(from + PRUNE_BATCH - 1, range.last_seq);
    await store.write(async (writer) => {
      // A collector may have been added since the plan.
      await requireForwarded(writer, through);
      await writer.deleteFrom('audit').where('seq', '<=', through).execute();
    });
    if (through < range.last_seq) await sleep(PRUNE_PAUSE_MS, undefined, { signal });
  }
}
