// Gauges for each site. They come from tool calls, so a scrape sees only what its token may see.
import { Registry } from 'prom-client';
import type { ResultOf } from '../../tool/tool.ts';
import type { fleetHealth } from '../monitoring/health.tools.ts';
import { HEALTH_STATES } from '../monitoring/health/judge.ts';
import type { fleetWan } from '../monitoring/sites.tools.ts';
import {
  addMetrics,
  type MetricTable,
  PLACE,
  scaled,
  type Scrape,
  snapshotRows,
} from './samples.ts';

type SiteRow = ResultOf<typeof fleetHealth>['data'][number];
type UplinkRow = ResultOf<typeof fleetWan>['data'][number];

const SITE_GAUGES: MetricTable<SiteRow> = {
  unifi_site_devices: ['Adopted devices.', (row) => row.devices_total],
  unifi_site_devices_online: ['Adopted devices that are online.', (row) => row.devices_online],
  unifi_site_clients: ['Connected clients.', (row) => row.clients],
  unifi_site_muted: ['1 while every fault of the site is muted.', (row) => row.muted],
  unifi_site_stale: ['1 where the last state can no longer be trusted.', (row) => row.stale],
  unifi_site_check_age_seconds: ['Time since the state was read.', (row) => row.age_seconds],
};

const UPLINK_GAUGES: MetricTable<UplinkRow> = {
  unifi_wan_up: [
    '1 while the uplink is up.',
    ({ state }) => (state === 'unknown' ? null : state === 'up'),
  ],
  unifi_wan_active: ['1 for the uplink that carries the traffic.', (row) => row.active],
  unifi_wan_latency_seconds: ['Latency of the uplink.', (row) => scaled(row.latency_ms, 1000)],
  unifi_wan_loss_ratio: ['Packet loss of the uplink.', (row) => scaled(row.loss_percent, 100)],
};

export async function readSites(scrape: Scrape): Promise<Registry> {
  const registry = new Registry();
  const sites = await snapshotRows<SiteRow>(scrape, 'fleet_health');
  addHealth(registry, sites);
  addMetrics(registry, SITE_GAUGES, PLACE, sites);
  addMetrics(
    registry,
    UPLINK_GAUGES,
    [...PLACE, 'uplink'],
    await snapshotRows<UplinkRow>(scrape, 'fleet_wan'),
  );
  return registry;
}

function addHealth(registry: Registry, sites: SiteRow[]): void {
  const labelNames = [...PLACE, 'health'] as const;
  const states = sites.flatMap((site) =>
    HEALTH_STATES.map((health) => ({ ...site, health, current: site.health === health })),
  );
  const help = '1 for the state that the site is in, and 0 for the others.';
  addMetrics(registry, { unifi_site_health: [help, (row) => row.current] }, labelNames, states);
}
