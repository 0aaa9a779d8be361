// The cloud's list of sites has no latency, so an account's daily figures come from its ISP metrics.
import { type Controller, presentSites, type Site, targetOfSite } from '../../../fleet/model.ts';
import { keyOf } from '../../../fleet/place-key.ts';
import { PLACE_KEY } from '../../../platform/store/tables/history.ts';
import type { Context } from '../../../tool/context.ts';
import { number, object, objects, text } from '../../../unifi/decode/fields.ts';
import { batches } from '../../../util/lists.ts';
import { DAY_MS } from '../../../util/time.ts';
import type { JsonObject } from '../../../util/values.ts';
import { dayOf } from './period.ts';
import type { WanDay } from './wan.ts';

/** Replaces the latency of today and, until its last hour has been reported, of yesterday. */
export async function syncCloudLatency(context: Context, controller: Controller): Promise<void> {
  const cloud = await (await context.fleet()).cloud(controller);
  const now = Date.now();
  const query = {
    beginTimestamp: new Date(dayOf(now - DAY_MS / 8)).toISOString(),
    endTimestamp: new Date(now).toISOString(),
  };
  const reply = object(await cloud.request({ path: '/v1/isp-metrics/1h', query }));
  const days = objects(reply.data).flatMap((series) => {
    const console = controller.consoles.get(text(series.hostId) ?? '');
    const site = console && presentSites(console).find((one) => one.legacyId === series.siteId);
    return site ? daysOf(site, objects(series.periods)) : [];
  });
  const store = await context.store();
  for (const batch of batches(days)) {
    store.writeLaterFor([controller.id], (writer) =>
      writer
        .insertInto('wan_days')
        .values(batch)
        .onConflict((conflict) =>
          conflict.columns([...PLACE_KEY, 'day']).doUpdateSet((row) => ({
            latency_samples: row.ref('excluded.latency_samples'),
            latency_sum: row.ref('excluded.latency_sum'),
            latency_max: row.ref('excluded.latency_max'),
          })),
        )
        .execute(),
    );
  }
}

function daysOf(site: Site, periods: JsonObject[]): WanDay[] {
  const days = new Map<number, WanDay>();
  for (const period of periods) {
    const wan = object(object(period.data).wan);
    const day = dayOf(Date.parse(text(period.metricTime) ?? ''));
    const latency = number(wan.avgLatency);
    // An hour without a connection reports a latency of zero.
    if (!latency || Number.isNaN(day)) continue;
    const sofar = days.get(day);
    days.set(day, {
      ...keyOf(targetOfSite(site)),
      day,
      checks: 0,
      backup_checks: 0,
      down_checks: 0,
      latency_samples: (sofar?.latency_samples ?? 0) + 1,
      latency_sum: (sofar?.latency_sum ?? 0) + latency,
      latency_max: Math.max(sofar?.latency_max ?? 0, number(wan.maxLatency) ?? latency),
      isp: text(wan.ispName),
    });
  }
  return [...days.values()];
}
