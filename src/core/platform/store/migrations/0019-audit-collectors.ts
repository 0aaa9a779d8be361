import type { Migration } from 'kysely';
import { key, required } from './columns.ts';

export const auditCollectors: Migration = {
  async up({ schema }) {
    await schema
      .createTable('audit_collectors')
      .addColumn('id', 'text', key)
      .addColumn('name', 'text', (column) => column.notNull().unique())
      .addColumn('type', 'text', required)
      .addColumn('address', 'text', required)
      .addColumn('sealed', 'text', required)
      .addColumn('created_at', 'bigint', required)
      .addColumn('forwarded_seq', 'bigint', required)
      .addColumn('forwarded_at', 'bigint')
      .addColumn('error', 'text')
      .addColumn('failing_since', 'bigint')
      .addColumn('retry_at', 'bigint')
      .execute();
  },
};
