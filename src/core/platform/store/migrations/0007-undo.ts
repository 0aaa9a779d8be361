import type { Migration } from 'kysely';
import { key, required } from './columns.ts';

export const undo: Migration = {
  async up({ schema }) {
    await schema
      .createTable('undo_records')
      .addColumn('call_id', 'text', key)
      .addColumn('tool', 'text', required)
      .addColumn('principal_id', 'text', required)
      .addColumn('controller_id', 'text', required)
      .addColumn('console_id', 'text')
      .addColumn('site', 'text')
      .addColumn('sealed', 'text', required)
      .addColumn('created_at', 'bigint', required)
      .addColumn('expires_at', 'bigint', required)
      .addColumn('undone_by', 'text')
      .execute();
    await schema.createIndex('undo_by_expiry').on('undo_records').column('expires_at').execute();
  },
};
