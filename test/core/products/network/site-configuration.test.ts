// What is particular to settings, reservations, routes, NAT, RADIUS and groups. The changes that every
// resource has are in test/core/resources/lifecycle.test.ts.
import { afterEach, describe, expect, test } from 'vitest';
import { UNLIMITED } from '../../../../src/core/auth/principal.ts';
import { classicSchema } from '../../../../src/core/products/network/classic-schema.ts';
import { users } from '../../../../src/simulator/console/classic/config/users.ts';
import { classicCheck } from '../../../support/classic-specs.ts';
import { named, refusal, startNetwork, VERIFIED } from './support.ts';

const { sim, on, writes } = await startNetwork({ labels: { customer: 'harbour' } });
const expectValidClassic = classicCheck();
afterEach(() => expectValidClassic(sim.requests));

const { read, preview, change, undo, site } = on();
const lastBody = () => writes().at(-1).body;

async function expectRefused(tool, input, message) {
  sim.clearRequests();
  const error = await refusal(change(tool, input));
  expect([error.code, error.message]).toEqual(['invalid_input', expect.stringContaining(message)]);
  expect(writes()).toEqual([]);
}

describe('settings', () => {
  test('every key of the validators is listed and described, even while unsaved', async () => {
    const { data } = await read('list_settings');
    expect(data.map(({ key }) => key)).toEqual(
      Object.keys((await classicSchema('setting')).fields).sort(),
    );
    expect(data.filter(({ about }) => !about)).toEqual([]);
  });

  test('a mistyped key is answered with all the valid ones', async () => {
    const { code, hint } = await refusal(
      change('update_setting', { key: 'syslog', set: { port: 1 } }),
    );
    expect(code).toBe('not_found');
    expect(hint).toMatch(/Did you mean rsyslogd\?.* auto_speedtest, .* usw\.$/);
  });

  test('only the changed fields are sent, and a time server overrides auto', async () => {
    await change('update_setting', { key: 'NTP', set: { ntp_server_1: 'time.example.com' } });
    expect(lastBody()).toEqual({ ntp_server_1: 'time.example.com', setting_preference: 'manual' });
  });

  test('secrets are hidden and have flags, and a switch named like one can be set', async () => {
    const input = { key: 'mgmt', ssh_password: 'correct horse', set: { x_ssh_enabled: 'false' } };
    const shown = [await preview('update_setting', input), await change('update_setting', input)];
    expect(lastBody()).toEqual({ x_ssh_password: 'correct horse', x_ssh_enabled: false });
    shown.push(await read('list_settings'), await read('get_setting', { key: 'mgmt' }));
    expect(JSON.stringify(shown)).not.toContain('correct horse');
    await expectRefused('update_setting', { key: 'mgmt', set: { x_ssh_password: 'x' } }, 'secret');
    await expectRefused('update_setting', { key: 'ntp', community: 'x' }, 'ntp has no community');
  });

  const as = (role, labels = {}) =>
    on('keyed', {
      caller: {
        identify: () => ({ id: 'token:1', name: 'ci', role, scope: { ...UNLIMITED, labels } }),
      },
    });

  test("a token limited to some sites cannot reach the controller's own", async () => {
    const limited = as('admin', { customer: 'harbour' });
    const keys = (await limited.read('list_settings')).data.map(({ key }) => key);
    expect(keys).toContain('ntp');
    expect(keys.filter((key) => key.startsWith('super_'))).toEqual([]);
    const backups = { key: 'Super_Mgmt', set: { autobackup_days: 7 } };
    expect((await refusal(limited.read('get_setting', { key: 'super_smtp' }))).code).toBe(
      'forbidden',
    );
    expect((await refusal(limited.change('update_setting', backups))).code).toBe('forbidden');
    expect(writes()).toEqual([]);
    expect(await as('admin').change('update_setting', backups)).toMatchObject(VERIFIED);
  });

  test('a change to mesh needs an admin', async () => {
    const mesh = { key: 'connectivity', set: { enabled: false } };
    expect((await preview('update_setting', mesh)).risks).toEqual([
      expect.stringContaining('mesh'),
    ]);
    expect((await refusal(as('operator').change('update_setting', mesh))).code).toBe('forbidden');
  });
});

describe('reservations', () => {
  const records = () => users.store.list(site);
  const laptop = records().find((one) => !one.use_fixedip && one.last_ip?.startsWith('10.20.'));
  const printer = records().find(({ use_fixedip }) => use_fixedip);

  test('a known client is reserved by name, and is still known once released', async () => {
    const input = {
      client: laptop.name ?? laptop.hostname,
      ip: '10.20.0.200',
      dns_name: 'pc.example',
    };
    expect(await change('create_reservation', input)).toMatchObject({
      id: laptop._id,
      ...VERIFIED,
    });
    expect(await change('create_reservation', input)).toMatchObject({ changed: false });
    expect(await change('delete_reservation', { reservation_id: '10.20.0.200' })).toMatchObject(
      VERIFIED,
    );
    expect(writes().map(({ method }) => method)).toEqual(['PUT', 'PUT']);
    expect(records().find(({ mac }) => mac === laptop.mac)).toMatchObject({
      _id: laptop._id,
      name: laptop.name,
      use_fixedip: false,
    });
  });

  test.each([
    [{ ip: '192.0.2.9' }, 'outside the subnet'],
    [{ ip: '10.30.0.9' }, 'outside the subnet'],
    [{ ip: '10.20.0.201', network: 'Guest' }, 'outside the subnet of Guest'],
    [{ ip: '192.0.2.9', client: '02-00-5E-00-00-01' }, "in no network's subnet"],
    [{ ip: '10.20.0.1' }, 'gateway'],
    [{ ip: '10.20.255.255' }, 'broadcast'],
    [{ ip: printer.fixed_ip }, 'already reserved for Printer'],
    [{ ip: '10.20.0.201', dns_name: 'NAS.office.example' }, 'already a DNS record'],
    [{ ip: '10.20.0.201', dns_name: 'two words' }, 'host name'],
    [{ ip: '10.20.0.201', client: 'Printer', allow_duplicate: true }, 'only one'],
  ])('%j is refused', (input, message) =>
    expectRefused('create_reservation', { client: laptop.mac, ...input }, message),
  );

  test('one moves to another network only when that is named', async () => {
    const move = { reservation_id: 'Printer', ip: '10.30.0.9' };
    await expectRefused('update_reservation', move, 'outside the subnet');
    const result = await change('update_reservation', { ...move, network: 'Guest' });
    expect(named((await read('list_reservations')).data, 'Printer').network_name).toBe('Guest');
    await undo(result);
    expect(records().find(({ mac }) => mac === printer.mac)).toMatchObject({
      fixed_ip: printer.fixed_ip,
      network_id: printer.network_id,
    });
  });

  test("another client's present address earns a warning", async () => {
    const input = { client: '02:00:5e:00:00:02', ip: laptop.last_ip };
    expect((await preview('create_reservation', input)).warnings).toEqual([
      expect.stringContaining(`is using ${laptop.last_ip} now`),
    ]);
  });
});

describe('routes and NAT', () => {
  test('a route changes its type, and takes an interface by name', async () => {
    const result = await change('update_route', { route_id: 'Lab', interface: 'Internet 1' });
    expect((await read('list_routes')).data).toMatchObject([
      {
        'static-route_type': 'interface-route',
        'static-route_nexthop': '',
        interface_name: 'Internet 1',
      },
    ]);
    await undo(result);
    expect(await read('get_route', { route_id: 'Lab' })).toMatchObject({
      'static-route_type': 'nexthop-route',
      'static-route_nexthop': '10.20.0.2',
      'static-route_interface': '',
    });
  });

  const route = { name: 'New', destination: '172.30.0.0/24' };
  test.each([
    ['create_route', route, 'leads nowhere'],
    ['create_route', { ...route, via: 'fd00::1' }, 'both be IPv4'],
    ['create_route', { ...route, via: '10.20.0.3', blackhole: true }, 'one target'],
    [
      'create_policy_route',
      { name: 'New', interface: 'Internet 1', domains: ['a.example'], regions: ['GB'] },
      'one kind',
    ],
    ['create_nat_rule', { name: 'New', type: 'dnat', to: '10.20.0.9' }, 'needs in_interface'],
  ])('%s refuses %j', expectRefused);

  test("a policy route's list names its sources", async () => {
    await change('create_policy_route', {
      name: 'Tills',
      interface: 'Internet 1',
      from: ['02-00-5E-00-00-03', 'Guest'],
      addresses: ['198.51.100.0/24', '203.0.113.1-203.0.113.9'],
    });
    expect((await read('list_policy_routes')).data.at(-1)).toMatchObject({
      matching_target: 'IP',
      target_devices: [{ client_mac: '02:00:5e:00:00:03' }, { type: 'NETWORK' }],
      source_names: [null, 'Guest'],
      ip_addresses: [{ ip_or_subnet: '198.51.100.0/24' }],
      ip_ranges: [{ ip_start: '203.0.113.1', ip_stop: '203.0.113.9' }],
    });
  });

  test('destination NAT from anywhere on the internet is risky', async () => {
    const rdp = {
      name: 'RDP',
      type: 'dnat',
      in_interface: 'Internet 1',
      protocol: 'tcp',
      port: 3389,
      to: '10.20.0.9',
    };
    const risksOf = async (input) =>
      (await preview('create_nat_rule', { ...rdp, ...input })).risks ?? [];
    expect(await risksOf({})).toHaveLength(1);
    expect(await risksOf({ source: '0.0.0.0/0' })).toHaveLength(1);
    expect(await risksOf({ source: '198.51.100.7' })).toEqual([]);
    expect(await risksOf({ in_interface: 'Guest' })).toEqual([]);
  });
});

describe('RADIUS profiles and groups', () => {
  test('a profile answers to its listed id, and a new server never inherits a secret', async () => {
    await change('create_radius_profile', {
      name: 'Corp',
      auth_servers: ['10.20.0.3'],
      secret: 'shared one',
    });
    const { id: radius_profile_id } = named((await read('list_radius_profiles')).data, 'Corp');
    await change('update_radius_profile', { radius_profile_id, accounting_servers: ['10.20.0.3'] });
    expect(lastBody().acct_servers).toEqual([
      { ip: '10.20.0.3', port: 1813, x_secret: 'shared one' },
    ]);
    expect(JSON.stringify(await read('get_radius_profile', { radius_profile_id }))).not.toContain(
      'shared one',
    );
    await expectRefused(
      'update_radius_profile',
      { radius_profile_id, auth_servers: ['10.20.0.4'] },
      'needs a shared secret',
    );
  });

  test.each([
    ['delete_radius_profile', { radius_profile_id: 'Default' }, 'built in'],
    ['delete_speed_limit', { speed_limit_id: 'Default' }, 'built in'],
    ['update_ap_group', { ap_group_id: 'All APs', devices: ['Lobby AP'] }, 'built in'],
    ['create_radius_user', { name: 'sam' }, 'needs a password'],
  ])('%s refuses %j', expectRefused);

  test('a speed limit that Wi-Fi uses cannot be deleted', async () => {
    const { id } = named((await read('list_speed_limits')).data, 'Visitors');
    const [wifi] = (await read('list_wifi_broadcasts')).data;
    await change('update_wifi_broadcast', {
      broadcast_id: wifi.name,
      set: { 'classic.usergroup_id': id },
    });
    await expectRefused('delete_speed_limit', { speed_limit_id: 'Visitors' }, wifi.name);
  });
});
