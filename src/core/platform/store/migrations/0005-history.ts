import type { Kysely, Migration } from 'kysely';
import { PLACE_KEY } from '../tables/history.ts';
import { ownedByController, required } from './columns.ts';

function tableByPlace({ schema }: Kysely<unknown>, name: string) {
  return schema
    .createTable(name)
    .addColumn('controller_id', 'text', ownedByController)
    .addColumn('console_id', 'text', required)
    .addColumn('site', 'text', required);
}

export const history: Migration = {
  async up(database: Kysely<unknown>) {
    await tableByPlace(database, 'site_health')
      .addColumn('finding', 'text', required)
      .addColumn('since', 'bigint', required)
      .addColumn('checked_at', 'bigint', required)
      .addColumn('watched_since', 'bigint')
      .addColumn('stale_at', 'bigint', required)
      .addColumn('doubt', 'text')
      .addColumn('failures', 'integer', required)
      .addColumn('failing_since', 'bigint')
      .addPrimaryKeyConstraint('site_health_key', [...PLACE_KEY])
      .execute();
    await tableByPlace(database, 'health_spans')
      .addColumn('started_at', 'bigint', required)
      .addColumn('ended_at', 'bigint', required)
      .addColumn('since', 'bigint', required)
      .addColumn('health', 'text', required)
      .addColumn('reason', 'text')
      .addColumn('detail', 'text')
      .addPrimaryKeyConstraint('health_spans_key', [...PLACE_KEY, 'started_at'])
      .execute();
    await tableByPlace(database, 'wan_days')
      .addColumn('day', 'bigint', required)
      .addColumn('checks', 'integer', required)
      .addColumn('backup_checks', 'integer', required)
      .addColumn('down_checks', 'integer', required)
      .addColumn('latency_samples', 'integer', required)
      .addColumn('latency_sum', 'double precision', required)
      .addColumn('latency_max', 'double precision', required)
      .addColumn('isp', 'text')
      .addPrimaryKeyConstraint('wan_days_key', [...PLACE_KEY, 'day'])
      .execute();
    await tableByPlace(database, 'mutes')
      .addColumn('device', 'text', required)
      .addColumn('owner', 'text', required)
      .addColumn('device_name', 'text')
      .addColumn('gateway_mac', 'text')
      .addColumn('expires_at', 'bigint', required)
      .addColumn('reason', 'text', required)
      .addPrimaryKeyConstraint('mutes_key', [...PLACE_KEY, 'device', 'owner'])
      .execute();
  },
};
