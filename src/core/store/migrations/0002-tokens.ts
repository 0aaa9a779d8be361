import type { Migration } from 'kysely';
import { key, required } from './columns.ts';

export interface TokenTables {
  tokens: {
    id: string;
    name: string;
    /** The token's SHA-256, in hex. The token itself is never stored. */
    digest: string;
    role: string;
    /** JSON of `Scope`. */
    scope: string;
    created_by: string;
    created_at: number;
    expires_at: number | null;
    revoked_at: number | null;
    last_used_at: number | null;
  };
}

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
