// The variables that a deployment of enuno/unifi-mcp-server already sets.
import { expect, test } from 'vitest';
import { redisUrlIn } from '../../../../src/core/platform/settings/scale.ts';
import { Settings } from '../../../../src/core/platform/settings/settings.ts';
import { connectStdio } from '../../../support/mcp.ts';
import { startAccount } from './support.ts';

const console_id = 'Juniper Hotel';
const READS = [
  ['list_sdwan_configs', {}, '/sd-wan-configs'],
  ['list_mobility_workspaces', {}, '/mobility/'],
  ['list_carrier_service_plans', {}, '/carrier/'],
  ['list_innerspace_inventory', { console_id }, '/innerspace/'],
  ['connector_network_get', { console_id, path: 'integration/v1/sites' }, '/integration/v1/sites'],
];

test.each(['cloud-ea', 'cloud-v1'])(
  'with UNIFI_API_TYPE=%s, no module needs switching on',
  async (type) => {
    const env = { UNIFI_API_TYPE: type, UNIFI_SITE_MANAGER_ENABLED: 'false' };
    const { call, sim } = await startAccount({ env });
    for (const [tool, input] of READS) expect((await call(tool, input)).count).toBeGreaterThan(0);
    expect(sim.requests.filter(({ path }) => !path.startsWith('/v1/'))).toEqual([]);
  },
);

test.each(READS)(
  '%s keeps to UNIFI_MAX_RETRIES and UNIFI_REQUEST_TIMEOUT',
  async (tool, input, path) => {
    const retrying = await startAccount({ env: { UNIFI_MAX_RETRIES: '1' } });
    retrying.sim.failNext({ path }, { status: 503 }, 9);
    await retrying.fails(tool, input);
    expect(retrying.sim.requestsTo({ path })).toHaveLength(2);

    const waiting = await startAccount({ env: { unifi_request_timeout: '0.3' } });
    waiting.sim.failNext({ path }, { hang: true }, 9);
    expect((await waiting.fails(tool, input)).message).toContain('0.3 s');
  },
);

test.each(READS)('%s keeps to UNIFI_RATE_LIMIT_REQUESTS', async (tool, input, path) => {
  const env = { UNIFI_RATE_LIMIT_REQUESTS: '1', UNIFI_RATE_LIMIT_PERIOD: '0.3' };
  const { call, sim } = await startAccount({ env });
  const started = Date.now();
  for (let turn = 0; turn < 3; turn++) await call(tool, input);
  expect(sim.requestsTo({ path }).at(-1).receivedAt - started).toBeGreaterThanOrEqual(590);
});

test('UNIFI_DRY_RUN previews a confirmed write, and UNIFI_READ_ONLY refuses it', async () => {
  const { home, writes } = await startAccount();
  const line = 'carrier subscriber suspend 00101 --confirm';
  expect(await home.ok(line, { env: { UNIFI_DRY_RUN: 'true' } })).toMatchObject({ dry_run: true });
  expect((await home.fails(line, { env: { UNIFI_READ_ONLY: 'true' } })).exit).toBe(4);
  expect(writes()).toEqual([]);
});

test('UNIFI_PROFILE lists one module over MCP', async () => {
  const { home } = await startAccount();
  const listed = async (UNIFI_PROFILE) =>
    (await connectStdio(home, { env: { UNIFI_PROFILE } })).toolNames();
  expect(await listed('Mobility')).toEqual(Array(8).fill(expect.stringContaining('mobility')));
  expect(await listed('no-such-profile')).toContain('search_tools');
});

test.each([
  [{}, 'redis://localhost:6379/0'],
  [
    { REDIS_HOST: '::1', REDIS_PORT: '7000', REDIS_DB: '2', REDIS_PASSWORD: 'a@b/c' },
    'redis://:a%40b%2Fc@[::1]:7000/2',
  ],
  [{ REDIS_URL: 'redis://127.0.0.1:7001' }, 'redis://127.0.0.1:7001'],
  [{ UNIFI_FLEET_CREDENTIAL_KEY: '' }, undefined],
])('REDIS_HOST with %j is %s', (env, url) => {
  const settings = new Settings({
    UNIFI_FLEET_CREDENTIAL_KEY: 'key',
    REDIS_HOST: 'localhost',
    ...env,
  });
  expect(redisUrlIn(settings)).toBe(url);
});
