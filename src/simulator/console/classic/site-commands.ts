// `cmd/sitemgr`: sites, their admins, and which devices they hold.
import { Refusal } from '../../server/messages.ts';
import { buildSite } from '../../state/build-site.ts';
import { isAdopted } from '../../state/facts.ts';
import { slot } from '../../state/slot.ts';
import type { Console, Site } from '../../state/types.ts';
import { adminCommands, adminsOf } from './admins.ts';
import type { Commands, Order } from './command.ts';
import { refusal } from './config/collection.ts';
import { deviceSettingsOf } from './config/ports.ts';
import { withMac } from './inventory.ts';

export const siteRow = (site: Site) => ({
  _id: site.legacyId,
  name: site.shortName,
  desc: site.name,
  ...(site.shortName === 'default' && { attr_hidden_id: 'default', attr_no_delete: true }),
});

const siteListOf = slot('site-list', () => ({
  created: 0,
  cachedUntil: 0,
  cached: [] as ReturnType<typeof siteRow>[],
}));

export function listedSites(console: Console) {
  const { cached, cachedUntil } = siteListOf(console);
  return Date.now() < cachedUntil ? cached : console.sites.map(siteRow);
}

/** Call it before a change, which the list then takes a while to show. */
function cacheList({ console, faults }: Order): void {
  const cachedUntil = Date.now() + (faults.siteListLagMs ?? 0);
  Object.assign(siteListOf(console), { cached: listedSites(console), cachedUntil });
}

function nameIn({ fields: { desc } }: Order): string {
  if (typeof desc !== 'string' || desc === '') throw refusal('InvalidPayload');
  return desc;
}

function otherSite({ console, site, fields }: Order): Site {
  const other = console.sites.find(({ legacyId }) => legacyId === fields.site);
  if (!other || other === site) throw refusal('IdInvalid');
  return other;
}

const rolesAt = (console: Console, site: Site) =>
  adminsOf(console).flatMap(({ roles }) => roles.filter((one) => one.site_id === site.legacyId));

const ownedByNetwork: Commands = {
  ...adminCommands,
  'add-site'(order) {
    const { console } = order;
    const spec = { name: nameIn(order), devices: 0, clients: 0 };
    // Seeded first, so that existing admins get no role on the new site.
    adminsOf(console);
    cacheList(order);
    const site = buildSite(
      spec,
      ++siteListOf(console).created,
      `${console.seed}/added`,
      Date.now(),
    );
    console.sites.push(site);
    return [siteRow(site)];
  },
  'update-site'(order) {
    const { console, site } = order;
    cacheList(order);
    site.name = nameIn(order);
    for (const role of rolesAt(console, site)) role.site_desc = site.name;
    return [siteRow(site)];
  },
  'delete-site'(order) {
    const { console } = order;
    const site = otherSite(order);
    if (site.shortName === 'default') throw refusal('NoDelete');
    cacheList(order);
    console.sites = console.sites.filter((one) => one !== site);
    for (const admin of adminsOf(console)) {
      admin.roles = admin.roles.filter(({ site_id }) => site_id !== site.legacyId);
    }
  },
};

/** On a console, UniFi OS owns sites and accounts. */
const selfHostedOnly =
  (run: Commands[string]): Commands[string] =>
  (order) => {
    if (order.console.kind !== 'self-hosted') throw new Refusal(403, 'UniFi OS owns this');
    return run(order);
  };

export const siteManagement: Commands = {
  ...Object.fromEntries(
    Object.entries(ownedByNetwork).map(([name, run]) => [name, selfHostedOnly(run)]),
  ),
  'move-device'(order) {
    const { site, fields } = order;
    const device = withMac(site.devices.filter(isAdopted), fields.mac, 'api.err.UnknownDevice');
    otherSite(order).devices.push(device);
    site.devices = site.devices.filter((one) => one !== device);
    // Its ports' settings name networks of the site that it leaves.
    deviceSettingsOf(site)[device.id] = {};
  },
};
