import type { Migration } from 'kysely';
import { key, ownedByController, required } from './columns.ts';

export interface RegistryTables {
  controllers: {
    id: string;
    /** 0 for the row that only anchors what is learned about the environment's controller. */
    registered: number;
    name: string;
    revision: string;
    /** JSON of `ControllerConfig`. */
    config: string;
    sealed: string | null;
  };
  consoles: {
    controller_id: string;
    id: string;
    alias: string | null;
    labels: string;
    /** JSON of `ConsoleFacts`. */
    facts: string | null;
    capabilities: string | null;
    present: number;
  };
  sites: {
    controller_id: string;
    console_id: string;
    short_name: string;
    name: string;
    uuid: string | null;
    legacy_id: string | null;
    gateway_mac: string | null;
    labels: string;
    /** 0 once the console stops listing it. The row stays, so its labels outlast a bad reply. */
    present: number;
  };
  logins: { id: string; revision: string; sealed: string };
  leases: { name: string; holder: string; expires_at: number };
  /** Small named values, such as the default controller and the registry's revision. */
  properties: { name: string; value: string };
}

export const registry: Migration = {
  async up({ schema }) {
    await schema
      .createTable('controllers')
      .addColumn('id', 'text', key)
      .addColumn('registered', 'integer', required)
      .addColumn('name', 'text', (column) => column.notNull().unique())
      .addColumn('revision', 'text', required)
      .addColumn('config', 'text', required)
      .addColumn('sealed', 'text')
      .execute();
    await schema
      .createTable('consoles')
      .addColumn('controller_id', 'text', ownedByController)
      .addColumn('id', 'text', required)
      .addColumn('alias', 'text')
      .addColumn('labels', 'text', required)
      .addColumn('facts', 'text')
      .addColumn('capabilities', 'text')
      .addColumn('present', 'integer', required)
      .addPrimaryKeyConstraint('consoles_key', ['controller_id', 'id'])
      .execute();
    await schema
      .createTable('sites')
      .addColumn('controller_id', 'text', ownedByController)
      .addColumn('console_id', 'text', required)
      .addColumn('short_name', 'text', required)
      .addColumn('name', 'text', required)
      .addColumn('uuid', 'text')
      .addColumn('legacy_id', 'text')
      .addColumn('gateway_mac', 'text')
      .addColumn('labels', 'text', required)
      .addColumn('present', 'integer', required)
      .addPrimaryKeyConstraint('sites_key', ['controller_id', 'console_id', 'short_name'])
      .execute();
    await schema
      .createTable('logins')
      .addColumn('id', 'text', (column) => ownedByController(column).primaryKey())
      .addColumn('revision', 'text', required)
      .addColumn('sealed', 'text', required)
      .execute();
    await schema
      .createTable('leases')
      .addColumn('name', 'text', key)
      .addColumn('holder', 'text', required)
      .addColumn('expires_at', 'bigint', required)
      .execute();
    await schema
      .createTable('properties')
      .addColumn('name', 'text', key)
      .addColumn('value', 'text', required)
      .execute();
  },
};
