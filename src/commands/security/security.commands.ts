import { toolCommand } from '../../cli/command.ts';
import type { securityReview } from '../../core/features/security/review.tools.ts';
import { findingsView } from '../findings/findings-view.ts';

export const topics = { security: 'Review the security of sites' };

export default {
  'security review': toolCommand<typeof securityReview>({
    tool: 'security_review',
    flagNames: { checks: 'check' },
    examples: [
      ['Review one site', 'security review --site "Quarry Gym"'],
      ['Find the ports that are open to the internet', 'security review --check exposed-port'],
      ['Fail a CI job on a serious finding', 'security review --site "Wren Books" --fail-on high'],
    ],
    view: findingsView,
  }),
};
