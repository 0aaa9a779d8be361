// Copies a SQLite store's rows into another store. It finds the tables, so none can be forgotten.
import { type Kysely, sql } from 'kysely';
import { setImmediate as breathe } from 'node:timers/promises';
import type { JsonObject } from '../../util/values.ts';
import type { Reader, Writer } from './store.ts';

/** A snapshot's row may run to megabytes. */
const PAGE = 200;

type AnyTables = Kysely<Record<string, JsonObject>>;
export const untyped = (database: Reader) => database as unknown as AnyTables;

/** A SQLite store's tables in order of creation, so that each follows those it refers to. */
export async function tablesOf(sqlite: Reader): Promise<string[]> {
  const rows = await untyped(sqlite)
    .selectFrom('sqlite_master')
    .select('name')
    .where('type', '=', 'table')
    .orderBy(sql`rowid`)
    .execute();
  // A lease belongs to a running process, and not to the data.
  return rows
    .map(({ name }) => String(name))
    .filter((name) => !/^(sqlite_|kysely_|(object_)?leases$)/.test(name));
}

export async function countRows(read: Reader, tables: string[]): Promise<Record<string, number>> {
  const counts: Record<string, number> = {};
  for (const table of tables) {
    const query = untyped(read)
      .selectFrom(table)
      .select(sql<number>`count(*)`.as('rows'));
    counts[table] = (await query.executeTakeFirstOrThrow()).rows;
  }
  return counts;
}

export async function copyTables(
  sqlite: Reader,
  to: Writer,
  tables: string[],
  signal: AbortSignal,
): Promise<void> {
  const rowid = sql<number>`rowid`;
  for (const table of tables) {
    const query = untyped(sqlite)
      .selectFrom(table)
      .selectAll()
      .select(rowid.as('copy_position'))
      .orderBy(rowid)
      .limit(PAGE);
    let page = await query.execute();
    for (let last = page.at(-1); last; last = page.at(-1)) {
      const rows = page.map(({ copy_position, ...row }) => row);
      await untyped(to).insertInto(table).values(rows).execute();
      await breathe(undefined, { signal });
      page = await query.where(rowid, '>', last.copy_position).execute();
    }
  }
}
