import { toolCommand } from '../../cli/command.ts';
import { safe } from '../../cli/render/safe.ts';
import type { forgetSite } from '../../core/features/monitoring/forget.tools.ts';

export default {
  'site forget': toolCommand<typeof forgetSite>({
    tool: 'forget_site',
    args: ['site_id'],
    flagNames: { all_controllers: null, deadline_seconds: null },
    examples: [['Stop watching a site that was deleted', 'site forget "Old Depot"']],
    view: { text: ({ name }) => `Forgot ${safe(name)}. Its history and labels are kept.` },
  }),
};
