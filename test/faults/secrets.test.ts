// Marked secrets go in by every way that a real one does: as credentials, as arguments, and in
// replies. Every tool then runs, and all that comes out or is kept is searched for the marks.
// @module-tag stress
import { Redis } from 'ioredis';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { catalogue } from '../../src/core/tool/catalogue.ts';
import { isObject } from '../../src/core/util/values.ts';
import { serveHttp } from '../support/mcp.ts';
import { openRemoteCaller, serveRuntime } from '../support/remote.ts';
import { skipWithoutServers, startRedis } from '../support/servers.ts';
import { startTour } from '../support/tour.ts';

// Protect's ten requests a second have no setting, and would make this take many minutes.
vi.mock('../../src/core/unifi/rate-limits.ts', () => ({ limitsFor: () => [] }));

/** How the simulator's own secrets begin, and those planted below. */
const MARKED =
  /sim-(cloud-key|key|password|passphrase|authkey|shadow|iapp-key|private-key|planted)-[\w-]+/g;
const IN_REPLIES = {
  x_future_field: 'sim-planted-classic',
  syslog_key: 'sim-planted-declared',
  openvpn_configuration: 'client\nremote sim-planted-openvpn',
  vendorFile: '[Interface]\nPrivateKey = sim-planted-content',
  vendorExtra: { apiKey: 'sim-planted-nested', users: [{ password: 'sim-planted-listed' }] },
  feedUrl: 'https://user:sim-planted-url@feed.invalid/?token=sim-planted-query',
};
const TYPED = 'sim-planted-typed';
const SETTINGS = {
  UNIFI_AUDIT_CHAIN_KEY: 'sim-planted-audit-chain-key-of-ample-length',
  MCP_AUTH_TOKEN: 'sim-planted-bearer-token-of-ample-length',
};
/** Long enough for a change to be sent. A rollout or a restart would go on for minutes. */
const PATIENCE_MS = 1000;

const redis = skipWithoutServers ? undefined : await startRedis();
const { sim, home, runtime, warnings, call, callsOf, attempt } = await startTour({
  ...SETTINGS,
  ...(redis && { UNIFI_REDIS_URL: redis.url }),
  UNIFI_WAIT_INTERVAL: '50ms',
  MCP_SERVER_PORT: '0',
});
const remote = openRemoteCaller(await serveRuntime(runtime), SETTINGS.MCP_AUTH_TOKEN);

/** Tokens that the simulator makes up as it goes, which carry no mark. */
function sessionSecrets() {
  const logins = sim.fleet.consoles.flatMap((console) => console.logins);
  const streams = JSON.stringify(sim.fleet.consoles.map((console) => console.slots)).matchAll(
    /rtsps:\/\/[^/]+\/(\w+)/g,
  );
  return [
    ...logins.flatMap(({ token, csrfToken }) => [token, csrfToken]),
    ...[...streams].map(([, token]) => token),
  ];
}

/** Each secret in `value`, with the text that leads up to it. */
function leaksIn(value) {
  const whole = { depth: null, maxArrayLength: null, maxStringLength: null };
  const text = typeof value === 'string' ? value : inspect(value, whole);
  const found = [...(text.match(MARKED) ?? []), ...sessionSecrets()];
  return [...new Set(found)]
    .map((secret) => [text.indexOf(secret), secret.length])
    .filter(([at]) => at >= 0)
    .map(([at, length]) => text.slice(Math.max(0, at - 120), at + length));
}

function plant(value) {
  if (Array.isArray(value)) return value.map(plant);
  if (!isObject(value)) return value;
  const fields = Object.entries(value).map(([name, inner]) => [name, plant(inner)]);
  return { ...Object.fromEntries(fields), ...IN_REPLIES };
}

const planting = (reply) => ({ ...reply, body: plant(reply.body) });

/** Refuses the requests that `picks`, quoting every secret that they carried. */
const quoting =
  (picks) =>
  (_, { method, path, headers, body }) => {
    if (!picks(method) || path.endsWith('/login')) return undefined;
    const sent = JSON.stringify([body, headers]);
    const secrets = [...(sent.match(MARKED) ?? []), headers['x-csrf-token']];
    const message = `Not accepted: ${secrets.join(' ')}`;
    return { status: 400, body: { message, meta: { rc: 'error', msg: message } } };
  };

/** An error is searched with its causes, since UNIFI_DEBUG prints those. */
async function expectNoLeak(tool, input, transform?, route?) {
  const restore = transform && sim.transform(transform);
  const signal = tool.mutates && !input.dry_run && AbortSignal.timeout(PATIENCE_MS);
  const { result, error, beside } = await attempt(tool, input, signal ? { signal } : {}, route);
  restore?.();
  const shown = {
    result,
    error,
    beside,
    warnings: [warnings.splice(0), remote.warnings.splice(0)],
  };
  expect(leaksIn(shown), JSON.stringify(input)).toEqual([]);
  return !error;
}

/** One call that works for each kind of connection, with a marked secret wherever it takes one. */
async function workingCalls(tool, manner, route) {
  const typed = ['passphrase', 'password', 'api_key']
    .filter((name) => name in tool.inputSchema.properties)
    .map((name) => ({ [name]: TYPED }));
  const working = new Map();
  for (const given of await callsOf(tool)) {
    for (const secret of [{}, ...typed]) {
      const input = { ...given, ...secret };
      const way = [input.controller, ...Object.keys(secret)].join();
      if (working.has(way)) continue;
      if (await expectNoLeak(tool, { ...input, ...manner }, planting, route))
        working.set(way, input);
    }
  }
  return [...working.values()];
}

const named = (tools) => tools.map((tool) => [tool.name, tool]);
const removes = ({ name }) => /^(delete|remove|forget|revoke)_/.test(name);
const reads = catalogue().filter((tool) => !tool.mutates);
/** Removals come last, so that the others have something to work on. */
const writes = catalogue()
  .filter((tool) => tool.mutates)
  .sort((one, other) => removes(one) - removes(other));

test('the search finds a secret where one is shown', async () => {
  const raw = { controller: 'tern-freight', show_secrets: true };
  const { data } = await call('list_wifi_broadcasts', raw);
  const shown = await call('get_wifi_broadcast', { ...raw, broadcast_id: data[0].id });
  expect(leaksIn(shown).join()).toContain('sim-passphrase-');
  expect(leaksIn(sim.requestsTo('tern-freight')).length).toBeGreaterThan(2);
});

describe.each([
  ['on a remote command line', remote.outcome],
  ['on this machine', undefined],
])('%s, no secret is in the result or error of', (_, route) => {
  test.each(named(reads))('%s', async (_, tool) => {
    for (const input of await workingCalls(tool, {}, route)) {
      const fresh = 'fresh' in tool.inputSchema.properties && !input.cached && { fresh: true };
      await expectNoLeak(tool, { ...input, ...fresh }, quoting(Boolean), route);
    }
  });

  test.each(named(writes))('%s', async (_, tool) => {
    const refusing = quoting((method) => method !== 'GET');
    for (const input of await workingCalls(tool, { dry_run: true }, route)) {
      // These would take away the controller that the tests below need, or load it for a while.
      if (['remove_controller', 'update_controller', 'wrk'].includes(tool.name)) continue;
      await expectNoLeak(tool, { ...input, confirm: true }, refusing, route);
      await expectNoLeak(tool, { ...input, confirm: true }, undefined, route);
    }
  });
});

describe('afterwards, no secret is in', () => {
  test("the worker's log or the server's log, metrics and resources", async () => {
    onTestFinished(sim.transform(planting));
    const worker = home.start('worker');
    const server = await serveHttp(home);
    const { client, read } = await server.connect(SETTINGS.MCP_AUTH_TOKEN);
    const { resources } = await client.listResources();
    const contents = await Promise.all(resources.map(({ uri }) => read(uri)));
    await expect(server.connect('sim-planted-wrong-token')).rejects.toThrow();
    const headers = { authorization: `Bearer ${SETTINGS.MCP_AUTH_TOKEN}` };
    const metrics = await (await fetch(new URL('/metrics', server.url), { headers })).text();
    expect(metrics).toContain('harbour-dental');

    await worker.until(/\n/);
    for (const { child } of [worker, server]) child.kill('SIGTERM');
    const logs = await Promise.all([worker.done, server.done]);
    expect(leaksIn([contents, metrics, logs])).toEqual([]);
  });

  test('the audit log, which tells of the changes that carried them', async () => {
    const path = join(home.directory, 'audit.jsonl');
    await home.ok(['audit', 'export', '--out', path]);
    const exported = readFileSync(path, 'utf8');
    expect(exported).toMatch(/passphrase[\\":]+\[redacted]/);
    expect(exported).toContain('Not accepted');
    expect(leaksIn(exported)).toEqual([]);
  });

  test.skipIf(!redis)('the cache', async () => {
    const client = new Redis(redis.url);
    onTestFinished(() => client.disconnect());
    const restore = sim.transform(planting);
    await call('list_devices', { controller: 'harbour-dental', fresh: true }).finally(restore);
    // Redis may compress what DUMP gives, so each kind of value is read as itself.
    const readers = {
      string: (key) => client.get(key),
      hash: (key) => client.hgetall(key),
      list: (key) => client.lrange(key, 0, -1),
      set: (key) => client.smembers(key),
      zset: (key) => client.zrange(key, 0, -1),
      stream: (key) => client.xrange(key, '-', '+'),
      none: () => null,
    };
    const entries = [];
    for (const key of await client.keys('*')) {
      entries.push([key, await readers[await client.type(key)](key)]);
    }
    expect(JSON.stringify(entries)).toContain('x_future_field');
    expect(leaksIn(entries)).toEqual([]);
  });

  test('any file: the store with its snapshots and undo records, preferences or backups', async () => {
    await runtime.close();
    const paths = readdirSync(home.directory, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && entry.name !== 'controllers.json')
      .map((entry) => join(entry.parentPath, entry.name));
    expect(paths).toContain(join(home.dataDirectory, 'unifi.db'));
    for (const path of paths) expect(leaksIn(readFileSync(path, 'latin1')), path).toEqual([]);
  });
});
