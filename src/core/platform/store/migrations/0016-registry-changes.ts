import type { Migration } from 'kysely';
import { key, required } from './columns.ts';

export const registryChanges: Migration = {
  async up({ schema }) {
    await schema
      .createTable('registry_changes')
      .addColumn('controller_id', 'text', key)
      .addColumn('version', 'bigint', required)
      .execute();
    await schema
      .createIndex('registry_changes_by_version')
      .on('registry_changes')
      .column('version')
      .execute();
  },
};
