import { toolCommand } from '../cli/command.ts';
import type { listDevices } from '../core/tools/network/devices.tools.ts';

export const topics = { device: 'Work with gateways, switches and access points' };

export default {
  'device list': toolCommand<typeof listDevices>({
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
        {
          header: 'STATE',
          value: (row) => row.state,
          tone: (row) => (row.state === 'ONLINE' ? 'good' : 'bad'),
        },
        { header: 'IP', value: (row) => row.ipAddress, optional: true },
        { header: 'MAC', value: (row) => row.macAddress, optional: true },
        { header: 'FIRMWARE', value: (row) => row.firmwareVersion, optional: true },
      ],
    },
  }),
};
