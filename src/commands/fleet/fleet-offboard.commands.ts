import { toolCommand } from '../../cli/command.ts';
import { endingView } from '../../cli/render/rollout-status.ts';
import { rolloutStatus } from '../../core/features/rollout/manage.tools.ts';

export default {
  'fleet offboard': toolCommand<typeof rolloutStatus>({
    tool: 'fleet_offboard',
    args: ['email'],
    examples: [
      ['See where a leaver has access', 'fleet offboard helpdesk@msp.example --dry-run'],
      ['End it at one customer', 'fleet offboard tom@harbour-dental.example -c harbour-dental'],
    ],
    view: endingView,
  }),
};
