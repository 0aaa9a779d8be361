import type { Migration } from 'kysely';
import { key, ownedByController, required } from './columns.ts';

export const configSnapshots: Migration = {
  async up({ schema }) {
    await schema
      .createTable('config_snapshots')
      .addColumn('id', 'text', key)
      .addColumn('controller_id', 'text', ownedByController)
      .addColumn('console_id', 'text', required)
      .addColumn('site', 'text', required)
      .addColumn('section', 'text', required)
      .addColumn('taken_at', 'bigint', required)
      .addColumn('checked_at', 'bigint', required)
      .addColumn('replaced_at', 'bigint')
      .addColumn('sealed', 'text', required)
      .execute();
    await schema
      .createIndex('config_snapshots_by_site')
      .on('config_snapshots')
      .columns(['controller_id', 'console_id', 'site'])
      .execute();
  },
};
