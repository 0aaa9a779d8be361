import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Home } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { BRIEF, BRIEFLY, distinct, lineOf, startTarget, wrkTest } from './support.ts';

const home = new Home();
const { call } = openCaller(home);
const run = (target, scenario, more = {}) =>
  call('wrk', { ...BRIEF, url: target.url, scenario: JSON.stringify(scenario), ...more });

wrkTest('each connection uses the values from its own replies, and its own row', async () => {
  const orders = new Map();
  let made = 0;
  const target = await startTarget(({ method, url, headers, body }, response) => {
    if (url === '/login') return response.end(`<input name="key" value="key-${body}">`);
    if (method === 'POST') {
      const id = `9007199254740993${++made}`;
      orders.set(id, { socket: response.socket, user: headers.authorization });
      response.setHeader('Location', `/orders/${id}`);
      return response.end(`{"note":"\\"id\\":[{","data":[{"id":1},{"id":${id}}]}`);
    }
    const [, , id, user] = url.split('/');
    const order = orders.get(id);
    const right = order?.socket === response.socket && order.user === `key-${user}`;
    if (method === 'DELETE') orders.delete(id);
    response
      .writeHead(right && (method === 'GET' || `${body}` === `{"id":${id}}`) ? 200 : 404)
      .end();
  });
  home.file(
    'flow.yaml',
    `variables: { user: [ann, bo, cy] }
headers: { Authorization: '{{key}}' }
requests:
  - { path: /login, body: '{{user}}', capture: { key: { after: 'value="', before: '"' } } }
  - method: POST
    path: /orders
    capture: { id: '$.data[1].id', at: { header: location, after: /orders/ } }
  - { path: '/orders/{{at}}/{{user}}', weight: 2 }
  - { method: DELETE, path: '/orders/{{id}}/{{user}}', body: { id: '{{id}}' } }`,
  );
  const flags = `--scenario flow.yaml ${BRIEFLY} --demo --json`;
  const result = JSON.parse((await home.run(`bench wrk ${target.url} ${flags}`)).stdout);

  expect(result).toMatchObject({ threads: 2, error_rate: 0, flow: { abandoned: 0 } });
  expect(result.flow.completed).toBeGreaterThan(3);
  expect(result.requests - 5 * result.flow.completed).toBeLessThan(10);
  const logins = target.requests.filter(({ url }) => url === '/login');
  expect(distinct(logins, ({ body }) => `${body}`)).toEqual(['ann', 'bo', 'cy']);
  expect(distinct(logins, ({ headers }) => headers.authorization)).toEqual([undefined]);
});

wrkTest('any captured text arrives unchanged in a path, a query, JSON and a form', async () => {
  const values = [
    ...[
      'a/../b?c=d#e',
      '\r\nHost: other.test\r\n\r\n',
      '","admin":true',
      '\0\x01%1\\u0041',
      '😀é€',
    ],
    ...fc.sample(fc.string({ unit: 'binary', minLength: 3 }), { seed: 1, numRuns: 20 }),
  ];
  let served = 0;
  const asciiJson = (value) =>
    JSON.stringify(value).replace(
      /[^ -~]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
  const target = await startTarget((request, response) => {
    if (request.url === '/next') served++;
    request.expected = values[served % values.length];
    response.end((served % 2 ? asciiJson : JSON.stringify)({ value: request.expected }));
  });
  const form = { 'Content-Type': 'application/x-www-form-urlencoded' };
  const requests = [
    { path: '/next', capture: { v: 'value' } },
    { path: '/json/{{v}}?q={{v}}', body: { whole: '{{v}}', part: '<{{v}}>' } },
    { path: '/json/{{v}}?q={{v}}', body: '{"whole": {{v}}, "part": "<{{v}}>"}' },
    { path: '/form', body: 'v={{v}}', headers: form },
  ];
  const { flow } = await run(target, { requests }, { connections: 1 });

  expect(flow.abandoned).toBe(0);
  expect(flow.completed).toBeGreaterThan(values.length);
  for (const { url, body, expected } of target.requests.slice(0, 8 * values.length)) {
    if (url === '/form') expect([...new URLSearchParams(`${body}`)]).toEqual([['v', expected]]);
    if (!url.startsWith('/json')) continue;
    expect(url.split(/[/?=&]/).map(decodeURIComponent)).toEqual([
      '',
      'json',
      expected,
      'q',
      expected,
    ]);
    expect(JSON.parse(body)).toEqual({ whole: expected, part: `<${expected}>` });
  }
});

wrkTest('a value that is missing or unsafe restarts the flow, and counts as an error', async () => {
  const good = { id: 'a', tag: 'b', sid: 'c' };
  const replies = [
    ...[{ id: '..' }, { id: '' }, { id: null }, { id: {} }, { id: 'x'.repeat(20_000) }],
    ...[{ tag: 'b\r\nX-Added: 1' }, { sid: 'c; admin=1' }, {}],
  ].map((odd) => JSON.stringify({ ...good, ...odd }));
  replies.push('{"id":"a', '{"x":[[', '<html>', '');
  let served = 0;
  const target = await startTarget(({ url }, response) =>
    response.end(url === '/next' ? replies[served++ % replies.length] : 'ok'),
  );
  const requests = [
    { path: '/next', capture: { id: 'id', tag: 'tag', sid: 'sid' } },
    { path: '/things/{{id}}', headers: { 'X-Tag': '{{tag}}', Cookie: 'sid={{sid}}' } },
  ];
  const result = await run(target, { requests }, { min_rps: 1 });

  expect(distinct(target.requests, (one) => `${lineOf(one)} ${one.rawHeaders.slice(4)}`)).toEqual([
    'GET /next ',
    'GET /things/a X-Tag,b,Cookie,sid=c',
  ]);
  expect(result.errors.capture).toBe(result.flow.abandoned);
  expect(result.passed).toBe(false);
  expect(result.alert).toContain('capture errors');
  expect(result.warnings.join()).toMatch(
    /at request 1: the value for {{tag}} was too long, or unsafe/,
  );
});

const first = { path: '/', capture: { v: 'v' } };
test.each([
  [[first, { path: '/', headers: { host: '{{v}}' } }], {}, /host header cannot hold a captured/],
  [[{ path: '/{{v}}' }, first], {}, /Request 1 uses {{v}} before it is captured/],
  [[first], { vars: { v: '1' } }, /both captured and given/],
  [[{ path: '/', capture: { v: 'a[*].b' } }], {}, /expected a path such as/],
  [[first], { threads: 1 }, /its own thread/],
  [[first], { connections: 18 }, /the limit is 16 threads/],
])('a flow that cannot work is refused: %#', async (requests, more, message) => {
  const target = await startTarget();
  await expect(run(target, { requests }, more)).rejects.toThrow(message);
  expect(target.connections).toBe(0);
});

test('the demo says why it sends no load off this machine', async () => {
  const env = { UNIFI_BENCH_ALLOW_HOSTS: 'shop.test' };
  const { stderr } = await home.run('bench wrk http://shop.test --demo --dry-run', { env });
  expect(stderr).toContain('The demo sends nothing off this machine');
});
