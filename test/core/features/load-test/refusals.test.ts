// Other hosts are only ever names given to the rule, which compares text and opens nothing.
import { describe, expect, test } from 'vitest';
import { HostRule, splitUrl } from '../../../../src/core/features/load-test/hosts.ts';
import { Settings } from '../../../../src/core/platform/settings/settings.ts';
import { Home, startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { connectStdio } from '../../../support/mcp.ts';
import { BRIEF, startTarget } from './support.ts';

describe('the rule for hosts', () => {
  const local = (name, rest = {}) => ({
    type: 'local',
    url: `https://${name}.test`,
    enabled: true,
    covered: true,
    ...rest,
  });
  const controllers = [
    local('office'),
    local('disabled', { enabled: false }),
    local('proxied', { proxy: 'http://proxy.test' }),
    local('theirs', { covered: false }),
    local('account', { type: 'cloud' }),
  ];
  const fleet = { controllers: () => controllers, coversController: ({ covered }) => covered };

  function verdict(url, allowed = '') {
    const rule = new HostRule(fleet, fleet, new Settings({ UNIFI_BENCH_ALLOW_HOSTS: allowed }));
    try {
      rule.admit(splitUrl(url).origin);
      return 'allowed';
    } catch (error) {
      return /vendor's cloud/.test(error.message) ? 'cloud' : error.code;
    }
  }

  test.each([
    ['http://localhost:8080', '', 'allowed'],
    ['http://127.0.0.2', '', 'allowed'],
    ['http://[::1]:8080', '', 'allowed'],
    ['https://OFFICE.test:443/x', '', 'allowed'],
    ['https://office.test:8443', '', 'forbidden'],
    ['https://disabled.test', '', 'forbidden'],
    ['https://proxied.test', '', 'forbidden'],
    ['https://theirs.test', '', 'forbidden'],
    ['http://localhost.shop.test', '', 'forbidden'],
    ['http://127.0.0.1.shop.test', '', 'forbidden'],
    ['http://shop.test:81', 'other.test, Shop.test', 'allowed'],
    ['https://shop.test', 'shop.test:443', 'allowed'],
    ['http://shop.test', 'shop.test:443', 'forbidden'],
    ['http://www.shop.test', 'shop.test', 'forbidden'],
    ['http://shop.test', '*.test', 'invalid_setting'],
    ['https://api.ui.com', 'api.ui.com', 'cloud'],
    ['https://UNIFI.UI.COM.:8443', 'unifi.ui.com', 'cloud'],
    ['https://account.test', 'account.test', 'cloud'],
    ['http://localhost@shop.test', '', 'invalid_input'],
    ['http://127.1', '', 'invalid_input'],
    ['ftp://localhost', '', 'invalid_input'],
  ])('%s, with "%s" listed, is %s', (url, allowed, expected) => {
    expect(verdict(url, allowed)).toBe(expected);
  });

  test("a name that leads to the cloud's address is the cloud", async () => {
    const nobody = { controllers: () => [] };
    const settings = new Settings({ UNIFI_CLOUD_API_URL: 'http://127.0.0.1:9' });
    const rule = new HostRule(nobody, nobody, settings);
    const check = (port) => rule.refuseCloudAddresses({ host: 'shop.test', port }, ['127.0.0.1']);
    await expect(check(9)).rejects.toThrow("vendor's cloud");
    await expect(check(80)).resolves.toBeUndefined();
  });
});

const home = new Home();
const target = await startTarget();
const { call } = openCaller(home);
const failure = (input, send = call) =>
  send('wrk', { ...BRIEF, url: target.url, ...input }).then(
    () => expect.unreachable(),
    (error) => error,
  );

test('an unlisted name is refused, though it leads to a server of ours', async () => {
  const named = openCaller(home);
  named.runtime.addressOverride = () => ({ host: '127.0.0.1', port: target.port });
  const url = 'http://shop.test';
  for (const input of [{ url }, { login_url: url, login_body: '{}' }]) {
    expect(await failure(input, named.call)).toMatchObject({
      code: 'forbidden',
      hint: expect.stringContaining('UNIFI_BENCH_ALLOW_HOSTS'),
    });
  }
  expect(target.connections).toBe(0);
});

test('a Host header cannot name the cloud', async () => {
  const error = await failure({ headers: { Host: 'api.ui.com' }, dry_run: true });
  expect(error.message).toContain("vendor's cloud");
});

test('a cloud account is refused by name and by address, and the audit says so', async () => {
  const { sim, home } = await startFleet({
    accounts: [{ name: 'cloud', consoles: [{ name: 'shop' }] }],
  });
  sim.clearRequests();
  const env = { UNIFI_BENCH_ALLOW_HOSTS: '127.0.0.1' };
  for (const aim of ['/v1/hosts -c cloud', sim.controller('cloud').url]) {
    const error = await home.fails(`bench wrk ${aim} --duration 1s --confirm`, { env });
    expect(error).toMatchObject({ exit: 4, message: expect.stringContaining("vendor's cloud") });
  }
  expect(sim.requests).toEqual([]);
  const { data } = await home.ok('audit search --operation wrk');
  expect(data.map((record) => record.result)).toEqual(['denied', 'denied']);
});

test('nothing is sent unconfirmed, in a preview or in read-only mode', async () => {
  const line = `bench wrk ${target.url}/cart --body {} --threads 3 --connections 10 --duration 1m`;
  expect(await home.fails(line)).toMatchObject({ code: 'confirmation_required', exit: 2 });
  expect(await home.ok(`${line} --dry-run`)).toMatchObject({
    url: `${target.url}/cart`,
    threads: 3,
    connections: 9,
    duration_seconds: 60,
    requests: [{ method: 'POST', url: `${target.url}/cart`, body: '2 bytes' }],
    warnings: [expect.stringContaining('9 of the 10'), expect.stringContaining('may change data')],
  });
  const readOnly = openCaller(home, { env: { UNIFI_READ_ONLY: 'true' } });
  expect(await failure({}, readOnly.call)).toMatchObject({ code: 'read_only' });
  expect(target.connections).toBe(0);
});

test.each([
  ['duration', 301, 'UNIFI_BENCH_MAX_DURATION'],
  ['threads', 17, 'UNIFI_BENCH_MAX_THREADS'],
  ['connections', 1002, 'UNIFI_BENCH_MAX_CONNECTIONS'],
])('%s has a cap, which a setting moves', async (name, value, setting) => {
  const input = { url: target.url, connections: 34, [name]: value, dry_run: true };
  await expect(call('wrk', input)).rejects.toMatchObject({
    code: 'limit_exceeded',
    hint: expect.stringContaining(setting),
  });
  const raised = openCaller(home, { env: { [setting]: String(value) } });
  expect(await raised.call('wrk', input)).toMatchObject({ dry_run: true });
});

test.each([
  [{ threads: 4 }, /fewer connections \(2\) than threads \(4\)/],
  [{ duration: 'soon' }, /duration/],
  [{ duration: '1500ms' }, /whole seconds/],
  [{ method: 'HEAD' }, /method/],
  [{ url: '/health' }, /not an http/],
  [{ url: `${target.url}/a\r\nX: y` }, /line break/],
  [{ headers: { A: 'b\r\nX: y' } }, /A header holds a line break/],
  [{ headers: { 'A: b': 'c' } }, /invalid name/],
  [{ headers: { 'content-length': '0' } }, /cannot be set/],
  [{ bearer: 'a\nX: y' }, /Authorization header holds a line break/],
  [{ bearer: 'a', api_key: 'b' }, /do not go together/],
  [{ basic_user: 'a' }, /needs basic_password/],
  [{ max_error_rate: 5 }, /percentage/],
  [{ baseline: { count: 0 } }, /not the result of a load test/],
  [{ scenario: 'requests: [' }, /scenario/],
  [{ scenario: 'requests: []' }, /requests/],
  [{ scenario: 'requests: [{path: /, wieght: 2}]' }, /wieght/],
  [{ scenario: 'requests: [{path: /, weight: 0}]' }, /weight/],
  [{ scenario: 'requests: [{path: "http://shop.test/"}]' }, /without a host/],
  [{ scenario: 'requests: [{path: "/{{id}}"}]' }, /no value for \{\{id\}\}/],
  [{ scenario: 'requests: [{path: "/{{id}}"}]', vars: { id: '..' } }, /another path/],
  [{ scenario: 'requests: [{path: "/{{id}}"}]', csv: 'name\nx' }, /no header row/],
  [
    { scenario: 'requests: [{path: /, headers: {A: "{{a}}"}}]', csv: 'a\nx\n"y\nB: c"' },
    /Request 1, with value 2: .* line break/,
  ],
  [{ openapi: '{"paths": {}}' }, /not an OpenAPI description/],
])('bad input %# is named before anything is sent', async (input, message) => {
  expect(await failure(input)).toMatchObject({
    code: 'invalid_input',
    message: expect.stringMatching(message),
  });
  expect(target.connections).toBe(0);
});

test('an MCP caller can give no script, no allowed host and no path', async () => {
  const mcp = await connectStdio(home);
  const path = home.file('private.csv', 'id\nprivate-value');
  const preview = { url: target.url, dry_run: true };
  const scenario = JSON.stringify({ csv: path, requests: [{ path: '/{{id}}' }] });

  for (const input of [
    { script: 'print(1)' },
    { allow_hosts: ['shop.test'] },
    { scenario },
    { scenario: home.file('scenario.yaml', 'requests: [{path: /}]') },
  ]) {
    expect(await mcp.fails('wrk', { ...preview, ...input })).toMatchObject({
      code: 'invalid_input',
    });
  }
  const { requests } = await mcp.ok('wrk', { ...preview, body: `@${path}` });
  expect(requests[0].body).toBe(`${path.length + 1} bytes`);
});
