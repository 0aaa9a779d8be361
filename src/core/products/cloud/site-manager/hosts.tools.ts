import { looksLikeHostId } from '../../../fleet/names.ts';
import { window } from '../../../tool/inputs.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { number, object, text } from '../../../unifi/decode/fields.ts';
import { apiPath } from '../../../unifi/envelope.ts';
import type { Host } from '../../../unifi/model.ts';
import { windowOf } from '../../../unifi/paging.ts';
import { choose } from '../../../util/choose.ts';
import { getRecord, reference } from '../account.ts';
import { coverageOf } from './coverage.ts';
import { siteManagerTool } from './places.ts';

const HOST_FIELDS = [
  'id',
  'type',
  'ipAddress',
  'owner',
  'lastConnectionStateChange',
  'latestBackupTime',
  'reportedState.name',
  'reportedState.state',
  'reportedState.version',
];

export function chooseHost(hosts: Host[], query: string): string {
  const rows = hosts.map(({ id, name, mac, raw }) => ({ id, name, mac, ip: raw.ipAddress }));
  return choose(rows, query, { kind: 'host', mac: 'mac', ip: 'ip' }).id;
}

export const listHosts = defineTool({
  ...siteManagerTool,
  name: 'list_hosts',
  description:
    "List a cloud account's consoles and self-hosted servers. A host's id or name is what the connector tools take as console_id.",
  tags: ['consoles', 'gateways', 'dream machine', 'cloud key', 'cloud'],
  input: window,
  fields: HOST_FIELDS,
  async run(input, context) {
    const hosts = (await context.cloud.hosts()).map((host) => host.raw);
    return { ...windowOf(hosts, input), ...(await coverageOf(context, 'list_controllers')) };
  },
});

export const getHost = defineTool({
  ...siteManagerTool,
  name: 'get_host',
  description: 'Get all that the cloud knows of one console or self-hosted server.',
  tags: ['console', 'hardware', 'applications', 'cloud'],
  input: { host_id: reference('Host: name, id, MAC or public IP') },
  fields: HOST_FIELDS,
  async run({ host_id }, context) {
    const id = looksLikeHostId(host_id)
      ? host_id
      : chooseHost(await context.cloud.hosts(), host_id);
    return getRecord(context, apiPath`/v1/hosts/${id}`);
  },
});

function byHost<Item extends { hostId: string }>(items: Item[]): (host: Host) => Item[] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(item.hostId);
    if (group) group.push(item);
    else groups.set(item.hostId, [item]);
  }
  return (host) => groups.get(host.id) ?? [];
}

export const listVantagePoints = defineTool({
  ...siteManagerTool,
  name: 'list_vantage_points',
  description:
    "List the places from which an account's internet connections are measured. The vendor has no such listing, so it is built from the hosts, their reported locations and their sites.",
  tags: ['location', 'map', 'coordinates', 'public ip', 'cloud'],
  input: {},
  async run(_, { cloud }) {
    const [hosts, sites] = await Promise.all([cloud.hosts(), cloud.sites()]);
    const sitesOf = byHost(sites);
    return listOf(
      hosts.map((host) => {
        const location = object(object(host.raw.reportedState).location);
        return {
          vantage_point_id: host.id,
          name: host.name,
          status: host.online === null ? null : host.online ? 'online' : 'offline',
          ip_address: text(host.raw.ipAddress),
          location: text(location.text),
          latitude: number(location.lat),
          longitude: number(location.long),
          site_ids: sitesOf(host).map(({ status }) => status.site.legacyId),
        };
      }),
    );
  },
});

export const getVersionControl = defineTool({
  ...siteManagerTool,
  name: 'get_version_control',
  description:
    "Show each console's software versions, and the firmware updates waiting for its devices. The vendor publishes no API version data, so it is built from the host and device lists.",
  tags: ['firmware', 'updates', 'outdated', 'upgrade', 'cloud'],
  input: {},
  async run(_, context) {
    const { cloud } = context;
    const [hosts, devices] = await Promise.all([cloud.hosts(), cloud.devices()]);
    const devicesOf = byHost(devices);
    const list = listOf(
      hosts.map((host) => {
        const own = devicesOf(host).map(({ device }) => device);
        const updates = own
          .filter((device) => device.firmwareUpdatable)
          .map(({ name, model, firmwareVersion, availableFirmwareVersion }) => ({
            name,
            model,
            current_version: firmwareVersion,
            latest_version: availableFirmwareVersion,
          }));
        const known = own.some((device) => device.firmwareUpdatable !== null);
        return {
          host_id: host.id,
          host_name: host.name,
          os_version: host.osVersion,
          network_version: host.networkVersion,
          devices_total: own.length,
          upgrade_recommended: known ? updates.length > 0 : null,
          updates,
        };
      }),
    );
    return { ...list, ...(await coverageOf(context, 'fleet_compare_versions')) };
  },
});
