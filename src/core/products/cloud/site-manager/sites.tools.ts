import { newConsole } from '../../../fleet/model.ts';
import type { AccountContext } from '../../../tool/context.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { countOf } from '../../../unifi/cloud-counts.ts';
import { sum } from '../../../unifi/decode/fields.ts';
import { orElse } from '../../../util/errors.ts';
import { coverageOf } from './coverage.ts';
import {
  choosePlace,
  type CloudPlace,
  healthOf,
  identityOf,
  placesOf,
  siteInput,
  siteManagerTool,
} from './places.ts';

export const listAllSitesAggregated = defineTool({
  ...siteManagerTool,
  name: 'list_all_sites_aggregated',
  description:
    "List every site of a cloud account, with Site Manager's statistics. Each row is the vendor's, with site_name and host_name added.",
  tags: ['sites', 'customers', 'locations', 'cloud', 'account'],
  input: {},
  fields: ['siteId', 'hostId', 'site_name', 'host_name', 'meta'],
  async run(_, context) {
    const places = await placesOf(context);
    const list = listOf(
      places.map(({ raw, name, host, qualified_name }) => ({
        ...raw,
        site_name: name,
        host_name: host?.name ?? null,
        ...(qualified_name && { qualified_name }),
      })),
    );
    return { ...list, ...(await coverageOf(context, 'fleet_sites')) };
  },
});

export const getSiteHealthSummary = defineTool({
  ...siteManagerTool,
  name: 'get_site_health_summary',
  description:
    "Summarise the health of one cloud site, or of each. Built from the site list's counts: down if its console or all its gateways are offline, degraded if any device is, else healthy.",
  tags: ['status', 'offline', 'down', 'cloud'],
  input: { site_id: siteInput.optional() },
  async run({ site_id }, context) {
    const places = await placesOf(context);
    if (site_id !== undefined) return healthOf(choosePlace(places, site_id));
    return { ...listOf(places.map(healthOf)), ...(await coverageOf(context, 'fleet_health')) };
  },
});

export const getCrossSiteStatistics = defineTool({
  ...siteManagerTool,
  name: 'get_cross_site_statistics',
  description:
    "Total the sites, devices and clients of a cloud account. Built from the site list's counts. totals_complete is false if a site reports none, or its console is offline, which leaves its devices online and its clients uncounted.",
  tags: ['totals', 'summary', 'how many', 'overview', 'cloud'],
  input: {},
  async run(_, context) {
    const sites = (await placesOf(context)).map(healthOf);
    const having = (status: string) => sites.filter((site) => site.status === status).length;
    return {
      total_sites: sites.length,
      sites_healthy: having('healthy'),
      sites_degraded: having('degraded'),
      sites_down: having('down'),
      sites_unknown: having('unknown'),
      total_devices: sum(sites.map((site) => site.devices_total)),
      devices_online: sum(sites.map((site) => site.devices_online)),
      total_clients: sum(sites.map((site) => site.clients_active)),
      totals_complete: sites.every(
        ({ devices_online, clients_active }) => devices_online !== null && clients_active !== null,
      ),
      ...(await coverageOf(context, 'fleet_sites')),
    };
  },
});

function inventoryOf(place: CloudPlace) {
  return {
    ...identityOf(place),
    device_count: countOf(place, 'totalDevice'),
    device_types: {
      gateway: countOf(place, 'gatewayDevice'),
      wifi: countOf(place, 'wifiDevice'),
      wired: countOf(place, 'wiredDevice'),
    },
    client_count: place.status.clients,
    network_count: countOf(place, 'lanConfiguration'),
    ssid_count: countOf(place, 'wifiConfiguration'),
    uplink_count: countOf(place, 'wanConfiguration'),
  };
}

export const getSiteInventory = defineTool({
  ...siteManagerTool,
  name: 'get_site_inventory',
  description:
    "Count the devices, clients, networks and uplinks of one cloud site, or of each. Built from the site list's counts. For one site, its console is also asked for its VPN tunnels and firewall policies, which are null if it cannot say.",
  tags: ['equipment', 'counts', 'ssids', 'assets', 'cloud'],
  input: { site_id: siteInput.optional() },
  async run({ site_id }, context) {
    const places = await placesOf(context);
    if (site_id === undefined) {
      return {
        ...listOf(places.map(inventoryOf)),
        ...(await coverageOf(context, 'fleet_inventory')),
      };
    }
    const place = choosePlace(places, site_id);
    const count = await counterFor(context, place);
    return {
      ...inventoryOf(place),
      vpn_tunnel_count: await count('/vpn/site-to-site-tunnels'),
      firewall_rule_count: await count('/firewall/policies'),
    };
  },
});

/** Gives the length of one of a site's listings, asked of its console. */
async function counterFor(
  { controller, fleet }: AccountContext,
  { hostId, host, status }: CloudPlace,
) {
  const console = controller.consoles.get(hostId) ?? newConsole(controller, hostId);
  const api = await (await fleet()).api(console);
  const site = host?.online === false ? null : await orElse(api.sitePath(status.site), null);
  return async (path: string) => {
    if (site === null) return null;
    const page = await orElse(api.integration().list(site + path, { limit: 1 }), null);
    return page?.totalCount ?? null;
  };
}
