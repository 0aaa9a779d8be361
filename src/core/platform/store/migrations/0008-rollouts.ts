import type { ColumnDefinitionBuilder, Migration } from 'kysely';
import { key, required } from './columns.ts';

const ofRollout = (column: ColumnDefinitionBuilder) =>
  column.notNull().references('rollouts.id').onDelete('cascade');

export const rollouts: Migration = {
  async up({ schema }) {
    await schema
      .createTable('rollouts')
      .addColumn('id', 'text', key)
      .addColumn('kind', 'text', required)
      .addColumn('terms', 'text', required)
      .addColumn('sponsor', 'text', required)
      .addColumn('state', 'text', required)
      .addColumn('detail', 'text')
      .addColumn('aborting', 'integer', required)
      .addColumn('waves_passed', 'integer', required)
      .addColumn('holder', 'text')
      .addColumn('lease_expires_at', 'bigint')
      .addColumn('created_at', 'bigint', required)
      .addColumn('ended_at', 'bigint')
      .execute();
    await schema.createIndex('rollouts_by_state').on('rollouts').column('state').execute();

    await schema
      .createTable('rollout_sites')
      .addColumn('rollout_id', 'text', ofRollout)
      .addColumn('number', 'integer', required)
      .addColumn('controller_id', 'text', required)
      .addColumn('console_id', 'text', required)
      .addColumn('site', 'text', required)
      .addColumn('names', 'text', required)
      .addColumn('wave', 'integer')
      .addColumn('baseline', 'text')
      .addColumn('regression', 'text')
      .addPrimaryKeyConstraint('rollout_sites_key', ['rollout_id', 'number'])
      .execute();

    await schema
      .createTable('rollout_steps')
      .addColumn('rollout_id', 'text', ofRollout)
      .addColumn('number', 'integer', required)
      .addColumn('site_number', 'integer', required)
      .addColumn('stage', 'integer', required)
      .addColumn('change', 'text', required)
      .addColumn('state', 'text', required)
      .addColumn('detail', 'text')
      .addColumn('call_id', 'text')
      .addColumn('sent_at', 'bigint')
      .addColumn('accepted', 'integer', required)
      .addColumn('ended_at', 'bigint')
      .addPrimaryKeyConstraint('rollout_steps_key', ['rollout_id', 'number'])
      .execute();

    await schema
      .createTable('rollout_locks')
      .addColumn('mark', 'text', key)
      .addColumn('rollout_id', 'text', ofRollout)
      .execute();

    await schema
      .createTable('rollout_secrets')
      .addColumn('id', 'text', key)
      .addColumn('rollout_id', 'text', ofRollout)
      .addColumn('sealed', 'text', required)
      .addColumn('expires_at', 'bigint')
      .execute();
  },
};
