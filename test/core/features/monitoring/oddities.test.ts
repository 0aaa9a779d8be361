// What real consoles report oddly, over every kind of connection. Each case is one site of its own.
import { beforeAll, describe, expect, it } from 'vitest';
import { storeService } from '../../../../src/core/platform/store/service.ts';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';

const GATEWAY = { name: 'Gateway' };
const BEACON = { name: 'Beacon', model: 'BeaconHD', modelCode: 'UDMB' };
const EXPRESS = { name: 'Express', model: 'UX', modelCode: 'UX', classicType: 'udm' };
const MESH_EXPRESS = { ...EXPRESS, meshMode: true };
const OUTLET = { name: 'Outlet', model: 'USP Plug', modelCode: 'UP1' };
const UCG = { name: 'Gateway', model: 'UCG Max', modelCode: 'UCGMAX', classicType: 'ucg' };
const offline = (device) => ({ ...device, state: 'OFFLINE' });
const DISABLED = offline({ name: 'Spare AP', disabled: true });

/** A kind of connection, and how many sites. Past ten, a controller's own counts are believed. */
const SHAPES = [
  ['key', 1],
  ['key', 12],
  ['login', 1],
  ['self-hosted', 2],
  ['self-hosted', 12],
  ['cloud', 1],
  ['cloud', 2],
];

/** A fleet with one console for each name, whose first site has these contents. */
async function openFleet(way, sites, contentsByName) {
  const consoles = Object.entries(contentsByName).map(([name, contents]) => ({
    name,
    ...{ login: { auth: 'login' }, 'self-hosted': { kind: 'self-hosted' } }[way],
    clients: 0,
    sites: [{ name, ...contents }, ...Array.from({ length: sites - 1 }, () => ({ devices: 1 }))],
  }));
  const spec = way === 'cloud' ? { accounts: [{ name: 'cloud', consoles }] } : { consoles };
  const { sim, home } = await startFleet(spec, { UNIFI_MAX_RETRIES: '0' });
  const { call, runtime } = openCaller(home);
  const rowsOf = async (tool, name, input = {}) =>
    (await call(tool, { site_id: name, ...input })).data.filter((row) => row.site === name);
  /** The live row, after checking that the stored one agrees. */
  const health = async (name) => {
    const [live] = await rowsOf('fleet_health', name);
    const [stored] = await rowsOf('fleet_health', name, { cached: true });
    expect(stored).toMatchObject({ health: live.health, detail: live.detail, stale: false });
    return live;
  };
  const retire = (name, wan) => call('retire_wan', { site_id: name, wan, confirm: true });
  return { sim, home, call, runtime, rowsOf, health, retire };
}

describe.each(SHAPES)('by %s, with %i sites', (way, sites) => {
  let sim, call, rowsOf, health, retire;
  beforeAll(async () => {
    ({ sim, call, rowsOf, health, retire } = await openFleet(way, sites, {
      beacon: { devices: [{ name: 'Switch' }, offline(BEACON)] },
      express: { devices: [{ name: 'Switch' }, offline(MESH_EXPRESS), OUTLET] },
      ucg: { devices: [offline(UCG), MESH_EXPRESS, BEACON] },
      disabled: { devices: [GATEWAY, { name: 'Lobby AP' }, DISABLED] },
      second: {},
      unplugged: { wan: 'backup' },
      restarted: { wan: 'dual' },
      swapped: { wan: 'dual' },
      vpn: {},
    }));
    sim.site('second').uplinks[0].port = 2;
    sim.site('unplugged').uplinks[0].shownWhenDown = 'absent';
    sim.site('swapped').uplinks.forEach((line, index) => (line.port = 2 - index));
    await call('fleet_health');
  });

  it('takes only a gateway for the gateway', async () => {
    for (const name of ['beacon', 'express']) {
      expect(await health(name)).toMatchObject({ health: 'degraded', reason: 'device_offline' });
    }
    expect(await health('ucg')).toMatchObject({ health: 'down', reason: 'gateway_offline' });
  });

  it('gives the same roles in the inventory and the device list', async () => {
    const expected = { express: ['switch', 'ap', 'other'], ucg: ['gateway', 'ap', 'ap'] };
    for (const [name, roles] of Object.entries(expected)) {
      const listed = (await call('list_devices', { site_id: name })).data;
      expect(listed.map(({ role }) => role)).toEqual(roles);
      const inventory = await rowsOf('fleet_inventory', name);
      expect(inventory.map(({ role }) => role)).toEqual(roles);
    }
  });

  it('leaves a disabled device out, until it is enabled', async () => {
    const fine = { health: 'ok', devices_online: 2, devices_total: 2 };
    expect(await health('disabled')).toMatchObject(fine);
    sim.device('disabled', 'Lobby AP').state = 'OFFLINE';
    expect((await health('disabled')).detail).toMatch(/^1 of 2 devices offline(: Lobby AP)?$/);
    sim.device('disabled', 'Lobby AP').state = 'ONLINE';
    Object.assign(sim.device('disabled', 'Spare AP'), { disabled: false, state: 'ONLINE' });
    expect(await health('disabled')).toMatchObject({ health: 'ok', devices_total: 3 });
  });

  it('takes the primary from its priority', async () => {
    expect(await health('second')).toMatchObject({ health: 'ok', wan: 'up' });
    expect(await rowsOf('fleet_wan', 'second')).toMatchObject([
      { uplink: 'WAN2', state: 'up', active: true, on_backup: false },
    ]);
    expect(await rowsOf('fleet_wan', 'swapped')).toMatchObject([
      { uplink: 'WAN2', active: true },
      { uplink: 'WAN', active: false },
    ]);
    sim.site('swapped').uplinks[0].up = false;
    expect((await health('swapped')).detail).toBe('WAN2 down, on the backup line');
    // Making the other line the primary shows at once, since the site looks unwell.
    sim.site('swapped').uplinks.reverse();
    expect(await health('swapped')).toMatchObject({ detail: 'WAN2 down', wan: 'up' });
  });

  it('misses a primary that is not reported, though it never saw it work', async () => {
    expect(await health('unplugged')).toMatchObject({ reason: 'wan_down', wan: 'backup' });
    await retire('unplugged', 'wan1');
    expect(await health('unplugged')).toMatchObject({ health: 'ok', wan: 'up' });
  });

  it('remembers a backup through a restart, until it is retired, and again once it works', async () => {
    const [, backup] = sim.site('restarted').uplinks;
    await expect(retire('restarted', 'WAN2')).rejects.toMatchObject({ code: 'conflict' });
    await expect(retire('restarted', 'WAN7')).rejects.toMatchObject({ code: 'not_found' });
    Object.assign(backup, { up: false, shownWhenDown: 'spare' });
    expect(await health('restarted')).toMatchObject({ health: 'degraded', detail: 'WAN2 down' });

    expect(await retire('restarted', 'Internet 2')).toMatchObject({ wan: 'WAN2', retired: true });
    expect(await rowsOf('fleet_health', 'restarted', { cached: true })).toMatchObject([
      { health: 'ok' },
    ]);
    expect(await rowsOf('fleet_wan', 'restarted', { cached: true })).toMatchObject([
      { uplink: 'WAN' },
    ]);
    delete backup.shownWhenDown;
    expect((await health('restarted')).health).toBe('ok');
    expect(await retire('restarted', 'WAN2')).toMatchObject({ retired: true });

    backup.up = true;
    await health('restarted');
    Object.assign(backup, { up: false, shownWhenDown: 'absent' });
    expect((await health('restarted')).detail).toBe('WAN2 down');
  });

  // Site Manager says nothing of tunnels.
  it.skipIf(way === 'cloud')('is degraded when every tunnel is down', async () => {
    sim.site('vpn').tunnelsDown = true;
    expect(await health('vpn')).toMatchObject({ health: 'degraded', reason: 'vpn_down' });
    sim.device('vpn', 'Lobby AP').state = 'OFFLINE';
    const mute = {
      site_id: 'vpn',
      device: 'Lobby AP',
      until: '1h',
      reason: 'Known',
      confirm: true,
    };
    await call('mute_site', mute);
    expect(await health('vpn')).toMatchObject({ reason: 'vpn_down', muted: false });
  });
});

describe.each(['key', 'login'])('odd lists by %s', (way) => {
  let sim, call, health;
  beforeAll(async () => {
    ({ sim, call, health } = await openFleet(way, 2, { odd: {} }));
    await health('odd');
  });
  const DEVICES = /\/(devices|device|device-basic)$/;
  async function withRows(path, change, look = () => health('odd')) {
    const undo = sim.transform((reply, request) => {
      if (path.test(request.path)) reply.body.data = reply.body.data.map(change);
    });
    return look().finally(undo);
  }

  it.each([null, undefined, 42, 'HIBERNATING', {}])('a state of %j is unknown', async (state) => {
    const change = (row) => (row.name === 'Lobby AP' ? { ...row, state } : row);
    expect(await withRows(DEVICES, change)).toMatchObject({
      health: 'unknown',
      reason: 'device_state_unknown',
      detail: '1 of 4 devices in an unknown state: Lobby AP',
      devices_online: 3,
    });
  });

  it.each([null, 7, 'row', []])('rows that are %j are unknown, and no empty list', async (junk) => {
    const all = () => junk;
    const one = (row) => (row.name === 'Lobby AP' ? junk : row);
    expect(await withRows(DEVICES, all)).toMatchObject({ health: 'unknown', devices_total: null });
    expect(await withRows(DEVICES, one)).toMatchObject({ health: 'unknown', devices_online: 3 });
    expect((await withRows(/\/sites$/, all)).health).toBe('unknown');
    const listing = withRows(DEVICES, all, () => call('list_devices', { site_id: 'odd' }));
    await expect(listing).rejects.toMatchObject({ code: 'bad_response' });
  });
});

it.each(['/v1/hosts', '/v1/sites'])(
  'cloud rows of %s that are not objects are unknown',
  async (path) => {
    const { sim, health } = await openFleet('cloud', 1, { odd: {} });
    await health('odd');
    sim.transform((reply, request) => void (request.path === path && (reply.body.data = [1, 2])));
    expect((await health('odd')).health).toBe('unknown');
  },
);

it('upgrades an outlet as no access point, and a mesh Express as one', async () => {
  const devices = [GATEWAY, OUTLET, MESH_EXPRESS, BEACON];
  const { call } = await openFleet('key', 1, { shop: { devices, outdated: 4 } });
  const planned = async (kind) => {
    const { changes } = await call('fleet_upgrade', {
      site_id: 'shop',
      kind: [kind],
      dry_run: true,
    });
    return changes.map(({ target }) => target.name).sort();
  };
  expect(await planned('ap')).toEqual(['Beacon', 'Express']);
  expect(await planned('other')).toEqual(['Outlet']);
});

describe.each(['key', 'login'])('requests by %s', (way) => {
  it('are at most 4 whatever is wrong, and read the settings hourly while all is well', async () => {
    const contents = {
      well: {},
      disabled: { devices: [GATEWAY, DISABLED] },
      broken: { devices: [GATEWAY, DISABLED, offline(MESH_EXPRESS)], wan: 'backup' },
    };
    const { sim, call, runtime } = await openFleet(way, 1, contents);
    const sweep = async () => {
      sim.clearRequests();
      expect((await call('fleet_health')).counts).toMatchObject({ ok: 2, degraded: 1 });
      const names = Object.keys(contents);
      for (const name of names) expect(sim.requestsTo(name).length, name).toBeLessThanOrEqual(4);
      return names.filter((target) => sim.requestsTo({ target, path: '/networkconf' }).length > 0);
    };
    await call('fleet_health');
    expect(await sweep()).toEqual(['broken']);
    expect(sim.requestsTo({ target: 'disabled', path: /stat\/device$/ })).toEqual([]);

    await (
      await runtime.use(storeService)
    ).write(async (writer) => {
      for (const { layout, controller_id } of await writer
        .selectFrom('site_layouts')
        .selectAll()
        .execute()) {
        const aged = layout.replace(/"readAt":\d+/g, `"readAt":${Date.now() - 61 * 60_000}`);
        await writer
          .updateTable('site_layouts')
          .set({ layout: aged })
          .where('controller_id', '=', controller_id)
          .execute();
      }
    });
    expect(await sweep()).toEqual(['well', 'disabled', 'broken']);
    expect(await sweep()).toEqual(['broken']);
  });
});

it('judges by port order where the settings cannot be read', async () => {
  const { sim, health } = await openFleet('cloud', 1, { shop: { wan: 'backup' } });
  sim.console('shop').faults.forbidden = true;
  expect(await health('shop')).toMatchObject({ reason: 'wan_down', wan: 'backup' });
});
