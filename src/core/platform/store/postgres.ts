import {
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

  class ReadCommittedDriver extends PostgresDriver {
    /** A stricter level would take its snapshot before waiting for a lock, and fork the audit chain. */
    override beginTransaction(connection: Connection): Promise<void> {
      return super.beginTransaction(connection, { isolationLevel: 'read committed' });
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
  class StoreDialect extends PostgresDialect {
    override createDriver = () => new ReadCommittedDriver({ pool });
    override createIntrospector = (database: Kysely<unknown>) => new OwnSchema(database);
  }
  return new StoreDialect({ pool });
}
