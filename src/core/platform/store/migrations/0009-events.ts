import type { Migration } from 'kysely';
import { key, required } from './columns.ts';

export const events: Migration = {
  async up({ schema }) {
    await schema
      .createTable('events')
      .addColumn('id', 'bigint', key)
      .addColumn('fingerprint', 'text', (column) => column.unique())
      .addColumn('sender', 'text', required)
      .addColumn('controller_id', 'text', (column) =>
        column.references('controllers.id').onDelete('cascade'),
      )
      .addColumn('console_id', 'text')
      .addColumn('site', 'text')
      .addColumn('type', 'text', required)
      .addColumn('content', 'text', required)
      .execute();
    await schema.createIndex('events_by_sender').on('events').columns(['sender', 'id']).execute();
    await schema.createIndex('events_by_controller').on('events').column('controller_id').execute();
  },
};
