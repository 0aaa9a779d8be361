// Listing, showing and changing the settings of what Protect holds.
import { type Examples, toolCommand } from '../../cli/command.ts';
import { formatValue } from '../../cli/render/format.ts';
import type { View } from '../../cli/render/view.ts';
import { object, objects } from '../../core/unifi/decode/fields.ts';
import { column, optional, reversible, sentence, tally } from '../resource-views.ts';
import { at, battery, deviceColumns, state } from './views.ts';

interface Kind {
  topic: string;
  /** The name of one in the demo. Absent where the API cannot read one alone. */
  sample?: string;
  columns: View['columns'];
  /** What an update achieves, and what follows `update`. Absent where there is none. */
  updates?: Examples;
}

const KINDS: Record<string, Kind> = {
  camera: {
    topic: 'Cameras and doorbells',
    sample: 'Gate',
    columns: deviceColumns(
      optional('MIC', 'isMicEnabled'),
      optional('DETECTS', 'smartDetectSettings.objectTypes'),
    ),
    updates: [
      ['Detect people and vehicles', 'Gate --detect person,vehicle'],
      ['Hide the date', 'Gate --set osdSettings.isDateEnabled=false'],
    ],
  },
  light: {
    topic: 'Floodlights',
    sample: '"Yard light"',
    columns: deviceColumns(column('LIT', 'isLightOn'), optional('MODE', 'lightModeSettings.mode')),
    updates: [['Keep it lit', '"Yard light" --on']],
  },
  sensor: {
    topic: 'Door, motion, leak and climate sensors',
    sample: '"Back door"',
    columns: deviceColumns(
      optional('OPEN', 'isOpened'),
      optional('°C', 'stats.temperature.value'),
      optional('HUMIDITY %', 'stats.humidity.value'),
      battery('batteryStatus'),
    ),
    updates: [['Warn of frost', '"Back door" --set temperatureSettings.lowThreshold=3']],
  },
  siren: {
    topic: 'Sirens',
    sample: '"Hall siren"',
    columns: deviceColumns(
      column('SOUNDING', 'sirenStatus.isActive'),
      optional('VOLUME', 'volume'),
      battery(),
    ),
    updates: [['Make it quieter', '"Hall siren" --volume 60']],
  },
  fob: {
    topic: 'Key fobs',
    sample: '"Spare fob"',
    columns: deviceColumns(battery()),
    updates: [['Rename it', '"Spare fob" --name "Cleaner fob"']],
  },
  relay: {
    topic: 'Relays for gates, doors and valves',
    sample: '"Gate relay"',
    columns: deviceColumns({
      header: 'OUTPUTS',
      value: ({ outputs }) =>
        objects(outputs).map(
          ({ id, name, state }) => `${formatValue(name ?? id)} ${formatValue(state)}`,
        ),
    }),
    updates: [['Turn off its LED', '"Gate relay" --no-led']],
  },
  speaker: {
    topic: 'Speakers',
    sample: '"Yard speaker"',
    columns: deviceColumns(optional('VOLUME', 'volume'), optional('MIC', 'isMicEnabled')),
    updates: [['Make it quieter', '"Yard speaker" --volume 40']],
  },
  bridge: {
    topic: 'Bridges for wireless devices',
    sample: '"Hall bridge"',
    columns: deviceColumns(tally('CLIENTS', 'clients')),
    updates: [['Rename it', '"Hall bridge" --name "Lobby bridge"']],
  },
  'link-station': {
    topic: 'Link stations',
    sample: '"Roof station"',
    columns: deviceColumns(),
    updates: [['Rename it', '"Roof station" --name "Mast station"']],
  },
  'alarm-hub': {
    topic: 'Alarm hubs and their outputs',
    sample: '"Main hub"',
    columns: deviceColumns(optional('BATTERY', 'alarmHub.battery.batteryStatus'), {
      header: 'OUTPUTS',
      optional: true,
      value: ({ alarmHub }) =>
        Object.entries(object(object(alarmHub).output)).map(
          ([id, one]) =>
            `${formatValue(object(one).name ?? id)} ${formatValue(object(one).active)}`,
        ),
    }),
    updates: [['Rename it', '"Main hub" --name "Plant room hub"']],
  },
  chime: {
    topic: 'Doorbell chimes',
    sample: '"Hall chime"',
    columns: deviceColumns(column('DOORBELLS', 'camera_names')),
    updates: [['Make it quieter', '"Hall chime" --set ringSettings.0.volume=40']],
  },
  viewer: {
    topic: 'Screens that show live views',
    sample: '"Desk screen"',
    columns: deviceColumns(column('SHOWS', 'live_view_name')),
    updates: [['Show another live view', '"Desk screen" --live-view Entrances']],
  },
  'live-view': {
    topic: 'Layouts of cameras',
    sample: 'Entrances',
    columns: [
      'name',
      tally('SLOTS', 'slots'),
      column('DEFAULT', 'isDefault'),
      column('GLOBAL', 'isGlobal'),
    ],
    updates: [['Choose its cameras', 'Entrances --cameras Gate,Till']],
  },
  'arm-profile': {
    topic: 'Profiles with which the alarm is armed',
    columns: [
      'name',
      {
        header: 'DELAY S',
        align: 'right',
        value: (row) => Number(row.activationDelay) / 1000 || 0,
      },
      column('RECORDS ALL', 'recordEverything'),
      tally('SCHEDULES', 'schedules'),
      tally('AUTOMATIONS', 'automations'),
    ],
    updates: [['Allow five minutes to leave', 'Night --delay 5m']],
  },
  user: { topic: "Protect's users", sample: '"Front Desk"', columns: ['name', 'email'] },
  'identity-user': {
    topic: 'UniFi Identity users',
    sample: '"Front Desk"',
    columns: [column('NAME', 'fullName'), 'email', 'status'],
  },
};

function commandsOf([kind, { sample, columns, updates }]: [string, Kind]) {
  const [word, noun] = [kind.replaceAll('-', '_'), kind.replaceAll('-', ' ')];
  const args = [`${word}_id`];
  const verbs = {
    list: toolCommand({
      tool: `list_protect_${word}s`,
      examples: [
        [`List one console's ${noun}s`, at(`${kind} list`)],
        ['List them across the fleet', `protect ${kind} list --all-controllers`],
      ],
      view: { empty: `No ${noun}s.`, columns },
    }),
    get:
      sample &&
      toolCommand({
        tool: `get_protect_${word}`,
        args,
        examples: [['See all that is known of one', at(`${kind} get ${sample}`)]],
      }),
    update:
      updates &&
      toolCommand({
        tool: `update_protect_${word}`,
        args,
        examples: updates.map(([purpose, line]) => [purpose, at(`${kind} update ${line}`)]),
        view: reversible(`Updated ${noun} {name}.`),
      }),
  };
  return Object.entries(verbs).flatMap(([verb, command]) =>
    command ? [[`protect ${kind} ${verb}`, command] as const] : [],
  );
}

export const topics = {
  protect: 'Work with cameras, sensors and alarms',
  'protect device': 'Protect devices of every kind',
  'protect nvr': 'The recorder',
  ...Object.fromEntries(
    Object.entries(KINDS).map(([kind, { topic }]) => [`protect ${kind}`, topic]),
  ),
};

export default {
  ...Object.fromEntries(Object.entries(KINDS).flatMap(commandsOf)),
  'protect info': toolCommand({
    tool: 'get_protect_info',
    examples: [['See its version', at('info')]],
  }),
  'protect nvr get': toolCommand({
    tool: 'get_protect_nvr',
    examples: [['See the recorder', at('nvr get')]],
  }),
  'protect device list': toolCommand({
    tool: 'list_protect_devices',
    examples: [['See what is disconnected', at('device list')]],
    view: {
      empty: 'No Protect devices.',
      columns: ['name', 'kind', optional('MODEL', 'type'), state, optional('MAC', 'mac')],
    },
  }),
  'protect live-view create': toolCommand({
    tool: 'create_protect_live_view',
    args: ['name'],
    examples: [
      ['Show two cameras', at('live-view create Shop --cameras Gate,Till --owner "Front Desk"')],
    ],
    view: sentence('Created live view {name}.'),
  }),
  'protect arm-profile create': toolCommand({
    tool: 'create_protect_arm_profile',
    args: ['name'],
    examples: [['Record all while away', at('arm-profile create Holiday --record-everything')]],
    view: reversible('Created arm profile {name}.'),
  }),
  'protect arm-profile delete': toolCommand({
    tool: 'delete_protect_arm_profile',
    args: ['arm_profile_id'],
    examples: [['Delete one', at('arm-profile delete Weekend')]],
    view: reversible('Deleted arm profile {name}.'),
  }),
};
