import type { QueryExecutorProvider } from 'kysely';

/** How a transaction excludes others. A lock is its first statement, and is held until it ends. */
export interface WriteLocks {
  /** Excludes other holders of this lock, which keeps the audit chain in one order. */
  ordered: (writer: QueryExecutorProvider) => Promise<void>;
  /** Excludes the holders of any of the same controllers. */
  controllers: (writer: QueryExecutorProvider, ids: string[]) => Promise<void>;
  /** Excludes the holders of both other locks. */
  exclusive: (writer: QueryExecutorProvider) => Promise<void>;
}

const none = () => Promise.resolve();

/** SQLite has one writer at a time, so `begin immediate` has already excluded all others. */
export const SQLITE_LOCKS: WriteLocks = { ordered: none, controllers: none, exclusive: none };
