// Listing, reading, patching, creating and deleting, from one table.
import { randomBytes } from 'node:crypto';
import { fieldsOf, found, json } from '../../server/messages.ts';
import type { Console } from '../../state/types.ts';
import { demand, NO_CONTENT, type Routes } from './api.ts';
import { estateOf, type Fields, type Kind, type Thing } from './estate.ts';
import { SIREN } from './factory-settings.ts';
import { announce } from './subscriptions.ts';

/** The fields that a request may have. A kind with none is read-only. */
const WRITABLE: Record<Kind, string> = {
  cameras:
    'name osdSettings ledSettings lcdMessage micVolume videoMode hdrType smartDetectSettings',
  lights: 'name isLightForceEnabled lightModeSettings lightDeviceSettings',
  sensors:
    'name lightSettings humiditySettings temperatureSettings motionSettings glassBreakSettings ' +
    'scheduleMode armProfileIds hasCustomSensitivityWhenArmed alarmSettings',
  sirens: 'name volume ledSettings',
  fobs: 'name',
  relays: 'name ledSettings',
  speakers: 'name volume micVolume isMicEnabled',
  bridges: 'name',
  'link-stations': 'name',
  'alarm-hubs': 'name',
  chimes: 'name cameraIds ringSettings',
  viewers: 'name liveview',
  liveviews: 'id modelKey name isDefault isGlobal owner layout slots',
  'arm-profiles': 'name automations schedules recordEverything activationDelay',
  users: '',
  'ulp-users': '',
};

export const newId = () => randomBytes(12).toString('hex');

/** As they are now: a siren's time and a doorbell's message may have run out. */
function thingsOf(console: Console, kind: Kind): Thing[] {
  const things = estateOf(console).things[kind];
  for (const thing of things) {
    const { activatedAt, duration } = fieldsOf(thing.sirenStatus ?? {});
    const { resetAt } = fieldsOf(thing.lcdMessage ?? {});
    if (activatedAt && Number(activatedAt) + Number(duration) < Date.now()) {
      thing.sirenStatus = SIREN.sirenStatus;
    }
    if (resetAt && Number(resetAt) < Date.now()) thing.lcdMessage = {};
  }
  return things;
}

export function thingOf(console: Console, kind: Kind, id: unknown): Thing {
  const thing = thingsOf(console, kind).find((one) => one.id === id);
  return found(thing, `Entity in ${kind}`);
}

/** Changes a thing and, if it is a device, tells subscribers. */
export function change(console: Console, thing: Thing, fields: Fields): Thing {
  Object.assign(thing, merged(thing, fields));
  const { id, modelKey, mac } = thing;
  const changed = Object.fromEntries(Object.keys(fields).map((key) => [key, thing[key]]));
  if (mac) announce(console, 'devices', { type: 'update', item: { id, modelKey, ...changed } });
  return thing;
}

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function merged(old: unknown, given: unknown, name = ''): unknown {
  if (name === 'lcdMessage') return messageShown(fieldsOf(given));
  if (!isFields(old) || !isFields(given)) return given;
  const inner = Object.entries(given).map(([key, value]) => [key, merged(old[key], value, key)]);
  return { ...old, ...Object.fromEntries(inner) };
}

/** A doorbell's message is replaced whole, and one whose time has passed clears it. */
function messageShown({ resetAt = Date.now() + 60_000, ...message }: Fields): Fields {
  demand(message.type, 'lcdMessage must have a type');
  return resetAt !== null && Number(resetAt) < Date.now() ? {} : { ...message, resetAt };
}

function accepted(kind: Kind, body: unknown, { whole }: { whole: boolean }): Fields {
  const [fields, writable] = [fieldsOf(body), WRITABLE[kind].split(' ')];
  for (const key of Object.keys(fields)) demand(writable.includes(key), `${key} is not allowed`);
  for (const key of writable) demand(!whole || key in fields, `${key} is required`);
  return fields;
}

function routesOf(kind: Kind): Routes {
  const list: Routes[number] = {
    on: `GET /v1/${kind}`,
    handle: ({ console }) => json(thingsOf(console, kind)),
  };
  const get: Routes[number] = {
    on: `GET /v1/${kind}/{id}`,
    handle: ({ console, param }) => json(thingOf(console, kind, param('id'))),
  };
  const patch: Routes[number] = {
    on: `PATCH /v1/${kind}/{id}`,
    handle({ console, param, body }) {
      const thing = thingOf(console, kind, param('id'));
      const fields = accepted(kind, body, { whole: kind === 'liveviews' });
      demand((fields.id ?? thing.id) === thing.id, 'id cannot be changed');
      return json(change(console, thing, fields));
    },
  };
  return [list, ...(kind === 'arm-profiles' ? [] : [get]), ...(WRITABLE[kind] ? [patch] : [])];
}

function create(console: Console, kind: Kind, body: unknown, own: Fields = {}): Thing {
  const thing = { ...accepted(kind, body, { whole: true }), ...own, id: newId() };
  estateOf(console).things[kind].push(thing);
  return thing;
}

export const thingRoutes: Routes = [
  ...(Object.keys(WRITABLE) as Kind[]).flatMap(routesOf),
  {
    on: 'GET /v1/meta/info',
    handle: ({ console }) => json({ applicationVersion: estateOf(console).version }),
  },
  { on: 'GET /v1/nvrs', handle: ({ console }) => json(estateOf(console).nvr) },
  {
    on: 'POST /v1/liveviews',
    handle: ({ console, body }) => json(create(console, 'liveviews', body)),
  },
  {
    on: 'POST /v1/arm-profiles',
    handle({ console, body }) {
      const own = { creator: null, createdAt: Date.now(), updatedAt: Date.now() };
      return json(create(console, 'arm-profiles', body, own), 201);
    },
  },
  {
    on: 'DELETE /v1/arm-profiles/{id}',
    handle({ console, param }) {
      const { things, nvr } = estateOf(console);
      const doomed = thingOf(console, 'arm-profiles', param('id'));
      things['arm-profiles'] = things['arm-profiles'].filter((one) => one !== doomed);
      if (nvr.armMode.armProfileId === doomed.id) nvr.armMode.armProfileId = null;
      return NO_CONTENT;
    },
  },
];
