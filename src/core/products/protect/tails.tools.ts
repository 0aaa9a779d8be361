// Streams Protect's events as they happen. The API keeps no history.
import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import { titleOf } from '../../fleet/model.ts';
import { warnCaller } from '../../tool/caller.ts';
import type { ConsoleContext } from '../../tool/context.ts';
import { defineTool } from '../../tool/tool.ts';
import { choose } from '../../util/choose.ts';
import { UnifiError } from '../../util/errors.ts';
import { duration, isObject, type JsonObject, timerMs } from '../../util/values.ts';
import { allDevices } from './all-devices.ts';
import { NVR_PATH, onProtect, readObject, standingFor } from './api.ts';
import { eventType } from './event-types.ts';
import { type Message, messagesFrom } from './subscription.ts';

/** For a caller that gets the rows all at once, and so must be answered. */
const GATHERED = { seconds: 10, mostSeconds: 300, mostRows: 1000 };

const tailInputs = {
  device_id: z.string().trim().min(1).optional().describe('Only this device: its name, MAC or id'),
  limit: z.int().positive().optional().describe('Stop after this many'),
  duration_seconds: duration
    .optional()
    .describe(`Stop after this long (default: never, but ${GATHERED.seconds}s over MCP)`),
};

type TailInput = z.output<z.ZodObject<typeof tailInputs>>;

interface Channel {
  path: string;
  /** The field of an item that holds its device's id, or several. */
  deviceField: string;
  /** Fields that every row has, though an item may not. */
  blanks?: JsonObject;
  /** Gives an item the fields that its message left out. */
  complete?: (message: Message) => JsonObject;
  wanted?: (item: JsonObject) => boolean;
}

const EVENTS: Channel = {
  path: '/v1/subscribe/events',
  deviceField: 'device',
  blanks: { type: null, start: null, end: null, smartDetectTypes: null, metadata: null },
};

const EVENTS_REMEMBERED = 5000;

/** An event's update holds only what changed, so it is merged into what came before, by id. */
function eventMerger() {
  const events = new LRUCache<string, JsonObject>({ max: EVENTS_REMEMBERED });
  return ({ type, item }: Message): JsonObject => {
    if (typeof item.id !== 'string') return item;
    const whole = type === 'add' ? item : merged(events.get(item.id), item);
    events.set(item.id, whole);
    return whole;
  };
}

function merged(earlier: unknown, update: JsonObject): JsonObject {
  if (!isObject(earlier)) return update;
  const fields = Object.entries(update).map(([key, value]): [string, unknown] => [
    key,
    isObject(value) ? merged(earlier[key], value) : value,
  ]);
  return { ...earlier, ...Object.fromEntries(fields) };
}

function boundsOf({ limit, duration_seconds }: TailInput, { emit }: ConsoleContext) {
  if (emit) return { most: limit, seconds: duration_seconds };
  const { seconds, mostSeconds, mostRows } = GATHERED;
  if ((duration_seconds ?? 0) > mostSeconds || (limit ?? 0) > mostRows) {
    const message = `One call listens for at most ${mostSeconds} s and ${mostRows} messages.`;
    throw new UnifiError('limit_exceeded', message, {
      hint: 'Call it again, or use the command, which has no limit.',
    });
  }
  return { most: limit ?? mostRows, seconds: duration_seconds ?? seconds };
}

async function tail(channel: Channel, input: TailInput, context: ConsoleContext) {
  const { most, seconds } = boundsOf(input, context);
  const devices = [await readObject(context, NVR_PATH), ...(await allDevices(context))];
  const names = new Map(devices.map(({ id, name }) => [id, name]));
  const naming = { kind: 'Protect device', where: titleOf(context), mac: 'mac' };
  const only = input.device_id && choose(devices, input.device_id, naming).id;

  const rowOf = (message: Message): JsonObject | undefined => {
    const item = channel.complete?.(message) ?? message.item;
    const ids: unknown[] = [item[channel.deviceField]].flat();
    if (item.name && item.id === ids[0]) names.set(item.id, item.name);
    if ((only && !ids.includes(only)) || channel.wanted?.(item) === false) return undefined;
    const known = ids.map((id) => names.get(id)).filter((name) => typeof name === 'string');
    const device_name = known.length > 0 ? known.join(', ') : null;
    return {
      received_at: new Date().toISOString(),
      action: message.type,
      device_name,
      ...channel.blanks,
      ...item,
    };
  };

  const result = { count: 0, data: [] as JsonObject[], gaps: 0 };
  const onGap = (reason: string) => {
    result.gaps++;
    warnCaller(context, `${reason} Reconnecting; what happens meanwhile is not reported.`);
  };
  const timeUp = new AbortController();
  const timer = seconds && setTimeout(() => timeUp.abort(), timerMs(seconds));
  const until = AbortSignal.any([context.signal, timeUp.signal]);
  try {
    for await (const message of messagesFrom(channel.path, context, { until, onGap })) {
      const row = rowOf(message);
      if (!row) continue;
      if (context.emit) context.emit(row);
      else result.data.push(row);
      if (++result.count === most) break;
    }
  } finally {
    clearTimeout(timer);
  }
  return result;
}

export const tailProtectEvents = defineTool({
  ...onProtect,
  name: 'tail_protect_events',
  tier: 'read',
  oneTarget: true,
  description:
    'Listen for Protect events as they happen: motion, people, vehicles, rings and sensors. Past events are not available.',
  tags: ['watch', 'follow', 'subscribe', 'live', 'smart detection', 'doorbell', 'camera'],
  ...standingFor(['GET /v1/subscribe/events']),
  input: {
    ...tailInputs,
    types: z
      .array(eventType)
      .min(1)
      .optional()
      .describe('Only these types or detections, such as ring, motion, sensorOpened, person'),
  },
  run({ types, ...input }, context) {
    const asked = new Set(types?.map((type) => type.toLowerCase()));
    const wanted = ({ type, smartDetectTypes }: JsonObject) =>
      !types || [type, smartDetectTypes].flat().some((one) => asked.has(String(one).toLowerCase()));
    return tail({ ...EVENTS, wanted, complete: eventMerger() }, input, context);
  },
});

export const tailProtectDevices = defineTool({
  ...onProtect,
  name: 'tail_protect_devices',
  tier: 'read',
  oneTarget: true,
  description: 'Listen for Protect devices being added, removed or changed, as it happens.',
  tags: ['watch', 'follow', 'subscribe', 'live', 'updates'],
  ...standingFor(['GET /v1/subscribe/devices']),
  input: tailInputs,
  run: (input, context) =>
    tail({ path: '/v1/subscribe/devices', deviceField: 'id' }, input, context),
});
