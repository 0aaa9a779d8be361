// What devices and the alarm can be told to do.
import { createHash } from 'node:crypto';
import { fieldsOf, found, json, type Reply } from '../../server/messages.ts';
import type { Call } from '../../server/router.ts';
import type { ConsoleContext } from '../context.ts';
import { demand, NO_CONTENT, type Routes } from './api.ts';
import { estateOf, type Fields, type Kind, type Thing } from './estate.ts';
import { SIREN } from './factory-settings.ts';
import { change, newId, thingOf } from './things.ts';

type Request = Call & ConsoleContext;

/** A request to a device, which must be connected. */
export function toDevice(
  method: 'GET' | 'POST',
  kind: Kind,
  below: string,
  handle: (device: Thing, request: Request) => Reply,
): Routes[number] {
  return {
    on: `${method} /v1/${kind}/{id}/${below}`,
    handle(request) {
      const device = thingOf(request.console, kind, request.param('id'));
      demand(device.state === 'CONNECTED', 'The device is offline', 503);
      return handle(device, request);
    },
  };
}

/** A command with no reply. `effect` gives the device's fields that it changes, if any. */
export function command(
  kind: Kind,
  below: string,
  effect?: (device: Thing, body: Fields, param: Request['param']) => Fields | undefined,
) {
  return toDevice('POST', kind, below, (device, { console, body, param }) => {
    const fields = effect?.(device, fieldsOf(body ?? {}), param);
    if (fields) change(console, device, fields);
    return NO_CONTENT;
  });
}

const flipped = (state: unknown) => (state === 'on' ? 'off' : 'on');

function setArmMode({ console }: Request, armMode: Fields): Reply {
  change(console, estateOf(console).nvr, { armMode });
  return NO_CONTENT;
}

export const actionRoutes: Routes = [
  command('sirens', 'play', (_, { duration = 5 }) => ({
    sirenStatus: { isActive: true, activatedAt: Date.now(), duration: Number(duration) * 1000 },
  })),
  command('sirens', 'stop', () => ({ sirenStatus: SIREN.sirenStatus })),
  command('sirens', 'test-sound'),
  command('speakers', 'test-sound'),
  command('relays', 'outputs/{output}/activate', (relay, { state, pulseDuration }, param) => {
    const outputs = structuredClone(relay.outputs) as Fields[];
    const output = found(outputs[Number(param('output'))], 'Output');
    output.state = pulseDuration ? 'off' : (state ?? flipped(output.state));
    return { outputs };
  }),
  command('alarm-hubs', 'outputs/{output}/trigger', (hub, { enable, duration }, param) => {
    const { output } = hub.alarmHub as { output: Record<string, Fields> };
    const { active } = found(output[param('output')], 'Output');
    const on = Boolean(enable ?? active === 'off') && !duration;
    return { alarmHub: { output: { [param('output')]: { active: on ? 'on' : 'off' } } } };
  }),
  { on: 'POST /v1/alarm-manager/webhook/{id}', handle: () => NO_CONTENT },
  {
    on: 'PATCH /v1/arm-profiles/settings',
    handle(request) {
      const { id } = thingOf(request.console, 'arm-profiles', fieldsOf(request.body).armProfileId);
      return setArmMode(request, { armProfileId: id });
    },
  },
  {
    on: 'POST /v1/arm-profiles/enable',
    handle(request) {
      const { armProfileId } = estateOf(request.console).nvr.armMode;
      demand(armProfileId, 'No arm profile is selected');
      return setArmMode(request, { status: 'armed', armedAt: Date.now() });
    },
  },
  {
    on: 'POST /v1/arm-profiles/disable',
    handle: (request) => setArmMode(request, { status: 'disabled', armedAt: null }),
  },
  {
    on: 'GET /v1/files/animations',
    handle: ({ console }) => json(estateOf(console).files),
  },
  {
    on: 'POST /v1/files/animations',
    handle({ console, bytes }) {
      const part = /name="file"; filename="(.*?(\.\w+))"\r\nContent-Type: (image|audio)\//;
      const [, originalName, extension] = part.exec(bytes.toString()) ?? [];
      demand(extension, 'A file is required');
      const name = newId() + extension;
      const file = { name, type: 'animations', originalName, path: `/data/animations/${name}` };
      const content = bytes.subarray(bytes.indexOf('\r\n\r\n') + 4, bytes.lastIndexOf('\r\n--'));
      const { files, fileHashes } = estateOf(console);
      files.push(file);
      fileHashes[name] = createHash('sha256').update(content).digest('hex');
      return json(file);
    },
  },
];
