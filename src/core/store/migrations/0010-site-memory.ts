import type { Kysely, Migration } from 'kysely';
import { PLACE_KEY, type PlaceKey } from './0005-history.ts';
import { ownedByController, required } from './columns.ts';

export interface SiteMemoryTables {
  /** A site's WAN priorities and device roles. They can be read again from its controller. */
  site_layouts: PlaceKey & {
    /** JSON of `SiteLayout`. */
    layout: string;
  };
  /** Each line that has been seen to work, or has been retired. A gateway forgets when it restarts. */
  wan_lines: PlaceKey & {
    /** The gateway's port: `WAN`, `WAN2` and so on. */
    port: string;
    retired: number;
  };
}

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
