import { Redis } from 'ioredis';
import { expect } from 'vitest';
import { newSchema, sharedServers } from '../core/platform/store/support.ts';
import { startFleet } from '../support/cli.ts';

export const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 50 });

export async function withRedis(server, work) {
  const client = new Redis(server.url);
  return work(client).finally(() => client.disconnect());
}

/** A simulated fleet, registered in a new PostgreSQL schema, with an empty Redis. */
export async function scaledFleet(spec, env = {}) {
  const servers = await sharedServers();
  await Promise.all([servers.postgres.start(), servers.redis.start()]);
  await withRedis(servers.redis, (client) => client.flushall());
  const settings = { ...newSchema(servers), UNIFI_REDIS_URL: servers.redis.url, ...env };
  return { ...servers, ...(await startFleet(spec, settings)) };
}
