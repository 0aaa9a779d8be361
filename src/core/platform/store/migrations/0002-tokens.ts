import type { Migration } from 'kysely';
import { key, required } from './columns.ts';

export const tokens: Migration = {
  async up({ schema }) {
    await schema
      .createTable('tokens')
      .addColumn('id', 'text', key)
      .addColumn('name', 'text', (column) => column.notNull().unique())
      .addColumn('digest', 'text', (column) => column.notNull().unique())
      .addColumn('role', 'text', required)
      .addColumn('scope', 'text', required)
      .addColumn('created_by', 'text', required)
      .addColumn('created_at', 'bigint', required)
      .addColumn('expires_at', 'bigint')
      .addColumn('revoked_at', 'bigint')
      .addColumn('last_used_at', 'bigint')
      .execute();
  },
};
