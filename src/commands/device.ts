import { toolCommand } from '../cli/command.ts';
import { column, optional } from '../cli/resource-views.ts';

export const topics = { device: 'Work with gateways, switches and access points' };

export default {
  'device list': toolCommand({
    tool: 'list_devices',
    examples: [
      ["List a site's devices", 'device list --site "Harbour Dental"'],
      ['List those of one region', 'device list --label region=north'],
    ],
    view: {
      empty: 'No devices.',
      columns: [
        'name',
        'model',
        column('STATE', 'state', { tone: (row) => (row.state === 'ONLINE' ? 'good' : 'bad') }),
        optional('IP', 'ipAddress'),
        optional('MAC', 'macAddress'),
        optional('FIRMWARE', 'firmwareVersion'),
      ],
    },
  }),
  'device get': toolCommand({
    tool: 'get_device',
    args: ['device_id'],
    examples: [["See a switch's ports", 'device get "Core switch" --site "Harbour Dental"']],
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
    examples: [['See what is waiting to be adopted', 'device pending --controller harbour-dental']],
    view: {
      empty: 'No devices are waiting.',
      columns: [
        column('MAC', 'macAddress'),
        'model',
        column('IP', 'ipAddress'),
        optional('FIRMWARE', 'firmwareVersion'),
      ],
    },
  }),
};
