import type { Migration } from 'kysely';

export const tokenApproval: Migration = {
  async up({ schema }) {
    await schema
      .alterTable('tokens')
      .addColumn('needs_approval', 'integer', (column) => column.notNull().defaultTo(0))
      .execute();
  },
};
