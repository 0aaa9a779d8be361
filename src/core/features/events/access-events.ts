// What a delivery from UniFi Access says. Its time is in no standard format, so only its arrival is known.
import { commandAt, raiseAlerts, resolveAlerts, resolveSubject } from '../../fleet/alerts/raise.ts';
import { LOCAL_CONSOLE, type Target } from '../../fleet/model.ts';
import type { Writer } from '../../platform/store/store.ts';
import { boolean, mac, object, text } from '../../unifi/decode/fields.ts';
import { invalid } from '../../util/errors.ts';
import { MINUTE_MS } from '../../util/time.ts';
import type { IncomingEvent } from './decode.ts';

const LONGEST_TEXT = 1000;
const EMERGENCY = 'access.device.emergency_status';
/** Starts that are this close together are reports of one emergency. */
const SAME_EMERGENCY_MS = MINUTE_MS;

const brief = (value: unknown) => text(value)?.slice(0, LONGEST_TEXT) ?? null;

export function decodeAccessEvent(body: unknown): IncomingEvent {
  const { event, event_object_id, data: given } = object(body);
  if (typeof event !== 'string' || !/^access(\.\w{1,30}){1,3}$/.test(event)) {
    throw invalid(
      'The body is not an event of Access.',
      'It needs an event such as access.door.unlock.',
    );
  }
  const data = object(given);
  const { result, status, mode, value } = object(data.object);
  const emergency =
    text(mode) && `${text(mode) ?? ''} ${boolean(value) === false ? 'ended' : 'started'}`;
  const parts = [
    object(data.location).name,
    result ?? status ?? emergency,
    object(data.actor).name,
  ];
  return {
    source: 'access',
    type: event.toLowerCase(),
    eventId: brief(event_object_id),
    occurredAt: null,
    siteId: null,
    message: brief(parts.flatMap((part) => text(part) ?? []).join(': ')),
    mac: mac(object(data.device).mac),
    data,
    identity: text(event_object_id) && body,
    urgent: event === EMERGENCY,
  };
}

/** An alert reaches people who may not see Access, so it names nobody. */
export async function raiseDoorAlerts(
  writer: Writer,
  { type, data }: IncomingEvent,
  { controller }: Target,
): Promise<void> {
  const place = { controller_id: controller.id, console_id: LOCAL_CONSOLE, site: '' };
  const { mode, value, result } = object(data.object);
  if (type === EMERGENCY) {
    const name = text(mode) ?? 'emergency';
    const subject = `doors/${name}`;
    if (boolean(value) === false) return resolveSubject(writer, subject, place);
    // The delivery that said an earlier one had ended may have been lost.
    const earlier = await writer
      .selectFrom('alerts')
      .select('id')
      .where((alert) => alert.and({ subject, ...place }))
      .where('resolved_at', 'is', null)
      .where('raised_at', '<', Date.now() - SAME_EMERGENCY_MS)
      .execute();
    await resolveAlerts(writer, earlier);
    const command = commandAt('access emergency status', { controller });
    await raiseAlerts(writer, [
      { kind: 'door_emergency', subject, place, summary: `Doors are in ${name} mode`, command },
    ]);
  } else if (type === 'access.door.unlock' && /denied|blocked/i.test(text(result) ?? '')) {
    const summary = `Someone was refused at ${text(object(data.location).name) ?? 'a door'}`;
    const command = commandAt('access log search --result denied', { controller });
    await raiseAlerts(writer, [
      { kind: 'door_refused', subject: 'doors/refused', place, summary, command },
    ]);
  }
}
