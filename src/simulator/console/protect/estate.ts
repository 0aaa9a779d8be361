// What a console's Protect holds: a few cameras, and one of everything else.
import type { Random } from '../../state/random.ts';
import { slot } from '../../state/slot.ts';
import type { Console } from '../../state/types.ts';
import { CAMERA, FOB, HUB, LIGHT, RELAY, SENSOR, SIREN, SPEAKER } from './factory-settings.ts';

export type Fields = Record<string, unknown>;
export type Thing = Fields & { id: string };

const noneOf = <Value>(): Record<string, Value> => ({});

export const estateOf = slot('protect', (console: Console, random) => {
  const things = seedThings(random, console.createdAt);
  return {
    version: '7.2.84',
    /** By the path of their list. */
    things,
    nvr: {
      ...identity(random, 'nvr', console.displayName, 'UNVR'),
      doorbellSettings: { defaultMessageText: 'WELCOME', defaultMessageResetTimeoutMs: 60_000 },
      armMode: {
        status: 'disabled',
        armProfileId: things['arm-profiles'][0]?.id ?? null,
        armedAt: null as number | null,
        willBeArmedAt: null,
        breachDetectedAt: null,
        breachEventCount: 0,
        breachTriggerEventId: null,
        breachEventId: null,
      },
    },
    /** The addresses of each camera's streams, by its id and then by quality. */
    streams: noneOf<Record<string, string>>(),
    files: [] as Fields[],
    /** The SHA-256 of each file, by its name. The files themselves are not kept. */
    fileHashes: noneOf<string>(),
    /** Event ids, by camera and the till's own id. */
    transactions: noneOf<string>(),
  };
});

export type Kind = keyof ReturnType<typeof seedThings>;

function identity(random: Random, modelKey: string, name: string, type: string) {
  const mac = random.mac().replaceAll(':', '').toUpperCase();
  return { id: random.hex(24), modelKey, name, type, guid: random.uuid(), mac };
}

function seedThings(random: Random, now: number) {
  const device = (modelKey: string, name: string, type: string, fields: Fields): Thing => ({
    ...identity(random, modelKey, name, type),
    state: 'CONNECTED',
    ...structuredClone(fields),
  });
  const camera = (name: string, type: string, fields: Fields = {}) =>
    device('camera', name, type, { ...CAMERA, ...fields });
  const gate = camera('Gate', 'UVC G5 PTZ');
  const door = camera('Front door', 'UVC G4 Doorbell Pro', { hasPackageCamera: true });
  const yard = camera('Yard', 'UVC G5 Bullet', { state: 'DISCONNECTED' });
  const bridge = device('bridge', 'Hall bridge', 'UFP-UAP-B', {
    platform: 'mt7621',
    clients: [],
    maxClients: 7,
  });
  const batteryStatus = { percentage: 84, isLow: false };
  const signalState = { signalQuality: 90, signalStrength: -52 };
  const wireless = { wirelessConnectionState: { signalState, batteryStatus, bridge: bridge.id } };
  const led = { ledSettings: { isEnabled: true } };
  const names = { firstName: 'Front', lastName: 'Desk', email: 'desk@example.com' };
  const user = { id: random.hex(24), modelKey: 'user', name: 'Front Desk', ...names };
  const liveview = (name: string, cameras: Thing[]): Thing => ({
    id: random.hex(24),
    modelKey: 'liveview',
    name,
    isDefault: false,
    isGlobal: true,
    owner: user.id,
    layout: cameras.length,
    slots: cameras.map(({ id }) => ({ cameras: [id], cycleMode: 'time', cycleInterval: 10 })),
  });
  const everything = liveview('All cameras', [gate, door, yard]);
  const station = (name: string, fields: Fields) =>
    device('linkstation', name, 'UP-SuperLink', { ...led, lastEvent: null, ...fields });
  const armProfile = (name: string, activationDelay: number): Thing => ({
    id: random.hex(24),
    name,
    automations: [],
    creator: user.id,
    schedules: [],
    recordEverything: false,
    activationDelay,
    createdAt: now,
    updatedAt: now,
  });
  const ring = { cameraId: door.id, repeatTimes: 1, ringtoneId: random.hex(24), volume: 80 };

  return {
    cameras: [gate, door, camera('Till', 'UVC G5 Dome'), yard],
    lights: [device('light', 'Yard light', 'UP FloodLight', { ...LIGHT, camera: yard.id })],
    sensors: [device('sensor', 'Back door', 'UP Sense', { ...SENSOR, batteryStatus, ...wireless })],
    sirens: [device('siren', 'Hall siren', 'USL-Siren', { ...SIREN, ...led, ...wireless })],
    fobs: [device('fob', 'Spare fob', 'USL-Fob', { ...FOB, ...wireless })],
    relays: [device('relay', 'Gate relay', 'USL-Relay', { ...RELAY, ...led, ...wireless })],
    speakers: [device('speaker', 'Yard speaker', 'AI Horn Speaker', SPEAKER)],
    bridges: [bridge],
    'link-stations': [station('Roof station', { isAlarmHub: false })],
    'alarm-hubs': [station('Main hub', { type: 'UP-AlarmHub', isAlarmHub: true, alarmHub: HUB })],
    chimes: [
      device('chime', 'Hall chime', 'UP Chime', { cameraIds: [door.id], ringSettings: [ring] }),
    ],
    viewers: [
      device('viewer', 'Desk screen', 'UP Viewport', { liveview: everything.id, streamLimit: 16 }),
    ],
    liveviews: [everything, liveview('Entrances', [gate, door])],
    'arm-profiles': [armProfile('Night', 0), armProfile('Weekend', 60_000)],
    users: [{ ...user, ucoreUserId: null }] as Thing[],
    'ulp-users': [
      {
        id: random.uuid(),
        modelKey: 'ulpUser',
        fullName: 'Front Desk',
        ...names,
        status: 'ACTIVE',
      },
    ] as Thing[],
  };
}
