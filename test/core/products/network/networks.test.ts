// A network's and a WAN's whole configuration, on every way in.
import { describe, expect, test } from 'vitest';
import { networkConfs } from '../../../../src/simulator/console/classic/config/networks.ts';
import { classicCheck } from '../../../support/classic-specs.ts';
import { EVERY_WAY, named, refusal, startNetwork, VERIFIED } from './support.ts';

const { sim, on, writes } = await startNetwork();
const expectValidClassicRequests = classicCheck();

const office = { network_id: 'Office' };
const primary = { wan_id: 'Internet 1' };

describe.each([...EVERY_WAY, 'old'])('on %s', (way) => {
  const { site, read, change, preview, undo } = on(way);
  const rowOf = (name) => named(networkConfs.store.list(site), name);
  const dhcp = async () => (await read('get_network', office)).ipv4Configuration.dhcpConfiguration;
  const update = async (input) => {
    const result = await change('update_network', { ...office, ...input });
    expect(result).toMatchObject(VERIFIED);
    expectValidClassicRequests(writes());
    return result;
  };

  test('DHCP options are set, shortened, removed and undone', async () => {
    const before = await dhcp();
    const options = { dns: ['9.9.9.9', '1.1.1.1'], ntp: '10.20.0.2', lease: '12h' };
    const set = await update({ ...options, domain: 'office.example' });
    expect(await dhcp()).toMatchObject({
      dnsServerIpAddressesOverride: ['9.9.9.9', '1.1.1.1'],
      ntpServerIpAddresses: ['10.20.0.2'],
      leaseTimeSeconds: 43_200,
      domainName: 'office.example',
    });
    expect(rowOf('Office')).toMatchObject({ dhcpd_dns_enabled: true, dhcpd_dns_2: '1.1.1.1' });

    const shortened = await update({ dns: ['9.9.9.9'] });
    expect((await dhcp()).dnsServerIpAddressesOverride).toEqual(['9.9.9.9']);
    const removed = await update({ dns: ['auto'], ntp: ['none'], domain: '' });
    expect(await dhcp()).toEqual({ ...before, leaseTimeSeconds: 43_200 });

    for (const made of [removed, shortened, set]) expect(await undo(made)).toMatchObject(VERIFIED);
    expect(await dhcp()).toEqual(before);
  });

  test('a relay replaces the DHCP server, and the server comes back', async () => {
    await update({ dhcp_relay: ['10.0.0.9'] });
    expect(await dhcp()).toEqual({ mode: 'RELAY', dhcpServerIpAddresses: ['10.0.0.9'] });
    expect((await refusal(update({ dns: ['9.9.9.9'] }))).message).toContain('has no DHCP server');

    await update({ dhcp: true });
    expect(rowOf('Office')).toMatchObject({ dhcpd_enabled: true, dhcp_relay_enabled: false });
  });

  test.each([
    {
      interfaceType: 'STATIC',
      hostIpAddress: '2001:db8:20::1',
      prefixLength: 64,
      clientAddressAssignment: {
        slaacEnabled: false,
        dhcpConfiguration: {
          ipAddressSuffixRange: { start: '::10', stop: '::ff' },
          leaseTimeSeconds: 600,
        },
      },
      dnsServerIpAddressesOverride: ['2001:db8::53'],
    },
    {
      interfaceType: 'PREFIX_DELEGATION',
      prefixDelegationWanInterfaceId: 'Internet 1',
      routerAdvertisement: { priority: 'HIGH' },
    },
  ])('IPv6 is turned on as $interfaceType, and off', async (ipv6Configuration) => {
    await update({ input: { ipv6Configuration } });
    const { prefixDelegationWanInterfaceId: wan, ...shown } = ipv6Configuration;
    expect((await read('get_network', office)).ipv6Configuration).toMatchObject(shown);
    expect(rowOf('Office')).toMatchObject(
      wan ? { ipv6_pd_interface: 'wan' } : { ipv6_subnet: '2001:db8:20::1/64' },
    );

    await update({ set: { ipv6Configuration: null } });
    expect(rowOf('Office').ipv6_interface_type).toBe('none');
  });

  test('a subnet that is moved field by field takes its DHCP range along', async () => {
    const moved = await update({ set: { 'ipv4Configuration.hostIpAddress': '10.21.0.1' } });
    expect((await dhcp()).ipAddressRange).toEqual({ start: '10.21.0.6', stop: '10.21.255.254' });
    await undo(moved);
  });

  test.each([
    ['create_network', { name: 'Lab', vlan: 30 }, 'VLAN 30 is already used by the network Guest.'],
    ['update_network', { ...office, vlan: 30 }, 'VLAN 30 is already used'],
    [
      'create_network',
      { name: 'Lab', vlan: 77, subnet: '10.30.4.1/24' },
      'overlaps 10.30.0.1/16, the subnet of Guest',
    ],
    ['update_network', { ...office, subnet: '10.20.0.1/12' }, 'the subnet of Guest'],
    [
      'update_network',
      { ...office, set: { 'classic.ip_aliases': '10.0.9.1/24' } },
      'the subnet of Default',
    ],
    ['update_network', { ...office, dhcp_range: '10.9.0.5-10.9.0.9' }, 'outside its subnet'],
    ['update_network', { ...office, set: { 'classic.purpose': 'wan' } }, 'is a LAN'],
    ['update_network', { ...office, dns: ['dns.example'] }, 'IPv4 address'],
    [
      'update_wan',
      { ...primary, set: { dhcpd_enabled: true, networkgroup: 'LAN' } },
      'can detach it',
    ],
    ['update_wan', { ...primary, address: '203.0.113.10/29' }, 'needs --gateway'],
  ])('%s with %j is refused, and nothing is sent', async (tool, input, reason) => {
    const error = await refusal(change(tool, input));
    expect(error).toMatchObject({
      code: 'invalid_input',
      message: expect.stringContaining(reason),
    });
    expect(writes()).toEqual([]);
  });

  test('a network may shrink within its own subnet', async () => {
    const { changes } = await preview('update_network', { ...office, subnet: '10.20.0.1/20' });
    expect(changes).toHaveLength(1);
  });

  test('the plan says how many clients are disturbed', async () => {
    const { data } = await read('list_clients');
    const count = site.clients.filter(
      (one) => one.connected && !one.guest && one.type !== 'TELEPORT',
    ).length;
    expect(count).toBeGreaterThan(1);
    expect(count).toBeLessThan(data.length);
    const warnings = async (input) =>
      (await preview('update_network', { ...office, ...input })).warnings;

    expect(await warnings({ vlan: 21 })).toEqual([
      `${count} clients on Office will be disconnected.`,
    ]);
    expect(await warnings({ lease: '1h' })).toEqual([
      `${count} clients on Office will be affected at the next DHCP renewal.`,
    ]);
    expect(await warnings({ name: 'Desks' })).toEqual([]);
  });

  test('a WAN is read, changed and put back', async () => {
    const before = await read('get_wan', primary);
    expect(before).toMatchObject({ wan_type: 'dhcp', wan_dns_preference: 'auto' });
    const line = { address: '203.0.113.10/29', gateway: '203.0.113.9', vlan: 101 };

    const made = await change('update_wan', { ...primary, ...line, set: { wan_dns1: '9.9.9.9' } });

    expect(made).toMatchObject(VERIFIED);
    expect(rowOf('Internet 1')).toMatchObject({
      ...{ wan_type: 'static', wan_netmask: '255.255.255.248', wan_vlan: 101 },
      ...{ wan_dns1: '9.9.9.9', wan_dns_preference: 'manual' },
    });
    expect(await undo(made)).toMatchObject(VERIFIED);
    expect(await read('get_wan', primary)).toMatchObject(before);
    expectValidClassicRequests(writes());
  });

  test('a change to a WAN or to the management network is risky, and no other', async () => {
    const risks = async (tool, input) => (await preview(tool, input)).risks ?? [];
    expect(await risks('update_wan', { ...primary, dns: ['9.9.9.9'] })).toHaveLength(1);
    expect(await risks('update_network', { network_id: 'Default', lease: 600 })).toEqual([
      expect.stringContaining('is the management network'),
    ]);
    expect(await risks('update_network', { network_id: 'Default', name: 'Mgmt' })).toEqual([]);
    expect(await risks('update_network', { ...office, vlan: 21 })).toEqual([]);
  });
});

test('a relay is kept on a network whose settings were automatic', async () => {
  const { change } = on('hosted');
  const guest = { network_id: 'Guest' };
  await change('update_network', { ...guest, set: { 'classic.setting_preference': 'auto' } });

  const result = await change('update_network', { ...guest, dhcp_relay: ['10.0.0.9'] });

  expect(result).toMatchObject(VERIFIED);
  expect(writes().at(-1).body).toMatchObject({ setting_preference: 'manual' });
});

test('DNS servers that were switched off do not come back beside a new one', async () => {
  const { change, read } = on('login');
  const guest = { network_id: 'Guest' };
  await change('update_network', { ...guest, set: { 'classic.dhcpd_dns_2': '8.8.8.8' } });

  await change('update_network', { ...guest, dns: ['9.9.9.9'] });

  const { dhcpConfiguration } = (await read('get_network', guest)).ipv4Configuration;
  expect(dhcpConfiguration.dnsServerIpAddressesOverride).toEqual(['9.9.9.9']);
});

test.each(['keyed', 'hosted'])(
  'a classic field that %s does not keep is a mismatch',
  async (way) => {
    sim.console(way).faults.ignoredFields = ['igmp_snooping'];

    const result = await on(way).change('update_network', {
      ...office,
      set: { 'classic.igmp_snooping': true },
    });

    expect(result.verification).toMatchObject({
      status: 'mismatch',
      mismatches: [{ field: 'classic.igmp_snooping', expected: true }],
    });
  },
);
