// @module-tag stress
import { X509Certificate } from 'node:crypto';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { generate } from 'selfsigned';
import { describe, expect, test } from 'vitest';
import { Home, startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { BRIEF, BRIEFLY, distinct, startTarget, wrkTest } from './support.ts';

const SECRET = 'correct-horse-battery';
const home = new Home({ SECRET, LOGIN: JSON.stringify({ user: 'ops', pin: SECRET }) });

/** Stands in front of wrk, and notes the arguments, environment and files that it is given. */
const spy = home.file(
  'spy',
  '#!/bin/sh\n{ echo "$@"; env; cat ./*.lua; } >> "$0.log" 2>/dev/null\nexec wrk "$@"\n',
);
chmodSync(spy, 0o700);

/** Previews and runs, and checks that neither the output, the audit nor wrk's command has a secret. */
async function runDiscreetly(line, secrets, where = home) {
  const env = { UNIFI_WRK_PATH: spy };
  const preview = await where.ok(`bench wrk ${line} --dry-run`);
  const result = await where.ok(`bench wrk ${line} ${BRIEFLY}`, { env });
  const { data } = await where.ok('audit search --operation wrk');
  const given = readFileSync(`${spy}.log`, 'utf8');

  expect(data.map((record) => record.result)).toContain('success');
  expect(given).toContain('--connections=2');
  const seen = JSON.stringify([preview, result, data, given]);
  for (const secret of secrets) expect(seen).not.toContain(secret);
  return result;
}

const basic = Buffer.from(`ops:${SECRET}`).toString('base64');

wrkTest.each([
  ['--bearer-env SECRET', 'authorization', `Bearer ${SECRET}`],
  ['--basic-user ops --basic-password-env SECRET', 'authorization', `Basic ${basic}`],
  [`--api-key-file ${home.file('key', `${SECRET}\r\n`)}`, 'x-api-key', SECRET],
  ['--api-key-env SECRET --api-key-header X-Shop', 'x-shop', SECRET],
  [`--header @${home.file('header', `X-Odd: ${SECRET}`)}`, 'x-odd', SECRET],
])('credential %# reaches the server, and nothing else', async (flags, header, value) => {
  const { url, requests } = await startTarget();
  await runDiscreetly(`${url} ${flags}`, [SECRET, basic]);
  expect(distinct(requests, ({ headers }) => headers[header])).toEqual([value]);
});

wrkTest("so does one in a query, or in a scenario's variable", async () => {
  const { url, requests } = await startTarget();
  const scenario = home.file('signed.yaml', "requests: [{path: /, headers: {X-Odd: '{{t}}'}}]");
  await runDiscreetly(`${url}/?api_key=${SECRET}`, [SECRET]);
  await runDiscreetly(`${url} --scenario ${scenario} --var t=${SECRET}`, [SECRET]);
  expect(requests[0].url).toBe(`/?api_key=${SECRET}`);
  expect(requests.at(-1).headers['x-odd']).toBe(SECRET);
});

describe('a login', () => {
  const ISSUED = 'issued-by-the-server';
  const LOGIN = '--login-url /login --login-body-env LOGIN';
  const startPortal = (status, headers, body) =>
    startTarget(({ url }, response) =>
      url === '/login'
        ? response.writeHead(status, headers).end(JSON.stringify(body))
        : response.end(),
    );

  wrkTest.each([
    ['', {}, { access_token: ISSUED }, { authorization: `Bearer ${ISSUED}` }],
    ['--login-token-field a.b', {}, { a: { b: ISSUED } }, { authorization: `Bearer ${ISSUED}` }],
    ['', { 'set-cookie': `sid=${ISSUED}; HttpOnly` }, {}, { cookie: `sid=${ISSUED}` }],
  ])('of kind %# is made once, and used for the run', async (flags, headers, body, expected) => {
    const portal = await startPortal(200, headers, body);
    await runDiscreetly(`${portal.url}/me ${LOGIN} ${flags}`, [SECRET, ISSUED]);
    const [login, ...load] = portal.requests;
    expect([login.method, String(login.body)]).toEqual(['POST', home.env.LOGIN]);
    expect(distinct(load, ({ url }) => url)).toEqual(['/me']);
    expect(load.at(-1).headers).toMatchObject(expected);
  });

  wrkTest.each([401, 200])('that gives %i and no token sends no load', async (status) => {
    const portal = await startPortal(status, {}, { echo: SECRET });
    const error = await home.fails(`bench wrk ${portal.url} ${LOGIN} ${BRIEFLY}`);
    expect(error).toMatchObject({ code: 'auth', exit: 4 });
    expect(JSON.stringify(error)).not.toContain(SECRET);
    expect(portal.requests).toHaveLength(1);
  });
});

wrkTest('a fingerprint is checked before any request', async () => {
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'shop' }]);
  const target = await startTarget(undefined, (handle) => createServer({ cert, key }, handle));
  const { call } = openCaller(home);
  const run = (fingerprint) =>
    call('wrk', { ...BRIEF, url: `https://127.0.0.1:${target.port}`, bearer: SECRET, fingerprint });

  await expect(run('ab'.repeat(32))).rejects.toMatchObject({ code: 'certificate' });
  expect(target.requests).toEqual([]);
  expect((await run(new X509Certificate(cert).fingerprint256)).error_rate).toBe(0);
});

wrkTest('a listed name is dialled at the address that was checked', async () => {
  const target = await startTarget();
  const { call, runtime } = openCaller(home, { env: { UNIFI_BENCH_ALLOW_HOSTS: 'shop.test' } });
  runtime.addressOverride = () => ({ host: '127.0.0.1', port: target.port });
  const { warnings } = await call('wrk', { ...BRIEF, url: 'http://shop.test', bearer: SECRET });
  expect(distinct(target.requests, ({ headers }) => headers.host)).toEqual(['shop.test']);
  expect(warnings).toContain('Credentials go to http://shop.test unencrypted.');
});

describe('a controller', async () => {
  const SITES = '/proxy/network/integration/v1/sites';
  const { sim, home } = await startFleet({
    consoles: [
      { name: 'office', auth: 'key' },
      { name: 'hosted', kind: 'self-hosted' },
      { name: 'replaced', certificate: 'own' },
    ],
  });

  wrkTest('lends its key, but only where it is named', async () => {
    const { api_key, url } = sim.controller('office');
    const named = await runDiscreetly(`${SITES} -c office`, [api_key], home);
    expect(Object.keys(named.statuses)).toEqual(['200']);
    const unnamed = await home.ok(`bench wrk ${url}${SITES} ${BRIEFLY}`);
    expect(Object.keys(unnamed.statuses)).toEqual(['401']);
  });

  wrkTest('lends its login', async () => {
    const { password } = sim.controller('hosted');
    const { statuses } = await runDiscreetly('/api/self/sites -c hosted', [password], home);
    expect(Object.keys(statuses)).toEqual(['200']);
  });

  wrkTest('with a changed certificate is sent nothing', async () => {
    await sim.rotateCertificate('replaced');
    sim.clearRequests();
    const error = await home.fails(`bench wrk ${SITES} -c replaced ${BRIEFLY}`);
    expect(error).toMatchObject({ code: 'certificate', exit: 4 });
    expect(sim.requestsTo({ target: 'replaced' })).toEqual([]);
  });

  test('lends nothing to another address', async () => {
    const other = await startTarget();
    const error = await home.fails(`bench wrk ${other.url} -c office ${BRIEFLY}`);
    expect(error).toMatchObject({ code: 'forbidden', exit: 4 });
    expect(other.connections).toBe(0);
  });
});
