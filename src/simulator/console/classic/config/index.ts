// A site's whole configuration, as the classic and v2 APIs show and change it.
import { deviceTagsOf } from '../../../state/configuration.ts';
import { legacyId } from '../../../state/facts.ts';
import type { Site } from '../../../state/types.ts';
import type { ConsoleModule } from '../../context.ts';
import type { Fields } from '../../network/collections.ts';
import { classic, classicSite, rows } from '../api.ts';
import { commandModule } from '../commands.ts';
import { type Collection, collectionModule, mentions, refusal } from './collection.ts';
import { dynamicDns, staticDns } from './dns.ts';
import { firewallGroups } from './firewall-groups.ts';
import { firewallCommands, firewallRules } from './firewall-rules.ts';
import { apGroups, userGroups } from './groups.ts';
import { networkConfs } from './networks.ts';
import { activeForwards, portForwards } from './port-forwards.ts';
import { deviceSettingsOf, portProfiles } from './ports.ts';
import { radiusAccounts, radiusProfiles } from './radius.ts';
import { natRules, staticRoutes, trafficRoutes } from './routing.ts';
import { classicSettings } from './settings.ts';
import { users } from './users.ts';
import { wlans } from './wlans.ts';
import { firewallPolicies, firewallZones, zoneRoutes } from './zones.ts';

const rowsOf = (site: Site, ...collections: Collection[]) =>
  collections.flatMap(({ store }) => store.list(site));

/** A row cannot be deleted while one of `referrers` holds its id. */
const heldBy = (collection: Collection, referrers: (site: Site) => Fields[]): Collection => ({
  ...collection,
  release(row, site) {
    if (mentions(row, referrers(site))) throw refusal('ResourceReferredBy', 'It is in use');
  },
});

const reservations = (site: Site) => rowsOf(site, users).filter((user) => user.use_fixedip);

const COLLECTIONS = [
  heldBy(networkConfs, (site) => [...rowsOf(site, wlans), ...reservations(site)]),
  wlans,
  heldBy(userGroups, (site) => rowsOf(site, wlans, users)),
  heldBy(apGroups, (site) => rowsOf(site, wlans)),
  heldBy(portProfiles, (site) => Object.values(deviceSettingsOf(site))),
  heldBy(firewallGroups, (site) => rowsOf(site, firewallRules, portForwards, natRules)),
  firewallRules,
  firewallZones,
  firewallPolicies,
  portForwards,
  staticRoutes,
  trafficRoutes,
  natRules,
  staticDns,
  dynamicDns,
  users,
  heldBy(radiusProfiles, (site) => rowsOf(site, wlans)),
  radiusAccounts,
];

const tagRows = (site: Site) =>
  deviceTagsOf(site).map(({ id, name, deviceIds }) => ({
    _id: legacyId(id),
    name,
    member_table: site.devices.filter((one) => deviceIds.includes(one.id)).map(({ mac }) => mac),
  }));

export const classicConfiguration: ConsoleModule[] = [
  // First, or `batch-reorder` would be taken for an id.
  zoneRoutes,
  ...COLLECTIONS.map(collectionModule),
  commandModule({ firewall: firewallCommands }),
  classicSettings,
  activeForwards,
  {
    api: classic,
    routes: [{ on: 'GET /s/{site}/rest/tag', handle: (call) => rows(tagRows(classicSite(call))) }],
  },
];
