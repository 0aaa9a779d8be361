// A controller restored from another's backup has its site ids and devices, and is another machine.
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { processOf } from '../../../src/simulator/console/classic/sites.ts';
import { openCaller } from '../../support/in-process.ts';
import { openFleet, placeOf, placesIn } from './support.ts';

afterEach(() => void vi.useRealTimers());
const wait = (minutes) => vi.setSystemTime(Date.now() + minutes * 60_000);

const hosted = { kind: 'self-hosted' };
const old = (more = {}) => ({ name: 'a-old', offline: 4, ...more });
const fresh = (more = {}) => ({ name: 'new', restoredFrom: 'a-old', ...more });
const viaCloud = (...consoles) => [{ name: 'cloud', consoles }];
const healthIn = ({ data }) => Object.fromEntries(data.map((row) => [placeOf(row), row.health]));
const controllersIn = ({ data }) => [...new Set(data.map((row) => row.controller))].sort();

describe.each([
  ['two consoles', { consoles: [old(), fresh()] }, 'new'],
  ['two self-hosted controllers', { consoles: [old(hosted), fresh(hosted)] }, 'new'],
  ['a console and a cloud console', { consoles: [old()], accounts: viaCloud(fresh()) }, 'cloud'],
  [
    'a server and a cloud console',
    { consoles: [old(hosted)], accounts: viaCloud(fresh()) },
    'cloud',
  ],
])('%s', (_, spec, live) => {
  it('are both reached by health, inventory, backups and rotations', async () => {
    const { sim, home, call } = await openFleet(spec);
    expect(sim.device('new', 'Gateway').mac).toBe(sim.device('a-old', 'Gateway').mac);
    const both = ['a-old', live];
    for (const input of [{}, {}, { cached: true }]) {
      const { data } = await call('fleet_health', input);
      expect(data.map((row) => [row.controller, row.health])).toEqual([
        ['a-old', 'down'],
        [live, 'ok'],
      ]);
      expect(controllersIn(await call('fleet_inventory', input))).toEqual(both);
    }
    const dir = join(home.directory, 'backups');
    expect(controllersIn(await call('fleet_backup', { dir, confirm: true }))).toEqual(both);

    const [{ name: ssid }] = (await call('list_wifi_broadcasts', { controller: 'a-old' })).data;
    sim.clearRequests();
    await call('fleet_rotate_wifi', {
      ssid,
      passphrase: 'a new passphrase',
      all_controllers: true,
      soak_seconds: 0,
      confirm: true,
    });
    expect(sim.requestsTo({ method: 'PUT' }).map((request) => request.console)).toContain('new');
  });
});

it("keeps an old server apart from a cloud console that has its gateway's MAC as its own", async () => {
  const { sim, call } = await openFleet({ consoles: [old(hosted)], accounts: viaCloud(fresh()) });
  sim.console('new').mac = sim.device('a-old', 'Gateway').mac;
  expect(controllersIn(await call('fleet_health'))).toEqual(['a-old', 'cloud']);
});

it("does not let a mute of the old controller's site hide the new one's faults", async () => {
  const { call } = await openFleet({ consoles: [old(), fresh({ offline: 1 })] });
  await call('fleet_health');
  await call('mute_site', { site_id: 'a-old', until: '1d', reason: 'Replaced', confirm: true });
  const { data } = await call('fleet_health');
  expect(data.filter((row) => row.muted).map((row) => row.controller)).toEqual(['a-old']);
});

it.each([[{}], [hosted]])('notices at once that one of two routes has moved: %j', async (kind) => {
  for (const tool of ['fleet_health', 'fleet_inventory']) {
    const { sim, call } = await openFleet({ consoles: [old(kind), fresh(kind)] });
    // At first both addresses lead to one machine.
    const [before, after] = [sim.console('a-old'), sim.console('new')];
    const own = { mac: after.mac, process: { ...processOf(after) } };
    after.mac = before.mac;
    Object.assign(processOf(after), processOf(before));
    expect(placesIn(await call('fleet_sites'))).toEqual(['a-old/Default']);
    after.mac = own.mac;
    Object.assign(processOf(after), own.process);
    expect(controllersIn(await call(tool)), tool).toEqual(['a-old', 'new']);
  }
});

it('remembers a match through an outage of one route and a restart', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { sim, home, call, runtime } = await openFleet({ consoles: [{ name: 'main', ...hosted }] });
  await home.import([{ ...sim.controller('main'), name: 'spare' }]);
  expect(placesIn(await call('fleet_health'))).toEqual(['main/Default']);
  wait(61);
  processOf(sim.console('main')).startedAt = Date.now() - 60_000;
  await call('fleet_health', { controller: 'main' });
  await runtime.close();
  expect(placesIn(await openCaller(home).call('fleet_health', { cached: true }))).toEqual([
    'main/Default',
  ]);
});

it('matches a self-hosted controller with its cloud host only by a gateway that is online', async () => {
  const spec = { consoles: [old(hosted)], accounts: viaCloud('a-old', fresh(hosted)) };
  const { sim, call } = await openFleet(spec);
  const setGateway = (name, state) => void (sim.device(name, 'Gateway').state = state);
  expect(healthIn(await call('fleet_health'))).toEqual({
    'a-old/Default': 'down',
    'cloud/a-old/Default': 'down',
    'cloud/new/Default': 'ok',
  });
  setGateway('new', 'OFFLINE');
  setGateway('a-old', 'ONLINE');
  const matched = ['a-old/Default', 'cloud/new/Default'];
  expect(placesIn(await call('fleet_health'))).toEqual(matched);
  setGateway('a-old', 'OFFLINE');
  expect(placesIn(await call('fleet_health'))).toEqual(matched);
});

it('asks a one-site controller at most four times in a health sweep, once probed', async () => {
  const consoles = [
    { name: 'key' },
    { name: 'login', auth: 'login' },
    { name: 'server', ...hosted },
  ];
  const { sim, home, call, runtime } = await openFleet({
    consoles,
    accounts: viaCloud('key', 'server'),
  });
  await call('fleet_health');
  await runtime.close();
  sim.clearRequests();
  expect(controllersIn(await openCaller(home).call('fleet_health'))).toEqual([
    'key',
    'login',
    'server',
  ]);
  for (const { name } of consoles) {
    expect(sim.requests.filter(({ target }) => target === name).length).toBeLessThanOrEqual(4);
  }
  expect(sim.requestsTo({ path: /api\/system$|sysinfo$/ })).toEqual([]);
});
