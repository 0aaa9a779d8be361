import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { sizedFleet } from '../../src/simulator/index.ts';
import { Home, startFleet } from '../support/cli.ts';
import { openCaller } from '../support/in-process.ts';
import { ERAS, serveHttp } from '../support/mcp.ts';

const env = { MCP_AUTH_TOKEN: 'first-key, viewer:second-key' };
const { home } = await startFleet(sizedFleet({ controllers: 2, devices: 2, clients: 300 }));
const { call } = openCaller(home);
const server = await serveHttp(home, {
  env: {
    ...env,
    MCP_AUTH_MAX_FAILURES: '0',
    MCP_ALLOWED_HOSTS: 'Unifi.test',
    MCP_ALLOWED_ORIGINS: 'https://ops.test/',
  },
});

const PING = { jsonrpc: '2.0', id: 1, method: 'ping' };
const INITIALIZE = {
  ...PING,
  method: 'initialize',
  params: {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'raw', version: '0' },
  },
};

async function post({ url }, headers = {}, body: unknown = INITIALIZE) {
  const usual = {
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    authorization: 'Bearer first-key',
  };
  const sent = request(url, { method: 'POST', headers: { ...usual, ...headers } });
  sent.on('error', () => {}).end(typeof body === 'string' ? body : JSON.stringify(body));
  const [response] = await once(sent, 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test.each([
  [{}, /needs a token/],
  [{ MCP_AUTH_TOKEN: 'veiwer:sesame' }, /ROLE:TOKEN/],
  [{ MCP_AUTH_TOKEN: 'sesame', MCP_SERVER_PORT: server.url.port }, /Cannot listen/],
])('it does not start with %j', async (settings, reason) => {
  const { code, stderr } = await new Home().run('mcp serve --http', {
    env: { MCP_SERVER_PORT: '0', ...settings },
  });
  expect(code).not.toBe(0);
  expect(stderr).toMatch(reason);
  expect(stderr).not.toContain('sesame');
});

test('it listens on loopback, and /healthz needs no token', async () => {
  expect(server.url.hostname).toBe('127.0.0.1');
  expect(await (await fetch(new URL('/healthz', server.url))).json()).toEqual({ status: 'ok' });
  expect((await fetch(new URL('/other', server.url))).status).toBe(404);
  expect(server.output.stdout).toBe('');
});

test.each([
  [{ authorization: '' }, 401],
  [{ authorization: 'Bearer first-ke' }, 401],
  [{ authorization: 'Bearer viewer:second-key' }, 401],
  [{ host: 'elsewhere.test' }, 403],
  [{ origin: 'https://elsewhere.test' }, 403],
  [{ origin: 'http://localhost.elsewhere.test' }, 403],
  [{ origin: 'null' }, 403],
  [{ host: 'unifi.test:8443', origin: 'https://ops.test' }, 200],
  [{ origin: 'http://localhost:6274' }, 200],
])('the headers %j get %i', async (headers, status) => {
  expect((await post(server, headers)).status).toBe(status);
});

test('a request that is too large or no JSON is refused', async () => {
  expect((await post(server, {}, { ...PING, params: { pad: 'x'.repeat(4.3e6) } })).status).toBe(
    413,
  );
  expect((await post(server, {}, '{')).status).toBe(400);
});

test('a session, its selection and its cursors belong to the token that opened it', async () => {
  const [first, again, second] = await Promise.all(
    ['first-key', 'first-key', 'second-key'].map((key) => server.connect(key)),
  );
  const session = { 'mcp-session-id': first.transport.sessionId };
  expect((await post(server, session, PING)).status).toBe(200);
  expect(
    (await post(server, { ...session, authorization: 'Bearer second-key' }, PING)).status,
  ).toBe(404);

  await first.ok('select_controller', { name: 'console-0002' });
  expect((await first.read('sites://')).count).toBe(1);
  expect((await again.read('sites://')).count).toBe(2);

  const { next_cursor: cursor } = await first.ok('list_clients');
  expect((await second.fails('list_clients', { cursor })).code).toBe('not_found');
  expect((await first.ok('list_clients', { cursor })).data.length).toBeGreaterThan(0);
});

test('the audit names the start, the token and the session', async () => {
  const viewer = await server.connect('second-key');
  await viewer.fails('remove_controller', { name: 'console-0001', confirm: true });
  const id = `env:${createHash('sha256').update('second-key').digest('hex').slice(0, 12)}`;
  expect((await call('search_audit_log', { operation: 'remove_controller' })).data).toMatchObject([
    {
      result: 'denied',
      door: 'http',
      principal: { id, role: 'viewer' },
      session_id: viewer.transport.sessionId,
    },
  ]);
  expect((await call('search_audit_log', { operation: 'server_start' })).data).toMatchObject([
    { event_type: 'system' },
  ]);
});

test("an issued token sees only its labels' sites, until it is revoked", async () => {
  const limits = { name: 'north', role: 'viewer', controller_labels: { region: 'north' } };
  const { token } = await call('create_api_token', { ...limits, confirm: true });
  const north = await (await serveHttp(home)).connect(token);
  expect((await north.read('site-manager://health')).data).toMatchObject([
    { controller: 'console-0001' },
  ]);
  expect((await north.read('sites://')).count).toBe(1);
  await home.ok('token revoke north --confirm');
  await expect(north.call('fleet_health')).rejects.toMatchObject({ code: 401 });
});

test('a stateless server has no session to select in, and --role caps its tokens', async () => {
  const mcp = await (
    await serveHttp(home, { env, flags: ['--stateless', '--role', 'viewer'] })
  ).connect('first-key');
  expect(mcp.transport.sessionId).toBeUndefined();
  expect((await mcp.ok('fleet_health')).count).toBe(2);
  expect((await mcp.fails('select_controller', { name: 'console-0001' })).message).toMatch(
    /stateless/,
  );
  expect((await mcp.fails('remove_controller', { name: 'console-0001' })).code).toBe('forbidden');
});

test('open sessions are capped, and repeated failures get 429', async () => {
  const limits = {
    MCP_MAX_SESSIONS: '1',
    MCP_AUTH_MAX_FAILURES: '2',
    MCP_AUTH_FAILURE_WINDOW_SECONDS: '1h',
  };
  const small = await serveHttp(home, { env: { ...env, ...limits } });
  expect((await post(small, {}, PING)).status).toBe(400);
  const { transport } = await small.connect('first-key');
  expect((await post(small)).status).toBe(503);
  await transport.terminateSession();
  expect((await post(small)).status).toBe(200);

  const wrong = () => post(small, { authorization: 'Bearer wrong' });
  expect([await wrong(), await wrong(), await wrong()].map(({ status }) => status)).toEqual([
    401, 401, 429,
  ]);
  expect(Number((await wrong()).headers['retry-after'])).toBeGreaterThan(0);
});

test('a full server closes an idle session to make room', async () => {
  const small = await serveHttp(home, {
    env: { ...env, MCP_MAX_SESSIONS: '1', MCP_SESSION_IDLE_SECONDS: '1ms' },
  });
  const idle = { 'mcp-session-id': (await post(small)).headers['mcp-session-id'] };
  await expect.poll(async () => (await post(small)).status, { timeout: 30_000 }).toBe(200);
  expect((await post(small, idle, PING)).status).toBe(404);
});

test.each(ERAS)(
  'SIGTERM lets a running %s call finish, and waits for none that was cancelled',
  async (era) => {
    const slow = await startFleet(sizedFleet({ controllers: 2, hanging: 1 }));
    const stopping = await serveHttp(slow.home, { env: { ...env, MCP_SHUTDOWN_SECONDS: '1h' } });
    const mcp = await stopping.connect('first-key', { era });
    const cancel = new AbortController();
    const cancelling = { onprogress: () => cancel.abort(), signal: cancel.signal };
    await expect(mcp.call('fleet_health', { timeout_seconds: 3600 }, cancelling)).rejects.toThrow();

    let signalled = false;
    const onprogress = () => (signalled ||= stopping.child.kill('SIGTERM'));
    expect((await mcp.ok('fleet_health', { timeout_seconds: 2 }, { onprogress })).count).toBe(2);
    expect(await stopping.done).toMatchObject({ code: 0, signal: null });
  },
);
