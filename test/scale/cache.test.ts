// @module-tag stress
import { expect, it } from 'vitest';
import { decodeEvents } from '../../src/core/features/events/decode.ts';
import { receiveEvents } from '../../src/core/features/events/receive.ts';
import { cacheService } from '../../src/core/fleet/cache/service.ts';
import { catalogue } from '../../src/core/tool/catalogue.ts';
import { openCaller } from '../support/in-process.ts';
import { describeWithServers } from '../support/servers.ts';
import { scaledFleet, withRedis } from './support.ts';

const FLEET = {
  consoles: [
    { name: 'office' },
    { name: 'hosted', kind: 'self-hosted', sites: [{ name: 'Acme' }, { name: 'Globex' }] },
  ],
  accounts: [{ name: 'cloud', consoles: ['office'] }],
};
const office = { controller: 'office' };
const confirm = true;

async function replicas(env = {}) {
  const fleet = await scaledFleet(FLEET, { UNIFI_MAX_RETRIES: '0', ...env });
  const [one, other] = [openCaller(fleet.home), openCaller(fleet.home)];
  await one.call('fleet_health');
  await one.call('fleet_inventory');
  /** How many requests a call sends. */
  const cost = async (replica, ...args) => {
    fleet.sim.clearRequests();
    await replica.call(...args);
    return fleet.sim.requests.length;
  };
  return { ...fleet, one, other, cost };
}

it('gives a lifetime only to these reads, and each takes `fresh`', () => {
  const cached = catalogue().filter(({ controls }) => controls.fresh === 'fresh');
  expect(cached.map(({ name }) => name).sort()).toEqual([
    'get_client',
    'get_device',
    'get_network',
    'get_wifi_broadcast',
    'list_clients',
    'list_devices',
    'list_networks',
    'list_sites',
    'list_trends',
    'list_wifi_broadcasts',
  ]);
});

describeWithServers('the read cache', () => {
  it("answers one replica from another's read, until `fresh`", async () => {
    const { sim, one, other, cost } = await replicas();
    const first = await one.call('list_devices', office);
    sim.device('office', 'Lobby AP').state = 'OFFLINE';
    expect(await cost(other, 'list_devices', office)).toBe(0);
    expect(await other.call('list_devices', office)).toEqual(first);
    expect((await other.call('list_devices', { ...office, limit: 1 })).count).toBe(1);

    const fresh = await other.call('list_devices', { ...office, fresh: true });
    expect(fresh).not.toEqual(first);
    expect(await one.call('list_devices', office)).toEqual(fresh);
    await cost(one, 'fleet_fanout', { tool: 'list_devices', controllers: ['office'] });
    expect(sim.requestsTo({ path: '/devices' })).toEqual([]);
  });

  it('keeps each kind for its lifetime, and keeps no secret or statistic', async () => {
    const { redis, one, cost } = await replicas();
    const [{ id }] = (await one.call('list_wifi_broadcasts', office)).data;
    const wifi = { ...office, broadcast_id: id };
    await one.call('get_wifi_broadcast', wifi);
    const shown = await one.call('get_wifi_broadcast', { ...wifi, show_secrets: true });
    const { passphrase } = shown.securityConfiguration;
    expect(passphrase).not.toBe('[redacted]');
    await one.call('list_clients', office);
    await one.call('get_site_statistics', office);
    expect(await cost(one, 'get_site_statistics', office)).toBeGreaterThan(0);

    await withRedis(redis, async (client) => {
      const keys = await client.keys('unifi:v1:*');
      expect((await client.mget(keys)).join()).not.toContain(passphrase);
      const ttlOf = (tool) => client.ttl(keys.find((key) => key.includes(tool)));
      expect(await ttlOf('list_clients')).toSatisfy((ttl) => ttl > 0 && ttl <= 30);
      expect(await ttlOf('get_wifi_broadcast')).toSatisfy((ttl) => ttl > 60 && ttl <= 300);
    });
  });

  it('is cleared by a write, even a failed one, and by neither a preview nor a stranger', async () => {
    const { sim, one, other, cost } = await replicas();
    const hosted = { controller: 'hosted', site_id: 'Acme' };
    const restart = { ...office, device_id: 'Lobby AP' };
    await other.call('list_networks', office);
    await other.call('list_networks', hosted);
    await one.call('restart_device', { ...restart, dry_run: true });
    expect(await cost(other, 'list_networks', office)).toBe(0);

    sim.failNext({ method: 'POST', path: '/actions' }, { status: 500 });
    await expect(one.call('restart_device', { ...restart, confirm })).rejects.toThrow();
    expect(await cost(other, 'list_networks', office)).toBeGreaterThan(0);
    expect(await cost(other, 'list_networks', office)).toBe(0);
    expect(await cost(other, 'list_networks', hosted)).toBe(0);
  });

  it('plans and reads back past it, and a write by one route clears the other', async () => {
    const { one, other } = await replicas();
    const cloud = { controller: 'cloud' };
    const firstName = async (at) => (await other.call('list_wifi_broadcasts', at)).data[0].name;
    const name = await firstName(office);
    expect(await firstName(cloud)).toBe(name);
    const change = { ...cloud, broadcast_id: name, name: 'Renamed', confirm };
    const { verification } = await one.call('update_wifi_broadcast', change);
    expect(verification.status).toBe('verified');
    expect([await firstName(office), await firstName(cloud)]).toEqual(['Renamed', 'Renamed']);
  });

  it('is passed by for the calls that a write makes', async () => {
    const { one, cost } = await replicas();
    await one.call('list_devices', office);
    expect(await cost(one, 'list_devices', office, { servesAWrite: true })).toBeGreaterThan(0);
  });

  it('lets no read that overlaps a write put its answer back', async () => {
    const { one, other } = await replicas();
    const [reader, writer] = await Promise.all(
      [one, other].map((r) => r.runtime.use(cacheService)),
    );
    const target = { controller: { id: 'c1', revision: 'r1' } };
    const ask = (read) => reader.through({ target, tool: 't', seconds: 60, fresh: false }, read);

    await ask(async () => {
      await writer.aroundWrite(target, async () => undefined);
      return { state: 'before' };
    });
    await writer.aroundWrite(target, async () => {
      expect(await ask(async () => ({ state: 'during' }))).toEqual({ state: 'during' });
      expect(await ask(async () => ({ state: 'later' }))).toEqual({ state: 'later' });
    });
    expect(await ask(async () => ({ state: 'after' }))).toEqual({ state: 'after' });
    expect(await ask(async () => ({ state: 'unread' }))).toEqual({ state: 'after' });
  });

  it('is dropped whole once a process that lost Redis has it back', async () => {
    const { redis, one, other, cost } = await replicas();
    await one.call('list_devices', office);
    await withRedis(redis, (client) => client.client('KILL', 'TYPE', 'normal'));
    await expect.poll(() => cost(other, 'list_devices', office)).toBeGreaterThan(0);
    await expect.poll(() => cost(other, 'list_devices', office), { timeout: 30_000 }).toBe(0);
    await withRedis(redis, async (client) => {
      const epoch = await client.get('unifi:v1:epoch');
      await client.client('KILL', 'TYPE', 'normal');
      await expect.poll(() => client.get('unifi:v1:epoch'), { timeout: 30_000 }).not.toBe(epoch);
    });
  });

  it("never crosses a token's labels, and follows a change of labels", async () => {
    const { home, one } = await replicas();
    const hosted = { controller: 'hosted' };
    const label = (site_id) =>
      one.call('label_site', { ...hosted, site_id, labels: { customer: 'acme' }, confirm });
    await label('Acme');
    const scope = { controller_labels: { customer: 'acme' } };
    const { token } = await one.call('create_api_token', {
      name: 'a',
      role: 'viewer',
      ...scope,
      confirm,
    });
    const acme = openCaller(home, { env: { UNIFI_TOKEN: token } });
    const sites = async ({ call }) =>
      (await call('list_sites', hosted)).data.map((row) => row.name).sort();

    expect(await sites(one)).toEqual(['Acme', 'Globex']);
    await one.call('list_devices', { ...hosted, site_id: 'Globex' });
    expect(await sites(acme)).toEqual(['Acme']);
    await expect(acme.call('list_devices', { ...hosted, site_id: 'Globex' })).rejects.toMatchObject(
      {
        code: 'not_found',
      },
    );
    await label('Globex');
    expect(await sites(acme)).toEqual(['Acme', 'Globex']);
  });

  it('is cleared by a webhook', async () => {
    const { one, other, cost } = await replicas();
    await other.call('list_devices', office);
    const timestamp = new Date().toISOString();
    const event = { event_type: 'device.offline', timestamp, site_id: 'default', data: {} };
    await receiveEvents(one.runtime, decodeEvents(event), office);
    expect(await cost(other, 'list_devices', office)).toBeGreaterThan(0);
  });

  it('can be turned off in one process, whose writes still clear it', async () => {
    const { home, one, cost } = await replicas();
    const off = openCaller(home, { env: { UNIFI_CACHE_ENABLED: 'false' } });
    await one.call('list_devices', office);
    expect(await cost(off, 'list_devices', office)).toBeGreaterThan(0);
    await off.call('restart_device', { ...office, device_id: 'Lobby AP', confirm });
    expect(await cost(one, 'list_devices', office)).toBeGreaterThan(0);
  });
});
