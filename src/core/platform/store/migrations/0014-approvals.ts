import type { Migration } from 'kysely';
import { key, required } from './columns.ts';

export const approvals: Migration = {
  async up({ schema }) {
    await schema
      .createTable('approvals')
      .addColumn('id', 'text', key)
      .addColumn('principal_id', 'text', required)
      .addColumn('plan_id', 'text', required)
      .addColumn('state', 'text', required)
      .addColumn('sealed', 'text', required)
      .addColumn('decided_by', 'text')
      .addColumn('created_at', 'bigint', required)
      .addColumn('expires_at', 'bigint', required)
      .addColumn('decided_at', 'bigint')
      .execute();
    for (const column of ['principal_id', 'expires_at']) {
      await schema.createIndex(`approvals_by_${column}`).on('approvals').column(column).execute();
    }
    await schema.alterTable('tokens').addColumn('unattended', 'text').execute();
  },
};
