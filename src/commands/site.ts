import { toolCommand } from '../cli/command.ts';
import type { listSites } from '../core/tools/network/sites.tools.ts';

export const topics = { site: 'List and label sites' };

export default {
  'site list': toolCommand<typeof listSites>({
    tool: 'list_sites',
    examples: [
      ["List one controller's sites", 'site list -c hosted'],
      ['List every site', 'site list --all-controllers'],
    ],
    view: {
      empty: 'No sites.',
      columns: [
        { header: 'CONSOLE', value: (row) => row.console, optional: true },
        'name',
        { header: 'SHORT NAME', value: (row) => row.internalReference },
        { header: 'ID', value: (row) => row.id, optional: true },
        { header: 'LABELS', value: (row) => row.labels, optional: true, wrap: true },
      ],
    },
  }),
};
