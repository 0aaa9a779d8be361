import { portForwardsOf } from '../../../state/firewall.ts';
import { upnpLeasesOf } from '../../../state/settings.ts';
import type { ConsoleModule } from '../../context.ts';
import { classic, classicSite, rows } from '../api.ts';
import { type Collection, refusal } from './collection.ts';
import { ownRows } from './rows.ts';
import { settingOf } from './settings.ts';

const isSeveral = (ports: unknown) => /[,-]/.test(String(ports));

export const portForwards: Collection = {
  name: 'portforward',
  store: ownRows(portForwardsOf),
  required: ['name', 'proto', 'dst_port', 'fwd', 'fwd_port'],
  admit(row) {
    if (isSeveral(row.dst_port) && !isSeveral(row.fwd_port)) {
      throw refusal('IncorrectMultiportFwdPort');
    }
  },
};

/** The forwards in force, with those that clients have opened by UPnP. */
export const activeForwards: ConsoleModule = {
  api: classic,
  routes: [
    {
      on: 'GET /s/{site}/stat/portforward',
      handle(call) {
        const site = classicSite(call);
        const leases = settingOf(site, 'usg')?.upnp_enabled ? upnpLeasesOf(site) : [];
        return rows([
          ...portForwardsOf(site).filter(({ enabled }) => enabled !== false),
          ...leases.map((lease) => ({ ...lease, is_upnp: 1 })),
        ]);
      },
    },
  ],
};
