// The contract's Integration reads, by their long names: locally, by the connector and classic.
import { describe, expect, test } from 'vitest';
import { haveSpecs, readContract, readSample } from '../../../support/specs.ts';
import { EVERY_WAY, OFFICIAL, refusal, startNetwork } from './support.ts';

const { sim, home, on } = await startNetwork({ devices: 4, clients: 3, waiting: 0 }, [
  { name: 'big', clients: 1050 },
  {
    name: 'campus',
    sites: [{ name: 'North' }, { name: 'South Wing', shortName: 'k3x9', devices: 2 }],
  },
]);

const rows = (field, ...values) => ({ data: values.map((value) => ({ [field]: value })) });

/** What each gives, whichever the way in, and the input that it needs. */
const READS = {
  list_integration_sites: [rows('internalReference', 'default')],
  list_integration_devices: [rows('name', 'Gateway', 'Core switch', 'Lobby AP', 'Dock switch')],
  get_integration_device: [
    { state: 'ONLINE', features: ['accessPoint'] },
    { device_id: 'lobby ap' },
  ],
  list_integration_clients: [rows('type', 'WIRED', 'WIRELESS', 'WIRELESS')],
  get_integration_client: [{ name: 'Front till' }, { client_id: '10.20.0.10' }],
  list_integration_networks: [rows('vlanId', 1, 20, 30)],
  list_integration_wifi_broadcasts: [rows('network_name', 'Office', 'Guest')],
  get_integration_wifi_broadcast: [
    { enabled: true, securityConfiguration: { type: 'WPA2_PERSONAL' } },
    { broadcast_id: 'Staff' },
  ],
  list_integration_dns_policies: [rows('type', 'A_RECORD', 'CNAME_RECORD')],
  get_integration_dns_policy: [{ ipv4Address: '10.20.0.5' }, { policy_id: 'nas.office.example' }],
  list_integration_wans: [rows('name', 'Internet 1')],
  list_integration_vpn_servers: [rows('type', 'WIREGUARD')],
  list_integration_device_tags: [rows('name', 'Indoor')],
};
const DPI = 'list_dpi_application_categories';

test.skipIf(!haveSpecs)("these are the contract's fourteen", () => {
  const names = readContract().flatMap(({ name, module }) =>
    module === 'integration_api' ? name : [],
  );
  expect(names.sort()).toEqual([...Object.keys(READS), DPI].sort());
});

describe.each(EVERY_WAY)('on %s', (name) => {
  const { read } = on(name);

  test.each(Object.keys(READS))('%s', async (tool) => {
    const [expected, input] = READS[tool];
    const result = await read(tool, input);
    expect(result).toMatchObject(expected);
    expect(JSON.stringify(result)).not.toMatch(/sim-passphrase|sim-private-key/);
  });

  test(DPI, async () => {
    if (OFFICIAL.includes(name)) expect((await read(DPI, { limit: 2 })).count).toBe(2);
    else expect((await refusal(read(DPI))).message).toContain('needs Network 10 or later');
  });

  test('a window is cut from the list, and its id reads the row', async () => {
    const page = await read('list_devices', { offset: 1, limit: 2 });
    expect(page).toMatchObject({ offset: 1, limit: 2, count: 2, totalCount: 4 });
    expect((await read('get_device', { device_id: page.data[0].id })).name).toBe('Core switch');
  });

  test('an unknown name gets the nearest', async () => {
    const error = await refusal(read('get_device', { device_id: 'Loby AP' }));
    expect(error).toMatchObject({ code: 'not_found', hint: expect.stringContaining('Lobby AP') });
  });
});

test('a site is accepted by its UUID, its short name or its label', async () => {
  for (const site_id of [sim.site('campus', 'South Wing').id, 'k3x9', 'south wing']) {
    expect((await on('campus').read('list_devices', { site_id })).count).toBe(2);
  }
});

test('a site is accepted by its Site Manager id', async () => {
  const { call, site } = on('shop');
  expect((await call('list_devices', { controller: 'cloud', site_id: site.legacyId })).count).toBe(
    4,
  );
});

test('a long list is whole and in order, or an error', async () => {
  const { read, site } = on('big');
  const { data } = await read('list_clients');
  expect(data.map(({ id }) => id)).toEqual(site.clients.map(({ id }) => id));
  sim.transform((_, { query }) => (Number(query.offset) >= 600 ? { status: 500 } : undefined));
  expect((await refusal(read('list_clients'))).message).toContain('500');
});

test('a filter goes to the console, and is refused where it would be ignored', async () => {
  const input = { filter: "name.like('G*')" };
  expect(await on().read('list_networks', input)).toMatchObject(rows('name', 'Guest'));
  expect((await refusal(on('hosted').read('list_networks', input))).code).toBe('unsupported');
});

test.skipIf(!haveSpecs)(
  'the recorded DNS records of the classic API decode and render',
  async () => {
    const body = readSample('network/dns/list_success.json');
    sim.transform((_, { path }) =>
      path.endsWith('/static-dns') ? { status: 200, body } : undefined,
    );
    const { stdout } = await home.run('dns list -c hosted');
    expect(stdout).toMatch(/testhost1\.local +A_RECORD +192\.168\.100\.1 +yes/);
  },
);
