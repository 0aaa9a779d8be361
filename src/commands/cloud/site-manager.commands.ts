import { toolCommand } from '../../cli/command.ts';
import type { View } from '../../cli/render/view.ts';
import type * as hosts from '../../core/products/cloud/site-manager/hosts.tools.ts';
import type { compareSitePerformance } from '../../core/products/cloud/site-manager/metrics.tools.ts';
import type { IspReading } from '../../core/products/cloud/site-manager/metrics.ts';
import { cloudHost } from '../../core/unifi/decode/cloud.ts';
import { text } from '../../core/unifi/decode/fields.ts';
import type { JsonObject } from '../../core/util/values.ts';
import { amount, column, optional, state } from './columns.ts';

export const topics = {
  'site-manager': "Read a cloud account's hosts, sites, ISP metrics and SD-WAN",
  'site-manager host': 'Consoles and self-hosted servers',
  'site-manager site': 'Sites, as the cloud last heard of them',
  'site-manager isp-metrics': 'Latency, loss, speed and outages over time',
  'site-manager vantage-point': 'Where the consoles are',
};

const site = { header: 'SITE', value: (row: JsonObject) => row.qualified_name ?? row.site_name };

const devicesOnline = {
  header: 'DEVICES',
  align: 'right' as const,
  value: ({ devices_online, devices_total }: JsonObject) =>
    `${text(devices_online) ?? '?'}/${text(devices_total) ?? '?'}`,
};

const metrics: View<{ data: IspReading[] }> = {
  empty: 'No readings in that time. Only a site with a UniFi gateway has them.',
  text: async ({ data }, screen) =>
    (await import('./isp-metrics-view.ts')).describeMetrics(data, screen),
};

export default {
  'site-manager host list': toolCommand<typeof hosts.listHosts>({
    tool: 'list_hosts',
    examples: [["List the account's consoles", 'site-manager host list']],
    view: {
      empty: 'No hosts.',
      columns: [
        { header: 'NAME', value: (row) => cloudHost(row)?.name },
        state('STATE', 'reportedState.state'),
        optional('MODEL', 'reportedState.hardware.shortname'),
        { header: 'OS', value: (row) => cloudHost(row)?.osVersion, optional: true },
        { header: 'NETWORK', value: (row) => cloudHost(row)?.networkVersion, optional: true },
        optional('IP', 'ipAddress'),
      ],
    },
  }),
  'site-manager host get': toolCommand({
    tool: 'get_host',
    args: ['host_id'],
    examples: [['Show one console', 'site-manager host get "Juniper Hotel"']],
  }),
  'site-manager site list': toolCommand({
    tool: 'list_all_sites_aggregated',
    examples: [['List every site of the account', 'site-manager site list']],
    view: {
      empty: 'No sites.',
      columns: [
        site,
        amount('DEVICES', 'statistics.counts.totalDevice'),
        amount('OFFLINE', 'statistics.counts.offlineDevice'),
        optional('ISP', 'statistics.ispInfo.name'),
        optional('ID', 'siteId'),
      ],
    },
  }),
  'site-manager site health': toolCommand<{ run(): { data: JsonObject[] } }, JsonObject>({
    tool: 'get_site_health_summary',
    args: ['site_id'],
    examples: [['Show the health of every site', 'site-manager site health']],
    view: {
      empty: 'No sites.',
      columns: [
        site,
        state('STATUS', 'status'),
        devicesOnline,
        amount('CLIENTS', 'clients_active'),
        amount('UPTIME', 'uptime_percentage', '%'),
        optional('REASON', 'status_reason'),
      ],
    },
  }),
  'site-manager site inventory': toolCommand({
    tool: 'get_site_inventory',
    args: ['site_id'],
    examples: [
      ['Count what every site has', 'site-manager site inventory'],
      ['Add tunnels and firewall policies', 'site-manager site inventory "Juniper Hotel"'],
    ],
    view: {
      empty: 'No sites.',
      columns: [
        site,
        amount('DEVICES', 'device_count'),
        amount('CLIENTS', 'client_count'),
        amount('NETWORKS', 'network_count'),
        amount('SSIDS', 'ssid_count'),
        amount('UPLINKS', 'uplink_count'),
      ],
    },
  }),
  'site-manager site compare': toolCommand<typeof compareSitePerformance>({
    tool: 'compare_site_performance',
    examples: [['Rank the sites, best first', 'site-manager site compare']],
    view: {
      empty: 'No sites.',
      columns: [
        amount('#', 'rank'),
        site,
        state('STATUS', 'status'),
        amount('UPTIME', 'uptime_percentage', '%'),
        devicesOnline,
        amount('LATENCY', 'latency_ms', ' ms'),
        amount('LOSS', 'packet_loss_percent', '%'),
      ],
    },
  }),
  'site-manager statistics': toolCommand({
    tool: 'get_cross_site_statistics',
    examples: [['Total the whole account', 'site-manager statistics']],
  }),
  'site-manager internet-health': toolCommand({
    tool: 'get_internet_health',
    args: ['site_id'],
    examples: [["Show each site's connection", 'site-manager internet-health']],
    view: {
      empty: 'No sites.',
      columns: [
        site,
        state('STATUS', 'status'),
        amount('LATENCY', 'latency_ms', ' ms'),
        amount('LOSS', 'packet_loss_percent', '%'),
        amount('UPTIME', 'uptime_percentage', '%'),
        optional('ISP', 'isp_name'),
      ],
    },
  }),
  'site-manager isp-metrics get': toolCommand<{ run(): { data: IspReading[] } }, JsonObject>({
    tool: 'get_isp_metrics',
    args: ['site_id'],
    examples: [
      ["Chart a site's last day", 'site-manager isp-metrics get "Juniper Hotel"'],
      ['Export a month', 'site-manager isp-metrics get --duration 30d --output csv'],
    ],
    view: metrics,
  }),
  'site-manager isp-metrics query': toolCommand<{ run(): { data: IspReading[] } }, JsonObject>({
    tool: 'query_isp_metrics',
    args: ['site_id'],
    examples: [
      [
        'Compare two sites over six hours',
        'site-manager isp-metrics query --sites "Juniper Hotel,Copper Kettle Cafe" --since 6h',
      ],
    ],
    view: metrics,
  }),
  'site-manager search': toolCommand({
    tool: 'search_across_sites',
    args: ['query'],
    examples: [
      ['Find devices by name', 'site-manager search lobby --search-type device'],
      ['Find anything by part of an address', 'site-manager search 10.20.0.13'],
    ],
    view: {
      empty: 'Nothing matches.',
      columns: [
        'type',
        column('NAME', 'resource.name'),
        site,
        optional('IP', 'resource.ipAddress'),
        optional('MAC', 'resource.macAddress'),
      ],
    },
  }),
  'site-manager vantage-point list': toolCommand({
    tool: 'list_vantage_points',
    examples: [['List where the consoles are', 'site-manager vantage-point list']],
    view: {
      empty: 'No hosts.',
      columns: [
        'name',
        state('STATUS', 'status'),
        optional('IP', 'ip_address'),
        optional('LOCATION', 'location'),
      ],
    },
  }),
  'site-manager versions': toolCommand<typeof hosts.getVersionControl>({
    tool: 'get_version_control',
    examples: [['Show versions and waiting updates', 'site-manager versions']],
    view: {
      empty: 'No hosts.',
      columns: [
        column('HOST', 'host_name'),
        column('OS', 'os_version'),
        column('NETWORK', 'network_version'),
        amount('DEVICES', 'devices_total'),
        { header: 'UPDATES', value: (row) => row.updates.map(({ name }) => name), wrap: true },
      ],
    },
  }),
};
