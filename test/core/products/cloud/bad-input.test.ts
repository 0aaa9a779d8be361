import { describe, expect, test } from 'vitest';
import { startAccount } from './support.ts';

test.each([
  ['get_site_health_summary', { site_id: 'Juniper Hotl' }, 'Juniper Hotel'],
  ['get_isp_metrics', { site_id: 'kettle' }, 'Kettle Cafe'],
  ['get_site_details', { site_id: 'Ketle Cafe' }, 'Kettle Cafe'],
  ['get_host', { host_id: 'Larkfeld Vets' }, 'Larkfield Vets'],
  ['connector_network_get', { console_id: 'Juniper', path: 'x' }, 'Juniper Hotel'],
  ['get_sdwan_config', { config_id: 'Branch' }, 'Branch network'],
  ['get_mobility_device', { device_id: 'Market stal' }, 'Market stall'],
  ['download_innerspace_asset', { console_id: 'Juniper Hotel', plan_id: 'Ground' }, 'Ground floor'],
  ['get_carrier_service_plan', { plan_id: 'Coper 40' }, 'Copper 40'],
  ['get_carrier_subscriber', { subscriber_id: '0104' }, '00104'],
  ['suspend_carrier_subscriber', { subscriber_id: 'Heron Cotage' }, 'Heron Cottage'],
])('%s %j suggests %s', async (tool, input, nearest) => {
  const { fails } = await startAccount();
  const { code, hint } = await fails(tool, input);
  expect([code, hint]).toEqual(['not_found', expect.stringContaining(`Did you mean ${nearest}`)]);
});

test.each([
  ['get_isp_metrics', { duration: '24h', start_time: '2h' }, /cannot be combined/],
  ['query_isp_metrics', { duration: '7d', end_time: '2h' }, /cannot be combined/],
  ['query_isp_metrics', { start_time: '1h', end_time: '2h' }, /after the end/],
  ['get_isp_metrics', { duration: '30d', interval: '5m' }, /interval/],
  ['get_isp_metrics', { start_time: 'last Tuesday' }, /start.time/],
  ['update_carrier_subscriber', { subscriber_id: '1', name: 'x', clear: ['name'] }, /both/],
  ['update_carrier_subscriber', { subscriber_id: '1' }, /nothing to change/],
  ['update_mobility_device_network', { device_id: 'x' }, /nothing to change/],
  ['update_mobility_device_network', { device_id: 'x', host_address: '10.0.0.1/24' }, /IPv4/],
  [
    'update_mobility_device_network',
    { device_id: 'x', dhcp_range_start: '10.0.0.100', dhcp_range_stop: '10.0.0.20' },
    /starts after/,
  ],
])('%s %j is refused before any request', async (tool, input, message) => {
  const { fails, sim } = await startAccount();
  const error = await fails(tool, input);
  expect([error.code, error.message]).toEqual(['invalid_input', expect.stringMatching(message)]);
  expect(sim.requests).toEqual([]);
});

describe.each([
  ['list_hosts', /\/v1\/hosts$/],
  ['list_all_sites_aggregated', /\/v1\/sites$/],
  ['get_version_control', /\/v1\/devices$/],
  ['list_carrier_subscribers', /\/subscribers$/],
  ['list_mobility_devices', /\/devices$/],
])('%s gives no partial list', (tool, path) => {
  /** The listing comes a row at a time, and `spoil` replaces every page after the first. */
  async function failureAfterOnePage(spoil) {
    const env = { UNIFI_MAX_RETRIES: '0', UNIFI_MAX_REPLY_MB: '1' };
    const { fails, sim } = await startAccount({ account: { pageSize: 1 }, env });
    let first;
    sim.transform((reply, request) => {
      if (!path.test(request.path)) return undefined;
      if (first) return spoil(first, reply);
      const { data, meta } = reply.body;
      const cursor = meta && { meta: { hasMore: true, nextCursor: data[0].id } };
      first = { ...reply, body: { ...reply.body, data: data.slice(0, 1), ...cursor } };
      if (spoil.fault) sim.failNext({ path }, spoil.fault);
      return first;
    });
    return fails(tool);
  }
  const page = (status) => () => ({ status, body: '<!doctype html><h1>Bad gateway</h1>' });

  test.each([
    ['a page that repeats', (first) => first, /repeats a page/],
    ['an HTML error page', page(502), /unavailable.*502/],
    ['an HTML page sent as a success', page(200), /unavailable/],
    [
      'a body that is cut off',
      Object.assign((_, reply) => reply, { fault: { cutOff: true } }),
      /before the reply was complete/,
    ],
    ['a reply that is no list', () => ({ status: 200, body: {} }), /not a list/],
    [
      'a reply past the size limit',
      () => ({ status: 200, body: { data: ['x'.repeat(2e6)] } }),
      /1 MB/,
    ],
  ])('on %s', async (_, spoil, message) => {
    const error = await failureAfterOnePage(spoil);
    expect(error.message).toMatch(message);
    expect(error.message).not.toContain('<');
    expect(error.hint).toBeTruthy();
  });
});
