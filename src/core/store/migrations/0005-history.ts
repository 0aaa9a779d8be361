import type { Kysely, Migration } from 'kysely';
import { ownedByController, required } from './columns.ts';

/** `site` is empty for a console with no known site, and `console_id` too for such an account. */
export interface PlaceKey {
  controller_id: string;
  console_id: string;
  site: string;
}

export interface HistoryTables {
  /** The last state of each site. From `watched_since` to `checked_at` is its open span. */
  site_health: PlaceKey & {
    /** JSON of `Finding`. */
    finding: string;
    since: number;
    checked_at: number;
    watched_since: number | null;
    /** When the next check is overdue, by the interval of whoever made the last. */
    stale_at: number;
    /** Why the latest attempt did not replace the finding. */
    doubt: string | null;
    failures: number;
    failing_since: number | null;
  };
  /** A stretch in which a site was watched and stayed the same. Between spans nobody watched. */
  health_spans: PlaceKey & {
    started_at: number;
    ended_at: number;
    /** When the state began. Spans that share it are parts of one spell. */
    since: number;
    health: string;
    reason: string | null;
    detail: string | null;
  };
  /** Sums over one UTC day's checks. */
  wan_days: PlaceKey & {
    day: number;
    checks: number;
    backup_checks: number;
    down_checks: number;
    latency_samples: number;
    latency_sum: number;
    latency_max: number;
    isp: string | null;
  };
  mutes: PlaceKey & {
    /** A MAC address, or empty for the whole site. */
    device: string;
    /** Empty for a person's. A program names itself, so that it lifts only its own. */
    owner: string;
    device_name: string | null;
    gateway_mac: string | null;
    expires_at: number;
    reason: string;
  };
}

export const PLACE_KEY = ['controller_id', 'console_id', 'site'] as const;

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
