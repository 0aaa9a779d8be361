import net from 'node:net';
import { gzipSync } from 'node:zlib';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { LocalRateLimiter } from '../../../../src/core/platform/http/rate-limiter.ts';
import { UnifiError } from '../../../../src/core/util/errors.ts';
import {
  apiAt,
  closedPort,
  connectionTo,
  consoleOf,
  failureOf,
  json,
  KEY,
  listen,
  makeClients,
  scopeOf,
  serve,
  silentServer,
} from './support.ts';

const GET = { path: '/x' };
const POST = { path: '/x', method: 'POST', body: { a: 1 } };
const answering = (status, body = {}, headers = {}) =>
  serve((_, response) => json(response, body, status, headers));
const eventually = (check) => vi.waitFor(check, 20_000);

afterEach(() => void vi.useRealTimers());

describe('connections', () => {
  test('back-to-back requests share one, and parallel ones are bounded', async () => {
    const server = await answering(200);
    const api = apiAt(server.url);
    for (let count = 0; count < 5; count++) await api.request(GET);
    expect(server.connections).toBe(1);
    await Promise.all(Array.from({ length: 30 }, () => api.request(GET)));
    expect([server.connections, server.requests.length]).toEqual([10, 35]);
  });

  test('release closes them, as does the limit on open clients', async () => {
    const [first, second] = [await answering(200), await answering(200)];
    const clients = makeClients({ UNIFI_FLEET_MAX_OPEN_CLIENTS: '1' });
    for (const { url } of [first, second]) {
      await clients.cloud(connectionTo(url), scopeOf()).request(GET);
    }
    await vi.waitFor(() => expect(first.open.size).toBe(0), 2500);
    expect(second.open.size).toBe(1);
    clients.release(connectionTo(second.url));
    await vi.waitFor(() => expect(second.open.size).toBe(0), 2500);
  });

  test.each([
    ['outlast the default limit', {}, 1],
    ['never add to a limit that was set', { UNIFI_FLEET_MAX_OPEN_CLIENTS: '256' }, 2],
  ])('those that are kept %s, and close with their signal', async (_, env, connections) => {
    const [kept, others] = [await answering(200), await answering(200)];
    const [clients, work] = [makeClients(env), new AbortController()];
    const ask = (connection) => clients.cloud(connection, scopeOf()).request(GET);
    const askKept = async () => {
      await ask(connectionTo(kept.url));
      clients.keep(connectionTo(kept.url), work.signal);
    };
    await askKept();
    for (let id = 0; id < 256; id++) await ask(connectionTo(others.url, { id }));
    await askKept();
    expect(kept.connections).toBe(connections);
    work.abort();
    await vi.waitFor(() => expect(kept.open.size).toBe(connections - 1), 2500);
  });

  test('release lets a request under way finish', async () => {
    const clients = makeClients();
    const server = await serve((_, response) => {
      clients.release(connectionTo(server.url));
      json(response, 'whole');
    });
    expect(await clients.cloud(connectionTo(server.url), scopeOf()).request(POST)).toBe('whole');
  });

  test('a refused one is not retried', async () => {
    const take = vi.fn(() => 0);
    const clients = makeClients(
      { UNIFI_RATE_LIMIT_REQUESTS: '9' },
      { rateLimiter: { take, recount() {} } },
    );
    const connection = connectionTo(`https://127.0.0.1:${await closedPort()}`);
    const error = await failureOf(clients.cloud(connection, scopeOf()).request(GET));
    expect(error.message).toMatch(/^harbour: cannot reach 127.0.0.1:\d+: .* refused/);
    expect(take).toHaveBeenCalledOnce();
  });

  test('HTTPS to a plain port says so', async () => {
    const { port } = await answering(200);
    const error = await failureOf(apiAt(`https://127.0.0.1:${port}`).request(GET));
    expect(error.message).toContain('does not speak HTTPS');
  });
});

describe('timeouts and aborts', () => {
  const stalls = {
    handshake: async () => {
      const server = await silentServer();
      const url = `https://127.0.0.1:${server.port}`;
      return { ...server, url, reached: () => server.connections > 0 };
    },
    reply: async () => {
      const server = await serve(() => {});
      return { ...server, reached: () => server.requests.length > 0 };
    },
    body: async () => {
      const server = await serve((_, response) => response.write('['));
      return { ...server, reached: () => server.requests.length > 0 };
    },
  };

  test.each(Object.keys(stalls))('an abort ends a stalled %s and its socket', async (stage) => {
    const server = await stalls[stage]();
    const stop = new AbortController();
    const environment = { UNIFI_REQUEST_TIMEOUT: '1h' };
    const api = apiAt(server.url, { signal: stop.signal, environment });
    // More than the pool holds, so that some are waiting for a connection.
    const failures = Array.from({ length: 12 }, () => failureOf(api.request(GET)));
    await eventually(() => expect(server.reached()).toBe(true));
    const reason = new UnifiError('deadline', 'Out of time.');
    stop.abort(reason);
    for (const error of await Promise.all(failures)) expect(error).toBe(reason);
    await eventually(() => expect(server.open.size).toBe(0));
  });

  test.each(Object.keys(stalls))('a stalled %s times out', async (stage) => {
    const { url } = await stalls[stage]();
    const api = apiAt(url, { environment: { UNIFI_REQUEST_TIMEOUT: '0.2' } });
    expect(await failureOf(api.request(GET))).toMatchObject({ code: 'timeout' });
    expect((await failureOf(api.request(POST))).code).toBe('timeout');
  });

  test('closing ends a wait for Retry-After', async () => {
    const server = await answering(429, {}, { 'retry-after': '3000' });
    const clients = makeClients({ UNIFI_RETRY_TOTAL_TIMEOUT: '2h' });
    const failure = failureOf(clients.cloud(connectionTo(server.url), scopeOf()).request(GET));
    await eventually(() => expect(server.requests).toHaveLength(1));
    await clients.close();
    expect((await failure).code).toBe('interrupted');
  });
});

describe('retries', () => {
  test.each([
    ['a read', 503, GET, 4],
    ['a read', 404, GET, 1],
    ['a write', 500, POST, 1],
    ['a write', 503, POST, 1],
    ['a write', 429, POST, 4],
    ['a write whose 503 lacks the safe code', 503, { ...POST, unprocessedCodes: ['safe'] }, 1],
    ['an idempotent write', 502, { ...POST, effect: 'idempotent' }, 4],
  ])('%s answered %i', async (_, status, request, attempts) => {
    const server = await answering(status);
    expect((await failureOf(apiAt(server.url).request(request))).status).toBe(status);
    expect(server.requests).toHaveLength(attempts);
  });

  test('a dropped read is repeated; a dropped write is not, and may have happened', async () => {
    const server = await serve((_, response, count) =>
      count === 2 ? json(response, 'second') : response.destroy(),
    );
    const api = apiAt(server.url);
    expect(await api.request(GET)).toBe('second');
    const error = await failureOf(api.request(POST));
    expect(error).toMatchObject({ code: 'unreachable', hint: expect.stringMatching(/may have/) });
    expect(server.requests).toHaveLength(3);
  });

  test('Retry-After is waited out, and a little longer', async () => {
    const server = await serve((_, response, count) =>
      json(response, count, count === 1 ? 429 : 200, { 'retry-after': '1' }),
    );
    expect(await apiAt(server.url).request(GET)).toBe(2);
    expect(server.requests[1].at - server.requests[0].at).toBeGreaterThan(1400);
  });

  test('a 429 that names no wait is given a second', async () => {
    const server = await serve((_, response, count) =>
      json(response, count, count === 1 ? 429 : 200),
    );
    expect(await apiAt(server.url).request(GET)).toBe(2);
    expect(server.requests[1].at - server.requests[0].at).toBeGreaterThan(1000);
  });

  test.each(['3600', new Date(Date.now() + 3_600_000).toUTCString()])(
    'a Retry-After past the budget fails without waiting (%#)',
    async (wait) => {
      const server = await answering(429, {}, { 'retry-after': wait });
      const error = await failureOf(apiAt(server.url).request(GET));
      expect(error).toMatchObject({
        code: 'rate_limited',
        hint: expect.stringMatching(/3\d{3} s/),
      });
      expect(server.requests).toHaveLength(1);
    },
  );
});

describe('rate limits', () => {
  test('excess calls wait, and replicas divide the limit', async () => {
    const server = await answering(200);
    const environment = {
      UNIFI_RATE_LIMIT_REQUESTS: '4',
      UNIFI_RATE_LIMIT_PERIOD: '0.4',
      UNIFI_FLEET_EXPECTED_REPLICAS: '2',
    };
    const api = apiAt(server.url, { environment });
    const start = performance.now();
    await Promise.all(Array.from({ length: 5 }, () => api.request(GET)));
    expect(server.requests[2].at - start).toBeGreaterThan(399);
    expect(server.requests[4].at - start).toBeGreaterThan(799);
  });

  test('the window slides, and each key has its own', () => {
    vi.useFakeTimers();
    const limiter = new LocalRateLimiter(1);
    const take = (key = 'a') => limiter.take({ key, requests: 2, periodSeconds: 60 }, 'any');
    take();
    vi.advanceTimersByTime(40_000);
    expect([take(), take(), take('b')]).toEqual([0, 20_000, 0]);
    vi.advanceTimersByTime(20_000);
    expect([take(), take()]).toEqual([0, 40_000]);
  });

  test('a slow request counts once, from its reply', () => {
    vi.useFakeTimers();
    const limiter = new LocalRateLimiter(1);
    const limit = { key: 'a', requests: 2, periodSeconds: 60 };
    limiter.take(limit, 'slow');
    vi.advanceTimersByTime(5000);
    limiter.recount(limit, 'slow');
    expect([limiter.take(limit, 'second'), limiter.take(limit, 'third')]).toEqual([0, 60_000]);
  });

  test("default to the vendor's, per key or console", async () => {
    const { url } = await answering(200);
    const taken = [];
    const clients = makeClients(
      {},
      { rateLimiter: { take: (limit) => (taken.push(limit), 0), recount() {} } },
    );
    const account = connectionTo(url, { type: 'cloud' });
    await clients.cloud(account, scopeOf()).request({ path: '/v1/hosts' });
    await clients.cloud(account, scopeOf()).request({ path: '/v1/mobility/workspaces' });
    await consoleOf(clients, account, { hostId: 'A:1' }).integration('protect').request(GET);
    await clients.cloud(connectionTo(url), scopeOf()).request(GET);
    expect(taken.map((limit) => Object.values(limit))).toEqual([
      [expect.stringMatching(/^site-manager:[0-9a-f]{16}$/), 10_000, 60],
      [expect.stringMatching(/^mobility:[0-9a-f]{16}$/), 100, 60],
      ['connector:A:1', 100, 60],
      ['protect:A:1', 10, 1],
    ]);
  });
});

test("a console's breaker opens after five failures, alone, and closes on an answer", async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  let online = false;
  const server = await serve(({ path }, response) =>
    json(response, {}, online || path.includes('/well/') ? 200 : 408),
  );
  const clients = makeClients();
  const account = connectionTo(server.url, { type: 'cloud' });
  const ask = (hostId) => consoleOf(clients, account, { hostId }).raw('network').request(GET);

  for (let count = 0; count < 7; count++) {
    expect((await failureOf(ask('ill'))).code).toBe('console_offline');
  }
  expect(server.requests).toHaveLength(5);
  expect(clients.breakers()).toMatchObject([{ state: 'open', failures: 5 }]);
  await ask('well');

  online = true;
  vi.setSystemTime(Date.now() + 31_000);
  expect(clients.breakers()).toMatchObject([{ state: 'half_open' }]);
  await ask('ill');
  expect(clients.breakers()).toEqual([]);
});

describe('replies', () => {
  const sending = (body, status = 200) =>
    serve((_, response) => response.writeHead(status).end(body));
  const big = JSON.stringify('x'.repeat(2 ** 21));

  test('gzip is read without a header, a byte-order mark is dropped, and empty is null', async () => {
    expect(await apiAt((await sending(gzipSync('[1]'))).url).request(GET)).toEqual([1]);
    expect(await apiAt((await sending('\uFEFF[1]')).url).request(GET)).toEqual([1]);
    expect(await apiAt((await sending('', 204)).url).request(POST)).toBeNull();
  });

  test('the size limit counts after decompression, and spares downloads', async () => {
    const environment = { UNIFI_MAX_REPLY_MB: '1' };
    for (const body of [big, gzipSync(big)]) {
      const api = apiAt((await sending(body)).url, { environment });
      expect((await failureOf(api.request(GET))).code).toBe('limit_exceeded');
      const download = await api.download(GET);
      expect(Buffer.concat(await download.body.toArray()).equals(Buffer.from(body))).toBe(true);
    }
  });

  test('a download that is cut off errors, and abandoned ones free their connections', async () => {
    let last;
    const server = await serve((_, response) => {
      last = response.writeHead(200, { 'content-length': 100 });
      response.write('part');
    });
    const api = apiAt(server.url);
    for (let count = 0; count < 6; count++) (await api.download(GET)).body.destroy();
    const { body, length } = await api.download(GET);
    last.destroy();
    expect([length, (await failureOf(body.toArray())).code]).toEqual([100, 'unreachable']);
  });

  test('a write that waits for an abandoned download is not failed by it', async () => {
    const server = await serve(({ method }, response) =>
      method === 'GET' ? response.write('part') : json(response, 'done'),
    );
    const api = apiAt(server.url);
    const downloads = await Promise.all([1, 2, 3, 4].map(() => api.download(GET)));
    const write = api.request(POST);
    await new Promise(setImmediate);
    downloads[0].body.destroy();
    expect(await write).toBe('done');
  });

  test.each([
    ['<!doctype html>', 200, 'unavailable'],
    ['<html>Bad Gateway</html>', 502, 'unavailable'],
    ['{"data": [', 200, 'bad_response'],
    [gzipSync(big).subarray(0, 40), 200, 'bad_response'],
  ])('an unreadable body is named (%#)', async (body, status, code) => {
    const { url } = await sending(body, status);
    expect((await failureOf(apiAt(url).request(GET))).code).toBe(code);
  });

  test('what is not HTTP is a bad response', async () => {
    const babble = net.createServer((socket) => socket.once('data', () => socket.write('SSH-2\n')));
    const api = apiAt(`http://127.0.0.1:${(await listen(babble)).port}`);
    expect((await failureOf(api.request(GET))).code).toBe('bad_response');
  });

  test.each([
    [{ error: { code: 'taken', message: 'Said so' }, traceId: 't' }, 409, 'conflict', 'taken'],
    [{ statusCode: 400, code: 'api.bad', message: 'Said so' }, 400, 'api_error', 'api.bad'],
    [{ error: 'Said so', name: 'NOT_FOUND' }, 404, 'not_found', 'NOT_FOUND'],
    [{ error: { code: 401, message: 'Said so' } }, 401, 'auth', '401'],
    [{ errorCode: 403, message: 'Said so' }, 403, 'forbidden', '403'],
    [{ meta: { rc: 'error', msg: 'Said so' }, data: [] }, 200, 'api_error', 'Said so'],
  ])('the error %j is shown in its own words', async (body, status, code, vendor_code) => {
    const error = await failureOf(apiAt((await answering(status, body)).url).request(GET));
    expect(error).toMatchObject({ code, status, details: { vendor_code } });
    expect(error.message).toMatch(/^harbour: .*Said so/);
  });

  test('an echoed key stays out of the error', async () => {
    const { url } = await answering(401, { code: KEY, message: `${'x'.repeat(290)}${KEY}` });
    const error = await failureOf(apiAt(url).request(GET));
    expect(JSON.stringify(error)).not.toContain(KEY.slice(0, 8));
  });
});

describe('requests', () => {
  test('text in a query stays text', async () => {
    const server = await answering(200);
    const query = { filter: "name.eq('a&b =+')", ids: ['1', '2'], no: undefined, zero: 0 };
    await apiAt(server.url).request({ ...GET, query });
    expect([...server.requests[0].query].join('|')).toBe(
      "filter,name.eq('a&b =+')|ids,1|ids,2|zero,0",
    );
  });

  test('a write in a read-only scope, a climbing path and a broken key send nothing', async () => {
    const server = await answering(200);
    const reading = makeClients().cloud(connectionTo(server.url), scopeOf(undefined, false));
    expect((await failureOf(reading.request(POST))).code).toBe('internal');
    for (const path of ['/a/../b', '/a/%2E%2e', '/a b', 'a']) {
      expect((await failureOf(reading.request({ path }))).code).toBe('invalid_input');
    }
    const broken = apiAt(server.url, { credential: { apiKey: 'two\nlines' } });
    expect((await failureOf(broken.request(GET))).code).toBe('invalid_input');
    expect(server.requests).toEqual([]);
    await reading.request({ ...POST, effect: 'read' });
    expect(server.requests).toMatchObject([{ body: '{"a":1}' }]);
  });
});
