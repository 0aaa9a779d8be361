import type { Migration } from 'kysely';
import { key, required } from './columns.ts';

export const audit: Migration = {
  async up({ schema }) {
    await schema
      .createTable('audit')
      .addColumn('seq', 'bigint', key)
      .addColumn('time', 'bigint', required)
      .addColumn('call_id', 'text', required)
      .addColumn('result', 'text', required)
      .addColumn('record', 'text', required)
      .execute();
    await schema.createIndex('audit_time').on('audit').column('time').execute();
    await schema.createIndex('audit_call').on('audit').columns(['call_id', 'seq']).execute();
  },
};
