import { expect, test } from 'vitest';
import { Home, startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { haveSpecs, readSpec, specViolations } from '../../../support/specs.ts';
import { BRIEFLY, distinct, lineOf, startTarget, wrkTest } from './support.ts';

const home = new Home();
const { call } = openCaller(home);
const build = (description, input = {}) =>
  call('build_wrk_scenario', { openapi: JSON.stringify(description), ...input });

const jsonBody = (schema) => ({ requestBody: { content: { 'application/json': { schema } } } });
const SHOP = {
  openapi: '3.0.3',
  servers: [{ url: 'https://shop.test/v2' }],
  components: {
    parameters: { limit: { name: 'limit', in: 'query', schema: { default: 25 } } },
    schemas: {
      User: {
        type: 'object',
        required: ['name', 'role'],
        properties: {
          name: { example: 'Al' },
          role: { enum: ['clerk'] },
          age: { type: 'integer' },
        },
      },
      Loop: { required: ['next'], properties: { next: { $ref: '#/components/schemas/Loop' } } },
    },
  },
  paths: {
    '/users': {
      get: { parameters: [{ $ref: '#/components/parameters/limit' }, { name: 'q', in: 'query' }] },
      post: { operationId: 'createUser', ...jsonBody({ $ref: '#/components/schemas/User' }) },
    },
    '/users/{id}': { parameters: [{ name: 'id', in: 'path', example: 'a b' }], get: {} },
    '/orders/{orderId}': { get: {} },
    '/loops': { put: jsonBody({ $ref: '#/components/schemas/Loop' }) },
    '/elsewhere': { $ref: 'other.yaml#/paths/x' },
  },
};

test('GETs are filled from examples and defaults, and the rest is listed with a reason', async () => {
  const { scenario, skipped } = await build(SHOP);
  expect(scenario.base_path).toBe('/v2');
  expect(scenario.requests.map(({ path }) => path)).toEqual(['/users?limit=25', '/users/a%20b']);
  expect(Object.fromEntries(skipped.map(({ operation, reason }) => [operation, reason]))).toEqual({
    '/elsewhere': 'it refers to another file, other.yaml#/paths/x',
    'POST /users': 'it is not a GET, and was not named',
    'GET /orders/{orderId}': 'there is no value for orderId',
    'PUT /loops': 'it is not a GET, and was not named',
  });
});

test('a named operation is taken, with a body from its schema', async () => {
  const { scenario, skipped } = await build(SHOP, { operations: ['createUser', 'put /loops'] });
  expect(scenario.requests).toMatchObject([{ method: 'POST', path: '/users' }]);
  expect(scenario.requests[0].body).toEqual({ name: 'Al', role: 'clerk' });
  expect(skipped.at(-1).reason).toBe('the schema of its body never ends');
});

test('a mistyped operation or var gets a suggestion', async () => {
  await expect(build(SHOP, { operations: ['createUsr'] })).rejects.toMatchObject({
    hint: expect.stringContaining('createUser'),
  });
  await expect(build(SHOP, { vars: { orderid: '1' } })).rejects.toMatchObject({
    hint: expect.stringContaining('orderId'),
  });
});

test('Swagger 2 is read too', async () => {
  const parameters = [{ name: 'size', in: 'query', default: 5 }];
  const paths = { '/pets': { get: { parameters } } };
  const { scenario } = await build({ swagger: '2.0', basePath: '/api', paths });
  expect(scenario).toMatchObject({ base_path: '/api', requests: [{ path: '/pets?size=5' }] });
});

test('a terminal is not asked to type the description that a file gives', async () => {
  const terminal = home.terminal(`bench scenario --openapi ${home.file('shop.json', SHOP)}`);
  expect((await terminal.done).stdout).toContain('Skipped POST /users');
});

wrkTest('the printed scenario sends what the description does', async () => {
  const flags = `--openapi ${home.file('shop.json', SHOP)} --var orderId=9/1`;
  const printed = await home.run(`bench scenario ${flags}`);
  expect(printed.stderr).toContain('Skipped POST /users: it is not a GET');

  for (const source of [flags, `--scenario ${home.file('printed.yaml', printed.stdout)}`]) {
    const target = await startTarget();
    await home.ok(`bench wrk ${target.url} ${source} ${BRIEFLY}`);
    expect(distinct(target.requests, lineOf)).toEqual([
      'GET /v2/orders/9%2F1',
      'GET /v2/users/a%20b',
      'GET /v2/users?limit=25',
    ]);
  }
});

(haveSpecs ? wrkTest : test.skip)("the vendor's Network spec runs on a controller", async () => {
  const { sim, home } = await startFleet({ consoles: [{ name: 'office' }] });
  const spec = home.file('network.json', readSpec('network'));
  const flags = `-c office --openapi ${spec} --var siteId=${sim.site('office').id}`;
  const { warnings } = await home.ok(`bench wrk ${flags} --dry-run`);
  expect(warnings).toContainEqual(expect.stringContaining('/proxy/network/integration'));
  expect(warnings).toContainEqual(
    expect.stringMatching(/^Skipped \d+ operations that are not GETs/),
  );

  sim.clearRequests();
  const result = await home.ok(`bench wrk /proxy/network/integration ${flags} ${BRIEFLY}`);
  const refused = sim.requests.filter(({ status }) => status >= 400);
  expect(distinct(refused, ({ path }) => path)).toEqual([]);
  expect(Object.keys(result.statuses)).toEqual(['200']);
  expect(distinct(sim.requests, ({ method }) => method)).toEqual(['GET']);
  expect(specViolations(sim.requests)).toEqual([]);
  expect(result.skipped).toContainEqual({
    operation: 'GET /v1/sites/{siteId}/devices/{deviceId}',
    reason: 'there is no value for deviceId',
  });
});
