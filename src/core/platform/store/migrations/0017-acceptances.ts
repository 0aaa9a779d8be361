import type { Migration } from 'kysely';
import { ownedByController, required } from './columns.ts';

export const acceptances: Migration = {
  async up({ schema }) {
    await schema
      .createTable('acceptances')
      .addColumn('controller_id', 'text', ownedByController)
      .addColumn('console_id', 'text', required)
      .addColumn('site', 'text', required)
      .addColumn('check_id', 'text', required)
      .addColumn('subject', 'text', required)
      .addColumn('severity', 'text')
      .addColumn('reason', 'text', required)
      .addColumn('accepted_by', 'text', required)
      .addColumn('accepted_at', 'bigint', required)
      .addColumn('expires_at', 'bigint', required)
      .addPrimaryKeyConstraint('acceptances_key', [
        'controller_id',
        'console_id',
        'site',
        'check_id',
        'subject',
      ])
      .execute();
  },
};
