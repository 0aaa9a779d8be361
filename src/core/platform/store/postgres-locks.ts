// Locks are always taken in one order (the advisory lock, the table, then its rows by id), so they
// cannot deadlock.
import { type QueryExecutorProvider, sql } from 'kysely';
import type { WriteLocks } from './locks.ts';

async function ordered(writer: QueryExecutorProvider): Promise<void> {
  await sql`select pg_advisory_xact_lock(hashtext(current_schema()))`.execute(writer);
}

/**
 * Row locks, because advisory locks run out after a few thousand. `no key update` still lets
 * another transaction insert a row that refers to the controller.
 */
async function controllers(writer: QueryExecutorProvider, ids: string[]): Promise<void> {
  const lock = sql`select from controllers where id = any(${ids}) order by id for no key update`;
  await lock.execute(writer);
}

/** This mode waits for every row lock on the table and admits no new one. It blocks no reader. */
async function exclusive(writer: QueryExecutorProvider): Promise<void> {
  await ordered(writer);
  // The table is missing until the first migration has run.
  await sql`do $$ begin
    if to_regclass('controllers') is not null then lock table controllers in exclusive mode; end if;
  end $$`.execute(writer);
}

export const POSTGRES_LOCKS: WriteLocks = { ordered, controllers, exclusive };
