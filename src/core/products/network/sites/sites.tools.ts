import { siteLabels } from '../../../fleet/labels.ts';
import { consoleName, type Site, siteIdOf } from '../../../fleet/model.ts';
import { SiteMemories } from '../../../fleet/site-memories.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { window } from '../../../tool/inputs.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { classicSitePath } from '../../../unifi/api-router.ts';
import type { CloudSite } from '../../../unifi/api.ts';
import { countOf } from '../../../unifi/cloud-counts.ts';
import { sum } from '../../../unifi/decode/fields.ts';
import { withClassicRoles } from '../../../unifi/extras.ts';
import type { DeviceRole } from '../../../unifi/role.ts';
import { orElse } from '../../../util/errors.ts';
import { EITHER_API } from '../modules.ts';
import { readSiteStatus } from './site-status.ts';

export const listSites = defineTool({
  name: 'list_sites',
  cacheSeconds: 300,
  module: 'sites',
  tier: 'read',
  description: "List a controller's sites, with their ids and labels.",
  tags: ['customers', 'locations'],
  target: 'controller',
  needs: EITHER_API,
  operations: ['GET /v1/sites'],
  input: window,
  async run({ offset = 0, limit }, context) {
    const sites = await context.sites();
    const rows = sites.slice(offset, limit && offset + limit).map(siteRow);
    return { offset, limit: limit ?? null, totalCount: sites.length, ...listOf(rows) };
  },
});

function siteRow(site: Site) {
  return {
    id: siteIdOf(site),
    internalReference: site.shortName,
    name: site.name,
    console: consoleName(site.console),
    labels: siteLabels(site),
  };
}

export const getSiteDetails = defineTool({
  name: 'get_site_details',
  module: 'sites',
  tier: 'read',
  description: "Get a site's ids and labels, with its device and client counts and its uplinks.",
  tags: ['customer', 'location', 'uuid', 'isp'],
  target: 'site',
  needs: EITHER_API,
  input: {},
  async run(_, context) {
    const { site, console } = context;
    const memories = await SiteMemories.load(context, [context.controller]);
    const status = await readSiteStatus(context, memories);
    return {
      ...siteRow(site),
      uuid: site.uuid,
      site_manager_id: site.legacyId ?? status.site.legacyId,
      gateway_mac: site.gatewayMac ?? status.site.gatewayMac,
      console_online: console.facts?.online ?? (context.controller.type === 'local' || null),
      devices_total: status.devicesTotal,
      devices_offline: status.devicesOffline,
      clients: status.clients,
      wan_up: status.wanUp,
      uplinks: status.uplinks,
    };
  },
});

export const getSiteStatistics = defineTool({
  name: 'get_site_statistics',
  module: 'sites',
  tier: 'read',
  description:
    "Count a site's devices, clients and networks, and total its clients' traffic. A cloud site's counts are Site Manager's, and old if console_online is false. Traffic needs the classic API, and is null without it.",
  tags: ['counts', 'totals', 'bandwidth', 'usage', 'how many'],
  target: 'site',
  needs: EITHER_API,
  input: {},
  async run(_, context) {
    const { site, console } = context;
    const cloudSite = await cloudSiteOf(context);
    const online = cloudSite ? (console.facts?.online ?? null) : true;
    const counts = cloudSite ? cloudCounts(cloudSite) : await localCounts(context);
    const clients = online === false ? [] : await orElse(classicRows(context, '/stat/sta'), []);
    // The classic API counts a wired client's traffic under other names.
    const bytes = (field: string) => sum(clients.map((row) => row[`wired-${field}`] ?? row[field]));
    const [sent, received] = [bytes('tx_bytes'), bytes('rx_bytes')];
    return {
      site_id: siteIdOf(site),
      site_name: site.name,
      console_online: online,
      ...counts,
      bandwidth: {
        total_tx_bytes: sent,
        total_rx_bytes: received,
        total_bytes: sum([sent, received]),
      },
    };
  },
});

/** The cloud's own record answers even for a console that is offline or closed to the connector. */
async function cloudSiteOf({ controller, site, fleet }: SiteContext) {
  if (controller.type !== 'cloud') return undefined;
  return (await (await fleet()).refreshAccount(controller)).get(site);
}

function classicRows({ api, site }: SiteContext, path: string) {
  return api.classic.rows({ path: classicSitePath(site) + path });
}

function cloudCounts(site: CloudSite) {
  const { devicesTotal: total, devicesOffline: offline, clients } = site.status;
  const count = (name: string) => countOf(site, name);
  return {
    devices: {
      total,
      online: total === null || offline === null ? null : total - offline,
      offline,
      access_points: count('wifiDevice'),
      switches: count('wiredDevice'),
      gateways: count('gatewayDevice'),
    },
    clients: { total: clients, wired: count('wiredClient'), wireless: count('wifiClient') },
    networks: { total: count('lanConfiguration') },
  };
}

async function localCounts(context: SiteContext) {
  const { api, site } = context;
  const listed = await withClassicRoles(api, site, (await api.devices(site)).data);
  const devices = listed.filter((device) => !device.disabled);
  const { data: clients } = await api.clients(site);
  const inState = (state: string) => devices.filter((device) => device.state === state).length;
  const ofType = (type: string) => clients.filter((client) => client.type === type).length;
  const inRole = (role: DeviceRole) => devices.filter((device) => device.role === role).length;
  return {
    devices: {
      total: devices.length,
      online: inState('ONLINE'),
      offline: inState('OFFLINE'),
      access_points: inRole('ap'),
      switches: inRole('switch'),
      gateways: inRole('gateway'),
    },
    clients: { total: clients.length, wired: ofType('WIRED'), wireless: ofType('WIRELESS') },
    networks: { total: await orElse(countNetworks(context), null) },
  };
}

async function countNetworks(context: SiteContext): Promise<number> {
  const { api, site } = context;
  if ((await api.capabilities()).classic) {
    const networks = await classicRows(context, '/rest/networkconf');
    return networks.filter(({ purpose }) => !/wan|vpn/.test(String(purpose))).length;
  }
  const path = `${await api.sitePath(site)}/networks`;
  return (await api.integration().list(path, { limit: 1 })).totalCount;
}
