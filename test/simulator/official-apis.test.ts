import { describe, expect, it } from 'vitest';
import { haveSpecs, readSpec, replyViolations, specViolations } from '../support/specs.ts';
import { CLASSIC, INTEGRATION, send, simulate } from './http.ts';

const troubled = {
  devices: 6,
  clients: [{}, {}, { type: 'VPN' }, { guest: true }],
  offline: ['Lobby AP'],
  outdated: 1,
  wan: 'backup',
};

const connectorOf = (simulator, name) => `/v1/connector/consoles/${simulator.console(name).hostId}`;

describe.skipIf(!haveSpecs)("by the vendor's specs", () => {
  /** Fetches a path, and expects a success that the spec allows. */
  const reader = (simulator, name) => async (path, options?) => {
    const reply = await send(simulator.controller(name), path, options);
    expect([path, reply.status]).toEqual([path, 200]);
    expect(replyViolations(simulator.requests.at(-1), reply)).toEqual([]);
    return reply.body;
  };

  it.each(['9.5.21', '10.5.66'])('Network %s answers validly', async (networkVersion) => {
    const simulator = await simulate({ consoles: [{ name: 'a', networkVersion, ...troubled }] });
    const read = reader(simulator, 'a');
    expect(await read(`${INTEGRATION}/info`)).toEqual({ applicationVersion: networkVersion });
    const site = `${INTEGRATION}/sites/${(await read(`${INTEGRATION}/sites`)).data[0].id}`;
    const newer = networkVersion.startsWith('10');
    const settings = newer ? ['networks', 'wifi/broadcasts', 'dns/policies'] : [];
    for (const list of ['devices', 'clients', ...settings]) {
      const { data } = await read(`${site}/${list}?limit=200`);
      expect(data.length).toBeGreaterThan(1);
      for (const { id } of data) {
        await read(`${site}/${list}/${id}`);
        if (list === 'devices') await read(`${site}/devices/${id}/statistics/latest`);
      }
    }
    const lists = [`${site}/wans`, `${site}/vpn/servers`, `${site}/device-tags`];
    for (const list of newer ? [...lists, `${INTEGRATION}/dpi/categories`] : []) {
      expect((await read(list)).count).toBeGreaterThan(0);
    }
    expect(specViolations(simulator.requests)).toEqual([]);
  });

  it('Site Manager answers validly', async () => {
    const consoles = [
      { name: 'a', ...troubled },
      { name: 'b', kind: 'self-hosted', sites: 2, faults: { offline: true } },
      { name: 'c', applications: ['protect'] },
    ];
    const simulator = await simulate({ accounts: [{ name: 'cloud', consoles }] });
    const read = reader(simulator, 'cloud');
    for (const { id } of (await read('/v1/hosts')).data) await read(`/v1/hosts/${id}`);
    await read('/v1/devices');
    await read('/v1/isp-metrics/5m?duration=24h');
    const sites = (await read('/v1/sites')).data.map(({ hostId, siteId }) => ({ hostId, siteId }));
    await read('/v1/isp-metrics/1h/query', { body: { sites } });
    await read(`${connectorOf(simulator, 'a')}${INTEGRATION}/sites`);
    expect(specViolations(simulator.requests)).toEqual([]);
  });

  it('filters on the properties that the spec lists, and on no others', async () => {
    const simulator = await simulate({ consoles: [{ name: 'a' }] });
    const status = async (path, filter) =>
      (await send(simulator.controller('a'), `${path}?filter=${filter}`)).status;
    let checked = 0;
    for (const [template, { get }] of Object.entries(readSpec('network').paths)) {
      const path = `/proxy/network/integration${template.replace('{siteId}', simulator.site('a').id)}`;
      const listed = [...(get?.description ?? '').matchAll(/^\|`([\w.]+)`\|/gm)];
      if (listed.length === 0 || (await status(path, 'bogus.isNull()')) === 404) continue;
      expect(await status(path, 'bogus.isNull()')).toBe(400);
      for (const [, property] of listed) {
        expect
          .soft(await status(path, `${property}.isNull()`), `${template} ${property}`)
          .toBe(200);
        checked++;
      }
    }
    expect(checked).toBeGreaterThan(40);
  });
});

describe('the Integration API', () => {
  const start = async (console = {}) => {
    const simulator = await simulate({ consoles: [{ name: 'a', clients: 230, ...console }] });
    const site = `${INTEGRATION}/sites/${simulator.site('a').id}`;
    const get = (path, options?) => send(simulator.controller('a'), path, options);
    return { simulator, site, get };
  };

  it('pages by 25 unless told otherwise', async () => {
    const { site, get } = await start();
    expect((await get(`${site}/clients`)).body).toMatchObject({ count: 25, totalCount: 230 });
    const last = (await get(`${site}/clients?offset=200&limit=200`)).body;
    expect(last).toMatchObject({ offset: 200, limit: 200, count: 30 });
  });

  it.each([
    ['/clients?limit=201', 400],
    ['/clients?offset=-1', 400],
    ['/clients?page=2', 400],
    ['/clients/02:00:00:00:00:01', 400],
    ['/clients/%zz', 400],
    ['/clients/00000000-0000-4000-a000-000000000000', 404],
    ['/nothing', 404],
    ['/devices?filter=name.eq(Lobby)', 400],
    ["/devices?filter=name.eq('a'", 400],
    ["/devices?filter=name.is('a')", 400],
    ["/devices?filter=and(name.eq('a'))", 400],
  ])('refuses %s with %i', async (path, statusCode) => {
    const { site, get } = await start();
    const reply = await get(site + path);
    expect(reply.status).toBe(statusCode);
    expect(reply.body).toMatchObject({ statusCode, code: expect.stringMatching(/^api\./) });
  });

  it.each([
    ["name.like('* switch')", ['Core switch', 'Dock switch']],
    ["and(features.contains('switching'), not(name.in('Gateway','Core switch')))", ['Dock switch']],
    ["or(state.ne('ONLINE'), ipAddress.eq('10.0.0.1'))", ['Gateway', 'Lobby AP']],
  ])('filters by %s', async (filter, names) => {
    const { site, get } = await start({ offline: ['Lobby AP'] });
    const { body } = await get(`${site}/devices?filter=${encodeURIComponent(filter)}`);
    expect(body.data.map(({ name }) => name)).toEqual(names);
    expect(body.totalCount).toBe(names.length);
  });

  it("filters by a field of a list's items", async () => {
    const { site, get } = await start();
    const { body } = await get(`${site}/switching/lags?filter=members.portIdxs.contains(22)`);
    expect(body.data.map(({ type }) => type)).toEqual(['MULTI_CHASSIS']);
  });

  it('refuses a wrong key, a short site name and a wrong method', async () => {
    const { site, get } = await start();
    const refused = await get(`${site}/devices`, { headers: { 'x-api-key': 'wrong' } });
    expect(refused.body).toEqual({ error: { code: 401, message: 'Unauthorized' } });
    expect((await get(`${INTEGRATION}/sites/default/devices`)).status).toBe(400);
    expect((await get(`${INTEGRATION}/info`, { method: 'DELETE' })).status).toBe(405);
  });

  it('has fewer routes and fields on Network 9, and is absent from Network 8', async () => {
    const { simulator, site, get } = await start({ networkVersion: '9.5.21' });
    const missing = await get(`${site}/networks`);
    expect(missing.status).toBe(404);
    expect(missing.body).not.toHaveProperty('code');
    expect((await get(`${site}/devices?filter=name.isNull()`)).status).toBe(400);
    expect((await get(`${site}/devices`)).body.data[0]).not.toHaveProperty('firmwareVersion');
    simulator.console('a').networkVersion = '8.6.9';
    expect((await get(`${INTEGRATION}/info`)).status).toBe(404);
  });
});

describe('the cloud', () => {
  const start = async () => {
    const consoles = [
      'local',
      { name: 'many', sites: 4 },
      { name: 'off', faults: { offline: true } },
      { name: 'theirs', faults: { forbidden: true } },
      { name: 'old', osVersion: '4.10.1' },
      { name: 'recorder', applications: ['protect'] },
    ];
    const simulator = await simulate({
      accounts: [{ name: 'cloud', pageSize: 3, plainHttp: true, consoles }],
      consoles: [{ name: 'local' }, { name: 'stranger' }],
    });
    const get = (path, options?) => send(simulator.controller('cloud'), path, options);
    return { simulator, get };
  };

  it('pages by token', async () => {
    const { get } = await start();
    const pages = [(await get('/v1/sites?pageSize=200')).body];
    while (pages.at(-1).nextToken) {
      pages.push((await get(`/v1/sites?nextToken=${pages.at(-1).nextToken}`)).body);
    }
    expect(pages.map(({ data }) => data.length)).toEqual([3, 3, 2]);
    expect(new Set(pages.flatMap(({ data }) => data.map(({ siteId }) => siteId))).size).toBe(8);
  });

  it.each([
    ['/v1/hosts?nextToken=made-up', 400],
    ['/v1/hosts?limit=5', 400],
    ['/v1/devices?time=2026-01-01', 400],
    ['/v1/isp-metrics/2m', 400],
    ['/v1/isp-metrics/5m?duration=7d', 400],
    ['/v1/isp-metrics/5m?duration=24h&endTimestamp=2026-01-01T00:00:00Z', 400],
    ['/v1/hosts/nobody', 404],
    ['/v1/nothing', 404],
  ])('refuses %s with %i', async (path, httpStatusCode) => {
    const { get } = await start();
    expect((await get(path)).body).toMatchObject({ httpStatusCode, traceId: expect.any(String) });
  });

  it('wants its key, over plain HTTP too', async () => {
    const { simulator } = await start();
    const url = `${simulator.plainUrl('cloud')}/v1/hosts`;
    const headers = { 'x-api-key': simulator.account('cloud').apiKey };
    expect([(await fetch(url)).status, (await fetch(url, { headers })).status]).toEqual([401, 200]);
  });

  it('shows one console by both routes, however the connector path is spelled', async () => {
    const { simulator, get } = await start();
    const direct = (await send(simulator.controller('local'), `${CLASSIC}/self/sites`)).body;
    const base = connectorOf(simulator, 'local');
    expect((await get(`${base}${CLASSIC}/self/sites`)).body).toEqual(direct);
    const respelled = `${base.replace(':', '%3A')}/network/api/self/sites`;
    expect((await get(respelled)).body).toEqual(direct);
  });

  it.each([
    ['off', 408],
    ['theirs', 403],
    ['old', 400],
    ['recorder', 403],
    ['stranger', 403],
  ])('the connector refuses %s with %i', async (name, httpStatusCode) => {
    const { simulator, get } = await start();
    const reply = await get(`${connectorOf(simulator, name)}${INTEGRATION}/sites`);
    expect(reply.body).toMatchObject({ httpStatusCode });
  });

  it('answers a metrics query in part, or with 502 when it knows no site', async () => {
    const { simulator, get } = await start();
    const entry = (name) => ({
      hostId: simulator.console(name).hostId,
      siteId: simulator.site(name).legacyId,
    });
    const query = (...sites) => get('/v1/isp-metrics/5m/query', { body: { sites } });
    expect((await query(entry('local'))).body.data).not.toHaveProperty('status');
    expect(
      (await query(entry('local'), entry('local'), entry('stranger'))).body.data,
    ).toMatchObject({
      status: 'partialSuccess',
      metrics: [entry('local')],
    });
    expect((await query(entry('stranger'))).status).toBe(502);
    expect((await query()).status).toBe(400);
  });
});
