// As on SQLite, a transaction excludes all other writers. Here an advisory lock does it.
import {
  CompiledQuery,
  type DatabaseMetadataOptions,
  type Dialect,
  type Kysely,
  PostgresDialect,
  PostgresDriver,
  PostgresIntrospector,
} from 'kysely';
import { Connections, type PostgresOptions } from './postgres-pool.ts';

type Connection = Parameters<PostgresDriver['rollbackTransaction']>[0];

export function postgresDialect(options: PostgresOptions): Dialect {
  const { schema } = options;
  const pool = new Connections(options);

  class LockingDriver extends PostgresDriver {
    override async beginTransaction(connection: Connection): Promise<void> {
      // A stricter isolation level would take its snapshot before waiting for the lock, and fork
      // the audit chain.
      await super.beginTransaction(connection, { isolationLevel: 'read committed' });
      const lock = CompiledQuery.raw('select pg_advisory_xact_lock(hashtext($1))', [schema]);
      await connection.executeQuery(lock).catch(async (error: unknown) => {
        await this.rollbackTransaction(connection);
        throw error;
      });
    }

    /** If it fails the connection is dropped, which rolls back too. The first error matters more. */
    override rollbackTransaction(connection: Connection): Promise<void> {
      return super.rollbackTransaction(connection).catch(() => undefined);
    }
  }
  // The database may hold other programs' tables, or another store's.
  class OwnSchema extends PostgresIntrospector {
    override async getTables(wanted?: DatabaseMetadataOptions) {
      return (await super.getTables(wanted)).filter((table) => table.schema === schema);
    }
  }
  class LockingDialect extends PostgresDialect {
    override createDriver = () => new LockingDriver({ pool });
    override createIntrospector = (database: Kysely<unknown>) => new OwnSchema(database);
  }
  return new LockingDialect({ pool });
}
