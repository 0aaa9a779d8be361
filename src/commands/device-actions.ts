import { toolCommand } from '../cli/command.ts';
import { sentence } from '../cli/resource-views.ts';

export default {
  'device upgrade': toolCommand({
    tool: 'upgrade_device',
    args: ['device_id'],
    examples: [
      ['Upgrade, and follow it back', 'device upgrade "Lobby AP" -c alder-law --wait'],
      [
        'Only to a version you have tried',
        'device upgrade "Core switch" -c alder-law --to-version 7.2.123',
      ],
    ],
    view: sentence('Told {name} to upgrade from {from} to {to}.'),
  }),
};
