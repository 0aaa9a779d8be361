// What Protect keeps in lists, and how each is changed.
import * as z from 'zod';
import { flag } from '../../resources/edits.ts';
import type { Place } from '../../resources/place.ts';
import type { ObjectChange } from '../../resources/write-spec.ts';
import { readAlarm } from './alarm.ts';
import { cameraSchemas, device, kind, led, level, names, toggle, updating } from './declaring.ts';

const BATTERY = 'wirelessConnectionState.batteryStatus';
const DELAYS_MS = { none: 0, '1m': 60_000, '5m': 300_000, '10m': 600_000 };

export const cameras = device({
  noun: 'camera',
  path: '/cameras',
  tags: ['CCTV', 'video', 'surveillance', 'doorbell'],
  fields: ['isMicEnabled', 'videoMode', 'smartDetectSettings.objectTypes'],
  list: "List a console's Protect cameras and doorbells, and whether each is connected.",
  get: 'Show one camera, with its settings and what it is able to do.',
  write: updating(
    "Change a camera's name, overlay, video mode or smart detections.",
    {
      led,
      mic_volume: level('Microphone volume, from 1 to 100', 'micVolume'),
      hdr: flag(z.enum(['auto', 'on', 'off']).describe('High dynamic range'), 'hdrType'),
      detect: flag(
        names('What to detect, such as person, vehicle, package'),
        'smartDetectSettings.objectTypes',
      ),
    },
    { schemas: cameraSchemas },
  ),
});

export const lights = device({
  noun: 'light',
  path: '/lights',
  tags: ['floodlight', 'lamp'],
  fields: ['isLightOn', 'lightModeSettings.mode'],
  list: 'List the Protect floodlights, and which are lit.',
  get: 'Show one floodlight and its settings.',
  write: updating('Turn a floodlight on, or change when it lights.', {
    on: toggle('Keep it lit, whatever its mode', 'isLightForceEnabled'),
    mode: flag(
      z.enum(['always', 'motion', 'off']).describe('When it lights'),
      'lightModeSettings.mode',
    ),
    brightness: level('Brightness, from 1 to 6', 'lightDeviceSettings.ledLevel'),
  }),
});

export const sensors = device({
  noun: 'sensor',
  path: '/sensors',
  tags: ['door', 'window', 'motion', 'leak', 'temperature', 'humidity', 'battery'],
  fields: ['mountType', 'isOpened', 'stats', 'batteryStatus'],
  list: 'List the Protect sensors, with their readings and batteries.',
  get: 'Show one sensor, with its readings and thresholds.',
  references: { armProfileIds: 'protect_arm_profiles' },
  write: updating("Change a sensor's name, thresholds or sensitivity.", {
    motion: toggle('Detect motion', 'motionSettings.isEnabled'),
    arm_profiles: flag(names('The arm profiles that it belongs to'), 'armProfileIds'),
  }),
});

export const sirens = device({
  noun: 'siren',
  path: '/sirens',
  tags: ['sounder'],
  fields: ['volume', 'sirenStatus.isActive', BATTERY],
  list: 'List the Protect sirens, and which are sounding.',
  get: 'Show one siren and its settings.',
  write: updating("Change a siren's name, volume or LED.", {
    volume: level('Volume, from 1 to 100', 'volume'),
    led,
  }),
});

export const fobs = device({
  noun: 'fob',
  path: '/fobs',
  tags: ['key fob', 'remote', 'panic button'],
  fields: ['awayState', BATTERY],
  list: 'List the Protect key fobs.',
  get: 'Show one key fob.',
  write: updating('Rename a key fob.'),
});

export const relays = device({
  noun: 'relay',
  path: '/relays',
  tags: ['gate', 'garage door', 'barrier', 'valve'],
  fields: ['outputs'],
  list: 'List the Protect relays, and the state of their outputs.',
  get: 'Show one relay, with its inputs and outputs.',
  write: updating("Change a relay's name or LED.", { led }),
});

export const speakers = device({
  noun: 'speaker',
  path: '/speakers',
  tags: ['horn', 'loudspeaker', 'audio'],
  fields: ['volume', 'isMicEnabled'],
  list: 'List the Protect speakers.',
  get: 'Show one speaker and its settings.',
  write: updating("Change a speaker's name, volume or microphone.", {
    volume: level('Volume, from 0 to 100', 'volume'),
    mic: toggle('Turn its microphone on', 'isMicEnabled'),
  }),
});

export const bridges = device({
  noun: 'bridge',
  path: '/bridges',
  tags: ['Bluetooth'],
  fields: ['clients', 'maxClients'],
  list: 'List the bridges through which wireless Protect devices connect.',
  get: 'Show one Protect bridge, and the devices that use it.',
  write: updating('Rename a Protect bridge.'),
});

export const linkStations = device({
  noun: 'link station',
  path: '/link-stations',
  tags: ['SuperLink'],
  list: 'List the Protect link stations.',
  get: 'Show one link station.',
  write: updating('Rename a link station.'),
});

export const alarmHubs = device({
  noun: 'alarm hub',
  path: '/alarm-hubs',
  tags: ['alarm panel', 'wired zones'],
  fields: ['alarmHub.armed', 'alarmHub.battery'],
  list: 'List the Protect alarm hubs.',
  get: 'Show one alarm hub, with its inputs, outputs and power.',
  write: updating('Rename an alarm hub.'),
});

export const chimes = device({
  noun: 'chime',
  path: '/chimes',
  tags: ['doorbell', 'ringtone'],
  fields: ['camera_names'],
  named: { camera_names: 'cameraIds' },
  list: 'List the Protect chimes, and the doorbells that ring each.',
  get: 'Show one chime, with its ringtones.',
  references: { cameraIds: 'protect_cameras', cameraId: 'protect_cameras' },
  write: updating('Change which doorbells ring a chime, and how.', {
    cameras: flag(names('The doorbells that ring it'), 'cameraIds'),
  }),
});

export const liveViews = kind({
  noun: 'live view',
  path: '/liveviews',
  tags: ['liveview', 'multiview', 'video wall', 'layout'],
  fields: ['id', 'name', 'layout', 'isDefault', 'isGlobal'],
  list: 'List the Protect live views, which are layouts of cameras.',
  get: 'Show one live view, with the cameras in each slot.',
  references: { cameras: 'protect_cameras', owner: 'protect_users' },
  write: updating(
    "Change a live view's name, cameras or layout.",
    {
      cameras: flag(names('The cameras to show, one in each slot'), (cameras) => ({
        layout: cameras.length,
        slots: cameras.map((one) => ({ cameras: [one], cycleMode: 'time', cycleInterval: 10 })),
      })),
      owner: flag(z.string().describe('The Protect user who owns it: name, email or id'), 'owner'),
      global: toggle('Offer it to every user', 'isGlobal'),
    },
    {
      // The vendor's schema wants an id even of a new one.
      defaults: { id: '', modelKey: 'liveview', isDefault: false, isGlobal: false },
      create: { description: 'Create a live view from a name, an owner and some cameras.' },
      warnings: ({ before }) => (before ? [] : ['Only the Protect app can delete a live view.']),
    },
  ),
});

export const viewers = device({
  noun: 'viewer',
  path: '/viewers',
  tags: ['Viewport', 'screen', 'monitor'],
  fields: ['live_view_name'],
  named: { live_view_name: 'liveview' },
  list: 'List the Protect viewers, and the live view that each shows.',
  get: 'Show one viewer.',
  references: { liveview: 'protect_live_views' },
  write: updating('Rename a viewer, or change the live view that it shows.', {
    live_view: flag(z.string().describe('The live view to show: name or id'), 'liveview'),
  }),
});

export const armProfiles = kind({
  noun: 'arm profile',
  path: '/arm-profiles',
  tags: ['alarm', 'schedule'],
  list: 'List the profiles with which the Protect alarm can be armed.',
  write: updating(
    "Change an arm profile's name, delay, schedules or automations.",
    {
      delay: flag(
        z.enum(['none', '1m', '5m', '10m']).describe('The time allowed to leave after arming'),
        (delay) => ({ activationDelay: DELAYS_MS[delay] }),
      ),
      record_everything: toggle('Record on every camera while armed', 'recordEverything'),
    },
    {
      defaults: { automations: [], schedules: [], recordEverything: false, activationDelay: 0 },
      create: { description: 'Create a profile with which to arm the Protect alarm.' },
      remove: { description: 'Delete an arm profile.' },
      warnings: profileInUse,
    },
  ),
});

export const users = kind({
  noun: 'user',
  path: '/users',
  tags: ['people', 'accounts'],
  naming: { names: ['name', 'email'] },
  list: "List Protect's users.",
  get: 'Show one Protect user.',
});

export const identityUsers = kind({
  noun: 'identity user',
  path: '/ulp-users',
  tags: ['ULP', 'NFC card', 'fingerprint'],
  naming: { names: ['fullName', 'email'] },
  list: 'List the UniFi Identity users whom Protect knows.',
  get: 'Show one UniFi Identity user.',
});

export const DEVICES = [
  cameras,
  lights,
  sensors,
  sirens,
  fobs,
  relays,
  speakers,
  bridges,
  linkStations,
  alarmHubs,
  chimes,
  viewers,
];

async function profileInUse({ before, after }: ObjectChange, place: Place): Promise<string[]> {
  if (!before) return [];
  const { armed, armProfileId } = (await readAlarm(place)).state;
  if (armProfileId !== before.id) return [];
  if (armed) return ['The alarm is armed with this profile now.'];
  return after ? [] : ['This is the profile in use, so another must be chosen before arming.'];
}
