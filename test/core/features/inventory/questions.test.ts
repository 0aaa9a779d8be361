import { beforeAll, describe, expect, it } from 'vitest';
import { haveSpecs, specViolations } from '../../../support/specs.ts';
import { codesIn, openFleet, placeOf, placesIn, tokenCaller } from '../../fleet/support.ts';

const named = (name, rest = {}) => ({ name, displayName: name, ...rest });
const MIXED = {
  accounts: [
    {
      name: 'cloud',
      consoles: [
        named('hotel', { devices: 5, offline: ['Lobby AP'], wan: 'backup' }),
        named('campus', { sites: [{ name: 'East' }, { name: 'West', devices: 2 }] }),
        named('unplugged', { faults: { offline: true } }),
      ],
    },
  ],
  consoles: [
    { name: 'dental', labels: { customer: 'dental' }, clients: [{ name: '=Café 50%_till' }] },
    { name: 'old', networkVersion: '9.5.21', osVersion: '4.3.6', outdated: ['Lobby AP'] },
    { name: 'freight', auth: 'login', wan: 'down' },
    { name: 'hosted', kind: 'self-hosted', sites: [{ name: 'School' }, { name: 'Gym' }] },
    { name: 'slow', faults: { latencyMs: 100 } },
    { name: 'dead', dead: true },
    { name: 'limited', faults: { retryAfter: 3600 } },
  ],
};
const ANSWERING = [
  ...['cloud/campus/East', 'cloud/campus/West', 'cloud/hotel/Default', 'dental/Default'],
  ...['freight/Default', 'hosted/Gym', 'hosted/School', 'old/Default', 'slow/Default'],
];
const SILENT = {
  'cloud/unplugged': 'console_offline',
  dead: 'unreachable',
  limited: 'rate_limited',
};

let sim, home, call, outcome;
beforeAll(async () => {
  ({ sim, home, call, outcome } = await openFleet(MIXED, { UNIFI_RATE_LIMIT_REQUESTS: '100000' }));
});

it.each([
  ['fleet_inventory', {}],
  ['fleet_find', { query: 'gateway' }],
  ['fleet_compare_sites', {}],
  ['fleet_wan', {}],
  ['fleet_admins', { user: 'HELPDESK' }],
  ['list_devices', { all_controllers: true }],
])('%s covers every site that answers and names the rest', async (tool, input) => {
  const { result, exitCode } = await outcome(tool, input);
  expect(placesIn(result)).toEqual(ANSWERING);
  expect(codesIn(result)).toEqual(SILENT);
  expect(exitCode).toBe(3);
});

it('lists sites with their counts, and a silent one without', async () => {
  const result = await call('fleet_sites');
  const rows = Object.fromEntries(result.data.map((row) => [placeOf(row), row]));
  expect(rows['cloud/hotel/Default']).toMatchObject({ devices_online: 4, devices_total: 5 });
  expect(rows['dental/Default']).toMatchObject({ clients: 1, labels: { customer: 'dental' } });
  expect(rows['cloud/unplugged/Default']).toMatchObject({ devices_total: null, stale: true });
  expect(result.count).toBe(ANSWERING.length + 1);
  expect(codesIn(result)).toEqual(SILENT);
});

describe('inventory', () => {
  const names = async (input) =>
    (await call('fleet_inventory', input)).data.map((row) => `${placeOf(row)}/${row.name}`);

  it('filters by state, upgrade and firmware, on Network 9 too', async () => {
    expect(await names({ state: 'offline' })).toEqual(['cloud/hotel/Default/Lobby AP']);
    expect(await names({ upgradable: true })).toEqual(['old/Default/Lobby AP']);
    // As text, 6.6.100 would come before 6.6.55.
    expect(await names({ firmware_below: '6.6.100', model: 'u6' })).toEqual([
      'old/Default/Lobby AP',
    ]);
    await expect(names({ firmware_below: 'newest' })).rejects.toMatchObject({
      code: 'invalid_input',
    });
  });

  it("matches a model's name where the classic API gives its code", async () => {
    expect(await names({ model: 'U6-Pro', controller: 'hosted', site_id: 'Gym' })).toEqual([
      'hosted/Gym/Lobby AP',
    ]);
  });

  it('gives a window of the whole', async () => {
    const all = await call('fleet_inventory');
    const part = await call('fleet_inventory', { offset: 3, limit: 2 });
    expect(part).toMatchObject({ totalCount: all.count, data: all.data.slice(3, 5) });
  });

  it('uses the connector only for a console with several sites', async () => {
    sim.clearRequests();
    await call('fleet_sites', { controller: 'cloud' });
    await call('fleet_inventory', { controller: 'cloud' });
    const connected = sim.requestsTo({ path: '/connector/' }).map((request) => request.console);
    expect([...new Set(connected)]).toEqual(['campus']);
  });

  it('exports CSV, and names the silent on stderr', async () => {
    const { code, stdout, stderr } = await home.run('fleet inventory --output csv');
    const [header, ...lines] = stdout.trim().split('\n');
    expect(header).toMatch(/^controller,console,site,site_id,name,model,mac,ip,state,firmware/);
    expect(lines).toHaveLength((await call('fleet_inventory')).count);
    for (const name of Object.keys(SILENT)) expect(stderr).toContain(name);
    expect(code).toBe(3);
  });
});

describe('find', () => {
  it.each([
    ['hosted', 'Gym', 'hosted/Gym'],
    ['hotel', undefined, 'cloud/hotel/Default'],
    ['slow', undefined, 'slow/Default'],
  ])('gives the switch and port of a client on %s', async (console, siteName, place) => {
    const site = sim.site(console, siteName);
    const client = site.clients.find(({ type }) => type === 'WIRED');
    const query = client.mac.toUpperCase().replaceAll(':', '-');
    const { data } = await call('fleet_find', { query });
    expect(data.map(placeOf)).toEqual([place]);
    expect(data[0]).toMatchObject({
      kind: 'client',
      connected_to: site.devices.find(({ id }) => id === client.uplink.deviceId).name,
      port: client.uplink.port,
    });
  });

  it.each([false, true])('takes a name as plain text, with cached %s', async (cached) => {
    const found = async (query) => (await call('fleet_find', { query, cached })).count;
    expect(await found('CAFE 50%_')).toBe(1);
    expect(await found('caf%till')).toBe(0);
  });

  it('says how many could not be asked when it finds nothing', async () => {
    const { code, stderr } = await home.run('fleet find no-such-thing');
    expect(stderr).toContain('Not found.\n3 controllers could not be asked.');
    expect(code).toBe(3);
  });
});

it('compares firmware across APIs, and consoles by number', async () => {
  const result = await call('fleet_compare_versions', { model: 'U6' });
  expect(result.data).toMatchObject([
    { model: 'U6 Pro', behind: false, sites: [] },
    { model: 'U6 Pro', behind: true, count: 1, sites: ['old/Default'] },
  ]);
  const consoles = Object.fromEntries(result.consoles.map((row) => [placeOf(row), row]));
  expect(consoles.old).toMatchObject({
    network_behind: true,
    os_version: '4.3.6',
    os_behind: true,
  });
  expect(consoles['cloud/hotel']).toMatchObject({ network_behind: false, os_behind: false });
  expect(codesIn(result)).toEqual(SILENT);
});

it('puts the site with most offline first', async () => {
  const [first] = (await call('fleet_compare_sites')).data;
  expect(first).toMatchObject({ console: 'hotel', offline_percent: 20, wan: 'backup' });
});

it('shows uplinks, with the cut off and those on backup first', async () => {
  const [, backup] = sim.site('hotel').uplinks;
  expect((await call('fleet_wan')).data.slice(0, 3)).toMatchObject([
    { controller: 'freight', state: 'down', on_backup: false },
    { console: 'hotel', state: 'down', active: false, on_backup: true, loss_percent: 100 },
    { console: 'hotel', state: 'up', active: true, isp: backup.isp, ip: backup.ip },
  ]);
});

it('lists admins without their password hashes', async () => {
  const result = await call('fleet_admins', { controller: 'hosted' });
  expect(result.data.map(({ site, role }) => [site, role])).toEqual([
    [null, 'super_admin'],
    ['School', 'readonly'],
    ['Gym', 'readonly'],
  ]);
  expect(JSON.stringify(result)).not.toContain('shadow');
});

it("keeps a limited token to its own sites, and from a shared console's admins", async () => {
  const labels = { customer: 'gym' };
  await call('label_site', { controller: 'hosted', site_id: 'Gym', labels, confirm: true });
  const limited = tokenCaller(home, { labels });
  for (const cached of [false, true]) {
    const found = await limited.call('fleet_find', { query: 'gateway', cached });
    expect([placesIn(found), found.errors]).toEqual([['hosted/Gym'], []]);
  }
  const admins = await limited.call('fleet_admins');
  expect([admins.count, codesIn(admins)]).toEqual([0, { hosted: 'forbidden' }]);
});

describe('fanout', () => {
  it('keys results by controller or console', async () => {
    const line = ['fleet', 'fanout', 'list_devices', '--input', '{"limit":1}'];
    const { code, body } = await home.json(line);
    expect(Object.keys(body.results)).toEqual([
      ...['cloud/campus', 'cloud/hotel', 'cloud/unplugged', 'dead', 'dental', 'freight'],
      ...['hosted', 'limited', 'old', 'slow'],
    ]);
    expect(body).toMatchObject({ tool: 'list_devices', succeeded: 7, failed: 3 });
    expect(body.results.dental).toMatchObject({ ok: true, data: { count: 1, totalCount: 4 } });
    expect(body.results.dead).toMatchObject({ ok: false, code: 'unreachable' });
    expect(placesIn(body.results.hosted.data)).toEqual(['hosted/Gym', 'hosted/School']);
    expect(code).toBe(3);
  });

  it('keeps to the labelled sites, for a tool that takes a whole controller too', async () => {
    const labels = { tier: 'gold' };
    await call('label_site', { controller: 'hosted', site_id: 'School', labels, confirm: true });
    const { results } = await call('fleet_fanout', { tool: 'list_sites', labels });
    expect(Object.keys(results)).toEqual(['hosted']);
    expect(results.hosted.data.data.map((site) => site.name)).toEqual(['School']);
  });

  it.each([
    [{ tool: 'register_consoles' }, 'forbidden'],
    [{ tool: 'fleet_health' }, 'invalid_input'],
    [{ tool: 'list_devices', arguments: { controller: 'dental' } }, 'invalid_input'],
    [{ tool: 'list_devices', arguments: { limit: -1 } }, 'invalid_input'],
    [{ tool: 'list_devices', controllers: ['dental', 'nobody'] }, 'not_found'],
  ])('refuses %j before sending anything', async (input, code) => {
    sim.clearRequests();
    await expect(call('fleet_fanout', input)).rejects.toMatchObject({ code });
    expect(sim.requests).toEqual([]);
  });

  it('refuses a tool that the token may not use', async () => {
    const limited = tokenCaller(home, { denyTools: ['list_clients'] });
    await expect(limited.call('fleet_fanout', { tool: 'list_clients' })).rejects.toMatchObject({
      code: 'forbidden',
    });
  });
});

it.skipIf(!haveSpecs)("keeps to the vendor's specs", async () => {
  sim.clearRequests();
  await call('fleet_wan');
  await call('fleet_compare_versions');
  expect(sim.requestsTo({ path: 'isp-metrics' })).toHaveLength(1);
  expect(specViolations(sim.requests)).toEqual([]);
});
