// What Wi-Fi networks and clients are grouped by: speed limits (user groups) and AP groups.
import { isAdopted } from '../../../state/facts.ts';
import { slot } from '../../../state/slot.ts';
import type { Site } from '../../../state/types.ts';
import { type Collection, refusal } from './collection.ts';
import { itemsIn, overlaidRows, ownRows } from './rows.ts';

const builtInId = (site: Site, prefix: string) => prefix + site.legacyId.slice(prefix.length);
export const defaultUserGroupId = (site: Site) => builtInId(site, 'aa');
export const allApsId = (site: Site) => builtInId(site, 'bb');

const userGroupsOf = slot('user-groups', (site: Site, random) => [
  {
    _id: defaultUserGroupId(site),
    name: 'Default',
    qos_rate_max_down: -1,
    qos_rate_max_up: -1,
    attr_hidden_id: 'Default',
    attr_no_delete: true,
  },
  { _id: random.hex(24), name: 'Visitors', qos_rate_max_down: 10_000, qos_rate_max_up: 2000 },
]);

export const userGroups: Collection = {
  name: 'usergroup',
  store: ownRows(userGroupsOf),
  required: ['name'],
  defaults: () => ({ qos_rate_max_down: -1, qos_rate_max_up: -1 }),
};

const accessPoints = (site: Site) =>
  site.devices.filter((device) => device.kind === 'ap' && isAdopted(device)).map(({ mac }) => mac);

export const apGroups: Collection = {
  name: 'apgroups',
  v2: 'apgroups',
  store: overlaidRows('ap-groups', (site) => [
    {
      _id: allApsId(site),
      name: 'All APs',
      device_macs: accessPoints(site),
      attr_hidden_id: 'default',
      attr_no_delete: true,
    },
    {
      _id: builtInId(site, 'bc'),
      name: 'Public areas',
      device_macs: accessPoints(site).slice(0, 1),
    },
  ]),
  replaces: true,
  required: ['name', 'device_macs'],
  admit(row, site) {
    const known: unknown[] = site.devices.filter(isAdopted).map(({ mac }) => mac);
    if (!itemsIn(row.device_macs).every((mac) => known.includes(mac))) {
      throw refusal('InvalidDeviceInApGroup');
    }
  },
};
