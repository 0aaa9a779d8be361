import { toolCommand } from '../../cli/command.ts';
import type { rotateFleetCredentials } from '../../core/features/store/keys.tools.ts';

export default {
  'controller rotate-keys': toolCommand<typeof rotateFleetCredentials>({
    tool: 'rotate_fleet_credentials',
    examples: [['Move everything to the first key in the list', 'controller rotate-keys']],
    view: {
      text: ({ rotated, key_id, unreadable }) =>
        `Re-encrypted ${rotated} credentials under key ${key_id}. ` +
        (unreadable > 0
          ? `${unreadable} other items are under a key that is not available, and were left.`
          : 'The older keys are no longer needed.'),
    },
  }),
};
