// Stores a delivery's events. The store is shared, so it finds duplicates and floods across replicas.
import { hash } from 'node:crypto';
import { cacheService } from '../../fleet/cache/service.ts';
import { Fleet } from '../../fleet/fleet.ts';
import { saveAnchor } from '../../fleet/rows.ts';
import { redisService } from '../../platform/redis/service.ts';
import type { Runtime } from '../../platform/runtime.ts';
import { EVENT_RETENTION, EVENTS_PER_MINUTE, MAX_EVENTS } from '../../platform/settings/events.ts';
import type { Settings } from '../../platform/settings/settings.ts';
import { storeService } from '../../platform/store/service.ts';
import type { Writer } from '../../platform/store/store.ts';
import { UnifiError } from '../../util/errors.ts';
import { redact } from '../../util/redact.ts';
import { raiseDoorAlerts } from './access-events.ts';
import type { IncomingEvent } from './decode.ts';
import { type Address, placeEvent, type Placement } from './place.ts';
import { type Content, idAt } from './stored.ts';

const CHANNEL = 'unifi:webhooks:v1:events';
const MOST_DATA_BYTES = 16_384;

interface Arrival extends Placement {
  event: IncomingEvent;
  content: Content;
}

export async function receiveEvents(runtime: Runtime, events: IncomingEvent[], address: Address) {
  const { settings } = runtime;
  const most = settings.get(EVENTS_PER_MINUTE);
  if (events.length > most) {
    throw new UnifiError('limit_exceeded', `A delivery may hold at most ${most} events.`, {
      hint: `Send fewer, or raise ${EVENTS_PER_MINUTE.name}.`,
    });
  }
  const fleet = await Fleet.open(runtime, {}, { signal: AbortSignal.abort(), mayWrite: false });
  const arrivals = events.map((event): Arrival => ({
    event,
    content: contentOf(event),
    ...placeEvent(fleet, address, event.siteId),
  }));

  const store = await runtime.use(storeService);
  const fresh = await store.write(async (writer) => {
    const stored = [];
    for (const arrival of arrivals) if (await save(writer, arrival, most)) stored.push(arrival);
    for (const { event, target } of stored) {
      if (event.source === 'access' && target) await raiseDoorAlerts(writer, event, target);
    }
    if (stored.length > 0) await prune(writer, settings);
    return stored;
  });
  await announce(runtime, fresh);
  return { stored: fresh.length, duplicates: arrivals.length - fresh.length };
}

function contentOf({
  source,
  eventId,
  occurredAt,
  siteId,
  message,
  mac,
  data,
}: IncomingEvent): Content {
  const fits = Buffer.byteLength(JSON.stringify(data)) <= MOST_DATA_BYTES;
  return redact({
    source,
    event_id: eventId,
    occurred_at: occurredAt,
    site_id: siteId,
    message,
    mac,
    data: fits ? data : { truncated: true },
  });
}

/** False for a duplicate. */
async function save(writer: Writer, arrival: Arrival, perMinute: number) {
  const { event, content, target, ambiguous } = arrival;
  const place = {
    controller_id: target?.controller.id ?? null,
    console_id: target?.console?.id ?? null,
    site: target?.site?.shortName ?? null,
  };
  const sender = digestOf([place, target?.site ? null : event.siteId]);
  const events = writer.selectFrom('events');
  // An id is unique only within the site that gave it. Where the site could be any of several, the
  // content must match too.
  const inController = digestOf([event.source, event.siteId, place.controller_id, event.identity]);
  const fingerprint = event.identity
    ? digestOf([inController, sender, ambiguous ? content : null])
    : null;
  const repeats = events
    .select('id')
    // Events that 0.1.0 stored have the shorter fingerprint.
    .where('fingerprint', 'in', [fingerprint, inController])
    .where('sender', '=', sender);
  if (fingerprint && (await repeats.executeTakeFirst())) return false;

  const now = Date.now();
  const recent = events
    .select('id')
    .where('sender', '=', sender)
    .where('id', '>', idAt(now - 60_000));
  if (!event.urgent && (await recent.execute()).length >= perMinute) {
    throw new UnifiError(
      'rate_limited',
      `This site has sent ${perMinute} events within a minute.`,
      {
        hint: `Narrow the alarm, or raise ${EVENTS_PER_MINUTE.name}.`,
      },
    );
  }

  const newest = await events.select('id').orderBy('id', 'desc').limit(1).executeTakeFirst();
  const id = Math.max(idAt(now), (newest?.id ?? 0) + 1);
  if (target?.controller.registered === false) await saveAnchor(writer, target.controller);
  await writer
    .insertInto('events')
    .values({
      id,
      fingerprint,
      sender,
      ...place,
      type: event.type,
      content: JSON.stringify(content),
    })
    .execute();
  return true;
}

async function prune(writer: Writer, settings: Settings): Promise<void> {
  const surplus = await writer
    .selectFrom('events')
    .select('id')
    .orderBy('id', 'desc')
    .offset(settings.get(MAX_EVENTS))
    .limit(1)
    .executeTakeFirst();
  const expired = idAt(Date.now() - settings.get(EVENT_RETENTION) * 1000);
  await writer
    .deleteFrom('events')
    .where('id', '<=', Math.max(expired, surplus?.id ?? 0))
    .execute();
}

async function announce(runtime: Runtime, arrivals: Arrival[]): Promise<void> {
  const redis = await runtime.use(redisService);
  if (!redis) return;
  const cache = await runtime.use(cacheService);
  for (const { target } of arrivals) if (target) await cache?.clear(target);
  await Promise.all(
    arrivals.map(({ event, content: { occurred_at, ...content }, target }) =>
      redis.publish(CHANNEL, {
        event_type: event.type,
        timestamp: occurred_at ?? new Date().toISOString(),
        controller: target?.controller.name ?? null,
        ...content,
      }),
    ),
  );
}

function digestOf(value: unknown): string {
  return hash('sha256', JSON.stringify(value));
}
