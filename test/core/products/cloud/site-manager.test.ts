import { describe, expect, test } from 'vitest';
import { openCaller } from '../../../support/in-process.ts';
import { pluck, startAccount } from './support.ts';

const SITES = ['Juniper Hotel', 'Kettle Cafe', 'Larkfield Vets'];

describe('listings', () => {
  test('read every page', async () => {
    const { call, sim } = await startAccount({ account: { pageSize: 1 } });
    expect(pluck(await call('list_all_sites_aggregated'), 'site_name')).toEqual(SITES);
    expect(sim.requestsTo({ path: '/v1/sites' })).toHaveLength(3);
    expect(pluck(await call('get_version_control'), 'devices_total')).toEqual([4, 4, 4]);
    expect(await call('list_hosts', { offset: 2, limit: 5 })).toMatchObject({
      totalCount: 3,
      data: [{ id: sim.console('vets').hostId }],
    });
  });

  test('a host is found by id, name or MAC', async () => {
    const { call, sim } = await startAccount();
    const { hostId } = sim.console('cafe');
    for (const host_id of [hostId, 'kettle cafe', hostId.slice(0, 12)]) {
      expect(await call('get_host', { host_id })).toMatchObject({ id: hostId });
    }
  });

  test('an SD-WAN is found by name', async () => {
    const { call } = await startAccount();
    const [{ id, name }] = (await call('list_sdwan_configs')).data;
    expect(await call('get_sdwan_config', { config_id: name })).toMatchObject({ id });
    expect((await call('get_sdwan_config_status', { config_id: id })).spokes).toHaveLength(2);
  });
});

describe('an answer about the whole account', () => {
  const WHOLE_ACCOUNT = [
    'compare_site_performance',
    'get_cross_site_statistics',
    'get_internet_health',
    'get_isp_metrics',
    'get_site_health_summary',
    'get_site_inventory',
    'get_version_control',
    'list_all_sites_aggregated',
    'list_hosts',
    'query_isp_metrics',
  ];

  test('says when it leaves out local controllers', async () => {
    const { call, home, sim } = await startAccount({ fleet: { consoles: [{ name: 'depot' }] } });
    expect(await call('get_site_health_summary')).not.toHaveProperty('coverage');

    await home.import([sim.controller('depot')]);
    const later = openCaller(home).call;
    const controller = 'default';
    const said = { coverage: expect.stringContaining('leaves out 1 local controller.') };
    for (const tool of WHOLE_ACCOUNT)
      expect(await later(tool, { controller }), tool).toMatchObject(said);
    expect(await later('search_across_sites', { controller, query: 'lobby' })).toMatchObject(said);
    expect(await later('list_hosts', { all_controllers: true })).toMatchObject(said);
    expect(
      await later('get_site_health_summary', { controller, site_id: 'Kettle Cafe' }),
    ).not.toHaveProperty('coverage');
    const { stderr } = await home.run('site-manager site health -c default --output csv');
    expect(stderr).toContain('For the whole fleet, use `unifi fleet health`.');
  });

  test('does not count a local controller that the cloud lists too', async () => {
    const { home, sim } = await startAccount({
      account: { consoles: ['office'] },
      fleet: { consoles: [{ name: 'office' }] },
    });
    await home.import([sim.controller('office')]);
    const { call } = openCaller(home);
    await call('fleet_health');
    expect(await call('list_hosts', { controller: 'default' })).not.toHaveProperty('coverage');
  });
});

describe('tools that are built from other data', () => {
  test("health does not pass an offline console's last counts off as current", async () => {
    const { call } = await startAccount();
    expect((await call('get_site_health_summary')).data).toMatchObject([
      { status: 'degraded', devices_online: 3, devices_total: 4, clients_active: 6 },
      { status: 'healthy', devices_online: 4 },
      {
        status: 'down',
        status_reason: 'console_offline',
        devices_online: null,
        clients_active: null,
      },
    ]);
    expect(await call('get_cross_site_statistics')).toMatchObject({
      total_sites: 3,
      sites_down: 1,
      total_devices: 12,
      devices_online: 7,
      totals_complete: false,
    });
    expect((await call('get_internet_health')).data).toMatchObject([
      { status: 'healthy', latency_ms: expect.any(Number) },
      { status: 'healthy', uptime_percentage: 100 },
      { status: 'unknown', latency_ms: null, last_reported: expect.any(String) },
    ]);
    expect(await call('compare_site_performance')).toMatchObject({
      best_performing_site: 'Kettle Cafe',
      worst_performing_site: 'Larkfield Vets',
    });
  });

  test('what a site does not report is null', async () => {
    const { call, sim } = await startAccount();
    sim.transform(({ body }, { path }) => {
      if (path === '/v1/sites') for (const site of body.data) delete site.statistics;
    });
    const site_id = 'Kettle Cafe';
    expect(await call('get_site_health_summary', { site_id })).toMatchObject({
      status: 'unknown',
      devices_total: null,
      clients_active: null,
    });
    expect(await call('get_site_inventory', { site_id })).toMatchObject({ device_count: null });
    expect(await call('get_cross_site_statistics')).toMatchObject({ total_devices: null });
  });

  test('inventory asks the console for what the cloud does not count', async () => {
    const { call, sim } = await startAccount();
    for (const [path, totalCount] of [
      ['/site-to-site-tunnels', 2],
      ['/firewall/policies', 31],
    ]) {
      const body = { offset: 0, limit: 1, count: 1, totalCount, data: [{ id: 'first' }] };
      sim.failNext({ path }, { reply: { status: 200, body } });
    }
    expect(await call('get_site_inventory', { site_id: 'Juniper Hotel' })).toMatchObject({
      device_count: 4,
      uplink_count: 2,
      vpn_tunnel_count: 2,
      firewall_rule_count: 31,
    });
    expect(await call('get_site_inventory', { site_id: 'Larkfield Vets' })).toMatchObject({
      firewall_rule_count: null,
    });
  });

  test('versions and vantage points come from the hosts and devices', async () => {
    const { call } = await startAccount();
    const [hotel, cafe] = (await call('get_version_control')).data;
    expect(hotel).toMatchObject({ upgrade_recommended: true, updates: [{ name: 'Lobby AP' }] });
    expect(cafe).toMatchObject({ upgrade_recommended: false, updates: [] });
    const points = await call('list_vantage_points');
    expect(pluck(points, 'status')).toEqual(['online', 'online', 'offline']);
  });

  test('search finds devices, clients and networks, and names who did not answer', async () => {
    const { call, sim } = await startAccount();
    const devices = await call('search_across_sites', { query: 'LOBBY', search_type: 'device' });
    expect(pluck(devices, 'site_name')).toEqual(SITES);

    const [{ mac }] = sim.site('cafe').clients;
    expect(await call('search_across_sites', { query: mac.replaceAll(':', '-') })).toMatchObject({
      data: [{ type: 'client', site_name: 'Kettle Cafe' }],
      errors: [{ console: 'Larkfield Vets', code: 'console_offline' }],
    });
    const networks = await call('search_across_sites', {
      query: 'default',
      search_type: 'network',
    });
    expect(pluck(networks, 'site_name').sort()).toEqual(SITES.slice(0, 2));
  });
});

describe('ISP metrics', () => {
  test.each([
    [{}, '5m', { duration: '24h' }],
    [{ duration: '30d' }, '1h', { duration: '30d' }],
    [{ interval: '1h' }, '1h', { duration: '7d' }],
    [{ start_time: '6h' }, '5m', { beginTimestamp: expect.stringMatching(/T.*Z$/) }],
    [{ start_time: '2020-01-02' }, '1h', { beginTimestamp: '2020-01-02T00:00:00Z' }],
  ])('%j asks the %s endpoint', async (span, interval, query) => {
    const { call, sim } = await startAccount();
    const readings = await call('get_isp_metrics', { site_id: 'Kettle Cafe', ...span });
    expect(new Set(pluck(readings, 'site_name'))).toEqual(new Set(['Kettle Cafe']));
    const [request] = sim.requestsTo({ path: 'isp-metrics' });
    expect([request.path, request.query]).toEqual([`/v1/isp-metrics/${interval}`, query]);
  });

  test('a query names each site once, with its own timestamps', async () => {
    const { call, sim } = await startAccount();
    const sites = ['Kettle Cafe', 'kettle cafe'];
    const result = await call('query_isp_metrics', { sites, start_time: '2h', end_time: '1h' });
    expect(result.errors).toEqual([]);
    expect(sim.requestsTo({ path: '/5m/query' })[0].body).toEqual({
      sites: [
        {
          hostId: sim.console('cafe').hostId,
          siteId: sim.site('cafe').legacyId,
          beginTimestamp: expect.any(String),
          endTimestamp: expect.any(String),
        },
      ],
    });
  });

  test('a partial success names the missing site, and exits 3', async () => {
    const { home, sim } = await startAccount();
    sim.transform(({ body }, { path }) => {
      if (!path.endsWith('/query')) return;
      body.data.metrics.splice(1, 1);
      body.data.status = 'partialSuccess';
    });
    const { code, stdout, stderr } = await home.run('site-manager isp-metrics query');
    expect(code).toBe(3);
    expect(stderr).toContain('left out Kettle Cafe');
    expect(stdout).toMatch(/Juniper Hotel.*\nLatency +[▁-█]+×+[▁-█]+ +avg/);
    expect(stdout).toMatch(/Outage +\S+ \S+ for about 1 h/);
  });

  test("one site's internet health does not fetch the whole account's metrics", async () => {
    const { call, sim } = await startAccount();
    const health = await call('get_internet_health', { site_id: 'Kettle Cafe' });
    expect(health).toMatchObject({ status: 'healthy', latency_ms: expect.any(Number) });
    expect(sim.requestsTo({ path: '/isp-metrics' })).toMatchObject([{ body: { sites: [{}] } }]);
  });

  test('a 404 means that the account has none, and not that a name is wrong', async () => {
    const { fails, sim } = await startAccount();
    sim.failNext({ path: '/isp-metrics' }, { status: 404 });
    expect((await fails('get_isp_metrics')).message).toContain('no ISP metrics for this account');
  });

  test('a 502 is explained as it may be meant', async () => {
    const { fails, sim } = await startAccount({ env: { UNIFI_MAX_RETRIES: '0' } });
    sim.failNext({ path: '/query' }, { status: 502 });
    expect((await fails('query_isp_metrics')).hint).toContain('may read none of the sites');
  });
});

describe('the site tools', () => {
  test('work on the cloud, even for an offline console', async () => {
    const { call, sim } = await startAccount();
    expect(pluck(await call('list_sites'), 'console')).toEqual(SITES);
    const { legacyId } = sim.site('hotel');
    expect(await call('get_site_details', { site_id: legacyId })).toMatchObject({
      console: 'Juniper Hotel',
      site_manager_id: legacyId,
      devices_offline: 1,
    });
    expect(await call('get_site_statistics', { site_id: 'Larkfield Vets' })).toMatchObject({
      console_online: false,
      devices: { total: 4 },
      bandwidth: { total_bytes: null },
    });
  });

  test('count the same over every kind of connection, in one process', async () => {
    const consoles = [
      { name: 'by-key', offline: 1 },
      { name: 'by-login', kind: 'self-hosted', offline: 1 },
    ];
    const { call, home, sim } = await startAccount({ fleet: { consoles } });
    await home.import(consoles.map(({ name }) => sim.controller(name)));
    for (const site_id of ['Juniper Hotel', 'by-key', 'by-login']) {
      const controller = site_id.startsWith('by-') ? site_id : 'default';
      expect(await call('get_site_statistics', { controller, site_id })).toMatchObject({
        devices: { total: 4, online: 3, offline: 1, gateways: 1, switches: 2, access_points: 1 },
        clients: { total: 6 },
      });
    }
  });
});

test('ISP metrics that are answered with null are empty', async () => {
  const { call, sim } = await startAccount();
  sim.transform((reply, { path }) => {
    if (path.includes('/isp-metrics/')) reply.body.data = null;
  });
  expect(await call('query_isp_metrics')).toMatchObject({ count: 0, data: [], errors: [] });
  expect(await call('get_isp_metrics')).toMatchObject({ count: 0, data: [] });
  const health = await call('get_internet_health', { site_id: 'Juniper Hotel' });
  expect(health.status).toBe('unknown');
});
