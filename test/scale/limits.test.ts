import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { SharedRateLimiter } from '../../src/core/platform/redis/rate-limiter.ts';
import { redisService } from '../../src/core/platform/redis/service.ts';
import { openCaller } from '../support/in-process.ts';
import { describeWithServers } from '../support/servers.ts';
import { eventually, scaledFleet } from './support.ts';

const FLEET = { consoles: [{ name: 'office' }, { name: 'depot' }] };
const hourly = (key, requests) => ({ key, requests, periodSeconds: 3600 });

async function limiters(count) {
  const { home, redis } = await scaledFleet(FLEET);
  const open = () => openCaller(home).runtime.use(redisService);
  const connections = await Promise.all(Array.from({ length: count }, open));
  return { redis, connections, all: connections.map((one) => new SharedRateLimiter(one, count)) };
}

async function granted(all, limit, triesEach) {
  const tries = all.flatMap((one) =>
    Array.from({ length: triesEach }, () => one.take(limit, randomUUID())),
  );
  return (await Promise.all(tries)).filter((wait) => wait === 0).length;
}

describeWithServers('shared rate limits', () => {
  it('grants a limit once among all processes, and all of it to one that is alone', async () => {
    const { all } = await limiters(3);
    expect(await granted(all, hourly('contested', 30), 40)).toBe(30);
    expect(await granted(all.slice(0, 1), hourly('alone', 30), 40)).toBe(30);
    expect(await all[1].take(hourly('alone', 30), 'late')).toBeGreaterThan(3_500_000);
  });

  it('grants again once the window has moved on', async () => {
    const { all } = await limiters(1);
    const limit = { key: 'brief', requests: 2, periodSeconds: 0.2 };
    expect(await granted(all, limit, 3)).toBe(2);
    await eventually(() => all[0].take(limit, randomUUID())).toBe(0);
  });

  it('counts a request from its reply, since it may have arrived that late', async () => {
    const { all, connections } = await limiters(1);
    const limit = hourly('slow', 2);
    await all[0].take(limit, 'first');
    await all[0].recount(limit, 'first');
    expect(await all[0].take(limit, 'second')).toBe(0);
    await sleep(20);
    await all[0].recount(limit, 'first');
    const places = await connections[0].client.zrange('unifi:ratelimit:v1:slow', 0, -1);
    expect(places).toEqual(['second', 'first']);
  });

  it('keeps to the limit through an outage, and when Redis comes back empty', async () => {
    const { redis, connections, all } = await limiters(3);
    const limit = hourly('key', 30);
    expect(await granted(all, limit, 4)).toBe(12);
    await redis.stop();
    expect(await granted(all, limit, 3)).toBe(9);
    await redis.start();
    await eventually(() => connections.every((one) => one.connected)).toBe(true);
    expect(await granted(all, limit, 40)).toBe(9);
  });

  it("holds a replica's call back for what another has sent to that console", async () => {
    const limit = { UNIFI_RATE_LIMIT_REQUESTS: '8', UNIFI_RATE_LIMIT_PERIOD: '1h' };
    const { sim, home } = await scaledFleet(FLEET, limit);
    const read = (replica, controller, signal = new AbortController().signal) =>
      replica.call('list_devices', { controller, fresh: true }, { signal });
    const replicas = [openCaller(home), openCaller(home)];
    sim.clearRequests();

    const stop = new AbortController();
    const reads = replicas.flatMap((one) =>
      [1, 2, 3, 4, 5, 6].map(() => read(one, 'office', stop.signal)),
    );
    const settled = Promise.allSettled(reads);
    await eventually(() => sim.requestsTo({ target: 'office' }).length).toBeGreaterThanOrEqual(8);
    expect((await read(replicas[0], 'depot')).count).toBe(4);
    stop.abort();
    await settled;
    expect(sim.requestsTo({ target: 'office' })).toHaveLength(8);
  });
});
