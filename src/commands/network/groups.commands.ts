import type { Column } from '../../cli/render/view.ts';
import { apGroups } from '../../core/products/network/groups/ap-group.resource.ts';
import { speedLimits } from '../../core/products/network/groups/speed-limit.resource.ts';
import { resourceCommands } from '../resource-commands.ts';
import { column } from '../resource-views.ts';

export const topics = {
  'speed-limit': "Limit each Wi-Fi client's bandwidth",
  'ap-group': 'Group access points, to choose where Wi-Fi is broadcast',
};

const SITE = '--site "Harbour Dental"';

const rate = (header: string, field: string): Column => ({
  header,
  value: (row) => (Number(row[field]) > 0 ? `${Number(row[field]) / 1000} Mbps` : 'unlimited'),
});

export default {
  ...resourceCommands(speedLimits, 'speed-limit', {
    columns: ['name', rate('DOWNLOAD', 'qos_rate_max_down'), rate('UPLOAD', 'qos_rate_max_up')],
    list: [['List them', `speed-limit list ${SITE}`]],
    get: [['Show one', `speed-limit get Visitors ${SITE}`]],
    create: [
      [
        'Allow 5 Mbps down',
        `speed-limit create Slow --download-kbps 5000 --upload-kbps 1000 ${SITE}`,
      ],
    ],
    update: [['Lift the upload limit', `speed-limit update Visitors --upload-kbps 0 ${SITE}`]],
    delete: [['Delete one', `speed-limit delete Visitors ${SITE}`]],
  }),
  ...resourceCommands(apGroups, 'ap-group', {
    columns: ['name', column('ACCESS POINTS', 'device_names')],
    list: [['List them', `ap-group list ${SITE}`]],
    get: [['Show one', `ap-group get "Public areas" ${SITE}`]],
    create: [['Group access points', `ap-group create Lobby --devices "Lobby AP" ${SITE}`]],
    update: [
      [
        'Replace its access points',
        `ap-group update "Public areas" --devices "Lobby AP,Office AP" ${SITE}`,
      ],
      ['Rename one', `ap-group update "Public areas" --name Reception ${SITE}`],
    ],
    delete: [['Delete one', `ap-group delete "Public areas" ${SITE}`]],
  }),
};
