// The controller's own history of a site, an access point or a client, as evenly spaced series.
import type { SiteContext } from '../../../tool/context.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { mac, number, rounded } from '../../../unifi/decode/fields.ts';
import { invalid } from '../../../util/errors.ts';
import { sum } from '../../../util/sum.ts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../../util/time.ts';
import type { JsonObject } from '../../../util/values.ts';
import { clientInput, findClient } from '../clients/clients.ts';
import { chooseDevice } from '../devices/device-names.ts';
import { deviceInput } from '../devices/devices.ts';
import { sinceInput } from '../since-input.ts';
import { classicOnly, onSite, querySite, requireClassic } from '../site.ts';
import { type ReportScope, TREND_METRICS } from './metrics.ts';

const LONGEST_DAYS = 366;

/** The finest that the controller keeps for so long, and that gives a short series. */
function intervalFor(periodMs: number) {
  // A period given as "7d" is a moment longer by the time that it is measured.
  const isWithin = (ms: number) => periodMs <= ms + MINUTE_MS;
  if (isWithin(6 * HOUR_MS)) return { name: '5minutes', stepMs: 5 * MINUTE_MS };
  return isWithin(7 * DAY_MS)
    ? { name: 'hourly', stepMs: HOUR_MS }
    : { name: 'daily', stepMs: DAY_MS };
}

export const listTrends = defineTool({
  ...onSite,
  ...classicOnly,
  name: 'list_trends',
  tier: 'read',
  // It holds only finished buckets, the shortest of which is 5 minutes.
  cacheSeconds: 60,
  description:
    "Chart a site's clients, internet traffic and gateway load over time, from the controller's own history; or an access point's airtime, or a Wi-Fi client's signal. Each row is a series: `values` are `step_seconds` apart, starting at `from`.",
  tags: ['graph', 'sparkline', 'time series', 'statistics', 'peak', 'busiest', 'utilisation'],
  input: {
    device_id: deviceInput.optional().describe('An access point, in place of the whole site'),
    client_id: clientInput.optional().describe('A Wi-Fi client, in place of the whole site'),
    since: sinceInput('24h'),
  },
  check({ device_id, client_id, since }) {
    if (device_id && client_id) throw invalid('Give a device or a client, not both.', 'Drop one.');
    const days = (Date.now() - since.getTime()) / DAY_MS;
    if (days > LONGEST_DAYS) {
      throw invalid('The period must start within the past year.', 'Try --since 24h or 30d.');
    }
  },
  async run({ device_id, client_id, since }, context) {
    await requireClassic(context, 'reading statistics');
    const { scopes, address } = await subjectOf(context, device_id, client_id);
    const period = { start: since.getTime(), end: Date.now() };
    const { name, stepMs } = intervalFor(period.end - period.start);

    const reports = await Promise.all(
      scopes.map(async (scope) => {
        const metrics = TREND_METRICS[scope];
        const attrs = ['time', ...metrics.map(({ attribute }) => attribute)];
        const body = { attrs, ...period, ...(address && { mac: address }) };
        const rows = await querySite(context, `/stat/report/${name}.${scope}`, body);
        // Some versions ignore the MAC, and answer for every subject.
        return { metrics, rows: rows.filter(({ oid }) => !address || mac(oid) === address) };
      }),
    );
    const grid = gridOf(
      reports.flatMap(({ rows }) => rows),
      period,
      stepMs,
    );
    const series = reports.flatMap(({ metrics, rows }) =>
      metrics.flatMap(({ metric, unit, attribute, factor }) => {
        const scale = factor?.(stepMs / 1000);
        const values = grid.place(rows, attribute).map((value) => rounded(value, scale, 2));
        const known = values.filter((value) => value !== null);
        if (known.length === 0) return [];
        const average = rounded(sum(known), 1 / known.length, 2);
        const figures = { min: Math.min(...known), average, max: Math.max(...known) };
        return { metric, unit, ...figures, from: grid.from, step_seconds: stepMs / 1000, values };
      }),
    );
    return listOf(series);
  },
});

async function subjectOf(
  context: SiteContext,
  deviceId: string | undefined,
  clientId: string | undefined,
): Promise<{ scopes: ReportScope[]; address?: string }> {
  if (clientId)
    return { scopes: ['user'], address: (await findClient(context, clientId)).macAddress };
  if (!deviceId) return { scopes: ['site', 'gw'] };
  const { label, role, macAddress } = await chooseDevice(context, deviceId);
  if (role === 'switch') {
    throw invalid(`${label} is a switch, which has no such history.`, 'Name an access point.');
  }
  return { scopes: role === 'gateway' ? ['gw', 'ap'] : ['ap'], address: macAddress };
}

/**
 * The whole buckets of the period. Days begin at the site's midnight, so the buckets are lined up
 * with a reported one, and each row goes in the nearest.
 */
function gridOf(
  reported: JsonObject[],
  { start, end }: { start: number; end: number },
  stepMs: number,
) {
  const anchor = reported.map(({ time }) => number(time)).find((time) => time !== null) ?? start;
  const first = anchor - Math.floor((anchor - start) / stepMs) * stepMs;
  const length = Math.max(0, Math.floor((end - first) / stepMs));
  return {
    from: new Date(first).toJSON(),
    place(rows: JsonObject[], attribute: string): (number | null)[] {
      const bucketOf = ({ time }: JsonObject) =>
        Math.round(((number(time) ?? NaN) - first) / stepMs);
      const byBucket = new Map(rows.map((row) => [bucketOf(row), number(row[attribute])]));
      return Array.from({ length }, (_, bucket) => byBucket.get(bucket) ?? null);
    },
  };
}
