import { type Migration, sql } from 'kysely';
import { key, required } from './columns.ts';

export const journal: Migration = {
  async up(database) {
    const { schema } = database;
    await schema
      .createTable('journal')
      .addColumn('call_id', 'text', key)
      .addColumn('seq', 'bigint', required)
      .addColumn('parent_id', 'text')
      .addColumn('tool', 'text', required)
      .addColumn('principal_id', 'text', required)
      .addColumn('controller_id', 'text', required)
      .addColumn('console_id', 'text', required)
      .addColumn('site', 'text', required)
      .addColumn('state', 'text', required)
      .addColumn('sealed', 'text', required)
      .addColumn('undoes', 'text')
      .addColumn('undone_by', 'text')
      .addColumn('created_at', 'bigint', required)
      .addColumn('expires_at', 'bigint', required)
      .execute();
    for (const column of ['seq', 'expires_at', 'undoes']) {
      await schema.createIndex(`journal_by_${column}`).on('journal').column(column).execute();
    }

    // `sealed` is copied as it is, so this needs no key.
    const kept = ['call_id', 'tool', 'principal_id', 'controller_id', 'sealed', 'undone_by'];
    const times = ['created_at', 'expires_at'];
    await database
      .insertInto('journal')
      .columns([...kept, ...times, 'seq', 'console_id', 'site', 'state', 'undoes'])
      .expression(
        database
          .selectFrom('undo_records as record')
          .select([...kept, ...times])
          .select((is) => [
            sql`row_number() over (order by created_at, call_id)`.as('seq'),
            sql`coalesce(console_id, '')`.as('console_id'),
            sql`coalesce(site, '')`.as('site'),
            sql`'applied'`.as('state'),
            is
              .selectFrom('undo_records as original')
              .select('original.call_id')
              .whereRef('original.undone_by', '=', 'record.call_id')
              .as('undoes'),
          ]),
      )
      .execute();
    await schema.dropTable('undo_records').execute();

    await schema
      .createTable('object_leases')
      .addColumn('name', 'text', key)
      .addColumn('holder', 'text')
      .addColumn('expires_at', 'bigint', required)
      .addColumn('turn', 'bigint', required)
      .execute();
    for (const column of ['holder', 'expires_at', 'turn']) {
      const name = `object_leases_by_${column}`;
      await schema.createIndex(name).on('object_leases').column(column).execute();
    }
  },
};
