// @module-tag stress
import { expect, it } from 'vitest';
import { sizedFleet } from '../../../src/simulator/index.ts';
import { openCaller } from '../../support/in-process.ts';
import { codesIn, openFleet, placesIn } from './support.ts';

const HANGING = { name: 'hung', faults: { hang: true } };

it('prints what has arrived on Ctrl-C', async () => {
  const consoles = [{ name: 'first' }, HANGING, { name: 'waiting' }];
  const { sim, home } = await openFleet({ consoles });
  const env = { UNIFI_FLEET_FANOUT_CONCURRENCY: '1' };
  const { child, done } = home.start('fleet inventory --json --timeout 1h', { env });
  await expect.poll(() => sim.requestsTo('hung').length, { timeout: 60_000 }).toBe(1);
  child.kill('SIGINT');
  const { code, stdout } = await done;
  const result = JSON.parse(stdout);
  expect([code, placesIn(result)]).toEqual([130, ['first/Default']]);
  expect(codesIn(result)).toEqual({ hung: 'interrupted', waiting: 'interrupted' });
  expect(sim.requestsTo('waiting')).toEqual([]);
});

it.each([
  [{ timeout_seconds: 0.5 }, 'timeout'],
  [{ deadline_seconds: 0.5 }, 'deadline'],
])('ends a fan-out at %j, and closes its connection', async (bound, code) => {
  const { sim, call } = await openFleet({ consoles: [HANGING] });
  const { results } = await call('fleet_fanout', { tool: 'list_devices', ...bound });
  expect(results.hung).toMatchObject({ ok: false, code });
  await expect.poll(() => sim.connections('hung').open, { timeout: 10_000 }).toBe(0);
});

it('reads a cloud account in requests that grow with pages', async () => {
  const spec = sizedFleet({ kind: 'cloud', controllers: 450, devices: 2, clients: 0 });
  const { sim, call } = await openFleet(spec);
  sim.clearRequests();
  expect((await call('fleet_inventory')).count).toBe(900);
  // Three pages each of hosts, sites and devices.
  expect(sim.requests).toHaveLength(9);
});

it.each(['fleet_health', 'fleet_inventory'])(
  '%s calls a console throttled, not silent, when Retry-After outlasts its timeout',
  async (tool) => {
    const { call } = await openFleet({ consoles: [{ name: 'busy', faults: { retryAfter: 30 } }] });
    const { data, errors } = await call(tool);
    expect(data[0]?.reason ?? errors[0].code).toBe('rate_limited');
  },
);

it('does not count a wait for our own rate limit against a console', async () => {
  const env = { UNIFI_RATE_LIMIT_REQUESTS: '3', UNIFI_RATE_LIMIT_PERIOD: '3' };
  const { call, sim } = await openFleet({ consoles: [{ name: 'office' }] }, env);
  const { results } = await call('fleet_fanout', { tool: 'list_devices', timeout_seconds: 2 });
  expect(results.office.ok).toBe(true);
  expect(sim.requests.length).toBeGreaterThan(3);
});

it('allows the timeout for each page of a large account', async () => {
  const consoles = Array.from({ length: 10 }, (_, index) => ({ name: `shop-${index}` }));
  const account = {
    name: 'cloud',
    labels: { plan: 'gold' },
    consoles,
    pageSize: 1,
    faults: { latencyMs: 300 },
  };
  const { call } = await openFleet({ accounts: [account] });
  expect((await call('fleet_health', { timeout_seconds: 2 })).counts.ok).toBe(10);
  // With labels, each run of a fan-out is a sweep within the sweep.
  const fanout = { tool: 'list_sites', labels: { plan: 'gold' }, timeout_seconds: 2 };
  expect((await call('fleet_fanout', fanout)).results.cloud.data.count).toBe(10);
});

it("judges an account by its counts when the list of devices' names hangs", async () => {
  const consoles = [{ name: 'shop', offline: 1 }, { name: 'cafe' }];
  const { call, sim } = await openFleet({ accounts: [{ name: 'cloud', consoles }] });
  sim.failNext({ path: '/v1/devices' }, { hang: true });
  const { data } = await call('fleet_health', { timeout_seconds: 3 });
  expect(data.map(({ health }) => health)).toEqual(['degraded', 'ok']);
});

it.each([
  ['no row', () => [], 'bad_response'],
  ['the same row', () => [{ id: 'host' }], 'bad_response'],
  ['new rows', (page) => [{ id: `a${page}` }, { id: `b${page}` }], 'limit_exceeded'],
])('fails only the account whose list never ends, with %s on each page', async (_, rows, code) => {
  const spec = { consoles: [{ name: 'office' }], accounts: [{ name: 'cloud' }] };
  const { sim, home } = await openFleet(spec);
  let page = 0;
  sim.transform((_, { path }) =>
    path.endsWith('/v1/hosts')
      ? { status: 200, body: { data: rows(++page), nextToken: `t${page}` } }
      : undefined,
  );
  const { call } = openCaller(home, { env: { UNIFI_MAX_CLOUD_ROWS: '40' } });
  const result = await call('fleet_inventory');
  expect([placesIn(result), codesIn(result)]).toEqual([['office/Default'], { cloud: code }]);
  expect(page).toBeLessThan(25);
});

it('fails only the controller whose reply is nested 20,000 deep', async () => {
  const { sim, call } = await openFleet({ consoles: [{ name: 'deep' }, { name: 'office' }] });
  await call('fleet_sites');
  const nested = '['.repeat(20_000) + ']'.repeat(20_000);
  const body = `{"totalCount":1,"data":[{"id":"a","name":"]\\"]","more":${nested}}]}`;
  sim.failNext({ target: 'deep', path: /devices$/ }, { reply: { status: 200, body } });
  const result = await call('list_devices', { all_controllers: true });
  expect(placesIn(result)).toEqual(['office/Default']);
  expect(result.errors).toMatchObject([
    { code: 'bad_response', message: expect.stringContaining('nested') },
  ]);
});

it('lists every client that stays when another leaves between pages', async () => {
  const { sim, call } = await openFleet({ consoles: [{ name: 'office', clients: 450 }] });
  const { clients } = sim.site('office');
  sim.transform((_, { path }) => {
    if (path.endsWith('/clients') && clients.length === 450) clients.shift();
  });
  const { data, totalCount } = await call('list_clients');
  expect([totalCount, data.map(({ id }) => id)]).toEqual([449, clients.map(({ id }) => id)]);
});
