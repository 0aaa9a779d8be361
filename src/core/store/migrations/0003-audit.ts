import type { Migration } from 'kysely';
import { key, required } from './columns.ts';

export interface AuditTables {
  audit: { seq: number; record: string };
}

export const audit: Migration = {
  async up({ schema }) {
    await schema
      .createTable('audit')
      .addColumn('seq', 'bigint', key)
      .addColumn('record', 'text', required)
      .execute();
  },
};
