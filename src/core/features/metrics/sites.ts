// Gauges for each site. They come from tool calls, so a scrape sees only what its token may see.
import { Gauge, Registry } from 'prom-client';
import { placeTitle } from '../../fleet/place-title.ts';
import { callTool } from '../../pipeline/index.ts';
import type { Runtime } from '../../platform/runtime.ts';
import type { Caller } from '../../tool/caller.ts';
import type { ResultOf } from '../../tool/tool.ts';
import { hasCode } from '../../util/errors.ts';
import { groupBy } from '../../util/lists.ts';
import type { fleetHealth } from '../monitoring/health.tools.ts';
import { HEALTH_STATES } from '../monitoring/health/judge.ts';
import type { fleetWan } from '../monitoring/sites.tools.ts';

type SiteRow = ResultOf<typeof fleetHealth>['data'][number];
type UplinkRow = ResultOf<typeof fleetWan>['data'][number];
/** By name: what it means, and its value for a row. An unknown value has no sample. */
type Gauges<Row> = Record<string, [help: string, value: (row: Row) => number | boolean | null]>;

const PLACE = ['controller', 'console', 'site', 'site_id'] as const;

const SITE_GAUGES: Gauges<SiteRow> = {
  unifi_site_devices: ['Adopted devices.', (row) => row.devices_total],
  unifi_site_devices_online: ['Adopted devices that are online.', (row) => row.devices_online],
  unifi_site_clients: ['Connected clients.', (row) => row.clients],
  unifi_site_muted: ['1 while every fault of the site is muted.', (row) => row.muted],
  unifi_site_stale: ['1 where the last state can no longer be trusted.', (row) => row.stale],
  unifi_site_check_age_seconds: ['Time since the state was read.', (row) => row.age_seconds],
};

const UPLINK_GAUGES: Gauges<UplinkRow> = {
  unifi_wan_up: [
    '1 while the uplink is up.',
    ({ state }) => (state === 'unknown' ? null : state === 'up'),
  ],
  unifi_wan_active: ['1 for the uplink that carries the traffic.', (row) => row.active],
  unifi_wan_latency_seconds: ['Latency of the uplink.', (row) => scaled(row.latency_ms, 1000)],
  unifi_wan_loss_ratio: ['Packet loss of the uplink.', (row) => scaled(row.loss_percent, 100)],
};

/** Reads snapshots alone, so that scraping puts no load on a controller. */
export async function readSites(
  runtime: Runtime,
  caller: Caller,
  signal: AbortSignal,
): Promise<Registry> {
  async function rowsOf<Row extends SiteRow | UplinkRow>(tool: string): Promise<Row[]> {
    try {
      const request = { tool, arguments: { cached: true }, readsOnly: true, signal };
      return withDistinctConsoles((await callTool(runtime, caller, request)).result.data as Row[]);
    } catch (error) {
      // An empty registry, or a token that is kept from this tool.
      if (hasCode(error, 'not_found', 'forbidden')) return [];
      throw error;
    }
  }

  const registry = new Registry();
  const sites = await rowsOf<SiteRow>('fleet_health');
  addHealth(registry, sites);
  addGauges(registry, SITE_GAUGES, PLACE, sites);
  addGauges(registry, UPLINK_GAUGES, [...PLACE, 'uplink'], await rowsOf<UplinkRow>('fleet_wan'));
  return registry;
}

/** A console restored from another's backup has its name and its site ids too. */
function withDistinctConsoles<Row extends SiteRow | UplinkRow>(rows: Row[]): Row[] {
  const bySeries = groupBy(rows, (row) => JSON.stringify(PLACE.map((label) => row[label])));
  return [...bySeries.values()].flatMap((same) =>
    new Set(same.map(placeTitle)).size > 1
      ? same.map((row) => ({ ...row, console: placeTitle(row) }))
      : same,
  );
}

function addHealth(registry: Registry, sites: SiteRow[]): void {
  const labelNames = [...PLACE, 'health'] as const;
  const states = sites.flatMap((site) =>
    HEALTH_STATES.map((health) => ({ ...site, health, current: site.health === health })),
  );
  const help = '1 for the state that the site is in, and 0 for the others.';
  addGauges(registry, { unifi_site_health: [help, (row) => row.current] }, labelNames, states);
}

function addGauges<Label extends string, Row extends Record<Label, string | null>>(
  registry: Registry,
  gauges: Gauges<NoInfer<Row>>,
  labelNames: readonly Label[],
  rows: Row[],
): void {
  for (const [name, [help, valueOf]] of Object.entries(gauges)) {
    const gauge = new Gauge({ name, help, labelNames, registers: [registry] });
    for (const row of rows) {
      const value = valueOf(row);
      if (value === null) continue;
      gauge.labels(...labelNames.map((label) => row[label] ?? '')).set(Number(value));
    }
  }
}

function scaled(value: number | null, divisor: number): number | null {
  return value === null ? null : value / divisor;
}
