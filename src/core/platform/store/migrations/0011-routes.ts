import type { Migration } from 'kysely';
import { ownedByController, required } from './columns.ts';

export const routes: Migration = {
  async up({ schema }) {
    await schema.alterTable('consoles').addColumn('machine', 'text').execute();
    await schema.alterTable('consoles').addColumn('forgotten', 'integer').execute();
    await schema.alterTable('sites').addColumn('forgotten', 'integer').execute();
    await schema
      .createTable('login_pauses')
      .addColumn('id', 'text', (column) => ownedByController(column).primaryKey())
      .addColumn('revision', 'text', required)
      .addColumn('retried_at', 'bigint')
      .addColumn('ends_at', 'bigint', required)
      .addColumn('error', 'text', required)
      .execute();
  },
};
