// What a delivery from UniFi Access says. Its time is in no standard format, so only its arrival is known.
import { boolean, mac, object, text } from '../../unifi/decode/fields.ts';
import { invalid } from '../../util/errors.ts';
import type { IncomingEvent } from './decode.ts';

const LONGEST_TEXT = 1000;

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
  };
}
