// Resolves the alerts that nothing else would, and deletes old ones.
import { resolveAlerts } from '../../fleet/alerts/raise.ts';
import { ALERT_HISTORY_DAYS } from '../../platform/settings/alerts.ts';
import { DAY_MS } from '../../util/time.ts';
import { AlertPlaces } from './places.ts';
import type { RouterContext } from './router.ts';

export async function tidyAlerts({ settings, ...context }: RouterContext): Promise<void> {
  const store = await context.store();
  const now = Date.now();
  const open = await store.read
    .selectFrom('alerts')
    .select(['id', 'controller_id', 'expires_at'])
    .where('resolved_at', 'is', null)
    .execute();
  // Read after the alerts, so that a controller added meanwhile is not taken for a removed one.
  const places = new AlertPlaces(await context.fleet());
  const over = open.filter((one) => (one.expires_at ?? Infinity) <= now || places.isUnwatched(one));
  if (over.length > 0) await store.write((writer) => resolveAlerts(writer, over));

  const old = await store.read
    .selectFrom('alerts')
    .select('id')
    .where('resolved_at', '<', now - settings.get(ALERT_HISTORY_DAYS) * DAY_MS)
    .where('id', 'not in', (query) => query.selectFrom('alert_queue').select('alert_id'))
    .limit(500)
    .execute();
  const ids = old.map(({ id }) => id);
  if (ids.length === 0) return;
  await store.writeUnlocked((writer) =>
    writer.deleteFrom('alerts').where('id', 'in', ids).execute(),
  );
}
