// A message as it waits, and as much of it as its channel may be told when its turn comes.
import { carries } from '../../fleet/labels.ts';
import type { Store } from '../../platform/store/store.ts';
import type { AlertRow } from '../../platform/store/tables/alerts.ts';
import { batches } from '../../util/lists.ts';
import type { Labels } from '../../util/values.ts';
import type { AlertChannel } from './channels/stored.ts';
import type { AlertMessage } from './message.ts';
import type { AlertPlaces } from './places.ts';
import { composeMessage } from './wording.ts';

/** The ids of every alert that a message names or counts. */
interface Coverage {
  alerts: string[];
  open: string[];
  /** Their places all carried these when the channel was told of them. */
  labels: Labels;
}

/** The added fields are never sent. */
export interface WaitingMessage extends AlertMessage {
  covers?: Coverage;
  /** Digests of the recipients who have the mail, while it is retried for others. */
  served?: string[];
}

/**
 * The channel's labels, or a site's, may have changed since the channel was told of an alert or the
 * message was written. Undefined if nothing is left to say.
 */
export async function withinLabels(
  store: Store,
  places: AlertPlaces,
  channel: AlertChannel,
  message: AlertMessage,
  covers: Coverage | undefined,
): Promise<AlertMessage | undefined> {
  const { id, created_at, incident_id, status, kind } = message;
  // It holds nothing but the incident's id.
  const isBare = channel.type === 'pagerduty' && status === 'resolved';
  if (isBare && !covers) return message;
  const all = covers ?? { alerts: message.alerts.map((one) => one.id), open: [], labels: {} };
  const wasWithin = carries(all.labels, channel.labels);
  const ids = [...new Set([...all.alerts, ...all.open])];
  const rows = await readAlerts(store, ids);
  const mayKnow = (alertId: string) => {
    const row = rows.get(alertId);
    // A place that has been removed has no labels any more.
    return row && places.exists(row) ? places.isWithin(row, channel.labels) : wasWithin;
  };
  if (wasWithin && ids.every(mayKnow)) return message;
  if (status === 'firing') {
    const untold = all.alerts.filter((alertId) => !mayKnow(alertId));
    await forgetNotices(store, channel, untold);
  }

  const written = new Map(message.alerts.map((alert) => [alert.id, alert]));
  const show = (alertId: string) => {
    const row = rows.get(alertId);
    return written.get(alertId) ?? (row ? places.show(row) : []);
  };
  const alerts = all.alerts.filter(mayKnow).flatMap(show);
  const open = all.open.filter(mayKnow).flatMap(show);
  if (alerts.length === 0 && !isBare) return undefined;
  return { ...composeMessage({ incident_id, status, kind, alerts, open }), id, created_at };
}

async function readAlerts({ read }: Store, ids: string[]): Promise<Map<string, AlertRow>> {
  const rows: AlertRow[] = [];
  for (const batch of batches(ids)) {
    rows.push(...(await read.selectFrom('alerts').selectAll().where('id', 'in', batch).execute()));
  }
  return new Map(rows.map((row) => [row.id, row]));
}

/** If the channel is widened again, these are news to it. */
async function forgetNotices(store: Store, channel: AlertChannel, alertIds: string[]) {
  for (const ids of batches(alertIds)) {
    await store.write((writer) =>
      writer
        .deleteFrom('alert_notices')
        .where('channel_id', '=', channel.id)
        .where('alert_id', 'in', ids)
        .execute(),
    );
  }
}
