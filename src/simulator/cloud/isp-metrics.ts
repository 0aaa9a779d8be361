import { fieldsOf, Refusal } from '../server/messages.ts';
import type { Call } from '../server/router.ts';
import { iso, reading, uplinksOf } from '../state/facts.ts';
import type { Console, Site } from '../state/types.ts';
import { type CloudModule, envelope, siteManager } from './context.ts';
import { sitesOf } from './inventory.ts';
import { timestamp } from './parameters.ts';

const HOUR = 3_600_000;

const TYPES = [
  { name: '5m', step: 300_000, kept: 24 * HOUR, durations: new Map([['24h', 24 * HOUR]]) },
  {
    name: '1h',
    step: HOUR,
    kept: 720 * HOUR,
    durations: new Map([
      ['7d', 168 * HOUR],
      ['30d', 720 * HOUR],
    ]),
  },
];

type MetricType = (typeof TYPES)[number];

interface Span {
  begin?: number;
  end?: number;
}

function typeOf({ param }: Call): MetricType {
  const type = TYPES.find(({ name }) => name === param('type'));
  if (!type) throw new Refusal(400, `invalid metric type: ${param('type')}`);
  return type;
}

function spanOf(fields: Record<string, unknown>): Span {
  const begin = timestamp(fields.beginTimestamp, 'beginTimestamp');
  const end = timestamp(fields.endTimestamp, 'endTimestamp');
  if ((begin ?? -Infinity) > (end ?? Infinity)) {
    throw new Refusal(400, 'beginTimestamp is after endTimestamp');
  }
  return { begin, end };
}

function querySpan(query: URLSearchParams, type: MetricType): Span {
  const span = spanOf(Object.fromEntries(query));
  const duration = query.get('duration');
  if (duration === null) return span;
  if (span.begin !== undefined || span.end !== undefined) {
    throw new Refusal(400, 'duration cannot be combined with timestamps');
  }
  const length = type.durations.get(duration);
  if (length === undefined) throw new Refusal(400, `invalid duration: ${duration}`);
  return { begin: Date.now() - length };
}

/** The primary uplink's history. Its present trouble, if any, is an hour old; evenings are slow. */
function series({ console, site }: { console: Console; site: Site }, type: MetricType, span: Span) {
  const [uplink] = uplinksOf(site);
  const now = Date.now();
  const first = Math.ceil(Math.max(span.begin ?? 0, now - type.kept) / type.step);
  const silentSince = console.faults.offline ? console.createdAt - 3 * HOUR : now;
  const last = Math.floor(Math.min(span.end ?? now, silentSince) / type.step);
  // A site has a second uplink because its first is not to be trusted.
  const outageAt = site.uplinks.length > 1 ? site.createdAt - 9 * HOUR : Infinity;
  const periods = [];
  for (let index = first; uplink && index <= last; index++) {
    const time = index * type.step;
    const down = (!uplink.up && time > now - HOUR) || (time >= outageAt && time < outageAt + HOUR);
    const hour = time / HOUR + reading(site.legacyId, 0, 2);
    const load = Math.max(0, Math.cos(((hour - 21) / 24) * 2 * Math.PI)) ** 4;
    const latency = Math.round(uplink.latencyMs * (1 + 2 * load)) + (index % 3);
    const wan = {
      avgLatency: down ? 0 : latency,
      maxLatency: down ? 0 : latency + 3 + (index % 11),
      download_kbps: down ? 0 : Math.round(500 - 180 * load) * 1000,
      upload_kbps: down ? 0 : Math.round(100 - 20 * load) * 1000,
      packetLoss: down ? 100 : 0,
      uptime: down ? 0 : 100,
      downtime: down ? type.step / 1000 : 0,
      ispAsn: '64496',
      ispName: uplink.isp,
    };
    periods.push({ data: { wan }, metricTime: iso(time), version: console.networkVersion });
  }
  return { metricType: type.name, periods, hostId: console.hostId, siteId: site.legacyId };
}

function requestedSites(body: unknown) {
  const { sites } = fieldsOf(body);
  if (!Array.isArray(sites) || sites.length === 0) throw new Refusal(400, 'sites is required');
  return sites.map(fieldsOf).map((entry) => {
    const { hostId, siteId } = entry;
    if (typeof hostId !== 'string' || typeof siteId !== 'string') {
      throw new Refusal(400, 'each site needs hostId and siteId');
    }
    return { key: `${hostId}/${siteId}`, span: spanOf(entry) };
  });
}

export const ispMetrics: CloudModule = {
  api: siteManager,
  routes: [
    {
      on: 'GET /v1/isp-metrics/{type}',
      query: ['beginTimestamp', 'endTimestamp', 'duration'],
      handle: (call) => {
        const type = typeOf(call);
        const span = querySpan(call.query, type);
        const measured = sitesOf(call).filter(({ site }) => site.uplinks.length > 0);
        return envelope(measured.map((place) => series(place, type, span)));
      },
    },
    {
      on: 'POST /v1/isp-metrics/{type}/query',
      handle: (call) => {
        const type = typeOf(call);
        const requested = requestedSites(call.body);
        const unanswered = new Map(
          sitesOf(call).map((place) => [`${place.console.hostId}/${place.site.legacyId}`, place]),
        );
        const metrics = requested.flatMap(({ key, span }) => {
          const place = unanswered.get(key);
          unanswered.delete(key);
          return place ? [series(place, type, span)] : [];
        });
        if (metrics.length === 0) throw new Refusal(502, 'no access to the requested sites');
        if (metrics.length === requested.length) return envelope({ metrics });
        const message = 'some sites were left out as inaccessible or duplicated';
        return envelope({ metrics, message, status: 'partialSuccess' });
      },
    },
  ],
};
