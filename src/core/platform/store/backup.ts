// Backs up and restores a whole SQLite store while other processes are using it.
import { type Kysely, sql } from 'kysely';
import Libsql from 'libsql';
import { constants, copyFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { invalid, messageOf, UnifiError } from '../../util/errors.ts';
import type { Runtime } from '../runtime.ts';
import { copyTables, tablesOf, untyped } from './copy.ts';
import { appliedMigrations, connectSqlite, migrate, sqlitePath } from './open.ts';
import type { Reader, Writer } from './store.ts';
import type { Tables } from './tables/index.ts';

/** A private folder beside the store, which is gone when `work` ends. */
export async function withScratch<T>(runtime: Runtime, work: (path: string) => Promise<T>) {
  const folder = mkdtempSync(join(runtime.directories.data, 'scratch-'));
  try {
    return await work(join(folder, 'unifi.db'));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Writes the store as it is at one moment to a new private file. It blocks no writer. */
export function copyStoreTo(path: string, { directories }: Runtime): void {
  writeFileSync(path, '', { mode: 0o600, flag: 'wx' });
  // A connection of its own, since the store's runs every statement in a transaction.
  const database = new Libsql(sqlitePath(directories));
  try {
    database.exec(`pragma busy_timeout = 30000; vacuum into '${path.replaceAll("'", "''")}'`);
  } catch (cause) {
    rmSync(path, { force: true });
    throw new UnifiError('store_error', `The store could not be copied: ${messageOf(cause)}`, {
      hint: `Check that ${directories.data} has room for a second copy.`,
      cause,
    });
  } finally {
    database.close();
  }
}

/**
 * Opens a verified copy of a backup, migrated to the current schema. The backup file is not
 * changed.
 */
export function withBackup<T>(
  file: string,
  runtime: Runtime,
  work: (backup: Reader) => Promise<T>,
): Promise<T> {
  return withScratch(runtime, async (path) => {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile())
      throw notABackup(file, 'no such file');
    copyFileSync(file, path, constants.COPYFILE_EXCL);
    let backup: Kysely<Tables> | undefined;
    try {
      try {
        backup = await connectSqlite(path);
        await checkIntact(backup);
      } catch (error) {
        throw notABackup(file, messageOf((error as Error).cause ?? error));
      }
      await migrate(backup);
      return await work(backup);
    } finally {
      await backup?.destroy();
    }
  });
}

async function checkIntact(backup: Kysely<Tables>): Promise<void> {
  const check = sql<{ quick_check: string }>`select * from pragma_quick_check`;
  if ((await check.execute(backup)).rows[0]?.quick_check !== 'ok') throw new Error('it is damaged');
  if (!(await appliedMigrations(backup)).includes('0001-registry')) {
    throw new Error('it holds no store');
  }
}

function notABackup(file: string, why: string): UnifiError {
  return invalid(`${file} cannot be restored: ${why}.`, 'Name a file from `unifi store backup`.');
}

/** Whether the backup's audit log is a prefix of the store's, or ends among its archived records. */
export async function continuesAudit(store: Reader, backup: Reader): Promise<boolean> {
  const newest = backup.selectFrom('audit').selectAll().orderBy('seq', 'desc').limit(1);
  const last = await newest.executeTakeFirst();
  if (!last) return true;
  const stored = store.selectFrom('audit').select(['seq', 'record']);
  const oldest = await stored.orderBy('seq').limit(1).executeTakeFirst();
  // There is nothing left to compare with, and keeping the store's log loses nothing.
  if (oldest && oldest.seq > last.seq) return true;
  return (await stored.where('seq', '=', last.seq).executeTakeFirst())?.record === last.record;
}

/** Restoring an older backup must not erase the audit log's later records. */
export async function replaceContents(writer: Writer, backup: Reader, signal: AbortSignal) {
  const auditKept = await continuesAudit(writer, backup);
  const tables = (await tablesOf(backup)).filter((table) => table !== 'audit' || !auditKept);
  for (const table of tables.toReversed()) await untyped(writer).deleteFrom(table).execute();
  await copyTables(backup, writer, tables, signal);
  return { auditKept };
}
