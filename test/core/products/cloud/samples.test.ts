// Replies recorded by another project, served in place of the simulator's own.
import { describe, expect, test } from 'vitest';
import { haveSpecs, readSample } from '../../../support/specs.ts';
import { startAccount } from './support.ts';

const ACCOUNT = {
  '/v1/hosts$': 'site-manager/hosts/list_success_console',
  '^/v1/sites$': 'site-manager/sites/list_success',
  '^/v1/devices$': 'site-manager/devices/list_success',
  '/5m$': 'site-manager/metrics/get_isp_metrics',
  '/query$': 'site-manager/metrics/query_isp_metrics_success',
  '/sd-wan-configs$': 'site-manager/sdwan/list_configs',
  '/sd-wan-configs/[^/]+$': 'site-manager/sdwan/get_config_by_id',
  '/status$': 'site-manager/sdwan/config_status',
};
const CONSOLE = {
  '/integration/v1/sites$': 'network/sites/list_success',
  '/integration/.*/devices$': 'network/devices/list_success',
  '/devices/[^/]+$': 'network/devices/single_device',
  '/clients$': 'network/clients/list_success',
  '/clients/[^/]+$': 'network/clients/single_client',
  '/vouchers$': 'network/hotspot/list_vouchers_success',
};
const HOST = 'site-manager host get 1d9cf3ee-0c0f-466e-933c-9af829f09b50';

function serve(sim, samples, status = 200) {
  sim.transform((_, { path, query }) => {
    const [, name] = Object.entries(samples).find(([pattern]) => RegExp(pattern).test(path)) ?? [];
    if (!name) return undefined;
    // Some samples point to a next page that was not recorded.
    return { status, body: query.nextToken ? { data: [] } : readSample(`${name}.json`) };
  });
}

async function expectRendered(home, line, shown) {
  const { code, stdout, stderr } = await home.run(line);
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(shown);
  expect(stdout).not.toMatch(/undefined|NaN|\[object/);
}

describe.skipIf(!haveSpecs)('the samples', () => {
  test.each([
    ['site-manager host list', /example-console.*UDR7/],
    [
      'site-manager host list',
      /203\.0\.113\.1/,
      { '/v1/hosts$': 'site-manager/hosts/list_success_ucore' },
    ],
    [HOST, /Self-Hosted Site/, { '/hosts/': 'site-manager/hosts/get_network_server' }],
    [HOST, /type +ucore/, { '/hosts/': 'site-manager/hosts/get_ucore' }],
    ['site-manager site list', /Default +1 +0 +Chunghwa Telecom/],
    ['site-manager site compare', /Default +healthy +100% +1\/1/],
    ['site-manager search flex --search-type device', /USW Flex Mini.*172\.16\.10\.34/],
    ['site-manager isp-metrics get', /Example ISP\nLatency.*avg 14.*\n.*\nDownload.*1000 Mbps/],
    ['site-manager isp-metrics query', /Download +not measured/],
    ['site-manager sdwan list', /SD-WAN test +sdwan-hbsp/],
    ['site-manager sdwan get "SD-WAN test"', /spokes/],
    ['site-manager sdwan status "SD-WAN test"', /Example UDR +spoke +OK +1\/1 up/],
  ])('%s shows %s', async (line, shown, others = {}) => {
    const { home, sim } = await startAccount();
    serve(sim, { ...ACCOUNT, ...others });
    await expectRendered(home, line, shown);
  });

  test('a partial success names the site that was left out', async () => {
    const { call, sim } = await startAccount();
    serve(sim, { ...ACCOUNT, '/query$': 'site-manager/metrics/query_isp_metrics_partial_success' });
    expect((await call('query_isp_metrics')).errors).toMatchObject([
      { site_id: '661de833b6b2463f0c20b319' },
    ]);
  });

  test.each([
    ['site list', /Default +default/],
    ['site list --fields name,id', /Default +88f7af54/],
    ['site statistics', /wireless +2/],
    ['device list', /Device-2.*USW Flex Mini/],
    ['device get Device-1', /4\.3\.9/],
    ['client list', /client-3.*10\.157\.45\.243/],
    ['client get client-1', /aa:bb:cc:14:01:56/],
    ['voucher list --fields id,status', /507f1f77bcf86cd799439014 +VALID/],
  ])('%s shows %s', async (line, shown) => {
    const consoles = [{ name: 'office', faults: { keyNotOnClassic: true } }];
    const { home, sim } = await startAccount({ fleet: { consoles } });
    serve(sim, CONSOLE);
    await home.import([sim.controller('office')]);
    await expectRendered(home, `${line} -c office`, shown);
  });

  test.each([
    ['site-manager/errors/parameter_invalid', 400, 'api_error'],
    ['site-manager/errors/invalid_parameter', 400, 'api_error'],
    ['site-manager/errors/unauthorized', 401, 'auth'],
    ['site-manager/errors/not_found', 404, 'not_found'],
    ['site-manager/sdwan/config_status_not_found', 404, 'not_found'],
    ['site-manager/errors/rate_limit', 429, 'rate_limited'],
    ['site-manager/errors/server_error', 500, 'api_error'],
    ['site-manager/errors/bad_gateway', 502, 'unavailable'],
    ['network/errors/bad_request', 400, 'api_error'],
    ['network/errors/unauthorized', 401, 'auth'],
    ['network/errors/not_found', 404, 'not_found'],
    ['network/errors/rate_limit', 429, 'rate_limited'],
    ['network/errors/server_error', 500, 'api_error'],
  ])("%s keeps the vendor's words", async (name, status, code) => {
    const { fails, sim } = await startAccount({ env: { UNIFI_MAX_RETRIES: '0' } });
    serve(sim, { '/sd-wan-configs$|/integration/v1/sites$': name }, status);
    const error = await (name.startsWith('network')
      ? fails('connector_network_get', { console_id: 'Kettle Cafe', path: 'integration/v1/sites' })
      : fails('list_sdwan_configs'));
    expect(error.code).toBe(code);
    expect(error.message).toContain(readSample(`${name}.json`).message);
  });
});
