import { toolCommand } from '../../cli/command.ts';
import type { listSites } from '../../core/products/network/sites/sites.tools.ts';

export const topics = { site: 'List, inspect, create and label sites' };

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
  'site get': toolCommand({
    tool: 'get_site_details',
    args: ['site_id'],
    examples: [["Show a site's ids and uplinks", 'site get "Harbour Dental"']],
  }),
  'site statistics': toolCommand({
    tool: 'get_site_statistics',
    args: ['site_id'],
    examples: [["Count a site's devices and clients", 'site statistics "Harbour Dental"']],
  }),
};
