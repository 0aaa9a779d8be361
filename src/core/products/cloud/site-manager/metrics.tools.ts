import * as z from 'zod';
import type { AccountContext } from '../../../tool/context.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { object } from '../../../unifi/decode/fields.ts';
import { recordIn, rowsIn } from '../../../unifi/envelope.ts';
import { UnifiError } from '../../../util/errors.ts';
import { MINUTE_MS } from '../../../util/time.ts';
import { coverageOf } from './coverage.ts';
import {
  accountSeries,
  average,
  type IspReading,
  lastDay,
  type MetricsPeriod,
  readingsBySite,
  siteKey,
  spanInput,
  spanOf,
} from './metrics.ts';
import {
  choosePlace,
  type CloudPlace,
  healthOf,
  identityOf,
  placesOf,
  siteInput,
  siteManagerTool,
} from './places.ts';

const metricsTool = {
  ...siteManagerTool,
  tags: ['isp', 'internet', 'wan', 'latency', 'packet loss', 'speed', 'outage', 'history'],
};

const READING_FIELDS = [
  'site_name',
  'timestamp',
  'latency_ms',
  'packet_loss_percent',
  'download_bandwidth_mbps',
  'upload_bandwidth_mbps',
  'uptime_percentage',
];

export const getIspMetrics = defineTool({
  ...metricsTool,
  name: 'get_isp_metrics',
  description:
    "Get latency, packet loss, speed and uptime over time, for one site or all. A row is one reading. The cloud sends the whole account's metrics, so on a large account query_isp_metrics is quicker.",
  input: { site_id: siteInput.optional(), ...spanInput },
  fields: READING_FIELDS,
  check: (input) => void spanOf(input),
  async run(input, context) {
    const span = spanOf(input);
    const places = await placesOf(context);
    const wanted = input.site_id && siteKey(choosePlace(places, input.site_id));
    const series = (await accountSeries(context, span)).filter(
      (one) => !wanted || siteKey(one) === wanted,
    );
    const readings = [...readingsBySite(series, places).values()].flat();
    const coverage = !wanted && (await coverageOf(context, 'fleet_wan'));
    return { interval: span.interval, ...listOf(readings), ...coverage };
  },
});

export const queryIspMetrics = defineTool({
  ...metricsTool,
  name: 'query_isp_metrics',
  description:
    'Query the ISP metrics of chosen sites, over a span of time. A row is one reading. Sites that the cloud leaves out of its answer are named in errors.',
  input: {
    site_id: siteInput.optional(),
    sites: z.array(siteInput).optional().describe('Several sites (default: all)'),
    ...spanInput,
  },
  fields: READING_FIELDS,
  check: (input) => void spanOf(input),
  async run({ site_id, sites = [], ...input }, context) {
    const span = spanOf(input);
    const places = await placesOf(context);
    const named = [...(site_id ? [site_id] : []), ...sites].map((one) => choosePlace(places, one));
    const asked = named.length > 0 ? [...new Set(named)] : places;
    const { series, partial } = await querySeries(context, asked, span);
    const readings = readingsBySite(series, places);
    const missing = partial ? asked.filter((place) => !readings.has(siteKey(place))) : [];
    const errors = missing.map((place) => ({
      controller: context.controller.name,
      console: place.host?.name ?? place.hostId,
      site: place.status.site.name,
      site_id: place.siteId,
      code: 'forbidden',
      message: `The cloud left out ${place.name} (partialSuccess): this key cannot read its metrics.`,
    }));
    const coverage = named.length === 0 && (await coverageOf(context, 'fleet_wan'));
    return {
      interval: span.interval,
      ...listOf([...readings.values()].flat()),
      errors,
      ...coverage,
    };
  },
});

async function querySeries(
  { cloud, controller }: AccountContext,
  places: CloudPlace[],
  span: MetricsPeriod,
) {
  if (places.length === 0) return { series: [], partial: false };
  const body = { sites: places.map(({ hostId, siteId }) => ({ hostId, siteId, ...span.times })) };
  const path = `/v1/isp-metrics/${span.interval}/query`;
  const reply = await cloud
    .request({ method: 'POST', path, body, effect: 'read' })
    .catch((error: unknown) => {
      if (!(error instanceof UnifiError) || error.status !== 502) throw error;
      const hint = 'The cloud also answers 502 when this key may read none of the sites asked for.';
      throw new UnifiError(error.code, error.message, { hint, details: error.details });
    });
  // With no readings to give, the cloud sends null in place of the whole record.
  if (object(reply).data === null) return { series: [], partial: false };
  const data = recordIn(reply, controller.name);
  const series = rowsIn(data, controller.name, 'metrics');
  return { series, partial: data.status === 'partialSuccess' };
}

/** Readings come every five minutes, and one this old no longer says how the link is now. */
const STALE_MS = 30 * MINUTE_MS;

const isCurrent = ({ timestamp }: IspReading) =>
  Date.now() - Date.parse(timestamp ?? '') < STALE_MS;

function linkStatus(latest: IspReading | undefined): string {
  if (typeof latest?.uptime_percentage !== 'number') return 'unknown';
  if (latest.uptime_percentage === 0) return 'down';
  return latest.uptime_percentage < 100 || latest.packet_loss_percent ? 'degraded' : 'healthy';
}

function internetOf(place: CloudPlace, readings: IspReading[]) {
  const last = readings.at(-1);
  const latest = last && isCurrent(last) ? last : undefined;
  return {
    ...identityOf(place),
    status: linkStatus(latest),
    isp_name: last?.isp_name ?? null,
    latency_ms: latest?.latency_ms ?? null,
    packet_loss_percent: latest?.packet_loss_percent ?? null,
    bandwidth_down_mbps: latest?.download_bandwidth_mbps ?? null,
    bandwidth_up_mbps: latest?.upload_bandwidth_mbps ?? null,
    uptime_percentage: average(readings.map((reading) => reading.uptime_percentage)),
    last_reported: last?.timestamp ?? null,
  };
}

export const getInternetHealth = defineTool({
  ...metricsTool,
  name: 'get_internet_health',
  description:
    "Show how each site's internet connection is now. Built from the latest five-minute ISP metrics, with uptime over the last day. The status and the latest figures are unknown where nothing was reported for half an hour.",
  input: { site_id: siteInput.optional() },
  async run({ site_id }, context) {
    const places = await placesOf(context);
    if (site_id === undefined) {
      const readingsOf = await lastDay(context, places);
      const rows = places.map((place) => internetOf(place, readingsOf(place)));
      return { ...listOf(rows), ...(await coverageOf(context, 'fleet_wan')) };
    }
    // A day of a large account's metrics runs to hundreds of megabytes.
    const place = choosePlace(places, site_id);
    const { series } = await querySeries(context, [place], spanOf({}));
    return internetOf(place, readingsBySite(series, [place]).get(siteKey(place)) ?? []);
  },
});

export const compareSitePerformance = defineTool({
  ...siteManagerTool,
  name: 'compare_site_performance',
  description:
    "Rank an account's sites by internet uptime, then by the share of devices online, then by latency. Built from the site list and the last day's ISP metrics. A site that is down now ranks below those that are not, and one with no uptime figure comes last, unranked.",
  tags: ['best', 'worst', 'ranking', 'uptime', 'latency', 'slowest'],
  input: {},
  async run(_, context) {
    const places = await placesOf(context);
    const readingsOf = await lastDay(context, places);
    const rows = places.map((place) => {
      const health = healthOf(place);
      const mean = (field: 'uptime_percentage' | 'latency_ms' | 'packet_loss_percent') =>
        average(readingsOf(place).map((reading) => reading[field]));
      return {
        ...health,
        uptime_percentage: mean('uptime_percentage') ?? health.uptime_percentage,
        latency_ms: mean('latency_ms'),
        packet_loss_percent: mean('packet_loss_percent'),
      };
    });
    const share = (row: (typeof rows)[number]) =>
      (row.devices_online ?? 0) / Math.max(row.devices_total ?? 0, 1);
    // A console that stopped reporting has only its earlier, healthy readings, so check their age.
    const rank = (row: (typeof rows)[number]) =>
      row.uptime_percentage === null ? 2 : Number(row.status === 'down');
    rows.sort(
      (a, b) =>
        rank(a) - rank(b) ||
        (b.uptime_percentage ?? -1) - (a.uptime_percentage ?? -1) ||
        share(b) - share(a) ||
        (a.latency_ms ?? Number.MAX_VALUE) - (b.latency_ms ?? Number.MAX_VALUE),
    );
    const ranked = rows.filter((row) => row.uptime_percentage !== null);
    return {
      best_performing_site: ranked[0]?.site_name ?? null,
      worst_performing_site: ranked.at(-1)?.site_name ?? null,
      average_uptime: average(rows.map((row) => row.uptime_percentage)),
      average_latency_ms: average(rows.map((row) => row.latency_ms)),
      ...listOf(rows.map((row, at) => ({ rank: at < ranked.length ? at + 1 : null, ...row }))),
      ...(await coverageOf(context, 'fleet_compare_sites')),
    };
  },
});
