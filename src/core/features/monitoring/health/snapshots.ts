// Keeps what checks saw: each site's last state, and the history that leads up to it.
import { maxAgeMs } from '../../../fleet/freshness.ts';
import type { Target } from '../../../fleet/model.ts';
import { idOf, keyOf, rowsByPlace } from '../../../fleet/place-key.ts';
import { DOWN_AFTER, HEALTH_INTERVAL, HISTORY_DAYS } from '../../../platform/settings/worker.ts';
import type { Reader, Writer } from '../../../platform/store/store.ts';
import { PLACE_KEY, type PlaceKey } from '../../../platform/store/tables/history.ts';
import type { Context } from '../../../tool/context.ts';
import { batches } from '../../../util/lists.ts';
import { DAY_MS } from '../../../util/time.ts';
import { dayOf } from '../history/period.ts';
import { saveSpans } from '../history/spans.ts';
import { addWanChecks } from '../history/wan.ts';
import { advance, type Rules, type Snapshot } from './advance.ts';
import { updateHealthAlerts } from './alerts.ts';
import type { Observation } from './check.ts';
import type { HealthFinding } from './judge.ts';

export interface Recorded {
  target: Target;
  before: Snapshot | undefined;
  next: Snapshot;
}

/** A sweep that was cut short never asked these sites, so nothing is recorded for them. */
const NEVER_ASKED = new Set<string | null>(['interrupted', 'deadline']);

export async function readSnapshots(read: Reader, targets: Target[]) {
  const stored = await rowsByPlace(targets, (ids) =>
    read.selectFrom('site_health').selectAll().where('controller_id', 'in', ids).execute(),
  );
  return (target: Target): Snapshot | undefined => {
    const [row] = stored.get(idOf(target)) ?? [];
    return row && { ...row, finding: JSON.parse(row.finding) as HealthFinding };
  };
}

/** If the store cannot be written, this warns and returns no records. */
export async function recordHealth(
  context: Pick<Context, 'store' | 'settings'>,
  observations: Observation[],
  { byWorker = false } = {},
): Promise<Recorded[]> {
  const { settings } = context;
  const downAfter = byWorker ? settings.get(DOWN_AFTER) : 1;
  const intervalMs = settings.get(HEALTH_INTERVAL) * 1000;
  const store = await context.store();
  let recorded: Recorded[] = [];
  const ids = observations.map(({ target }) => target.controller.id);
  store.writeLaterFor(ids, async (writer) => {
    const rules = { now: Date.now(), maxAgeMs: maxAgeMs('health', settings), downAfter };
    recorded = await record(writer, await worthRecording(writer, observations), rules);
    const alertRules = { now: rules.now, intervalMs, byWorker };
    await updateHealthAlerts(writer, observations, recorded, alertRules);
    await forgetOld(writer, recorded, rules.now, settings.get(HISTORY_DAYS));
  });
  await store.flush();
  if (recorded.some((one) => isFirstOfDay(one, Date.now()))) store.writeLater(forgetExpiredMutes);
  return recorded;
}

async function worthRecording(read: Reader, observations: Observation[]): Promise<Observation[]> {
  const asked = observations.filter(({ finding }) => !NEVER_ASKED.has(finding.reason));
  // A controller may have been removed while it was being asked.
  const existing = new Set<string>();
  for (const ids of batches([...new Set(asked.map(({ target }) => target.controller.id))])) {
    const rows = await read.selectFrom('controllers').select('id').where('id', 'in', ids).execute();
    for (const { id } of rows) existing.add(id);
  }
  const kept = asked.filter(({ target }) => existing.has(target.controller.id));
  // A controller may list a site twice, and one statement cannot update a row twice.
  return [...new Map(kept.map((observation) => [idOf(observation.target), observation])).values()];
}

async function record(writer: Writer, observations: Observation[], rules: Rules) {
  const snapshotOf = await readSnapshots(
    writer,
    observations.map(({ target }) => target),
  );
  const steps = observations.map((observation) => {
    const { target } = observation;
    const before = snapshotOf(target);
    return { target, before, ...advance(before, observation, rules) };
  });
  await saveSnapshots(
    writer,
    steps.map(({ target, next }) => ({ ...keyOf(target), ...next })),
  );
  await saveSpans(
    writer,
    steps.flatMap(({ target, closed }) => (closed ? { ...keyOf(target), ...closed } : [])),
  );
  await addWanChecks(writer, observations, rules.now);
  return steps;
}

export async function saveSnapshots(writer: Writer, snapshots: (PlaceKey & Snapshot)[]) {
  for (const batch of batches(snapshots)) {
    await writer
      .insertInto('site_health')
      .values(batch.map((row) => ({ ...row, finding: JSON.stringify(row.finding) })))
      .onConflict((conflict) =>
        conflict.columns(PLACE_KEY).doUpdateSet((row) => ({
          finding: row.ref('excluded.finding'),
          since: row.ref('excluded.since'),
          checked_at: row.ref('excluded.checked_at'),
          watched_since: row.ref('excluded.watched_since'),
          stale_at: row.ref('excluded.stale_at'),
          doubt: row.ref('excluded.doubt'),
          failures: row.ref('excluded.failures'),
          failing_since: row.ref('excluded.failing_since'),
        })),
      )
      .execute();
  }
}

const isFirstOfDay = ({ before }: Recorded, now: number) =>
  before !== undefined && before.checked_at < dayOf(now);

/** Not part of the health transaction, which could deadlock with a rollout that lifts its mutes. */
function forgetExpiredMutes(writer: Writer) {
  return writer.deleteFrom('mutes').where('expires_at', '<', Date.now()).execute();
}

/** A controller's first check of the day trims its history, with or without a worker. */
async function forgetOld(writer: Writer, recorded: Recorded[], now: number, days: number) {
  const due = recorded.filter((one) => isFirstOfDay(one, now));
  const cutoff = dayOf(now) - days * DAY_MS;
  const limits = [
    ['site_health', 'checked_at', cutoff],
    ['health_spans', 'ended_at', cutoff],
    ['wan_days', 'day', cutoff],
    ['alerts', 'resolved_at', cutoff],
  ] as const;
  for (const ids of batches([...new Set(due.map(({ target }) => target.controller.id))])) {
    for (const [table, column, limit] of limits) {
      await writer
        .deleteFrom(table)
        .where('controller_id', 'in', ids)
        .where(column, '<', limit)
        .execute();
    }
  }
}
