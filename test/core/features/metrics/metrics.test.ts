import { beforeAll, expect, test } from 'vitest';
import { Home, startFleet } from '../../../support/cli.ts';
import { describeWithServers, startServers } from '../../../support/servers.ts';
import { ADMIN, serveWebhooks } from '../events/support.ts';

let sim, home, server;
const scrape = async (token) => (await server.get('/metrics', token)).text();

beforeAll(async () => {
  ({ sim, home } = await startFleet({
    consoles: [
      { name: 'office', auth: 'both', offline: 1, wan: 'backup', labels: { customer: 'alder' } },
      { name: 'depot', sites: [{ name: 'Dock "A"\\' }], labels: { customer: 'tern' } },
    ],
  }));
  await home.ok('fleet health');
  await home.ok('fleet wan');
  server = await serveWebhooks(home);
});

test('serves site, uplink and call metrics to a token, without asking any controller', async () => {
  expect((await server.get('/metrics')).status).toBe(401);
  await (await server.connect(ADMIN)).fails('list_devices', { controller: 'nowhere' });
  const asked = sim.requests.length;
  const text = await scrape(ADMIN);
  expect(sim.requests.length).toBe(asked);
  expect(text).toMatch(/^unifi_site_health\{controller="office",.*health="degraded"\} 1$/m);
  expect(text).toMatch(/^unifi_site_health\{controller="office",.*health="ok"\} 0$/m);
  expect(text).toMatch(/^unifi_site_devices_online\{controller="office".*\} 3$/m);
  expect(text.match(/^unifi_wan_up\{controller="office".*$/gm).map((line) => line.at(-1))).toEqual([
    '0',
    '1',
  ]);
  expect(text).toContain('unifi_tool_calls_total{tool="list_devices",outcome="not_found"} 1');
  expect(text).toContain('unifi_tool_call_duration_seconds_count{tool="list_devices"} 1');
  expect(text).toContain('unifi_breakers{state="open"} 0');
  expect(text).toContain(String.raw`site="Dock \"A\"\\"`);
});

test("shows a limited token its own sites, and nothing of the process's work", async () => {
  const { token } = await home.ok(
    'token create scraper --role viewer --label customer=tern --confirm',
  );
  const text = await scrape(token);
  expect(text).toContain('controller="depot"');
  expect(text).not.toMatch(/office|unifi_tool_calls_total|unifi_breakers/);
});

test('serves metrics for an empty registry, and none when they are off', async () => {
  const empty = await serveWebhooks(new Home());
  expect((await empty.get('/metrics', ADMIN)).status).toBe(200);
  const off = await serveWebhooks(new Home(), { UNIFI_METRICS_ENABLED: 'false' });
  expect((await off.get('/metrics', ADMIN)).status).toBe(404);
});

test('is ready on the default store', async () => {
  const reply = await server.get('/readyz');
  expect(await reply.json()).toEqual({ status: 'ok', store: 'up', redis: 'unused' });
});

describeWithServers('readiness', () => {
  test('is degraded without Redis, and unavailable without PostgreSQL', async () => {
    const { postgres, redis, env } = await startServers();
    const replica = await serveWebhooks(new Home(env));
    const readiness = async () => {
      const reply = await replica.get('/readyz');
      return [reply.status, (await reply.json()).status];
    };
    const becomes = (...state) => expect.poll(readiness, { timeout: 60_000 }).toEqual(state);
    await becomes(200, 'ok');
    await redis.stop();
    await becomes(200, 'degraded');
    await postgres.stop();
    await becomes(503, 'unavailable');
    await Promise.all([postgres.start(), redis.start()]);
    await becomes(200, 'ok');
  });
});
