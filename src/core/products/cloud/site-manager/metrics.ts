// ISP metrics: the span that is asked for, and the vendor's series as flat readings.
import * as z from 'zod';
import type { AccountContext } from '../../../tool/context.ts';
import { isoTime, number, object, objects, text } from '../../../unifi/decode/fields.ts';
import { rowsIn } from '../../../unifi/envelope.ts';
import { invalid } from '../../../util/errors.ts';
import { DAY_MS } from '../../../util/time.ts';
import { type JsonObject, pastMoment } from '../../../util/values.ts';
import { type CloudPlace, identityOf } from './places.ts';

const DAYS = { '24h': 1, '7d': 7, '30d': 30 };
/** `--start-time 24h` is a moment older than a day by the time it is looked at. */
const SLACK_MS = 60_000;

export const spanInput = {
  interval: z
    .enum(['5m', '1h'])
    .optional()
    .describe('Time between readings (default: 5m within the last day, else 1h)'),
  duration: z.enum(['24h', '7d', '30d']).optional().describe('How far back (default: 24h)'),
  start_time: pastMoment.optional().describe('From: an ISO time, or an age such as 6h'),
  end_time: pastMoment.optional().describe('Until: an ISO time, or an age such as 1h'),
};

type SpanInput = z.output<z.ZodObject<typeof spanInput>>;

export interface MetricsPeriod {
  interval: '5m' | '1h';
  /** Absent where times were given. */
  duration: keyof typeof DAYS | undefined;
  times: { beginTimestamp?: string | undefined; endTimestamp?: string | undefined };
}

/** Throws where the arguments contradict each other. */
export function spanOf({
  interval,
  duration,
  start_time: start,
  end_time: end,
}: SpanInput): MetricsPeriod {
  const earliest = start ?? end;
  if (!earliest) {
    const length = duration ?? (interval === '1h' ? '7d' : '24h');
    const fitting = length === '24h' ? '5m' : '1h';
    if (interval && interval !== fitting) {
      throw invalid(
        `The duration ${length} does not come at an interval of ${interval}.`,
        'Use 5m with 24h, and 1h with 7d or 30d; or leave the interval out.',
      );
    }
    const begin = new Date(Date.now() - DAYS[length] * DAY_MS);
    return { interval: fitting, duration: length, times: { beginTimestamp: timestamp(begin) } };
  }
  if (duration) {
    throw invalid(
      'A duration cannot be combined with a start or end time.',
      'Give one or the other.',
    );
  }
  if (start && start > (end ?? new Date())) {
    throw invalid('The start time is after the end.', 'Give the earlier time as the start.');
  }
  const recent = Date.now() - earliest.getTime() < DAY_MS + SLACK_MS;
  return {
    interval: interval ?? (recent ? '5m' : '1h'),
    duration: undefined,
    times: { beginTimestamp: start && timestamp(start), endTimestamp: end && timestamp(end) },
  };
}

const timestamp = (date: Date) => date.toISOString().replace(/\.\d+Z$/, 'Z');

export async function accountSeries(
  { cloud, controller }: AccountContext,
  { interval, duration, times }: MetricsPeriod,
): Promise<JsonObject[]> {
  const query = duration ? { duration } : times;
  const reply = await cloud.request({ path: `/v1/isp-metrics/${interval}`, query });
  return rowsIn(reply, controller.name);
}

/** A site that was restored from another's backup has the same id, so the host counts too. */
export const siteKey = ({ hostId, siteId }: { hostId?: unknown; siteId?: unknown }) =>
  `${String(hostId)}/${String(siteId)}`;

/** The vendor reports 0 for a speed that it has not measured. */
const megabits = (kilobits: unknown) => (number(kilobits) ?? 0) / 1000 || null;

/** One site's readings, oldest first. */
function readingsIn(series: JsonObject, place: CloudPlace | undefined) {
  const identity = place
    ? identityOf(place)
    : {
        site_id: text(series.siteId),
        site_name: null,
        host_id: text(series.hostId),
        qualified_name: undefined,
      };
  const readings = objects(series.periods).map(({ data, metricTime }) => {
    const wan = object(object(data).wan);
    const uptime = number(wan.uptime);
    // A link that was down throughout has no latency, though the vendor reports 0.
    const latency = (value: unknown) => (uptime === 0 ? null : number(value));
    return {
      ...identity,
      timestamp: isoTime(metricTime),
      isp_name: text(wan.ispName),
      isp_asn: text(wan.ispAsn),
      latency_ms: latency(wan.avgLatency),
      max_latency_ms: latency(wan.maxLatency),
      packet_loss_percent: number(wan.packetLoss),
      download_bandwidth_mbps: megabits(wan.download_kbps),
      upload_bandwidth_mbps: megabits(wan.upload_kbps),
      uptime_percentage: uptime,
      downtime: number(wan.downtime),
    };
  });
  return readings.sort((a, b) => Date.parse(a.timestamp ?? '') - Date.parse(b.timestamp ?? ''));
}

export type IspReading = ReturnType<typeof readingsIn>[number];

/** Each site's readings, by `siteKey`. */
export function readingsBySite(
  series: JsonObject[],
  places: CloudPlace[],
): Map<string, IspReading[]> {
  const byKey = new Map(places.map((place) => [siteKey(place), place]));
  return new Map(series.map((one) => [siteKey(one), readingsIn(one, byKey.get(siteKey(one)))]));
}

/** Every site, with its readings of the last day. */
export async function lastDay(context: AccountContext, places: CloudPlace[]) {
  const readings = readingsBySite(await accountSeries(context, spanOf({})), places);
  return (place: CloudPlace) => readings.get(siteKey(place)) ?? [];
}

export function average(values: (number | null)[]): number | null {
  const known = values.filter((value) => value !== null);
  const total = known.reduce((sum, value) => sum + value, 0);
  return known.length > 0 ? Math.round((total / known.length) * 100) / 100 : null;
}
