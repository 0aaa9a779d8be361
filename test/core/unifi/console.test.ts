import { describe, expect, test, vi } from 'vitest';
import { TimeLimit } from '../../../src/core/platform/http/time-limit.ts';
import {
  connectionTo,
  consoleOf,
  failureOf,
  json,
  makeClients,
  scopeOf,
  serve,
} from '../platform/http/support.ts';
import { everySite, reach, WAYS } from './support.ts';

test('a long listing is read over several connections, and never more than ten', async () => {
  const spec = { clients: 4000, faults: { latencyMs: 20 } };
  const { api, simulator, connection } = await reach(WAYS[0], spec);
  const [site] = await api.sites();
  expect((await api.clients(site)).data).toHaveLength(4000);
  expect(simulator.connections(connection.name).peak).toBe(10);
});

describe.each(WAYS)('by %s', (way) => {
  test('sites, devices and clients come whole, in the one model', async () => {
    const { api, state } = await reach(way, { sites: 30, clients: 0 });
    expect((await api.sites()).map(({ shortName, name }) => [shortName, name])).toEqual(
      state.sites.map(({ shortName, name }) => [shortName, name]),
    );

    const big = await reach(way, { clients: 450, offline: ['Lobby AP'] });
    // As Site Manager gives it, without the Integration API's id.
    const site = { ...(await big.api.sites())[0], uuid: null };
    const [{ devices, clients }] = big.state.sites;
    expect((await big.api.devices(site)).data).toMatchObject(
      devices.map(({ name, mac, state }) => ({ name, macAddress: mac, state })),
    );
    const names = clients.filter(({ connected }) => connected).map(({ name }) => name);
    expect((await big.api.clients(site)).data.map(({ name }) => name)).toEqual(names);
    expect(await big.api.clients(site, { offset: 199, limit: 2 })).toMatchObject({
      count: 2,
      totalCount: names.length,
      data: [{ name: names[199] }, { name: names[200] }],
    });
  });

  test('a probed site gives its status in three requests at most, on one connection', async () => {
    const contents = { offline: ['Lobby AP'], wan: 'backup' };
    const { api, state, simulator, nextRun, connection } = await reach(way, contents);
    const capabilities = await api.capabilities();
    await api.status(everySite);
    simulator.clearRequests();

    const { version, statuses } = await nextRun({ capabilities }).status(everySite);
    const [{ devices, uplinks, legacyId }] = state.sites;
    expect(version).toBe(state.networkVersion);
    expect(statuses).toMatchObject([
      {
        site: { shortName: 'default', legacyId, gatewayMac: devices[0].mac },
        devicesTotal: 4,
        devicesOffline: 1,
        offlineDevices: [{ name: 'Lobby AP', gateway: false }],
        gatewayOffline: false,
        clients: expect.any(Number),
        wanUp: true,
        uplinks: [
          { up: false, active: false },
          { up: true, active: true, isp: uplinks[1].isp },
        ],
      },
    ]);
    expect(simulator.requests.length).toBeLessThanOrEqual(3);
    expect(simulator.connections(connection.name).total).toBe(2); // One for each run.
  });

  test('a dead gateway and a dead uplink are told apart; an update is no outage', async () => {
    const sites = [
      { offline: ['Gateway'] },
      { wan: 'down' },
      { devices: [{ state: 'UPDATING' }, { state: 'PENDING_ADOPTION' }] },
    ];
    const { statuses } = await (await reach(way, { sites })).api.status(everySite);
    expect(statuses).toMatchObject([
      { gatewayOffline: true },
      { gatewayOffline: false, wanUp: false, devicesOffline: 0 },
      { devicesTotal: 1, devicesOffline: 0 },
    ]);
  });

  test('a booting console is starting, and nonsense is a bad response', async () => {
    const { open, state } = await reach(way, { faults: { booting: true } });
    expect((await failureOf(open().sites())).message).toContain('starting or unavailable');
    state.faults = { garbage: true };
    expect((await failureOf(open().sites())).code).toBe('bad_response');
  });

  test('a wrong credential is refused as such', async () => {
    const { api, credential } = await reach(way);
    if (credential.apiKey) credential.apiKey = 'wrong-key';
    if (credential.password) credential.password = 'wrong-password';
    expect((await failureOf(api.sites())).code).toBe('auth');
  });

  test('an unknown site is not found', async () => {
    const { api, loginCount } = await reach(way);
    const site = { shortName: 'gone', name: 'Gone', uuid: null };
    expect((await failureOf(api.devices(site))).code).toBe('not_found');
    expect(loginCount()).toBeLessThanOrEqual(1);
  });
});

describe('probing', () => {
  test.each([
    ['key', {}, ['unifi-os', true, true]],
    ['key', { keyNotOnClassic: true }, ['unifi-os', true, false]],
    ['both', { keyNotOnClassic: true }, ['unifi-os', true, true]],
    ['login', {}, ['unifi-os', false, true]],
    ['self-hosted', {}, ['self-hosted', false, true]],
    ['connector', { keyNotOnClassic: true, gzip: true }, ['unifi-os', true, false]],
  ])('%s with %j finds %j', async (way, faults, found) => {
    const { api } = await reach(way, { faults });
    const { platform, integration, classic } = await api.capabilities();
    expect([platform, integration, classic]).toEqual(found);
  });

  test('happens once for calls that overlap, and again after an hour', async () => {
    const { open, nextRun, simulator } = await reach('key');
    const probes = () => simulator.requestsTo({ path: '/v1/info' }).length;
    const [capabilities] = await Promise.all([1, 2, 3].map(() => open().capabilities()));
    const onProbed = vi.fn();
    await nextRun({ capabilities, onProbed }).sites();
    expect([probes(), onProbed.mock.calls.length]).toEqual([1, 0]);
    const old = { ...capabilities, probedAt: Date.now() - 61 * 60_000 };
    await nextRun({ capabilities: old, onProbed }).sites();
    expect([probes(), onProbed.mock.calls.length]).toEqual([2, 1]);
  });

  test("one caller's abort does not fail another that shares its probe", async () => {
    const { open } = await reach('key');
    const stop = new AbortController();
    const first = failureOf(open({ scope: scopeOf(stop.signal) }).capabilities());
    const second = open().capabilities();
    stop.abort(new Error('enough'));
    expect([(await first).message, (await second).integration]).toEqual(['enough', true]);
  });

  test('a platform that is set is not detected', async () => {
    const { api, connection, simulator } = await reach('self-hosted');
    connection.platform = 'self-hosted';
    await api.sites();
    expect(simulator.requests[0].path).toBe('/api/login');
  });

  test('what is missing is named', async () => {
    const { api } = await reach('login');
    const noKey = await failureOf(api.integration().request({ path: '/v1/info' }));
    expect(noKey).toMatchObject({ code: 'unsupported', message: expect.stringMatching(/API key/) });

    const keyed = await reach('key', { faults: { keyNotOnClassic: true } });
    const noLogin = await failureOf(keyed.api.classic.rows({ path: '/api/self/sites' }));
    expect(noLogin).toMatchObject({ code: 'unsupported', hint: expect.stringMatching(/login/) });

    const old = await reach('self-hosted');
    Object.assign(old.credential, { apiKey: 'some-key', password: undefined });
    expect((await failureOf(old.api.sites())).hint).toMatch(/Save a login/);
  });

  test.each([
    ['/proxy/network/integration', 404, 'unifi-os'],
    ['/integration', 302, 'self-hosted'],
    ['/integration', 404, 'self-hosted'],
  ])('a controller with nothing but %s is read', async (base, frontPage, platform) => {
    const page = (data, totalCount = data.length) => ({ data, totalCount });
    const replies = {
      [`${base}/v1/info`]: { applicationVersion: '10.1.0' },
      [`${base}/v1/sites`]: page([{ id: 'u', internalReference: 'default', name: 'Default' }]),
      [`${base}/v1/sites/u/devices`]: page([{ model: 'UDR7', state: 'OFFLINE', features: [] }]),
      [`${base}/v1/sites/u/clients`]: page([{}], 17),
    };
    const server = await serve(({ path }, response) => {
      if (path === '/' && frontPage === 302)
        return response.writeHead(frontPage, { location: '/manage' }).end();
      json(response, replies[path] ?? {}, path in replies ? 200 : 404);
    });
    const api = consoleOf(makeClients(), connectionTo(server.url));
    expect(await api.capabilities()).toMatchObject({ platform, integration: true, classic: false });
    expect((await api.status(everySite)).statuses).toMatchObject([
      { devicesOffline: 1, gatewayOffline: true, clients: 17, wanUp: null },
    ]);
  });

  test.each([
    [{ faults: { offline: true } }, 'console_offline'],
    [{ faults: { forbidden: true } }, 'forbidden'],
    [{ osVersion: '4.3.9' }, 'unsupported'],
  ])('through the connector, %j is %s', async (contents, code) => {
    const { api } = await reach('connector', contents);
    expect((await failureOf(api.status(everySite))).code).toBe(code);
  });
});

describe('status', () => {
  test.each([{ status: 500 }, { status: 401 }, { garbage: true }, { drop: true }, { hang: true }])(
    'survives a classic extra that fails by %j',
    async (fault) => {
      const { api, open, simulator, clients } = await reach('key', { offline: 1 });
      await api.capabilities();
      simulator.failNext({ path: '/stat/sites' }, fault, 9);
      const scope = scopeOf();
      const limit = new TimeLimit(scope.signal, 1500, () => undefined);
      const { statuses } = await open({ scope }).status(everySite);
      limit.cancel();
      expect(statuses).toMatchObject([{ devicesOffline: 1, wanUp: null }]);
      expect(statuses[0].failure).toBeUndefined();
      expect(simulator.requestsTo({ path: '/stat/sites' })).toHaveLength(1);
      expect(clients.breakers()).toEqual([]);
    },
  );

  test('survives a wrong password beside a good key', async () => {
    const { api, credential } = await reach('both', { offline: 1 });
    credential.password = 'wrong-password';
    expect((await api.status(everySite)).statuses).toMatchObject([{ devicesOffline: 1 }]);
  });

  test.each(['self-hosted', 'key'])('of many sites by %s reads only the troubled', async (way) => {
    const sites = Array.from({ length: 40 }, (_, index) => ({ offline: index % 20 ? 0 : 1 }));
    const { api, simulator } = await reach(way, { sites });
    const result = await api.status(({ shortName }) => shortName !== 'default');
    expect([result.sites.length, result.statuses.length]).toEqual([40, 39]);
    expect(result.statuses.flatMap(({ offlineDevices }) => offlineDevices)).toHaveLength(1);
    expect(simulator.requestsTo({ path: '/device' })).toHaveLength(1);
  });

  test('is read site by site where the summary is missing, and one site fails alone', async () => {
    const { api, simulator } = await reach('self-hosted', { sites: 3, offline: 1 });
    await api.capabilities();
    simulator.failNext({ path: /stat\/(sites|device-basic)$/ }, { status: 404 }, 1);
    simulator.failNext({ path: '/s/default/' }, { status: 403 }, 9);
    expect((await api.status(everySite)).statuses).toMatchObject([
      { failure: { code: 'forbidden' }, devicesTotal: null },
      { devicesOffline: 1, wanUp: true },
      { devicesOffline: 1, wanUp: true },
    ]);
  });
});

test("classic rows keep a client's port and a device's uplink, and no secret", async () => {
  const { api, state } = await reach('self-hosted', { outdated: ['Lobby AP'] });
  const [site] = await api.sites();
  const [{ devices, clients }] = state.sites;
  const macOf = ({ deviceId }) => devices.find(({ id }) => id === deviceId).mac;
  const [ap, wired] = [devices[2], clients.find(({ type }) => type === 'WIRED')];
  const listed = (await api.devices(site)).data;
  expect(listed[2]).toMatchObject({
    availableFirmwareVersion: ap.upgradeTo,
    uplinkMacAddress: macOf(ap.uplink),
    features: ['accessPoint'],
  });
  expect(JSON.stringify(listed)).not.toContain('authkey');
  expect((await api.clients(site)).data).toContainEqual(
    expect.objectContaining({
      macAddress: wired.mac,
      uplinkMacAddress: macOf(wired.uplink),
      uplinkPortIdx: wired.uplink.port,
    }),
  );
});

test("the cloud lists a console, its site and its devices by the vendor's parameters", async () => {
  const { clients, connection, state } = await reach('connector', { offline: ['Gateway'] });
  const cloud = clients.cloud(connection, scopeOf());
  const { hostId, mac, networkVersion } = state;
  expect(await cloud.hosts()).toMatchObject([{ id: hostId, mac, online: true, networkVersion }]);
  expect(await cloud.sites()).toMatchObject([{ hostId, status: { gatewayOffline: true } }]);
  expect((await cloud.devices([hostId]))[0].device).toMatchObject({ state: 'OFFLINE' });
});
