import { Kysely, type KyselyPlugin, type Migration, Migrator } from 'kysely';
import { join } from 'node:path';
import { toUnifiError, UnifiError } from '../../util/errors.ts';
import { noteNamesInJsonColumns } from '../../util/seen-names.ts';
import { timerMs } from '../../util/values.ts';
import type { Directories, Runtime } from '../runtime.ts';
import { CREDENTIAL_KEYS } from '../settings/access.ts';
import {
  DATABASE_CONNECTIONS,
  DATABASE_SCHEMA,
  DATABASE_TIMEOUT,
  databaseUrlIn,
} from '../settings/scale.ts';
import { SQLITE_LOCKS } from './locks.ts';
import { MIGRATIONS } from './migrations/index.ts';
import { StoreOutage } from './outage.ts';
import { Store } from './store.ts';
import { type Tables } from './tables/index.ts';

/** Names from a stored snapshot are as untrusted as those from a reply. */
const NOTE_NAMES: KyselyPlugin = {
  transformQuery: ({ node }) => node,
  transformResult({ result }) {
    noteNamesInJsonColumns(result.rows);
    return Promise.resolve(result);
  },
};

export const sqlitePath = ({ data }: Directories) => join(data, 'unifi.db');

export async function openStore(runtime: Runtime): Promise<Store> {
  const url = databaseUrlIn(runtime.settings);
  const database = url
    ? await connectPostgres(url, runtime)
    : await connectSqlite(sqlitePath(runtime.directories));
  const locks = url ? (await import('./postgres-locks.ts')).POSTGRES_LOCKS : SQLITE_LOCKS;
  try {
    await migrate(database, locks, url && runtime.settings.get(DATABASE_SCHEMA));
  } catch (error) {
    await database.destroy();
    throw error;
  }
  return new Store(database, locks, runtime.warn);
}

export async function connectSqlite(path: string): Promise<Kysely<Tables>> {
  const { sqliteDialect } = await import('./sqlite.ts');
  return new Kysely({ dialect: await sqliteDialect(path), plugins: [NOTE_NAMES] });
}

export async function connectPostgres(
  url: string,
  { settings, warn }: Runtime,
): Promise<Kysely<Tables>> {
  if (!settings.get(CREDENTIAL_KEYS)?.length) {
    throw new UnifiError('credential_key', `A PostgreSQL store needs ${CREDENTIAL_KEYS.name}.`, {
      hint: 'Make a key with `openssl rand -base64 32`, and give every process the same one.',
    });
  }
  const { postgresDialect } = await import('./postgres.ts');
  const dialect = postgresDialect({
    url,
    defaultSslMode: settings.variable('PGSSLMODE'),
    schema: settings.get(DATABASE_SCHEMA),
    connections: settings.get(DATABASE_CONNECTIONS),
    timeoutMs: timerMs(settings.get(DATABASE_TIMEOUT)),
    warn,
  });
  return new Kysely({ dialect, plugins: [NOTE_NAMES] });
}

/** `schema` is PostgreSQL's, and is created if it is missing. */
export async function migrate(
  database: Kysely<Tables>,
  locks = SQLITE_LOCKS,
  schema?: string,
): Promise<void> {
  // The schema is nearly always current, so check that before taking the write lock.
  const applied = await appliedMigrations(database);
  if (applied.some((name) => !(name in MIGRATIONS))) {
    throw new UnifiError('store_error', 'The store was written by a newer version of unifi.', {
      hint: 'Upgrade unifi. The store has not been changed.',
    });
  }
  if (applied.length === Object.keys(MIGRATIONS).length) return;

  // The migrator's own lock excludes only other migrators.
  const locking = Object.entries(MIGRATIONS).map(([name, migration]): [string, Migration] => [
    name,
    { up: (writer) => locks.exclusive(writer).then(() => migration.up(writer)) },
  ]);
  const provider = { getMigrations: () => Promise.resolve(Object.fromEntries(locking)) };
  const migrator = new Migrator({ db: database, provider, migrationTableSchema: schema });
  const { error } = await migrator.migrateToLatest();
  if (error) throw toUnifiError(error);
}

export async function appliedMigrations(database: Kysely<Tables>): Promise<string[]> {
  const rows = await database
    .withTables<{ kysely_migration: { name: string } }>()
    .selectFrom('kysely_migration')
    .select('name')
    .execute()
    .catch((error: unknown) => {
      if (error instanceof StoreOutage) throw error;
      // A new store has no such table. Any other fault shows itself when migrating.
      return [];
    });
  return rows.map((row) => row.name);
}
