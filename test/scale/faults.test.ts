// What replicas do when Redis, PostgreSQL or one of them stops.
// @module-tag stress
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, it } from 'vitest';
import { onCleanup } from '../support/cli.ts';
import { openCaller } from '../support/in-process.ts';
import { serveHttp } from '../support/mcp.ts';
import { describeWithServers } from '../support/servers.ts';
import { eventually, scaledFleet } from './support.ts';

const FLEET = { consoles: [{ name: 'office' }, { name: 'depot', auth: 'login' }] };
const ENV = { MCP_AUTH_TOKEN: 'break-glass', MCP_STATELESS_HTTP: 'true' };
const office = { controller: 'office' };
const confirm = true;
const rename = (broadcast_id, name) => ({ ...office, broadcast_id, name, confirm });
const writesTo = (sim) => sim.requestsTo({ target: 'office', method: 'PUT' });
const firstWifi = async (call) => (await call('list_wifi_broadcasts', office)).data[0];

/** A relay to a server that can go silent, as when a network splits. */
async function relayTo(server) {
  const relay = { silent: false };
  const sockets = new Set();
  const { port } = new URL(server.url);
  const listener = createServer((near) => {
    const far = connect(Number(port), '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('data', (data) => relay.silent || to.write(data));
      from.on('error', () => undefined).on('close', () => relay.silent || to.destroy());
    }
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onCleanup(() => (listener.close(), sockets.forEach((socket) => socket.destroy())));
  const url = Object.assign(new URL(server.url), { port: listener.address().port });
  return Object.assign(relay, { url: url.href });
}

describeWithServers('faults', () => {
  it('a change of registry or a revocation holds on every replica from its next call', async () => {
    const { home } = await scaledFleet(FLEET, ENV);
    const { call } = openCaller(home);
    const { token } = await call('create_api_token', { name: 'desk', role: 'viewer', confirm });
    const servers = await Promise.all([serveHttp(home), serveHttp(home)]);
    const desks = await Promise.all(servers.map((server) => server.connect(token)));
    for (const desk of desks) await desk.ok('list_devices', { controller: 'depot' });

    await call('remove_controller', { name: 'depot', confirm });
    for (const desk of desks) {
      expect((await desk.fails('list_devices', { controller: 'depot' })).code).toBe('not_found');
    }
    await call('revoke_api_token', { name: 'desk', confirm });
    for (const desk of desks)
      await expect(desk.call('list_devices', office)).rejects.toThrow(/revoked/);
  });

  it('without Redis no call fails, and the cache returns with it', async () => {
    const { sim, home, redis } = await scaledFleet(FLEET);
    const { call, warnings } = openCaller(home);
    const { id } = await firstWifi(call);
    await redis.stop();
    await call('update_wifi_broadcast', rename(id, 'During'));
    expect((await firstWifi(call)).name).toBe('During');
    expect((await home.ok('wifi list -c office')).data[0].name).toBe('During');
    await eventually(() => warnings).toEqual([expect.stringContaining('Redis at')]);

    await redis.start();
    const cost = async () => (sim.clearRequests(), await firstWifi(call), sim.requests.length);
    await eventually(cost).toBe(0);
  });

  it('a write made while Redis is silent leaves no old answer when it speaks again', async () => {
    const { sim, home, redis } = await scaledFleet(FLEET);
    const relay = await relayTo(redis);
    const { call } = openCaller(home, { env: { UNIFI_REDIS_URL: relay.url } });
    const { id } = await firstWifi(call);
    relay.silent = true;
    await call('update_wifi_broadcast', rename(id, 'During'));
    relay.silent = false;
    const cost = async () => (sim.clearRequests(), await firstWifi(call), sim.requests.length);
    await eventually(cost).toBe(0);
    expect((await firstWifi(call)).name).toBe('During');
  });

  it('without PostgreSQL reads go on, writes and issued tokens are refused, and all recovers', async () => {
    const { sim, home, postgres } = await scaledFleet(FLEET, ENV);
    const { token } = await home.ok('token create desk --role viewer --confirm');
    const server = await serveHttp(home);
    const [admin, desk] = [await server.connect('break-glass'), await server.connect(token)];
    const { id } = await firstWifi(desk.ok);
    const ready = async () => (await fetch(new URL('/readyz', server.url))).status;

    await postgres.stop();
    expect((await admin.ok('list_devices', { controller: 'depot' })).count).toBe(4);
    expect((await admin.ok('fleet_health')).counts.ok).toBe(2);
    expect((await admin.ok('fleet_find', { query: 'lobby' })).count).toBe(2);
    const refused = await admin.fails('update_wifi_broadcast', rename(id, 'Never'));
    expect(refused.code).toBe('audit_unavailable');
    expect(writesTo(sim)).toEqual([]);
    await expect(desk.call('list_wifi_broadcasts', office)).rejects.toMatchObject({ code: 503 });
    expect(await ready()).toBe(503);
    expect((await home.fails('controller list')).message).toMatch(
      /PostgreSQL at .* is not answering/,
    );

    await postgres.start();
    await eventually(ready).toBe(200);
    await admin.ok('update_wifi_broadcast', rename(id, 'After'));
    expect((await firstWifi(desk.ok)).name).toBe('After');
    expect((await admin.ok('verify_audit_chain')).ok).toBe(true);
  });

  it('`event tail` waits for PostgreSQL, and shows what comes after', async () => {
    const { home, postgres } = await scaledFleet(FLEET, { ...ENV, WEBHOOK_SECRET: 'hook' });
    const server = await serveHttp(home);
    const deliver = async (event_id) => {
      const event = { event_type: 'device.offline', timestamp: '2026-03-01T09:30:00Z', event_id };
      const reply = await fetch(new URL('/webhooks/unifi?controller=office', server.url), {
        method: 'POST',
        headers: { authorization: 'Bearer hook' },
        body: JSON.stringify({ ...event, site_id: 'default', data: { message: `${event_id}!` } }),
      });
      return reply.status;
    };
    const tail = home.start('event tail --since 1h');
    expect(await deliver('Before')).toBe(200);
    await tail.until('Before!');

    await postgres.stop();
    await tail.until('is not answering');
    expect(await deliver('During')).toBe(503);
    await postgres.start();
    await eventually(() => deliver('After')).toBe(200);
    await tail.until('After!');
  });

  it('a silent PostgreSQL counts as stopped', async () => {
    const { home, postgres } = await scaledFleet(FLEET);
    const relay = await relayTo(postgres);
    const env = { UNIFI_DATABASE_URL: relay.url, UNIFI_DATABASE_TIMEOUT: '2' };
    const { call, warnings } = openCaller(home, { env });
    const { id } = await firstWifi(call);
    relay.silent = true;
    expect((await call('list_devices', office)).count).toBe(4);
    await expect(call('update_wifi_broadcast', rename(id, 'Never'))).rejects.toMatchObject({
      code: 'audit_unavailable',
    });
    expect(warnings).toEqual([expect.stringContaining('reads use the last registry')]);
    relay.silent = false;
    await eventually(() => call('list_api_tokens').catch(String)).toMatchObject({ count: 0 });
  });

  it('a replica killed during a write leaves its attempt on record, and nobody sends it again', async () => {
    const { sim, home } = await scaledFleet(FLEET, ENV);
    const { call } = openCaller(home);
    const server = await serveHttp(home);
    const admin = await server.connect('break-glass');
    const { id } = await firstWifi(call);
    sim.transform((_reply, request) => {
      if (request.method === 'PUT' && request.body.name === 'Orphan') server.child.kill('SIGKILL');
    });
    admin.call('update_wifi_broadcast', rename(id, 'Orphan')).catch(() => undefined);
    await server.done;

    expect((await firstWifi(call)).name).toBe('Orphan');
    await call('update_wifi_broadcast', rename(id, 'Next'));
    expect(writesTo(sim).map(({ body }) => body.name)).toEqual(['Orphan', 'Next']);
    const open = { operation: 'update_wifi_broadcast', result: 'unfinished' };
    expect((await call('search_audit_log', open)).data).toMatchObject([
      { parameters: { name: 'Orphan' } },
    ]);
    expect((await call('verify_audit_chain')).ok).toBe(true);
  });
});
