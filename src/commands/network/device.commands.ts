import { toolCommand } from '../../cli/command.ts';
import type { Column } from '../../cli/render/view.ts';
import { modelName } from '../../core/unifi/model-names.ts';
import { namesInTables } from '../names-in-tables.ts';
import { column, optional, sentence } from '../resource-views.ts';

export const topics = { device: 'Work with gateways, switches and access points' };

const MODEL: Column = {
  header: 'MODEL',
  value: ({ model }) => (typeof model === 'string' ? modelName(model) : model),
};

export default {
  'device list': toolCommand({
    tool: 'list_devices',
    examples: [
      ["List a site's devices", 'device list --site "Harbour Dental"'],
      [
        'List its access points by name',
        'device list --kind ap --sort name --site "Harbour Dental"',
      ],
      ['List those of one region', 'device list --label region=north'],
    ],
    view: {
      empty: 'No devices.',
      columns: [
        'name',
        MODEL,
        {
          header: 'STATE',
          value: (row) => (row.disabled ? 'DISABLED' : row.state),
          tone: (row) => (row.disabled ? 'dim' : row.state === 'ONLINE' ? 'good' : 'bad'),
        },
        optional('IP', 'ipAddress'),
        optional('MAC', 'macAddress'),
        optional('FIRMWARE', 'firmwareVersion'),
      ],
    },
  }),
  'device get': toolCommand({
    tool: 'get_device',
    prepare: namesInTables,
    args: ['device_id'],
    examples: [["See a switch's ports", 'device get "Core switch" --site "Harbour Dental"']],
    view: {
      text: async (result, screen) =>
        (await import('./device-view.ts')).describeDevices(result, screen),
    },
  }),
  'device tags': toolCommand({
    tool: 'list_device_tags',
    examples: [['List the tags', 'device tags --site "Harbour Dental"']],
    view: {
      empty: 'No device tags.',
      columns: [
        'name',
        { header: 'DEVICES', value: (row) => row.device_names ?? row.macAddresses, wrap: true },
      ],
    },
  }),
  'device pending': toolCommand({
    tool: 'list_pending_devices',
    examples: [['See what is waiting to be adopted', 'device pending --site "Harbour Dental"']],
    view: {
      empty: 'No devices are waiting.',
      columns: [
        column('MAC', 'macAddress'),
        MODEL,
        column('IP', 'ipAddress'),
        optional('FIRMWARE', 'firmwareVersion'),
      ],
    },
  }),
  'device stats': toolCommand({
    tool: 'get_device_statistics',
    args: ['device_id'],
    examples: [['See its uptime and load', 'device stats Gateway --site "Harbour Dental"']],
  }),
  'device restart': toolCommand({
    tool: 'restart_device',
    args: ['device_id'],
    rest: 'more_devices',
    examples: [
      ['Restart one, and see it back', 'device restart "Lobby AP" --wait --site "Harbour Dental"'],
      ['Restart several', 'device restart "Lobby AP" "Dock switch" --site "Harbour Dental"'],
    ],
    view: sentence('Told {name} to restart.'),
  }),
  'device power-cycle': toolCommand({
    tool: 'power_cycle_port',
    args: ['device_id'],
    examples: [
      [
        'Cut the power to a port, and restore it',
        'device power-cycle "Dock switch" --port 7 --site "Harbour Dental"',
      ],
      [
        'Cycle the port that feeds an access point',
        'device power-cycle "Lobby AP" --site "Harbour Dental"',
      ],
      [
        'See what is on it come back',
        'device power-cycle "Core switch" --port 1 --wait --site "Harbour Dental"',
      ],
    ],
    view: sentence('Told {name} to cycle port {port}.'),
  }),
  'device adopt': toolCommand({
    tool: 'adopt_device',
    args: ['device_id'],
    examples: [
      ['Adopt one by its MAC, IP or model', 'device adopt "U6 Pro" --wait --site "Harbour Dental"'],
    ],
    view: sentence('Adopting {name} ({mac}).'),
  }),
  'device remove': toolCommand({
    tool: 'remove_device',
    args: ['device_id'],
    examples: [['Reset one and forget it', 'device remove "Warehouse AP" --site "Harbour Dental"']],
    view: sentence('Told the controller to remove {name} ({mac}).'),
  }),
};
