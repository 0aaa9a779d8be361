// The latency and loss of each site's main line, from Site Manager's ISP metrics.
import { MINUTE_MS } from '../util/time.ts';
import type { CloudApi, CloudSite } from './api.ts';
import { number, object, objects, text } from './decode/fields.ts';

/** Metrics come every five minutes, and the newest may be late. */
const LOOK_BACK_MS = 20 * MINUTE_MS;

interface LineQuality {
  latencyMs: number | null;
  lossPercent: number | null;
}

/** One request for the whole account. */
export async function latestLineQuality(cloud: CloudApi) {
  const now = Date.now();
  const query = {
    beginTimestamp: new Date(now - LOOK_BACK_MS).toISOString(),
    endTimestamp: new Date(now).toISOString(),
  };
  const reply = await cloud.request({ path: '/v1/isp-metrics/5m', query });
  const bySite = new Map<string, LineQuality>();
  for (const { hostId, siteId, periods } of objects(object(reply).data)) {
    const timeOf = ({ metricTime }: { metricTime?: unknown }) => Date.parse(text(metricTime) ?? '');
    const [latest] = objects(periods).sort((one, other) => timeOf(other) - timeOf(one));
    const wan = object(object(latest?.data).wan);
    const lossPercent = number(wan.packetLoss);
    // A dead line reports a latency of zero.
    const latencyMs = lossPercent === 100 ? null : number(wan.avgLatency);
    bySite.set(`${text(hostId)} ${text(siteId)}`, { latencyMs, lossPercent });
  }
  return ({ hostId, status }: CloudSite) => bySite.get(`${hostId} ${status.site.legacyId}`);
}
