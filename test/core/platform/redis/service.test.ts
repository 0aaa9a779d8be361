import { beforeAll, expect, it } from 'vitest';
import { redisService } from '../../../../src/core/platform/redis/service.ts';
import { Home } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { describeWithServers, startServers } from '../../../support/servers.ts';

const PATIENT = { timeout: 60_000 };

async function connect(env) {
  const { runtime, warnings } = openCaller(new Home(env));
  return { redis: await runtime.use(redisService), runtime, warnings };
}

it("ignores another program's REDIS_URL", async () => {
  expect((await connect({ REDIS_URL: 'not even a URL' })).redis).toBeUndefined();
});

describeWithServers('the connection to Redis', () => {
  let server;
  beforeAll(async () => {
    server = (await startServers()).redis;
  });
  const ping = (redis) => redis.attempt((client) => client.ping());

  it('takes REDIS_URL once a credential key is set', async () => {
    const { redis } = await connect({ REDIS_URL: server.url, UNIFI_FLEET_CREDENTIAL_KEY: 'key' });
    expect(await ping(redis)).toBe('PONG');
  });

  it('opens during an outage, warns once without the password, and recovers', async () => {
    await server.stop();
    const { redis, runtime, warnings } = await connect({ UNIFI_REDIS_URL: server.url });
    const heard = [];
    await redis.subscribe('news', (text) => heard.push(JSON.parse(text)));
    expect([await ping(redis), await ping(redis)]).toEqual([undefined, undefined]);
    expect(warnings).toEqual([expect.stringMatching(/Redis at redis:\/\/127.0.0.1:\d+ is not/)]);

    await server.start();
    await expect
      .poll(() => redis.publish('news', { n: 1 }).then(() => heard[0]), PATIENT)
      .toEqual({ n: 1, origin: runtime.instanceId });
  });
});
