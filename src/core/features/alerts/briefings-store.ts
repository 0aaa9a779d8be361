// Loads what each channel has been told, and saves what it is to be told next.
import type { Writer } from '../../platform/store/store.ts';
import { batches, groupBy } from '../../util/lists.ts';
import { Briefing, type Notice } from './briefing.ts';
import { readChannels } from './channels/stored.ts';
import type { AlertPlaces } from './places.ts';

/** Runs `work` on every channel's briefing, and puts the resulting messages in the outbox. */
export async function updateBriefings(
  writer: Writer,
  places: AlertPlaces,
  work: (briefing: Briefing) => void,
): Promise<void> {
  const rows = await writer.selectFrom('alert_notices').selectAll().execute();
  const byChannel = groupBy(rows, ({ channel_id }) => channel_id);
  for (const channel of await readChannels(writer)) {
    const before = new Map(
      byChannel.get(channel.id)?.map(({ alert_id, incident_id, notified_at, item }) => {
        const notice: Notice = { ...(JSON.parse(item) as Notice), incident_id, notified_at };
        return [alert_id, notice];
      }),
    );
    const briefing = new Briefing(channel, before, places);
    work(briefing);
    await saveNotices(writer, briefing, before);
    await saveMessages(writer, briefing);
  }
}

async function saveNotices(writer: Writer, briefing: Briefing, before: Map<string, Notice>) {
  const { notices } = briefing;
  const channel_id = briefing.channel.id;
  for (const ids of batches(
    [...before.keys()].filter((id) => before.get(id) !== notices.get(id)),
  )) {
    await writer
      .deleteFrom('alert_notices')
      .where('channel_id', '=', channel_id)
      .where('alert_id', 'in', ids)
      .execute();
  }
  const rows = [...notices]
    .filter(([id, notice]) => before.get(id) !== notice)
    .map(([alert_id, { incident_id, notified_at, ...item }]) => {
      return { channel_id, alert_id, incident_id, notified_at, item: JSON.stringify(item) };
    });
  for (const batch of batches(rows)) {
    await writer.insertInto('alert_notices').values(batch).execute();
  }
}

async function saveMessages(writer: Writer, { channel, messages }: Briefing) {
  if (messages.length === 0) return;
  const last = await writer
    .selectFrom('alert_outbox')
    .select('position')
    .where('channel_id', '=', channel.id)
    .orderBy('position', 'desc')
    .limit(1)
    .executeTakeFirst();
  const rows = messages.map((message, index) => ({
    id: message.id,
    channel_id: channel.id,
    incident_id: message.incident_id,
    position: (last?.position ?? 0) + index + 1,
    message: JSON.stringify(message),
    rejections: 0,
  }));
  for (const batch of batches(rows))
    await writer.insertInto('alert_outbox').values(batch).execute();
}
