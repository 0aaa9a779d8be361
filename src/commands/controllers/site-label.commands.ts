import { toolCommand } from '../../cli/command.ts';
import type { labelSite } from '../../core/features/controllers/labels.tools.ts';
import { siteColumn } from '../fleet/site-columns.ts';

export default {
  'site label': toolCommand<typeof labelSite>({
    tool: 'label_site',
    args: ['site_id'],
    rest: 'labels',
    file: 'flag',
    examples: [
      ['Say whose site it is', 'site label "Harbour Dental" customer=harbour region=north'],
      [
        'Label every site of a cloud console',
        'site label --console "Juniper Hotel" --label tier=gold',
      ],
      ['Label many from a spreadsheet', 'site label --file sites.csv'],
    ],
    view: {
      columns: [siteColumn, 'labels'],
    },
  }),
};
