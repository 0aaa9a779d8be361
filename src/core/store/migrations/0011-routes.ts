import type { Migration } from 'kysely';
import { ownedByController, required } from './columns.ts';

export interface RouteTables {
  consoles: {
    /** JSON of `MachineEvidence`. */
    machine: string | null;
    /** 1 after `site forget`, until the account lists the console again. */
    forgotten: number | null;
  };
  sites: {
    /** 1 after `site forget`, until the console lists the site again. */
    forgotten: number | null;
  };
  /** A refused login, which is not tried again before `ends_at` while `revision` is current. */
  login_pauses: {
    id: string;
    revision: string;
    retried_at: number | null;
    ends_at: number;
    /** JSON of the error's code, message, hint, status and details. */
    error: string;
  };
}

export const routes: Migration = {
  async up({ schema }) {
    await schema.alterTable('consoles').addColumn('machine', 'text').execute();
    await schema.alterTable('consoles').addColumn('forgotten', 'integer').execute();
    await schema.alterTable('sites').addColumn('forgotten', 'integer').execute();
    await schema
      .createTable('login_pauses')
      .addColumn('id', 'text', (column) => ownedByController(column).primaryKey())
      .addColumn('revision', 'text', required)
      .addColumn('retried_at', 'bigint')
      .addColumn('ends_at', 'bigint', required)
      .addColumn('error', 'text', required)
      .execute();
  },
};
