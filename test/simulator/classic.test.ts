import { describe, expect, it } from 'vitest';
import { CLASSIC, INTEGRATION, logIn, send, simulate } from './http.ts';

describe.each([
  {
    kind: 'unifi-os',
    root: 200,
    api: CLASSIC,
    auth: '/api/auth',
    wrongPassword: 403,
    mfa: 'MFA_AUTH_REQUIRED',
    csrfOf: (reply) => reply.headers['x-updated-csrf-token'] ?? reply.headers['x-csrf-token'],
  },
  {
    kind: 'self-hosted',
    root: 302,
    api: '/api',
    auth: '/api',
    wrongPassword: 400,
    mfa: 'api.err.Ubic2faTokenRequired',
    csrfOf: (reply) => /csrf_token=([^;]+)/.exec(reply.headers['set-cookie'].join())[1],
  },
])('a login on $kind', ({ kind, root, api, auth, wrongPassword, mfa, csrfOf }) => {
  const start = async (faults = {}) => {
    const simulator = await simulate({ consoles: [{ name: 'a', kind, auth: 'login', faults }] });
    const row = simulator.controller('a');
    const login = (changes = {}) => logIn({ ...row, ...changes }, `${auth}/login`);
    const read = (cookie = '') => send(row, `${api}/self/sites`, { headers: { cookie } });
    const logOut = (cookie, csrf) =>
      send(row, `${auth}/logout`, { body: {}, headers: { cookie, 'x-csrf-token': csrf } });
    return { simulator, row, login, read, logOut };
  };

  it('is needed, and lasts until it expires', async () => {
    const { simulator, row, login, read } = await start();
    expect((await send(row, '/')).status).toBe(root);
    expect((await read()).status).toBe(401);
    const { cookie } = await login();
    expect((await read(cookie)).body.data).toMatchObject([{ name: 'default', desc: 'Default' }]);
    simulator.console('a').logins[0].expiresAt = Date.now() - 1;
    expect((await read(cookie)).status).toBe(401);
    const renewed = await login();
    simulator.expireLogins('a');
    expect((await read(renewed.cookie)).status).toBe(401);
  });

  it('is refused for a wrong password, a second factor and too many attempts', async () => {
    const { login } = await start({ mfa: true, loginsPerMinute: 2 });
    expect((await login({ password: 'wrong' })).status).toBe(wrongPassword);
    expect(JSON.stringify((await login()).body)).toContain(mfa);
    expect((await login()).status).toBe(429);
  });

  it('needs the latest CSRF token for anything but a GET', async () => {
    const { login, read, logOut } = await start({ rotateCsrf: true });
    const first = await login();
    const latest = csrfOf(await read(first.cookie));
    expect((await logOut(first.cookie, csrfOf(first))).status).toBe(403);
    expect((await logOut(first.cookie, latest)).status).toBe(200);
    expect((await read(first.cookie)).status).toBe(401);
  });
});

it("answers UniFi OS's login path with 401 when self-hosted", async () => {
  const simulator = await simulate({ consoles: [{ name: 'a', kind: 'self-hosted' }] });
  expect((await logIn(simulator.controller('a'))).body.meta.msg).toBe('api.err.LoginRequired');
});

it('takes a key on classic paths unless told not to, and never a login on official ones', async () => {
  const simulator = await simulate({ consoles: [{ name: 'a', auth: 'both' }] });
  const row = simulator.controller('a');
  expect((await send(row, `${CLASSIC}/self/sites`)).status).toBe(200);
  simulator.console('a').faults.keyNotOnClassic = true;
  expect((await send(row, `${CLASSIC}/self/sites`)).status).toBe(401);
  expect((await send(row, `${INTEGRATION}/sites`)).status).toBe(200);
  const headers = { cookie: (await logIn(row)).cookie };
  expect((await send({ url: row.url }, `${INTEGRATION}/sites`, { headers })).status).toBe(401);
});

describe('classic reads', () => {
  const start = async (contents = {}) => {
    const simulator = await simulate({ consoles: [{ name: 'a', devices: 5, ...contents }] });
    const get = (path) => send(simulator.controller('a'), CLASSIC + path);
    const rows = async (path) => (await get(`/s/default/${path}`)).body.data;
    const health = async () =>
      Object.fromEntries((await rows('stat/health')).map((row) => [row.subsystem, row]));
    return { simulator, get, rows, health };
  };

  it('report offline devices and the state of each uplink', async () => {
    const { simulator, health } = await start({ offline: ['Lobby AP'], wan: 'backup' });
    expect(await health()).toMatchObject({
      wlan: { status: 'warning', num_adopted: 2, num_disconnected: 1 },
      lan: { status: 'ok', num_adopted: 2, num_disconnected: 0 },
      wan: {
        status: 'ok',
        isp_name: 'Example Mobile',
        uptime_stats: { WAN: { availability: 0 }, WAN2: { availability: 100 } },
      },
    });
    simulator.site('a').uplinks[1].up = false;
    expect((await health()).wan).toMatchObject({ status: 'error', num_disconnected: 0 });
    simulator.device('a', 'Gateway').state = 'OFFLINE';
    expect((await health()).wan).toMatchObject({ status: 'error', num_disconnected: 1 });
  });

  it('put every wired client and device on a live port of its own', async () => {
    const { rows } = await start({ clients: 30 });
    const devices = await rows('stat/device');
    const wired = (await rows('stat/sta')).filter((client) => client.is_wired);
    const plugs = [
      ...wired.map((client) => [client.sw_mac, client.sw_port]),
      ...devices.slice(1).map(({ uplink }) => [uplink.uplink_mac, uplink.uplink_remote_port]),
    ];
    expect(new Set(plugs.map(String)).size).toBe(14);
    for (const [mac, port] of plugs) {
      expect(devices.find((device) => device.mac === mac).port_table[port - 1].up).toBe(true);
    }
  });

  it('know a client that is not connected only as a user', async () => {
    const { rows } = await start({ clients: [{}, { connected: false }, { blocked: true }] });
    expect([(await rows('stat/sta')).length, (await rows('rest/user')).length]).toEqual([1, 3]);
  });

  it.each([
    ['/s/default/stat/device', 'x_authkey'],
    ['/s/default/rest/wlanconf', 'x_passphrase'],
    ['/s/default/rest/networkconf', 'x_wireguard_private_key'],
    ['/stat/admin', 'x_shadow'],
  ])('leak a secret from %s', async (path, field) => {
    const { get } = await start();
    expect((await get(path)).body.data.find((row) => field in row)[field]).toContain('sim-');
  });

  it.each([
    ['/s/nowhere/stat/health', 401, 'api.err.NoSiteContext'],
    ['/s/default/stat/nothing', 404, 'api.err.NotFound'],
    ['/s/default/stat/device?limit=5', 400, 'api.err.Invalid'],
    ['/s/default/stat/device/02:00:00:00:00:00', 400, 'api.err.UnknownDevice'],
  ])('refuse %s', async (path, status, msg) => {
    const reply = await (await start()).get(path);
    expect([reply.status, reply.body]).toEqual([status, { meta: { rc: 'error', msg }, data: [] }]);
  });
});
