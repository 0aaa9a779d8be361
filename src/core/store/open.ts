import { join } from 'node:path';
import { Kysely, Migrator } from 'kysely';
import { toUnifiError, UnifiError } from '../errors.ts';
import type { Runtime } from '../runtime.ts';
import { MIGRATIONS, type Tables } from './migrations/index.ts';
import { sqliteDialect } from './sqlite.ts';
import { Store } from './store.ts';

export async function openStore({ directories, warn }: Runtime): Promise<Store> {
  const dialect = await sqliteDialect(join(directories.data, 'unifi.db'));
  const database = new Kysely<Tables>({ dialect });
  try {
    await migrate(database);
  } catch (error) {
    await database.destroy();
    throw error;
  }
  return new Store(database, warn);
}

async function migrate(database: Kysely<Tables>): Promise<void> {
  // Nearly every start finds the schema current, and learns so without the write lock.
  const applied = await appliedMigrations(database);
  if (applied.some((name) => !(name in MIGRATIONS))) {
    throw new UnifiError('store_error', 'The store was written by a newer version of unifi.', {
      hint: 'Upgrade unifi. The store has not been changed.',
    });
  }
  if (applied.length === Object.keys(MIGRATIONS).length) return;

  const provider = { getMigrations: () => Promise.resolve(MIGRATIONS) };
  const { error } = await new Migrator({ db: database, provider }).migrateToLatest();
  if (error) throw toUnifiError(error);
}

async function appliedMigrations(database: Kysely<Tables>): Promise<string[]> {
  const rows = await database
    .withTables<{ kysely_migration: { name: string } }>()
    .selectFrom('kysely_migration')
    .select('name')
    .execute()
    // A new store has no such table. Any other fault shows itself when migrating.
    .catch(() => []);
  return rows.map((row) => row.name);
}
