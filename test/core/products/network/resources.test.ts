// Takes each resource through create, update, delete and the undoing of each.
// @module-tag stress
import { describe, expect, test } from 'vitest';
import {
  dnsPoliciesOf,
  networksOf,
  wifiOf,
  zonesOf,
} from '../../../../src/simulator/state/configuration.ts';
import {
  aclRulesOf,
  policiesOf,
  trafficListsOf,
} from '../../../../src/simulator/state/firewall.ts';
import { CLASSIC, named, OFFICIAL, refusal, startNetwork, VERIFIED } from './support.ts';

const { on, writes } = await startNetwork();

const RESOURCES = [
  {
    kind: 'network',
    thingsOf: networksOf,
    classic: true,
    create: { name: 'New', vlan: 40, subnet: '10.40.0.0/24' },
    update: { vlan: 41, subnet: '10.41.0.1/25', isolated: true },
  },
  {
    kind: 'wifi_broadcast',
    thingsOf: wifiOf,
    classic: true,
    create: { name: 'New', passphrase: 'correct horse', network: 'Office' },
    update: { passphrase: 'battery staple', hidden: true, network: 'Guest' },
  },
  {
    kind: 'dns_policy',
    thingsOf: dnsPoliciesOf,
    create: { domain: 'new', value: '10.20.0.9' },
    update: { type: 'CNAME', value: 'nas.office.example' },
  },
  {
    kind: 'firewall_zone',
    thingsOf: zonesOf,
    create: { name: 'New' },
    update: { networks: ['Office'] },
  },
  {
    kind: 'firewall_policy',
    thingsOf: policiesOf,
    create: { name: 'New', action: 'allow', from: 'Dmz', to: 'Internal', protocol: 'udp' },
    update: { action: 'reject', protocol: 'tcp-udp', ports: ['53', '8000-8080'] },
  },
  {
    kind: 'traffic_matching_list',
    thingsOf: trafficListsOf,
    create: { name: 'New', addresses: ['10.0.9.0/24', '10.0.0.5', '10.0.1.1-10.0.1.9'] },
    update: { addresses: ['10.0.8.0/24'] },
  },
  {
    kind: 'acl_rule',
    thingsOf: aclRulesOf,
    create: { name: 'New', action: 'block', from: ['Guest'], to: ['10.0.9.0/24'] },
    update: { from: ['10.30.0.0/16'], ports: [22], enabled: false },
  },
];

const cases = RESOURCES.flatMap((resource) =>
  [...OFFICIAL, ...(resource.classic ? CLASSIC : [])].map((way) => ({ ...resource, way })),
);

test.each(cases)('a $kind on $way', async ({ kind, way, thingsOf, create, update }) => {
  const { site, change, read, undo } = on(way);
  const it = { [`${kind.replace(/.*_/, '')}_id`]: 'New' };
  const held = async () => ({ ...(await read(`get_${kind}`, it)), id: 'any' });
  const { length } = thingsOf(site);

  const trial = await change(`create_${kind}`, create);
  expect(trial).toMatchObject(VERIFIED);
  expect(thingsOf(site)).toHaveLength(length + 1);
  expect(await undo(trial)).toMatchObject(VERIFIED);
  expect(thingsOf(site)).toHaveLength(length);

  await change(`create_${kind}`, create);
  const original = await held();
  const updated = await change(`update_${kind}`, { ...it, ...update });
  expect(updated).toMatchObject(VERIFIED);
  expect(await held()).not.toEqual(original);
  const sent = writes().length;
  expect(await change(`update_${kind}`, { ...it, ...update })).toMatchObject({ changed: false });
  expect(writes()).toHaveLength(sent);
  expect(await undo(updated)).toMatchObject(VERIFIED);
  expect(await held()).toEqual(original);

  const deleted = await change(`delete_${kind}`, it);
  expect(deleted).toMatchObject(VERIFIED);
  expect(thingsOf(site)).toHaveLength(length);
  expect(await undo(deleted)).toMatchObject(VERIFIED);
  expect(await held()).toEqual(original);
  await change(`delete_${kind}`, it);
});

const { site, change, preview, read, undo } = on();

// Each is a different branch of one of the spec's unions, which every test's requests are held to.
describe('variants', () => {
  test.each([
    [{ value: '2001:db8::1' }, 'AAAA_RECORD'],
    [{ type: 'MX', value: 'mail.example' }, 'MX_RECORD'],
    [{ type: 'TXT', value: 'v=spf1 "-all"' }, 'TXT_RECORD'],
    [{ type: 'FORWARD', value: '10.0.0.53' }, 'FORWARD_DOMAIN'],
    [
      {
        type: 'SRV',
        value: 'pbx.example',
        set: { service: '_sip', protocol: '_udp', port: '5060' },
      },
      'SRV_RECORD',
    ],
  ])('of a DNS record: %j', async (input, type) => {
    const made = await change('create_dns_policy', { domain: 'variant.example', ...input });
    expect(made).toMatchObject({ type, ...VERIFIED });
  });

  const radius = { 'securityConfiguration.radiusConfiguration.profileId': 'Default' };
  test.each([
    { security: 'open' },
    { security: 'wpa3' },
    { security: 'wpa2-wpa3' },
    { security: 'wpa2-enterprise', set: radius },
    { security: 'wpa3-enterprise', set: radius },
    { security: 'wpa2-wpa3-enterprise', set: radius },
    { set: { type: 'IOT_OPTIMIZED' } },
    { input: { broadcastingDeviceFilter: { type: 'DEVICES', deviceIds: ['Lobby AP'] } } },
    { input: { broadcastingDeviceFilter: { type: 'DEVICE_TAGS', deviceTagIds: ['Indoor'] } } },
  ])('of a Wi-Fi network, there and back: %j', async (input) => {
    const original = structuredClone(named(wifiOf(site), 'Staff'));
    const made = await change('update_wifi_broadcast', { broadcast_id: 'Staff', ...input });
    expect(made).toMatchObject(VERIFIED);
    await undo(made);
    expect(named(wifiOf(site), 'Staff')).toEqual(original);
  });

  test.each([
    [{ vlan: 50 }, 'UNMANAGED'],
    [{ vlan: 51, subnet: '10.51.0.1/24', dhcp: false }, 'GATEWAY'],
    [
      {
        vlan: 52,
        subnet: '10.52.0.1/24',
        dhcp: false,
        set: { management: 'SWITCH', deviceId: 'Core switch' },
      },
      'SWITCH',
    ],
  ])('of a network: %j', async (input, management) => {
    const made = await change('create_network', { name: `VLAN ${input.vlan}`, ...input });
    expect(made).toMatchObject({ management, ...VERIFIED });
  });

  test('of a list: IPv6', async () => {
    const input = { name: 'Six', addresses: ['2001:db8::/32', '2001:db8::1'] };
    expect((await change('create_traffic_matching_list', input)).type).toBe('IPV6_ADDRESSES');
  });

  test('of a policy: one that matches a list, given by its name', async () => {
    const portFilter = {
      type: 'TRAFFIC_MATCHING_LIST',
      matchOpposite: false,
      trafficMatchingListId: 'Web ports',
    };
    const input = { destination: { trafficFilter: { type: 'PORT', portFilter } } };
    const made = await change('update_firewall_policy', { policy_id: 'Guest printing', input });
    const { id } = named(trafficListsOf(site), 'Web ports');
    expect(made.destination.trafficFilter.portFilter).toEqual({
      ...portFilter,
      trafficMatchingListId: id,
    });
  });
});

describe('an order', () => {
  const between = { from: 'Hotspot', to: 'Internal' };
  const policies = async () =>
    (await read('get_firewall_policy_order', between)).data.map((row) => [row.name, row.section]);

  test('of policies is changed across the sections, and put back', async () => {
    const original = await policies();
    const move = { policy_id: 'Guest printing', last: true, section: 'after_system' };
    const moved = await change('move_firewall_policy', move);
    expect(moved).toMatchObject({ position: 2, ...VERIFIED });
    expect(await policies()).toEqual([
      ['Block guests', 'before_system'],
      ['Guest printing', 'after_system'],
    ]);
    await undo(moved);
    expect(await policies()).toEqual(original);
  });

  test('of ACL rules is not put back over a rule that was added since', async () => {
    const moved = await change('move_acl_rule', {
      rule_id: 'Block telnet',
      after: 'Office to printers',
    });
    expect(aclRulesOf(site).map(({ name }) => name)).toEqual([
      'Office to printers',
      'Block telnet',
    ]);
    await change('create_acl_rule', { name: 'Later', action: 'allow' });
    expect((await refusal(undo(moved))).code).toBe('conflict');
  });

  test('that is already so is not sent', async () => {
    const move = { policy_id: 'Guest printing', before: 'Block guests' };
    expect(await change('move_firewall_policy', move)).toMatchObject({ changed: false });
    expect(writes()).toEqual([]);
  });

  test.each([
    { policy_id: 'Allow all traffic', first: true },
    { policy_id: 'Block guests', before: 'Allow all traffic' },
    { policy_id: 'Block guests', first: true, last: true },
    { policy_id: 'Block guests' },
  ])('refuses %j', async (move) => {
    expect((await refusal(preview('move_firewall_policy', move))).code).toBe('invalid_input');
  });
});
