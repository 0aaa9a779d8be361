import type { Migration } from 'kysely';
import { key, ownedByController, required } from './columns.ts';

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
