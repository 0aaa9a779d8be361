// What Protect keeps in lists. The tools that read and change them are derived from these.
import type { Resource } from '../../resources/resource.ts';

export const MODULE = 'protect';
export const NEEDS = { application: 'protect' } as const;

const DEVICE_FIELDS = ['id', 'name', 'type', 'state', 'mac'];
const BATTERY = 'wirelessConnectionState.batteryStatus';

interface Kind extends Pick<Resource, 'path' | 'tags' | 'fields' | 'naming'> {
  noun: string;
  /** The descriptions of its two reading tools. */
  list: string;
  get?: string;
  named?: Resource['list']['named'];
}

function kind({ noun, list, get, named, ...own }: Kind): Resource {
  const word = noun.replaceAll(' ', '_');
  return {
    ...own,
    names: [`protect_${word}`, `protect_${word}s`],
    nouns: [noun, `${noun}s`],
    module: MODULE,
    target: 'console',
    needs: NEEDS,
    argument: `${word}_id`,
    list: { description: list, bare: true, named },
    get: get === undefined ? undefined : { description: get },
  };
}

const device = ({ fields = [], ...own }: Kind) =>
  kind({ ...own, naming: { mac: 'mac' }, fields: [...DEVICE_FIELDS, ...fields] });

export const cameras = device({
  noun: 'camera',
  path: '/cameras',
  tags: ['CCTV', 'video', 'surveillance', 'doorbell'],
  fields: ['isMicEnabled', 'videoMode', 'smartDetectSettings.objectTypes'],
  list: "List a console's Protect cameras and doorbells, and whether each is connected.",
  get: 'Show one camera, with its settings and what it is able to do.',
});

export const lights = device({
  noun: 'light',
  path: '/lights',
  tags: ['floodlight', 'lamp'],
  fields: ['isLightOn', 'lightModeSettings.mode'],
  list: 'List the Protect floodlights, and which are lit.',
  get: 'Show one floodlight and its settings.',
});

export const sensors = device({
  noun: 'sensor',
  path: '/sensors',
  tags: ['door', 'window', 'motion', 'leak', 'temperature', 'humidity', 'battery'],
  fields: ['mountType', 'isOpened', 'stats', 'batteryStatus'],
  list: 'List the Protect sensors, with their readings and batteries.',
  get: 'Show one sensor, with its readings and thresholds.',
});

export const sirens = device({
  noun: 'siren',
  path: '/sirens',
  tags: ['sounder'],
  fields: ['volume', 'sirenStatus.isActive', BATTERY],
  list: 'List the Protect sirens, and which are sounding.',
  get: 'Show one siren and its settings.',
});

export const fobs = device({
  noun: 'fob',
  path: '/fobs',
  tags: ['key fob', 'remote', 'panic button'],
  fields: ['awayState', BATTERY],
  list: 'List the Protect key fobs.',
  get: 'Show one key fob.',
});

export const relays = device({
  noun: 'relay',
  path: '/relays',
  tags: ['gate', 'garage door', 'barrier', 'valve'],
  fields: ['outputs'],
  list: 'List the Protect relays, and the state of their outputs.',
  get: 'Show one relay, with its inputs and outputs.',
});

export const speakers = device({
  noun: 'speaker',
  path: '/speakers',
  tags: ['horn', 'loudspeaker', 'audio'],
  fields: ['volume', 'isMicEnabled'],
  list: 'List the Protect speakers.',
  get: 'Show one speaker and its settings.',
});

export const bridges = device({
  noun: 'bridge',
  path: '/bridges',
  tags: ['Bluetooth'],
  fields: ['clients', 'maxClients'],
  list: 'List the bridges through which wireless Protect devices connect.',
  get: 'Show one Protect bridge, and the devices that use it.',
});

export const linkStations = device({
  noun: 'link station',
  path: '/link-stations',
  tags: ['SuperLink'],
  list: 'List the Protect link stations.',
  get: 'Show one link station.',
});

export const alarmHubs = device({
  noun: 'alarm hub',
  path: '/alarm-hubs',
  tags: ['alarm panel', 'wired zones'],
  fields: ['alarmHub.armed', 'alarmHub.battery'],
  list: 'List the Protect alarm hubs.',
  get: 'Show one alarm hub, with its inputs, outputs and power.',
});

export const chimes = device({
  noun: 'chime',
  path: '/chimes',
  tags: ['doorbell', 'ringtone'],
  fields: ['camera_names'],
  named: { camera_names: ['cameraIds', cameras] },
  list: 'List the Protect chimes, and the doorbells that ring each.',
  get: 'Show one chime, with its ringtones.',
});

export const liveViews = kind({
  noun: 'live view',
  path: '/liveviews',
  tags: ['liveview', 'multiview', 'video wall', 'layout'],
  fields: ['id', 'name', 'layout', 'isDefault', 'isGlobal'],
  list: 'List the Protect live views, which are layouts of cameras.',
  get: 'Show one live view, with the cameras in each slot.',
});

export const viewers = device({
  noun: 'viewer',
  path: '/viewers',
  tags: ['Viewport', 'screen', 'monitor'],
  fields: ['live_view_name'],
  named: { live_view_name: ['liveview', liveViews] },
  list: 'List the Protect viewers, and the live view that each shows.',
  get: 'Show one viewer.',
});

export const armProfiles = kind({
  noun: 'arm profile',
  path: '/arm-profiles',
  tags: ['alarm', 'schedule'],
  list: 'List the profiles with which the Protect alarm can be armed.',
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

export const RESOURCES = [...DEVICES, liveViews, armProfiles, users, identityUsers];
