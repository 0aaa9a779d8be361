import type { Migration } from 'kysely';
import { ownedByController, required } from './columns.ts';

export const inventory: Migration = {
  async up({ schema }) {
    await schema
      .createTable('snapshots')
      .addColumn('controller_id', 'text', ownedByController)
      .addColumn('console_id', 'text', required)
      .addColumn('site', 'text', required)
      .addColumn('part', 'text', required)
      .addColumn('taken_at', 'bigint', required)
      .addColumn('failed', 'integer', required)
      .addColumn('terms', 'text', required)
      .addColumn('content', 'text', required)
      .addPrimaryKeyConstraint('snapshots_key', ['controller_id', 'console_id', 'site', 'part'])
      .execute();
  },
};
