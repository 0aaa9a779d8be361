// Logging in, and what a remote command does when the way to its server is not what it should be.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, describe, expect, test } from 'vitest';
import { parseServerUrl } from '../../../src/cli/remote/login.ts';
import { makeCertificate } from '../../core/platform/http/support.ts';
import { Home, startFleet } from '../../support/cli.ts';
import { openCaller } from '../../support/in-process.ts';
import { remoteHome, serveRuntime, startProxy } from '../../support/remote.ts';

const KEY = 'unifi/command-line';
const { sim, home } = await startFleet({ consoles: [{ name: 'office' }] });
const { call, runtime } = openCaller(home, { env: { MCP_SERVER_PORT: '0' }, guarded: true });
const { token } = await call('create_api_token', { name: 'ann', role: 'admin', confirm: true });
const url = await serveRuntime(runtime);
const certificate = await makeCertificate();
const [proxy, secure] = [await startProxy(url), await startProxy(url, { certificate })];
const laptop = remoteHome(proxy.url, token);

afterEach(() => {
  proxy.intercept = undefined;
  proxy.seen.length = secure.seen.length = 0;
  sim.clearRequests();
});

const loginOf = (machine) => join(machine.env.UNIFI_CONFIG_DIR, 'login.json');
const logIn = (machine, address, ...flags) =>
  machine.json(['login', address, ...flags], { stdin: `${token}\n` });

test.each([
  ['unifi.example.com', 'https://unifi.example.com/mcp'],
  [' HTTPS://Unifi.Example.com:3000/mcp/ ', 'https://unifi.example.com:3000/mcp'],
  ['https://example.com/tools/unifi/?from=mail', 'https://example.com/tools/unifi/mcp'],
  ['https://example.com//elsewhere.example', 'https://example.com//elsewhere.example/mcp'],
  ['http://[::1]:3000/', 'http://[::1]:3000/mcp'],
])('the address %s is %s', (typed, endpoint) => {
  expect(parseServerUrl(typed)).toBe(endpoint);
});

test.each([
  ['http://unifi.example.com', 'unencrypted'],
  ['http://127.0.0.1.example.com', 'unencrypted'],
  ['https://ann:secret@example.com', 'username or password'],
  ['ftp://example.com', "not a server's address"],
])('the address %s is refused', (typed, words) => {
  expect(() => parseServerUrl(typed)).toThrow(words);
});

describe('a login', () => {
  test('keeps only a private token, until logout, and --local ignores it', async () => {
    const machine = new Home();
    expect((await logIn(machine, url)).body).toMatchObject({ server: url, caller: 'ann' });
    expect(statSync(loginOf(machine)).mode & 0o777).toBe(0o600);
    expect((await machine.ok('controller list')).count).toBe(1);
    expect(readdirSync(machine.directory, { recursive: true })).toEqual([
      'config',
      'config/login.json',
    ]);

    expect((await machine.ok('--local controller list')).count).toBe(0);
    expect(await machine.ok('logout')).toEqual({ changed: true });
    expect(await machine.ok('logout')).toEqual({ changed: false });
    expect((await machine.ok('status')).server).toBeNull();
    expect((await laptop.ok('status --local')).server).toBeNull();
  });

  test('is not replaced by one that fails', async () => {
    const machine = new Home();
    await logIn(machine, url);
    const saved = readFileSync(loginOf(machine), 'utf8');
    const refusal = await machine.fails(['login', proxy.url], { stdin: 'mistyped' });
    expect(refusal).toMatchObject({ code: 'auth', exit: 4 });
    expect((await machine.fails(['login', proxy.url])).message).toBe('A token is required.');
    expect(readFileSync(loginOf(machine), 'utf8')).toBe(saved);
  });

  test('never lends its token to another server', async () => {
    const machine = new Home();
    await logIn(machine, url);
    expect((await machine.fails('status', { env: { UNIFI_SERVER: proxy.url } })).code).toBe('auth');
    const env = { UNIFI_SERVER: url, UNIFI_TOKEN: token };
    expect((await machine.fails(['login', proxy.url], { env })).code).toBe('invalid_input');
    expect(proxy.seen).toEqual([]);
  });

  test('that is damaged, or whose server is down, never falls back to this machine', async () => {
    const machine = new Home();
    await logIn(machine, url);
    const down = { server: 'http://127.0.0.1:9/mcp', token, fingerprint: null };
    for (const [content, code] of [
      [JSON.stringify(down), 'unreachable'],
      [`{"token": ${token}`, 'file_error'],
    ]) {
      writeFileSync(loginOf(machine), content);
      const error = await machine.fails('controller list');
      expect(error.code).toBe(code);
      expect(JSON.stringify(error)).not.toContain(token);
    }
    expect(existsSync(machine.dataDirectory)).toBe(false);
  });
});

describe('a self-signed certificate', () => {
  test('gets no token until it is pinned, nor once it has changed', async () => {
    const machine = new Home();
    const own = await startProxy(url, { certificate });
    expect((await logIn(machine, own.url)).body.error).toMatchObject({
      code: 'certificate',
      presented_fingerprint: certificate.fingerprint,
    });
    expect(own.seen).toEqual([]);

    expect((await logIn(machine, own.url, '--fingerprint', certificate.fingerprint)).code).toBe(0);
    await machine.ok('status');
    own.server.setSecureContext(await makeCertificate());
    expect(await machine.fails('status')).toMatchObject({ code: 'certificate', exit: 4 });
    expect(own.seen).toHaveLength(2);
  });

  test('is pinned at a prompt, or by the environment', async () => {
    const machine = new Home();
    const session = machine.terminal(['login', secure.url]);
    await session.answer('Trust this certificate?', 'y');
    await session.answer('Token:', token);
    expect(await session.done).toMatchObject({
      code: 0,
      stdout: expect.not.stringContaining(token),
    });
    await machine.ok('status');

    const env = { UNIFI_SERVER: secure.url, UNIFI_SERVER_FINGERPRINT: certificate.fingerprint };
    await laptop.ok('status', { env });
  });
});

test('a redirect is not followed', async () => {
  const elsewhere = await startProxy(url);
  proxy.intercept = ({ response }) => response.writeHead(307, { location: elsewhere.url }).end();
  expect((await laptop.fails('status')).message).toContain(`redirects to ${elsewhere.url}`);
  expect(elsewhere.seen).toEqual([]);
});

describe('a change is made once', () => {
  const line = 'voucher create --confirm';
  const posts = () => sim.requests.filter(({ method }) => method === 'POST').length;
  const onAnswer = (act) => async (exchange) => {
    const { message, relay, pass } = exchange;
    if (!message.params.requestState) return pass(await relay());
    await text(await relay());
    return act(exchange);
  };

  test.each([
    ['its reply is lost', ({ response }) => response.destroy(), 'may have been made'],
    [
      'a proxy gives up on it',
      ({ response }) => response.writeHead(504).end(),
      'may have been made',
    ],
    ['a proxy sends it again', async ({ relay, pass }) => pass(await relay()), 'counts once'],
  ])('if %s', async (_, act, advice) => {
    proxy.intercept = onAnswer(act);
    expect(await laptop.fails(line)).toMatchObject({
      exit: 1,
      hint: expect.stringContaining(advice),
    });
    expect([posts(), proxy.seen.length]).toEqual([1, 2]);
  });
});

describe("what a server's reply may do to files", () => {
  const rewriting =
    (rewrite) =>
    async ({ relay, response }) => {
      const reply = await relay();
      response.writeHead(200, { 'content-type': reply.headers['content-type'] });
      response.end(rewrite(await text(reply)));
    };

  test('one that is cut off leaves none', async () => {
    proxy.intercept = rewriting((body) => body.slice(0, body.indexOf('file-end')));
    expect((await laptop.fails('fleet report --out cut.html')).code).toBe('unreachable');
    expect(readdirSync(laptop.directory).filter((name) => name.includes('cut'))).toEqual([]);
  });

  test('an export stays inside its folder', async () => {
    proxy.intercept = rewriting((body) => body.replaceAll('site-office', '../site-office'));
    expect((await laptop.fails('config export --dir out')).code).toBe('bad_response');
    expect(existsSync(join(laptop.directory, 'site-office.yaml'))).toBe(false);
  });
});

describe('a server of another version', () => {
  const answering =
    (status, body) =>
    ({ response }) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  const failing = (version, error, exitCode) =>
    answering(200, {
      result: {
        structuredContent: { error },
        _meta: { [KEY]: { version, failure: { exitCode } } },
      },
    });
  const unknownTool = { code: 'unknown_tool', message: 'There is no such tool.' };

  test.each([
    [
      'that predates the protocol',
      answering(400, { error: { code: -32000, message: 'Bad Request: Server not initialized' } }),
      'Upgrade unifi on the server',
    ],
    ['that is older, and lacks the tool', failing('0.0.9', unknownTool, 2), 'Upgrade the server'],
    [
      'that is newer, and lacks it',
      failing('0.10.0', unknownTool, 2),
      'Upgrade unifi on this machine',
    ],
    ['that is some other program', answering(404, 'Not found'), 'unifi mcp serve --http'],
  ])('%s says what to do', async (_, intercept, advice) => {
    proxy.intercept = intercept;
    expect((await laptop.fails('status')).hint).toContain(advice);
  });

  test('keeps its own error codes and exit codes', async () => {
    proxy.intercept = failing('9.0.0', { code: 'new_refusal', message: 'No.' }, 4);
    expect(await laptop.fails('status')).toMatchObject({ code: 'new_refusal', exit: 4 });
  });

  test('ignores what a later command line adds, and refuses a later revision', async () => {
    const adding =
      (fields) =>
      async ({ message, relay, pass }) => {
        Object.assign(message.params._meta[KEY], fields);
        pass(await relay(message));
      };
    proxy.intercept = adding({ later: true });
    await laptop.ok('status');
    proxy.intercept = adding({ revision: 2 });
    expect((await laptop.fails('status')).hint).toContain('Upgrade the server');
  });
});
