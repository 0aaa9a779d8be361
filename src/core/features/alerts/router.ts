// Turns queued alerts into messages in the outbox. One `write` empties the queue and fills the
// outbox, so a killed worker loses nothing and two workers never route the same alert.
import { ONE_ROUND, specOfKind } from '../../fleet/alerts/kinds.ts';
import { HEALTH_INTERVAL } from '../../platform/settings/worker.ts';
import type { Reader, Writer } from '../../platform/store/store.ts';
import type { AlertRow, AlertTables } from '../../platform/store/tables/alerts.ts';
import type { Context } from '../../tool/context.ts';
import { batches, groupBy } from '../../util/lists.ts';
import { mutedAlerts, nothingAnswers } from '../monitoring/health/alerts.ts';
import { readMutes } from '../monitoring/health/mutes.ts';
import { updateBriefings } from './briefings-store.ts';
import { AlertPlaces } from './places.ts';

export type RouterContext = Pick<Context, 'settings' | 'store' | 'fleet'>;

type QueueRow = AlertTables['alert_queue'];
type Queued = AlertRow & { queue_id: string };

/** With fewer, all being down at once says little about our own connection. */
const LEAST_CONTROLLERS_FOR_CUT_OFF = 3;

export async function routeAlerts(context: RouterContext): Promise<void> {
  const store = await context.store();
  const intervalMs = context.settings.get(HEALTH_INTERVAL) * 1000;
  // Nearly every poll finds nothing, so the first reads take no write lock.
  const due = await dueGroups(store.read, intervalMs);
  if (due.length === 0 && !(await isReminderDue(store.read))) return;
  const places = new AlertPlaces(await context.fleet());
  const mutesOf = await readMutes(context);

  await store.write(async (writer) => {
    const mutedOf = (alerts: AlertRow[]) =>
      mutedAlerts(writer, alerts, (alert) => places.find(alert), mutesOf);
    const groups = await dueGroups(writer, intervalMs);
    const recheckAt = Date.now() + Math.round(intervalMs);

    const queued = await readQueued(writer, groups, 'raised');
    const muted = await mutedOf(queued);
    const isHeld = (alert: AlertRow) => muted.has(alert.id) && alert.resolved_at === null;
    await dequeue(writer, queued, isHeld, recheckAt);
    const raised = queued.filter((alert) => !muted.has(alert.id) && !places.isUnwatched(alert));
    const cutOff =
      raised.some(({ kind }) => kind === 'down') &&
      places.controllerCount >= LEAST_CONTROLLERS_FOR_CUT_OFF &&
      (await nothingAnswers(writer));

    // A recovery must not overtake its own alert.
    const ended = await readQueued(writer, groups, 'resolved');
    const unannounced = await awaitingAnnouncement(writer);
    await dequeue(writer, ended, ({ id }) => unannounced.has(id), Date.now());
    const resolved = ended.filter(({ id }) => !unannounced.has(id));

    const remindersDue = await isReminderDue(writer);
    const open = remindersDue ? await readOpen(writer) : [];
    const silenced = await mutedOf(open);
    const audible = new Map(open.filter(({ id }) => !silenced.has(id)).map((one) => [one.id, one]));
    const byKind = groupBy(raised, ({ kind }) => kind);

    await updateBriefings(writer, places, (briefing) => {
      briefing.resolve(resolved.filter(({ kind }) => specOfKind(kind).eachIsNews));
      for (const [kind, alerts] of byKind)
        briefing.announce(kind, alerts, cutOff && kind === 'down');
      briefing.resolve(resolved);
      if (remindersDue) briefing.remind(audible);
    });
  });
}

/** The kinds whose oldest alert, or oldest recovery, has waited long enough for others. */
async function dueGroups(read: Reader, intervalMs: number) {
  const groups = await read
    .selectFrom('alert_queue')
    .select((row) => ['kind', 'event', row.fn.min<number>('queued_at').as('oldest')])
    .groupBy(['kind', 'event'])
    .execute();
  return groups.filter(({ kind, event, oldest }) => {
    const { groupIntervals } = specOfKind(kind);
    const intervals = event === 'raised' ? groupIntervals : Math.min(groupIntervals, ONE_ROUND);
    return oldest + intervals * intervalMs <= Date.now();
  });
}

async function readQueued(
  read: Reader,
  groups: Pick<QueueRow, 'kind' | 'event'>[],
  event: QueueRow['event'],
): Promise<Queued[]> {
  const kinds = groups.filter((group) => group.event === event).map(({ kind }) => kind);
  if (kinds.length === 0) return [];
  return read
    .selectFrom('alert_queue')
    .innerJoin('alerts', 'alerts.id', 'alert_queue.alert_id')
    .selectAll('alerts')
    .select('alert_queue.id as queue_id')
    .where('alert_queue.kind', 'in', kinds)
    .where('event', '=', event)
    .where('queued_at', '<=', Date.now())
    .orderBy('since')
    .execute();
}

/** Rows are named one by one, since others may have been queued after they were read. */
async function dequeue(
  writer: Writer,
  rows: Queued[],
  stays: (alert: AlertRow) => boolean,
  queued_at: number,
) {
  const idsOf = (staying: boolean) =>
    batches(rows.filter((row) => stays(row) === staying).map(({ queue_id }) => queue_id));
  for (const ids of idsOf(false)) {
    await writer.deleteFrom('alert_queue').where('id', 'in', ids).execute();
  }
  for (const ids of idsOf(true)) {
    await writer.updateTable('alert_queue').set({ queued_at }).where('id', 'in', ids).execute();
  }
}

async function awaitingAnnouncement(read: Reader): Promise<Set<string>> {
  const query = read.selectFrom('alert_queue').select('alert_id').where('event', '=', 'raised');
  return new Set((await query.execute()).map(({ alert_id }) => alert_id));
}

function readOpen(read: Reader): Promise<AlertRow[]> {
  return read.selectFrom('alerts').selectAll().where('resolved_at', 'is', null).execute();
}

async function isReminderDue(read: Reader): Promise<boolean> {
  const due = await read
    .selectFrom('alert_channels')
    .innerJoin('alert_notices', 'channel_id', 'alert_channels.id')
    .select('alert_id')
    .where('repeat_ms', 'is not', null)
    .where((row) => row(row('notified_at', '+', row.ref('repeat_ms').$notNull()), '<=', Date.now()))
    .limit(1)
    .executeTakeFirst();
  return due !== undefined;
}
