import { duration } from '../../util/values.ts';
import { positiveCount, setting } from './settings.ts';

const atLeast = (seconds: number) =>
  duration.refine((given) => given >= seconds, `expected at least ${seconds} seconds`);

export const HEALTH_INTERVAL = setting(
  'UNIFI_FLEET_WORKER_HEALTH_SECONDS',
  atLeast(5),
  '60',
  "How often a worker checks each controller's health. A check is stale after three intervals.",
);
export const SYNC_INTERVAL = setting(
  'UNIFI_FLEET_WORKER_SYNC_SECONDS',
  atLeast(30),
  '900',
  "How often a worker syncs each controller's inventory. A sync is stale after three intervals.",
);
export const CONFIG_INTERVAL = setting(
  'UNIFI_FLEET_WORKER_CONFIG_SECONDS',
  atLeast(30),
  '3600',
  "How often a worker snapshots each site's configuration, for `config history`.",
);
export const CONFIG_HISTORY_DAYS = setting(
  'UNIFI_CONFIG_HISTORY_DAYS',
  positiveCount,
  '90',
  'For how many days a configuration snapshot is kept after a newer one has replaced it.',
);
export const WORKER_CONCURRENCY = setting(
  'UNIFI_FLEET_WORKER_CONCURRENCY',
  positiveCount,
  '20',
  'How many jobs of each kind a worker runs at once.',
);
export const WORKER_LEASE = setting(
  'UNIFI_FLEET_WORKER_LEASE_SECONDS',
  atLeast(3),
  '30',
  'How long after its last heartbeat a worker counts as alive.',
);
export const DOWN_AFTER = setting(
  'UNIFI_FLEET_WORKER_DOWN_AFTER',
  positiveCount,
  '3',
  'How many checks in a row must fail before a worker declares a controller down.',
);
export const HISTORY_DAYS = setting(
  'UNIFI_HISTORY_DAYS',
  positiveCount,
  '400',
  'How many days of state changes and WAN summaries are kept.',
);
export const REGISTRY_REFRESH = setting(
  'UNIFI_FLEET_REGISTRY_REFRESH_SECONDS',
  duration,
  '5',
  'How often a worker looks for controllers that were added, changed or removed.',
);
