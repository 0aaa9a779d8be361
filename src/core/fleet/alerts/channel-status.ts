// Whether alerts are getting through, for the tools that must say when they are not.
import type { Reader } from '../../platform/store/store.ts';
import type { Labels } from '../../util/values.ts';
import { carries } from '../labels.ts';

/** How many messages wait for each channel, by its id. */
export async function waitingByChannel(read: Reader): Promise<Map<string, number>> {
  const rows = await read
    .selectFrom('alert_outbox')
    .select((row) => ['channel_id', row.fn.countAll<number>().as('waiting')])
    .groupBy('channel_id')
    .execute();
  return new Map(rows.map(({ channel_id, waiting }) => [channel_id, waiting]));
}

/** A caller that is limited by label sees only the channels that lie within its labels. */
export async function failingChannels(read: Reader, scope: Labels) {
  const failing = await read
    .selectFrom('alert_channels')
    .selectAll()
    .where('failing_since', 'is not', null)
    .orderBy('name')
    .execute();
  if (failing.length === 0) return [];
  const waiting = await waitingByChannel(read);
  return failing
    .filter(({ labels }) => carries(JSON.parse(labels) as Labels, scope))
    .map(({ id, name, type, failing_since, last_error }) => ({
      name,
      type,
      failing_since: new Date(failing_since ?? 0).toISOString(),
      last_error,
      waiting: waiting.get(id) ?? 0,
    }));
}
