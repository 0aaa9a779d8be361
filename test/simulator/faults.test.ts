import { gunzipSync } from 'node:zlib';
import { expect, it, vi } from 'vitest';
import { binary } from '../../src/simulator/server/messages.ts';
import { INTEGRATION, logIn, send, simulate } from './http.ts';

const INFO = `${INTEGRATION}/info`;

async function start(console = {}) {
  const simulator = await simulate({
    accounts: [{ name: 'cloud', consoles: ['a'] }],
    consoles: [{ name: 'a', auth: 'both', ...console }, { name: 'b' }],
  });
  const get = (options?) => send(simulator.controller('a'), INFO, options);
  return { simulator, get };
}

it.each([{ drop: true }, { drop: 'after' }, { cutOff: true }])('resets on %o', async (faults) => {
  const { get } = await start({ faults });
  await expect(get()).rejects.toMatchObject({ code: 'ECONNRESET' });
});

it('lets a request take effect only when it is dropped afterwards', async () => {
  const { simulator } = await start();
  const logins = [];
  for (const drop of [true, 'after']) {
    simulator.failNext({}, { drop });
    await expect(logIn(simulator.controller('a'))).rejects.toThrow();
    logins.push(simulator.console('a').logins.length);
  }
  expect(logins).toEqual([0, 1]);
});

it.each([true, 'handshake'])('hangs on %s until it is closed', async (hang) => {
  const { simulator, get } = await start({ faults: { hang } });
  const outcome = get().catch((error) => error.code);
  await vi.waitUntil(
    () => (hang === true ? simulator.requests.length : simulator.connections('a').open) === 1,
    60_000,
  );
  expect((await send(simulator.controller('b'), INFO)).status).toBe(200);
  await simulator.close();
  expect(await outcome).toBe('ECONNRESET');
});

it('waits before it answers', async () => {
  const { get } = await start({ faults: { latencyMs: 300 } });
  const began = performance.now();
  await get();
  expect(performance.now() - began).toBeGreaterThan(290);
});

it('refuses connections while dead, and comes back on the same port', async () => {
  const { simulator, get } = await start({ dead: true });
  const { url } = simulator.controller('a');
  await expect(get()).rejects.toMatchObject({ code: 'ECONNREFUSED' });
  await simulator.revive('a');
  expect((await send({ url }, '/')).status).toBe(200);
  expect(simulator.connections('a').total).toBe(1);
  await simulator.kill('a');
  await expect(get()).rejects.toMatchObject({ code: 'ECONNREFUSED' });
});

it('sends the broken replies that it is asked for', async () => {
  const { simulator, get } = await start();
  const under = (faults) => {
    simulator.console('a').faults = faults;
    return get();
  };
  expect(await under({ booting: true }).then(({ status }) => status)).toBe(502);
  expect((await logIn(simulator.controller('a'))).bytes.toString()).toContain('<html>');
  const garbage = await under({ garbage: true });
  expect(() => garbage.body).toThrow(SyntaxError);
  const zipped = await under({ gzip: true });
  expect(zipped.headers).not.toHaveProperty('content-encoding');
  expect(gunzipSync(zipped.bytes).toString()).toContain('applicationVersion');
  const limited = await under({ retryAfter: 5 });
  expect([limited.body.statusCode, limited.headers['retry-after']]).toEqual([429, '5']);
  const { url } = simulator.controller('b');
  expect((await under({ redirectTo: url })).headers.location).toBe(url + INFO);
});

it('repeats a cursor', async () => {
  const { simulator } = await start();
  simulator.account('cloud').faults.repeatCursor = true;
  const token = async (query) =>
    (await send(simulator.controller('cloud'), `/v1/hosts${query}`)).body.nextToken;
  const first = await token('');
  expect([typeof first, await token(`?nextToken=${first}`)]).toEqual(['string', first]);
});

it('fails the next requests that match, by either route, and logs them', async () => {
  const { simulator, get } = await start();
  const connector = `/v1/connector/consoles/${simulator.console('a').hostId}`;
  simulator.failNext({ target: 'a', path: /info$/ }, { status: 503 }, 2);
  await send(simulator.controller('b'), INFO);
  await send(simulator.controller('a'), `${INTEGRATION}/sites?limit=3`);
  await send(simulator.controller('cloud'), connector + INFO);
  await get();
  await get();
  expect(simulator.requestsTo('a')).toMatchObject([
    { target: 'a', status: 200, query: { limit: '3' } },
    { target: 'cloud', status: 503 },
    { target: 'a', status: 503 },
    { target: 'a', status: 200 },
  ]);
});

it('transforms replies without touching the state, and streams bytes', async () => {
  const { simulator, get } = await start();
  const admins = () => send(simulator.controller('a'), '/proxy/network/api/stat/admin');
  const remove = simulator.transform((reply) => void (reply.body.data[0].name = 'changed'));
  expect((await admins()).body.data[0].name).toBe('changed');
  remove();
  expect((await admins()).body.data[0].name).toBe('fleet-admin');

  simulator.transform(() => binary('image/jpeg', [Buffer.of(0xff, 0xd8), Buffer.of(0)]));
  expect((await get()).bytes).toEqual(Buffer.of(0xff, 0xd8, 0));
  simulator.failNext({}, { cutOff: true });
  await expect(get()).rejects.toMatchObject({ code: 'ECONNRESET' });
});

it('presents the certificate in its row, until that is rotated', async () => {
  const { simulator, get } = await start();
  const { fingerprint } = simulator.controller('b');
  expect((await get()).fingerprint).toBe(fingerprint);
  const rotated = await simulator.rotateCertificate('a');
  expect(rotated).not.toBe(fingerprint);
  expect((await get()).fingerprint).toBe(rotated);
  expect((await send(simulator.controller('b'), '/')).fingerprint).toBe(fingerprint);
});

it('passes ordinary verification only with a CA-signed certificate', async () => {
  const { simulator, get } = await start();
  const trusting = (ca) => get({ rejectUnauthorized: true, ca });
  await expect(trusting(simulator.certificate('a').cert)).rejects.toMatchObject({
    code: 'ERR_TLS_CERT_ALTNAME_INVALID',
  });
  await simulator.rotateCertificate('a', 'ca-signed');
  expect((await trusting(simulator.certificate('a').ca)).status).toBe(200);
});
