import type { Kysely, Migration } from 'kysely';
import { PLACE_KEY } from '../tables/history.ts';
import { ownedByController, required } from './columns.ts';

function tableBySite({ schema }: Kysely<unknown>, name: string) {
  return schema
    .createTable(name)
    .addColumn('controller_id', 'text', ownedByController)
    .addColumn('console_id', 'text', required)
    .addColumn('site', 'text', required);
}

export const siteMemory: Migration = {
  async up(database: Kysely<unknown>) {
    await tableBySite(database, 'site_layouts')
      .addColumn('layout', 'text', required)
      .addPrimaryKeyConstraint('site_layouts_key', [...PLACE_KEY])
      .execute();
    await tableBySite(database, 'wan_lines')
      .addColumn('port', 'text', required)
      .addColumn('retired', 'integer', required)
      .addPrimaryKeyConstraint('wan_lines_key', [...PLACE_KEY, 'port'])
      .execute();
  },
};
