// libsql silently loses later writes once a prepared write has met SQLITE_BUSY. So every write runs
// in a transaction, and a transaction takes the write lock before it prepares anything.
import {
  type Dialect,
  SqliteAdapter,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
  type SqliteStatement,
} from 'kysely';
import Libsql from 'libsql';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UnifiError } from '../../util/errors.ts';

const BUSY_TIMEOUT_MS = 30_000;
const CACHED_STATEMENTS = 200;

export async function sqliteDialect(path: string): Promise<Dialect> {
  const file = await SqliteFile.open(path);

  class ImmediateDriver extends SqliteDriver {
    override beginTransaction = () => file.exec('begin immediate');
    override commitTransaction = () => file.commit();
    // A full disk has already rolled back, and a second error would hide the first.
    override rollbackTransaction = () => (file.writing ? file.exec('rollback') : Promise.resolve());
  }
  // With this, Kysely migrates inside one transaction, which simultaneous first starts queue for.
  class TransactionalAdapter extends SqliteAdapter {
    override get supportsTransactionalDdl() {
      return true;
    }
  }
  class ImmediateDialect extends SqliteDialect {
    override createDriver = () => new ImmediateDriver({ database: file });
    override createAdapter = () => new TransactionalAdapter();
  }
  return new ImmediateDialect({ database: file });
}

class SqliteFile implements SqliteDatabase {
  readonly #database: Libsql.Database;
  readonly #path: string;
  /** libsql frees statements late, so preparing each afresh grows without bound. */
  readonly #statements = new Map<string, Libsql.Statement>();
  #committed = false;

  private constructor(path: string) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    createPrivately(path);
    this.#database = new Libsql(path);
    this.#path = path;
  }

  static async open(path: string): Promise<SqliteFile> {
    const giveUpAt = Date.now() + BUSY_TIMEOUT_MS;
    const file = explained(path, () => new SqliteFile(path));
    await file.exec(`pragma busy_timeout = ${BUSY_TIMEOUT_MS}; pragma foreign_keys = on`);
    // The switch to WAL ignores busy_timeout.
    for (;;) {
      try {
        await file.exec('pragma journal_mode = wal');
        return file;
      } catch (error) {
        if (!/locked|busy/i.test(messageOf(error)) || Date.now() > giveUpAt) throw error;
        await sleep(10 + Math.random() * 40);
      }
    }
  }

  get writing(): boolean {
    return this.#database.inTransaction;
  }

  exec(sql: string): Promise<void> {
    explained(this.#path, () => this.#database.exec(sql));
    return Promise.resolve();
  }

  commit(): Promise<void> {
    this.#committed = true;
    return this.exec('commit');
  }

  prepare(sql: string): SqliteStatement {
    const statement = this.#statements.get(sql) ?? this.#prepareAfresh(sql);
    const attempt = <T>(work: () => T): T => {
      try {
        return explained(this.#path, work);
      } catch (error) {
        this.#statements.delete(sql);
        throw error;
      }
    };
    // Kysely's migrator makes its own tables outside any transaction.
    const locked = <T>(work: () => T): T =>
      this.writing ? work() : this.#database.transaction(work).immediate();
    return {
      reader: statement.reader,
      all: (parameters) => attempt(() => statement.all(parameters)),
      run: (parameters) => attempt(() => locked(() => statement.run(parameters))),
      iterate: (parameters) => attempt(() => statement.iterate(parameters)),
    };
  }

  close(): void {
    if (this.#committed) this.#checkpoint();
    this.#database.close();
  }

  /**
   * libsql's close leaves the writes in the WAL file, so a copy of the database file alone would
   * lack them.
   */
  #checkpoint(): void {
    try {
      this.#database.exec('pragma busy_timeout = 0; pragma wal_checkpoint(truncate)');
    } catch {
      // The checkpoint can fail, as on a full disk. The WAL file still holds every write.
    }
  }

  #prepareAfresh(sql: string): Libsql.Statement {
    if (this.#statements.size >= CACHED_STATEMENTS) this.#statements.clear();
    const statement = explained(this.#path, () => this.#database.prepare(sql));
    this.#statements.set(sql, statement);
    return statement;
  }
}

/** SQLite would make the file readable by all, and gives its journal files the same mode. */
function createPrivately(path: string): void {
  try {
    // Never opens an existing file: closing it would drop this process's SQLite locks.
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}

function explained<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const cause = messageOf(error);
    throw new UnifiError('store_error', `The store at ${path} failed: ${cause}`, {
      hint: adviceFor(cause),
      cause: error,
    });
  }
}

function adviceFor(cause: string): string {
  if (/not a database|malformed/i.test(cause)) {
    return 'The file is damaged. Move it aside, then run `unifi store restore` or import the controllers again.';
  }
  if (/locked|busy/i.test(cause)) return 'Another process is holding it. Try again.';
  return 'Check that the disk has space and the directory is writable, or set UNIFI_DATA_DIR.';
}
