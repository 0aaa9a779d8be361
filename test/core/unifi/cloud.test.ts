import { afterAll, afterEach, describe, expect, test } from 'vitest';
import {
  connectionTo,
  consoleOf,
  failureOf,
  KEY,
  makeClients,
  scopeOf,
} from '../platform/http/support.ts';

// nock 15 is the first to see undici, and it needs this, which Node 20 lacks.
Promise.withResolvers ??= () => {
  const parts = {};
  const promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return { promise, ...parts };
};
const { default: nock } = await import('nock');
nock.disableNetConnect();

const URL = 'http://127.0.0.1:9';
const account = connectionTo(URL, { type: 'cloud', name: 'account' });
const vendor = () => nock(URL, { reqheaders: { 'x-api-key': KEY } });
const cloud = (environment?) => makeClients(environment).cloud(account, scopeOf());
const problem = (httpStatusCode, code, message) => ({
  code,
  httpStatusCode,
  message,
  traceId: 'trace-1',
});
const NO_RETRIES = { UNIFI_MAX_RETRIES: '0' };

afterEach(() => {
  const unused = nock.pendingMocks();
  nock.cleanAll();
  expect(unused).toEqual([]);
});
afterAll(() => nock.restore());

describe('paging', () => {
  const page = (path, query, reply, status = 200) =>
    vendor()
      .get(path)
      .query({ pageSize: '200', ...query })
      .reply(status, reply);

  test('follows nextToken to the end, past rows that are not hosts', async () => {
    page('/v1/hosts', {}, { data: [{ id: 'a' }, null], nextToken: 'x+/=' });
    page('/v1/hosts', { nextToken: 'x+/=' }, { data: [{}, { id: 'b' }], nextToken: '' });
    expect((await cloud().hosts()).map(({ id }) => id)).toEqual(['a', 'b']);
  });

  test('a token that repeats is an error', async () => {
    page('/v1/sites', {}, { data: [], nextToken: 'again' });
    page('/v1/sites', { nextToken: 'again' }, { data: [], nextToken: 'again' });
    expect((await failureOf(cloud().sites())).code).toBe('bad_response');
  });

  test('a later page that fails fails the listing', async () => {
    page('/v1/hosts', {}, { data: [{ id: 'a' }], nextToken: 't' });
    page('/v1/hosts', { nextToken: 't' }, problem(500, 'server_error', 'failed'), 500);
    expect((await failureOf(cloud(NO_RETRIES).hosts())).status).toBe(500);
  });

  test('a later page that is throttled is asked for again', async () => {
    page('/v1/hosts', {}, { data: [{ id: 'a' }], nextToken: 't' });
    page('/v1/hosts', { nextToken: 't' }, problem(429, 'rate_limit', 'slow down'), 429);
    page('/v1/hosts', { nextToken: 't' }, { data: [{ id: 'b' }] });
    expect(await cloud().hosts()).toHaveLength(2);
  });

  test('a reply without data is not an empty account', async () => {
    page('/v1/hosts', {}, { hello: 'world' });
    expect((await failureOf(cloud().hosts())).code).toBe('bad_response');
  });

  test('devices of many hosts are asked for in batches, and of none not at all', async () => {
    vendor()
      .get('/v1/devices')
      .query(true)
      .times(3)
      .reply(200, { data: [{ hostId: 'h', devices: [{ mac: 'AABBCCDDEEFF' }] }] });
    const devices = await cloud().devices(Array.from({ length: 100 }, (_, index) => `h${index}`));
    expect(devices.map(({ device }) => device.macAddress)).toEqual(
      Array(3).fill('aa:bb:cc:dd:ee:ff'),
    );
    expect(await cloud().devices([])).toEqual([]);
  });
});

test.each([
  [400, 'parameter_invalid', 'api_error'],
  [401, 'unauthorized', 'auth'],
  [403, 'forbidden', 'forbidden'],
  [404, 'NOT_FOUND', 'not_found'],
  [404, 'upstream_error', 'not_found'],
  [429, 'rate_limit', 'rate_limited'],
  [500, 'server_error', 'api_error'],
  [502, 'bad_gateway', 'unavailable'],
])('%i %s is %s', async (status, vendor_code, code) => {
  vendor()
    .get('/v1/hosts/a')
    .reply(status, problem(status, vendor_code, 'its own words'));
  expect(await failureOf(cloud(NO_RETRIES).request({ path: '/v1/hosts/a' }))).toMatchObject({
    code,
    status,
    message: expect.stringMatching(/^account: .*its own words/),
    hint: expect.any(String),
    details: { vendor_code, trace_id: 'trace-1' },
  });
});

describe('the connector', () => {
  const base = '/v1/connector/consoles/AB:1/proxy/network';
  const probe = () => consoleOf(makeClients(), account, { hostId: 'AB:1' }).capabilities();

  test.each([
    [408, 'DeviceTimeout', 'Device connection timeout', 'console_offline', /power/],
    [403, 'forbidden', 'host not found', 'forbidden', /owner's key/],
  ])('explains %i %s after one request', async (status, vendorCode, words, code, hint) => {
    vendor()
      .get(`${base}/integration/v1/info`)
      .reply(status, problem(status, vendorCode, words));
    expect(await failureOf(probe())).toMatchObject({ code, hint: expect.stringMatching(hint) });
  });

  test.each([
    ['4.3.6', 400, 'bad request', 'unsupported'],
    ['5.0.2', 408, 'Device connection timeout', 'unsupported'],
    ['4.3.6', 401, 'unauthorized', 'auth'],
    ['5.0.12', 400, 'a firmware update is in progress', 'api_error'],
    ['5.0.12', 400, 'the device is offline', 'api_error'],
    [null, 404, 'the client is not connected', 'not_found'],
  ])('on UniFi OS %s takes %i "%s" for %s', async (osVersion, status, words, code) => {
    vendor()
      .get(`${base}/x`)
      .reply(status, problem(status, 'any', words));
    const api = consoleOf(makeClients(), account, { hostId: 'AB:1', osVersion });
    expect((await failureOf(api.raw('network').request({ path: '/x' }))).code).toBe(code);
  });

  test('names the firmware it needs when it knows no path of a console', async () => {
    for (const path of ['/integration/v1/info', '/api/self/sites']) {
      vendor()
        .get(base + path)
        .reply(404, problem(404, 'not_found', 'not found'));
    }
    expect((await failureOf(probe())).hint).toContain('5.0.3');
  });
});
