// How each of Protect's resources is changed.
import * as z from 'zod';
import { omit } from '../../resources/editor.ts';
import { flag, type Flags } from '../../resources/edits.ts';
import type { Place, Resource } from '../../resources/resource.ts';
import { type Schema, shapeFor } from '../../resources/schema.ts';
import type { ObjectChange, WriteSpec } from '../../resources/write-spec.ts';
import { writeTools } from '../../resources/write-tools.ts';
import { readAlarm } from './alarm.ts';
import * as protect from './resources.ts';
import { protectShapes } from './schemas.generated.ts';

const CAMERA_PATCH = 'PATCH /v1/cameras/{id}';
const DELAYS_MS = { none: 0, '1m': 60_000, '5m': 300_000, '10m': 600_000 };

/** A live view's slots, and the cameras that each cycles through, are ordered. */
const SETS = [
  'objectTypes',
  'audioTypes',
  'armProfileIds',
  'cameraIds',
  'ringSettings',
  'automations',
];

const name = flag(z.string().trim().min(1).describe('Its name'), 'name');
const toggle = (description: string, path: string) => flag(z.boolean().describe(description), path);
const level = (description: string, path: string) => flag(z.int().describe(description), path);
const names = (description: string) => z.array(z.string().trim().min(1)).describe(description);
const led = toggle('Light its status LED', 'ledSettings.isEnabled');

function updating(
  resource: Resource,
  description: string,
  flags: Flags = {},
  more: Partial<WriteSpec> = {},
) {
  return writeTools(resource, {
    shapes: protectShapes,
    comparison: { sets: SETS },
    flags: { name, ...flags },
    update: { method: 'PATCH', description, tags: ['rename', 'settings'] },
    ...more,
  });
}

/** A doorbell's message expires by itself, so it is no setting, and has a tool of its own. */
function cameraSettings(): Schema {
  const { fields = {}, ...shape } = shapeFor(protectShapes, CAMERA_PATCH);
  return { ...shape, fields: omit(fields, ['lcdMessage']) as Schema['fields'] };
}

export const cameras = updating(
  protect.cameras,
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
  { shapes: { [CAMERA_PATCH]: cameraSettings() } },
);

export const lights = updating(protect.lights, 'Turn a floodlight on, or change when it lights.', {
  on: toggle('Keep it lit, whatever its mode', 'isLightForceEnabled'),
  mode: flag(
    z.enum(['always', 'motion', 'off']).describe('When it lights'),
    'lightModeSettings.mode',
  ),
  brightness: level('Brightness, from 1 to 6', 'lightDeviceSettings.ledLevel'),
});

export const sensors = updating(
  protect.sensors,
  "Change a sensor's name, thresholds or sensitivity.",
  {
    motion: toggle('Detect motion', 'motionSettings.isEnabled'),
    arm_profiles: flag(names('The arm profiles that it belongs to'), 'armProfileIds'),
  },
  { references: { armProfileIds: protect.armProfiles } },
);

export const sirens = updating(protect.sirens, "Change a siren's name, volume or LED.", {
  volume: level('Volume, from 1 to 100', 'volume'),
  led,
});

export const speakers = updating(
  protect.speakers,
  "Change a speaker's name, volume or microphone.",
  {
    volume: level('Volume, from 0 to 100', 'volume'),
    mic: toggle('Turn its microphone on', 'isMicEnabled'),
  },
);

export const relays = updating(protect.relays, "Change a relay's name or LED.", { led });
export const fobs = updating(protect.fobs, 'Rename a key fob.');
export const bridges = updating(protect.bridges, 'Rename a Protect bridge.');
export const linkStations = updating(protect.linkStations, 'Rename a link station.');
export const alarmHubs = updating(protect.alarmHubs, 'Rename an alarm hub.');

export const chimes = updating(
  protect.chimes,
  'Change which doorbells ring a chime, and how.',
  { cameras: flag(names('The doorbells that ring it'), 'cameraIds') },
  { references: { cameraIds: protect.cameras, cameraId: protect.cameras } },
);

export const viewers = updating(
  protect.viewers,
  'Rename a viewer, or change the live view that it shows.',
  { live_view: flag(z.string().describe('The live view to show: name or id'), 'liveview') },
  { references: { liveview: protect.liveViews } },
);

export const liveViews = updating(
  protect.liveViews,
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
    references: { cameras: protect.cameras, owner: protect.users },
    // The vendor's schema wants an id even of a new one.
    defaults: { id: '', modelKey: 'liveview', isDefault: false, isGlobal: false },
    create: { description: 'Create a live view from a name, an owner and some cameras.' },
    warnings: ({ before }) => (before ? [] : ['Only the Protect app can delete a live view.']),
  },
);

export const armProfiles = updating(
  protect.armProfiles,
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
);

async function profileInUse({ before, after }: ObjectChange, place: Place): Promise<string[]> {
  if (!before) return [];
  const { armed, armProfileId } = (await readAlarm(place)).state;
  if (armProfileId !== before.id) return [];
  if (armed) return ['The alarm is armed with this profile now.'];
  return after ? [] : ['This is the profile in use, so another must be chosen before arming.'];
}
