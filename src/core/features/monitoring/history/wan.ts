// One row for each site and day, however often it is checked.
import type { Target } from '../../../fleet/model.ts';
import { keyOf } from '../../../fleet/place-key.ts';
import type { Reader, Writer } from '../../../platform/store/store.ts';
import { type HistoryTables, PLACE_KEY } from '../../../platform/store/tables/history.ts';
import { batches } from '../../../util/lists.ts';
import type { Observation } from '../health/check.ts';
import { dayOf, type Period } from './period.ts';

export type WanDay = HistoryTables['wan_days'];
type Sum = 'checks' | 'backup_checks' | 'down_checks' | 'latency_samples' | 'latency_sum';

export function addWanChecks(writer: Writer, observations: Observation[], now: number) {
  const days = observations.flatMap(({ target, finding: { wan }, status }): WanDay[] => {
    if (wan === null) return [];
    const uplinks = status?.uplinks ?? [];
    const inUse = uplinks.find((uplink) => uplink.active ?? uplink.up);
    const latency = wan === 'down' ? null : (inUse?.latencyMs ?? null);
    const day = {
      ...keyOf(target),
      day: dayOf(now),
      checks: 1,
      backup_checks: Number(wan === 'backup'),
      down_checks: Number(wan === 'down'),
      latency_samples: Number(latency !== null),
      latency_sum: latency ?? 0,
      latency_max: latency ?? 0,
      isp: uplinks[0]?.isp ?? null,
    };
    return [day];
  });
  return addWanDays(writer, days);
}

/** Adds to the days that are there already. */
export async function addWanDays(writer: Writer, days: WanDay[]): Promise<void> {
  for (const batch of batches(days)) {
    await writer
      .insertInto('wan_days')
      .values(batch)
      .onConflict((conflict) =>
        conflict.columns([...PLACE_KEY, 'day']).doUpdateSet((row) => {
          const add = (sum: Sum) => row(`wan_days.${sum}`, '+', row.ref(`excluded.${sum}`));
          return {
            checks: add('checks'),
            backup_checks: add('backup_checks'),
            down_checks: add('down_checks'),
            latency_samples: add('latency_samples'),
            latency_sum: add('latency_sum'),
            latency_max: row
              .case()
              .when('excluded.latency_max', '>', row.ref('wan_days.latency_max'))
              .then(row.ref('excluded.latency_max'))
              .else(row.ref('wan_days.latency_max'))
              .end(),
            isp: row.fn.coalesce('excluded.isp', 'wan_days.isp'),
          };
        }),
      )
      .execute();
  }
}

export function readWanDays(read: Reader, target: Target, period: Period): Promise<WanDay[]> {
  return read
    .selectFrom('wan_days')
    .selectAll()
    .where((day) => day.and(keyOf(target)))
    .where('day', '>=', dayOf(period.since))
    .where('day', '<', period.until)
    .orderBy('day')
    .execute();
}

export function summariseWan(days: WanDay[]) {
  const total = (sum: Sum) => days.reduce((sofar, day) => sofar + day[sum], 0);
  const share = (sum: Sum) => (total('checks') > 0 ? total(sum) / total('checks') : 0);
  const samples = total('latency_samples');
  return {
    isp: days.findLast((day) => day.isp !== null)?.isp ?? null,
    latency:
      samples === 0
        ? null
        : {
            mean: total('latency_sum') / samples,
            peak: Math.max(...days.map((day) => day.latency_max)),
          },
    backupShare: share('backup_checks'),
    downShare: share('down_checks'),
  };
}
