// The bodies that webhooks send, each turned into the same kind of event.
import * as z from 'zod';
import { invalid } from '../../util/errors.ts';
import { normaliseMac } from '../../util/identifiers.ts';
import { isObject, type JsonObject, pastMoment } from '../../util/values.ts';

export interface IncomingEvent {
  source: 'generic' | 'network' | 'protect' | 'access';
  /** `category.action`, in lower case. */
  type: string;
  /** The sender's own id for it. */
  eventId: string | null;
  occurredAt: string | null;
  /** The site, in the sender's words. */
  siteId: string | null;
  message: string | null;
  mac: string | null;
  data: JsonObject;
  /**
   * Identifies the event: the same for a repeated delivery, different for a new occurrence. May be
   * absent.
   */
  identity: unknown;
  /** It is stored even past the limit on events in a minute. */
  urgent?: boolean;
}

const LONGEST_TEXT = 1000;
const LONGEST_TYPE = 100;
/** As seconds this is the year 5138, and as milliseconds 1973. */
const FIRST_MILLISECONDS = 1e11;

const text = z
  .union([z.string().min(1), z.number()])
  .transform((value) => String(value).slice(0, LONGEST_TEXT));
const moment = z
  .union(
    [
      z.number().transform((time) => new Date(time < FIRST_MILLISECONDS ? time * 1000 : time)),
      z
        .string()
        .regex(/^\d{4}-/)
        .pipe(pastMoment),
    ],
    'expected an ISO time or an epoch time',
  )
  .pipe(z.date())
  .transform((date) => date.toISOString());
/**
 * The vendor's bodies change between releases, so an invalid field is dropped without failing the
 * event.
 */
const maybe = <T>(schema: z.ZodType<T>) => schema.nullable().catch(null);
const mac = maybe(z.string().transform(normaliseMac));

const generic = z.looseObject({
  event_type: z
    .string()
    .trim()
    .regex(/^[\w-]+(\.[\w-]+)+$/, 'expected category.action'),
  timestamp: moment,
  site_id: text,
  event_id: text.nullish(),
  data: z.looseObject({ mac, message: maybe(text) }),
});

const protectAlarm = z.looseObject({
  timestamp: maybe(moment),
  alarm: z.looseObject({
    name: maybe(text),
    triggers: z
      .array(
        z.looseObject({ key: text, device: mac, eventId: maybe(text), timestamp: maybe(moment) }),
      )
      .min(1),
  }),
});

const networkBatch = z.looseObject({
  events: z
    .array(
      z.looseObject({
        id: text,
        alert_id: maybe(text),
        alert_key: maybe(text),
        scope: maybe(z.looseObject({ site_id: maybe(text) })),
      }),
    )
    .min(1),
});

const networkAlarm = z.looseObject({
  name: text,
  message: maybe(text),
  parameters: maybe(
    z.looseObject({ UNIFIclientMac: mac, UNIFIdeviceMac: mac, UNIFIutcTime: maybe(moment) }),
  ),
});

export function decodeEvents(body: unknown): IncomingEvent[] {
  if (isObject(body)) {
    if ('event_type' in body) return [fromGeneric(body)];
    if ('alarm' in body) return fromProtect(body);
    if ('events' in body) return fromNetworkBatch(body);
    if ('name' in body && ('alarm_id' in body || 'app' in body)) return [fromNetworkAlarm(body)];
  }
  throw invalid(
    'The body is not an event that unifi recognises.',
    "Send Alarm Manager's own content, or an object with event_type, timestamp, site_id and data.",
  );
}

function fromGeneric(body: JsonObject): IncomingEvent {
  const { event_type, timestamp, site_id, event_id, data } = parse(generic, body);
  return {
    source: 'generic',
    type: event_type.toLowerCase().slice(0, LONGEST_TYPE),
    eventId: event_id ?? null,
    occurredAt: timestamp,
    siteId: site_id,
    message: data.message,
    mac: data.mac,
    data: body.data as JsonObject,
    identity: event_id,
  };
}

function fromProtect(body: JsonObject): IncomingEvent[] {
  const { timestamp, alarm } = parse(protectAlarm, body);
  // A picture would soon fill the store.
  const { thumbnail, ...data } = body.alarm as JsonObject;
  return alarm.triggers.map((trigger) => ({
    source: 'protect',
    type: typeOf('protect', trigger.key),
    eventId: trigger.eventId,
    occurredAt: trigger.timestamp ?? timestamp,
    siteId: null,
    message: alarm.name,
    mac: trigger.device,
    data,
    // One detection can set off several alarms, and a test alarm may repeat its id.
    identity: (trigger.eventId ?? timestamp) && [alarm.name, trigger, timestamp],
  }));
}

function fromNetworkBatch(body: JsonObject): IncomingEvent[] {
  return parse(networkBatch, body).events.map((event) => ({
    source: 'network',
    type: typeOf('network', event.id.replace(/^event\./, '')),
    eventId: event.alert_id,
    occurredAt: null,
    siteId: event.scope?.site_id ?? null,
    message: event.alert_key,
    mac: null,
    data: event,
    identity: event.alert_id,
  }));
}

function fromNetworkAlarm(body: JsonObject): IncomingEvent {
  const { name, message, parameters } = parse(networkAlarm, body);
  const occurredAt = parameters?.UNIFIutcTime ?? null;
  return {
    source: 'network',
    type: typeOf('network', name),
    eventId: null,
    occurredAt,
    siteId: null,
    message,
    mac: parameters?.UNIFIclientMac ?? parameters?.UNIFIdeviceMac ?? null,
    data: body,
    // Nothing says whether `alarm_id` names the occurrence or the rule, so it alone is no identity.
    identity: occurredAt && body,
  };
}

function typeOf(category: string, words: string): string {
  const action =
    words
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join('_') ?? 'alarm';
  return `${category}.${action}`.slice(0, LONGEST_TYPE);
}

function parse<T>(schema: z.ZodType<T>, body: JsonObject): T {
  const parsed = schema.safeParse(body);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw invalid(
    `${issue?.path.join('.') ?? 'The body'}: ${issue?.message ?? 'invalid'}.`,
    'Correct that field.',
  );
}
