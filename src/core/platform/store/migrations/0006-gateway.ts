import type { Migration } from 'kysely';
import { key, required } from './columns.ts';

export const gateway: Migration = {
  async up({ schema }) {
    await schema
      .createTable('upstreams')
      .addColumn('id', 'text', key)
      .addColumn('sealed', 'text', required)
      .addColumn('tools', 'text', required)
      .addColumn('discovered_at', 'bigint')
      .addColumn('last_error', 'text')
      .addColumn('failures', 'integer', required)
      .addColumn('rested_until', 'bigint')
      .addColumn('weight', 'integer', required)
      .addColumn('latency_ms', 'double precision')
      .execute();
    await schema
      .createTable('route_turns')
      .addColumn('tool', 'text', key)
      .addColumn('turn', 'bigint', required)
      .execute();
    await schema
      .createTable('tool_usage')
      .addColumn('hour', 'bigint', required)
      .addColumn('tool', 'text', required)
      .addColumn('tally', 'text', required)
      .addPrimaryKeyConstraint('tool_usage_key', ['hour', 'tool'])
      .execute();
  },
};
