import { freshnessInput } from '../../fleet/freshness.ts';
import { siteLabels } from '../../fleet/labels.ts';
import { type Site, siteIdOf } from '../../fleet/model.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { wanStateOf } from '../../unifi/wan.ts';
import type { InventoryReading, StatusRecord } from '../inventory/parts.ts';
import { ageOf, readFleet, whereOf } from '../inventory/read.ts';

const common = { module: 'fleet', tier: 'read', target: 'fleet', input: freshnessInput } as const;

export const fleetSites = defineTool({
  ...common,
  name: 'fleet_sites',
  description:
    'List every site, with its controller, console, labels and counts. A known site that gave no answer has null counts.',
  tags: ['customers', 'locations', 'all', 'overview'],
  async run(input, context) {
    const { of, silent, errors, age } = await readFleet({ ...input, countsOnly: true }, context, [
      'status',
    ]);
    const rows = [
      ...of.status.map((reading) => ({
        ...identityOf(reading.site),
        ...countsOf(reading.content),
        ...ageOf(reading),
      })),
      ...silent.map((site) => ({
        ...identityOf(site),
        ...{ devices_online: null, devices_total: null, clients: null },
        ...{ age_seconds: null, stale: true },
      })),
    ];
    return { ...listOf(rows), errors, ...age };
  },
});

export const fleetCompareSites = defineTool({
  ...common,
  name: 'fleet_compare_sites',
  description:
    'Put sites side by side: size, share of devices offline, clients and WAN quality. The largest offline share comes first.',
  tags: ['rank', 'biggest', 'busiest', 'worst', 'league', 'versus'],
  async run(input, context) {
    const { of, errors, age } = await readFleet(input, context, ['status']);
    const rows = of.status
      .map(comparison)
      .sort(
        (one, other) =>
          (other.offline_percent ?? 0) - (one.offline_percent ?? 0) ||
          (other.devices_total ?? 0) - (one.devices_total ?? 0),
      );
    return { ...listOf(rows), errors, ...age };
  },
});

export const fleetWan = defineTool({
  ...common,
  name: 'fleet_wan',
  description:
    "Show each uplink's state, ISP, address, latency and loss, with sites that are cut off or on their backup line first. Only the cloud measures loss.",
  tags: ['internet', 'isp', 'failover', 'backup', 'lte', 'public ip', 'latency', 'packet loss'],
  async run(input, context) {
    const { of, errors, age } = await readFleet(input, context, ['status']);
    const urgency = ({ content }: InventoryReading<'status'>) =>
      ['backup', 'down'].indexOf(wanStateOf(content) ?? '');
    const rows = of.status.sort((one, other) => urgency(other) - urgency(one)).flatMap(uplinkRows);
    return { ...listOf(rows), errors, ...age };
  },
});

function identityOf(site: Site) {
  const ids = { site_id: siteIdOf(site), short_name: site.shortName };
  return { ...whereOf({ site }), ...ids, labels: siteLabels(site) };
}

function countsOf({ devicesTotal, devicesOffline, devicesUnknown = 0, clients }: StatusRecord) {
  const counted = devicesTotal !== null && devicesOffline !== null;
  const devices_online = counted ? devicesTotal - devicesOffline - devicesUnknown : null;
  return { devices_online, devices_total: devicesTotal, clients };
}

/** Failover takes the first line that is not down. */
const lineInUse = ({ uplinks }: StatusRecord) => uplinks.find(({ up }) => up !== false);

function comparison(reading: InventoryReading<'status'>) {
  const { content } = reading;
  const { devicesTotal, devicesOffline } = content;
  const line = lineInUse(content) ?? content.uplinks[0];
  return {
    ...whereOf(reading),
    site_id: siteIdOf(reading.site),
    ...countsOf(content),
    offline_percent:
      devicesTotal && devicesOffline !== null
        ? Math.round((1000 * devicesOffline) / devicesTotal) / 10
        : null,
    wan: wanStateOf(content),
    latency_ms: line?.latencyMs ?? null,
    loss_percent: line?.lossPercent ?? null,
    availability_percent: line?.availabilityPercent ?? null,
    ...ageOf(reading),
  };
}

/** A site that reports no lines still gets a row, so that it is not assumed to be healthy. */
function uplinkRows(reading: InventoryReading<'status'>) {
  const { content } = reading;
  const lines = content.uplinks.length > 0 ? content.uplinks : [undefined];
  return lines.map((line) => {
    const up = line ? line.up : content.wanUp;
    return {
      ...whereOf(reading),
      uplink: line?.name ?? null,
      state: up === null ? ('unknown' as const) : up ? ('up' as const) : ('down' as const),
      active: line && up !== null ? line === lineInUse(content) : null,
      on_backup: wanStateOf(content) === 'backup',
      isp: line?.isp ?? null,
      ip: line?.ip ?? null,
      latency_ms: line?.latencyMs ?? null,
      loss_percent: line?.lossPercent ?? null,
      availability_percent: line?.availabilityPercent ?? null,
      ...ageOf(reading),
      site_id: siteIdOf(reading.site),
    };
  });
}
