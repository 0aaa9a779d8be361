import fc from 'fast-check';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Home } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { BRIEF, BRIEFLY, distinct, lineOf, startTarget, wrkTest } from './support.ts';

const home = new Home();
const { call } = openCaller(home);

wrkTest('requests are sent in proportion to their weights', async () => {
  const target = await startTarget();
  const scenario = { requests: [{ path: '/often', weight: 3 }, { path: '/seldom' }] };
  home.file('weights.json', scenario);
  await home.ok(`bench wrk ${target.url}/api/ --scenario weights.json ${BRIEFLY}`);

  expect(distinct(target.requests, lineOf)).toEqual(['GET /api/often', 'GET /api/seldom']);
  const seldom = target.requests.filter(({ url }) => url === '/api/seldom');
  expect(Math.abs(seldom.length - target.requests.length / 4)).toBeLessThan(3);
});

wrkTest(
  "variables come from lists, flags and a spreadsheet's CSV beside the scenario",
  async () => {
    const target = await startTarget();
    mkdirSync(join(home.directory, 'load'));
    home.file('load/users.csv', '\ufeffid;name\r\n007;"Zoë ""Z"""\r\na/b;Al\r\n');
    home.file(
      'load/shop.yaml',
      `csv: users.csv
variables: { count: [1, 2], shop: north }
headers: { X-Shop: '{{shop}}' }
requests:
  - { method: put, path: '/users/{{id}}', body: { name: '{{name}}', count: '{{count}}' } }`,
    );
    await home.ok(`bench wrk ${target.url} --scenario load/shop.yaml --var shop=south ${BRIEFLY}`);

    expect(distinct(target.requests, (request) => `${lineOf(request)} ${request.body}`)).toEqual([
      'PUT /users/007 {"name":"Zoë \\"Z\\"","count":1}',
      'PUT /users/a%2Fb {"name":"Al","count":2}',
    ]);
    expect(target.requests[0].headers).toMatchObject({
      'x-shop': 'south',
      'content-type': 'application/json',
    });
  },
);

test('a preview shows which thing a path names, and no secret', async () => {
  const { url } = await startTarget();
  const scenario = JSON.stringify({
    variables: { id: 7, page: [1, 2], token: 'hidden-1', k: 'hidden-2' },
    requests: [
      { method: 'DELETE', path: '/users/{{id}}/{{page}}/{{token}}?k={{k}}' },
      { path: '/login', headers: { 'X-Odd': 'hidden-3' }, body: { password: 'hidden-4' } },
      { path: '/form', body: 'pin=hidden-5' },
    ],
  });
  const preview = await call('wrk', { url, scenario, dry_run: true });
  expect(preview.requests[0]).toMatchObject({
    url: `${url}/users/7/{{page}}/{{token}}?k={{k}}`,
    variants: 2,
  });
  expect(JSON.stringify(preview)).not.toContain('hidden');
});

test('a scenario that grows past its limit is refused', async () => {
  const { url } = await startTarget();
  const scenario = JSON.stringify({
    variables: { n: Array.from({ length: 1000 }, (_, n) => n) },
    requests: [{ path: '/{{n}}', body: 'x'.repeat(100_000) }],
  });
  await expect(call('wrk', { url, scenario, dry_run: true })).rejects.toMatchObject({
    code: 'limit_exceeded',
  });
});

// Text that would mean something to Lua, a shell, a format string or the framing of wrk's input.
const MEANINGFUL = [']]', ']=]', '"', "'", '\\', '--', '$(id)', '`id`', '%s', '3:', 'error("x")'];
const textOf = (...units) =>
  fc.string({ unit: fc.oneof(fc.constantFrom(...MEANINGFUL), ...units), maxLength: 12 });
const printable = fc.string({ unit: 'grapheme-ascii', minLength: 1, maxLength: 1 });
const unicode = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 });
const control = fc.constantFrom('\0', '\x01', '\x02', '\x03', '\r\n', '\r\n\r\nGET / HTTP/1.1\r\n');

const path = textOf(printable).map((text) => `/${text.replace(/[ #]/g, '')}`);
// HTTP itself drops the space around a header's value.
const header = textOf(printable, unicode).map((text) => text.trim());
const body = textOf(printable, unicode, control);

function expectIntact(received, sent) {
  const names = received.rawHeaders.filter((_, index) => index % 2 === 0);
  expect(names.filter((name) => name !== 'Content-Type')).toEqual([
    'Host',
    'User-Agent',
    'X-Text',
    'Content-Length',
  ]);
  expect(received.url).toBe(sent.path);
  expect(Buffer.from(received.headers['x-text'], 'latin1')).toEqual(Buffer.from(sent.header));
  expect(received.body).toEqual(Buffer.from(sent.body));
}

wrkTest('any path, header and binary body reach the server byte for byte', async () => {
  const request = fc.record({
    path,
    header,
    body: fc.uint8Array({ maxLength: 2000, size: 'max' }),
  });
  const property = fc.asyncProperty(request, async (sent) => {
    const target = await startTarget();
    await call('wrk', {
      ...BRIEF,
      url: target.url + sent.path,
      headers: { 'X-Text': sent.header },
      body_base64: Buffer.from(sent.body).toString('base64'),
    });
    expectIntact(target.requests[0], sent);
    expectIntact(target.requests.at(-1), sent);
  });
  await fc.assert(property, { numRuns: 3, endOnFailure: true });
});

wrkTest('so does each request of a scenario', async () => {
  // A run takes a second however little it sends, so one run carries all the cases.
  const cases = fc
    .sample(fc.record({ path, header, body }), 200)
    .filter((sent) => !JSON.stringify(sent).includes('{{'))
    .map((sent, index) => ({ ...sent, path: `/${index}${sent.path}` }));
  const unseen = new Map(cases.map((sent) => [sent.path, sent]));
  const target = await startTarget();

  // A slow machine needs more than one run to get through them.
  while (unseen.size > 0) {
    const requests = [...unseen.values()].map(({ path, header, body }) => ({
      path,
      headers: { 'X-Text': header },
      body,
    }));
    const { errors } = await call('wrk', {
      ...BRIEF,
      url: target.url,
      scenario: JSON.stringify({ requests }),
    });
    expect(errors.status).toBe(0);
    const received = new Map(target.requests.splice(0).map((request) => [request.url, request]));
    for (const request of received.values()) {
      expectIntact(request, cases[parseInt(request.url.slice(1))]);
      unseen.delete(request.url);
    }
  }
});
