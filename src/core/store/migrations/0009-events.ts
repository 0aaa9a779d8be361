import type { Migration } from 'kysely';
import { key, required } from './columns.ts';

export interface EventTables {
  /** What webhooks have told us, for a bounded time. */
  events: {
    /** Epoch microseconds at arrival, made unique. A count would tell of other customers' events. */
    id: number;
    /** The digest that a second delivery would have too, or null where none can be recognised. */
    fingerprint: string | null;
    /** The digest of the site that it came from, by which a flood is counted. */
    sender: string;
    /** Null, like the next two, where the event could not be placed that far. */
    controller_id: string | null;
    console_id: string | null;
    site: string | null;
    type: string;
    /** JSON. */
    content: string;
  };
}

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
