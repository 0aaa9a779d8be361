import type { Migration } from 'kysely';
import { key, required } from './columns.ts';

export interface UndoTables {
  undo_records: {
    call_id: string;
    tool: string;
    principal_id: string;
    /** No foreign key, since the controller that the environment describes has no row. */
    controller_id: string;
    console_id: string | null;
    /** The site's short name. */
    site: string | null;
    /** The change's summary and its reversal, before-image and all. */
    sealed: string;
    created_at: number;
    expires_at: number;
    /** The call that reversed it. */
    undone_by: string | null;
  };
}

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
