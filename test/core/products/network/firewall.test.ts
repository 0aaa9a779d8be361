import { afterEach, describe, expect, test } from 'vitest';
import { policyFields } from '../../../../src/core/products/network/firewall/policy-classic-fields.ts';
import { showRow, storeObject } from '../../../../src/core/resources/field-table.ts';
import { withoutZones } from '../../../../src/simulator/state/configuration.ts';
import { policiesOf } from '../../../../src/simulator/state/firewall.ts';
import { classicCheck } from '../../../support/classic-specs.ts';
import { named, refusal, startNetwork, VERIFIED } from './support.ts';

const { sim, on, writes } = await startNetwork({}, [
  { name: 'unmigrated' },
  { name: 'ten', networkVersion: '10.0.162' },
]);
withoutZones(sim.site('unmigrated'));
const expectValid = classicCheck();
afterEach(() => expectValid(sim.requests));

const GUESTS = { from: 'Hotspot', to: 'Internal' };
const SEEDED = ['Guest printing', 'Block guests'];

const KINDS = {
  policy: {
    scope: GUESTS,
    guests: { ...GUESTS, action: 'allow' },
    id: 'policy_id',
    gateway: { from: 'Internal', to: 'Gateway', action: 'block' },
    inbound: { from: 'External', to: 'Internal', action: 'allow' },
  },
  rule: {
    scope: { ruleset: 'lan-in' },
    guests: { ruleset: 'LAN_IN', from: 'Guest', to: 'Office', action: 'allow' },
    id: 'rule_id',
    gateway: { ruleset: 'LAN_LOCAL', action: 'drop' },
    inbound: { ruleset: 'WAN_IN', action: 'accept' },
  },
};

describe.each([
  ['keyed', 'policy'],
  ['login', 'policy'],
  ['ten', 'policy'],
  ['hosted', 'rule'],
  ['unmigrated', 'rule'],
])('on %s, a %s', (name, kind) => {
  const { read, preview, change, undo } = on(name);
  const { scope, guests, id, gateway, inbound } = KINDS[kind];
  const tool = (verb) => `${verb}_firewall_${kind}`;
  const order = async () => (await read(`${tool('get')}_order`, scope)).data.map((one) => one.name);
  const DNS = { name: 'DNS', ...guests, protocol: 'udp', ports: ['53'] };

  test('is created in its place, changed, moved and deleted, and each is undone', async () => {
    const made = await change(tool('create'), { ...DNS, before: 'Block guests' });
    expect(await order()).toEqual(['Guest printing', 'DNS', 'Block guests']);
    expect(made.index ?? made.rule_index).toBe(kind === 'rule' ? 20_001 : 10_001);
    expect(await change(tool('create'), DNS)).toMatchObject({ changed: false });
    const results = [
      made,
      await change(tool('update'), { [id]: 'DNS', ports: ['53', '853'] }),
      await change(tool('move'), { [id]: 'DNS', first: true }),
      await change(tool('delete'), { [id]: 'Guest printing' }),
    ];
    expect(await order()).toEqual(['DNS', 'Block guests']);
    expect(results).toMatchObject(results.map(() => VERIFIED));
    expect(await undo(results.pop())).toMatchObject(VERIFIED);
    expect(await order()).toEqual(['DNS', ...SEEDED]);
    for (const result of results.reverse()) expect(await undo(result)).toMatchObject(VERIFIED);
    expect(await order()).toEqual(SEEDED);
  });

  test('is said to be shadowed only by one ahead of it that matches all of its traffic', async () => {
    const shadows = async (input) =>
      ((await preview(tool('create'), { ...DNS, ...input })).warnings ?? []).map(
        (warning) => /shadowed by ([^,]+)/.exec(warning)?.[1],
      );
    expect(await shadows({})).toEqual(['Block guests']);
    expect(await shadows({ protocol: 'tcp', ports: ['631'] })).toEqual(['Guest printing']);
    expect(await shadows({ protocol: 'tcp', ports: ['630-631'], after: SEEDED[0] })).toEqual([]);
  });

  test('that blocks the gateway or lets the internet in is risky, unless it is off', async () => {
    const risks = async (input) => (await preview(tool('create'), { name: 'X', ...input })).risks;
    expect(await risks(gateway)).toEqual([expect.stringContaining('to the gateway itself')]);
    expect(await risks(inbound)).toEqual([expect.stringContaining('in from the internet')]);
    expect(await risks({ ...inbound, enabled: false })).toBeUndefined();
    expect(await risks(guests)).toBeUndefined();
  });

  test('with port 0, or two places, is refused', async () => {
    const raw = kind === 'rule' ? { src_port: '0' } : { 'classic.source.port': '0' };
    for (const bad of [{ ports: ['0'] }, { set: raw }, { first: true, after: SEEDED[0] }]) {
      const error = await refusal(change(tool('create'), { ...DNS, ...bad }));
      expect(error.code, error.message).toBe('invalid_input');
    }
    expect(writes()).toEqual([]);
  });

  test('of the other kind points to this one', async () => {
    const others = kind === 'rule' ? ['policies', 'zones'] : ['rules'];
    for (const other of others) {
      expect(await refusal(read(`list_firewall_${other}`))).toMatchObject({
        code: 'unsupported',
        hint: expect.stringContaining(`unifi firewall ${kind} list`),
      });
    }
  });
});

describe('through the v2 API', () => {
  const { read, change, undo, site } = on('login');

  test('a zone takes a network from another, and undo gives it back', async () => {
    const zoneOfGuest = async () =>
      (await read('list_firewall_zones')).data.find((zone) => zone.network_names.includes('Guest'))
        .name;
    const made = await change('create_firewall_zone', { name: 'IoT', networks: ['Guest'] });
    expect([made, await zoneOfGuest()]).toMatchObject([VERIFIED, 'IoT']);
    await undo(made);
    expect(await zoneOfGuest()).toBe('Hotspot');
  });

  test('an allow towards External asks for no return traffic', async () => {
    const input = { name: 'Out', action: 'allow', from: 'Hotspot', to: 'External' };
    const made = await change('create_firewall_policy', input);
    expect(writes()[0].body.create_allow_respond).toBe(false);
    await undo(made);
  });

  test('a side that loses its ports sends no port', async () => {
    const input = { policy_id: 'Guest printing', set: { 'destination.trafficFilter': 'null' } };
    const result = await change('update_firewall_policy', input);
    expect(writes()[0].body.destination).not.toHaveProperty('port');
    expect(await undo(result)).toMatchObject(VERIFIED);
  });

  test('logging is set, and nothing else', async () => {
    const before = structuredClone(named(policiesOf(site), 'Block guests'));
    const input = { policy_id: 'Block guests', enabled: true };
    expect(await change('set_firewall_policy_logging', input)).toMatchObject(VERIFIED);
    expect(named(policiesOf(site), 'Block guests')).toEqual({ ...before, loggingEnabled: true });
  });

  test.each(['Allow all traffic', 'Guest printing (Return)'])(
    '%s is refused',
    async (policy_id) => {
      const error = await refusal(change('delete_firewall_policy', { policy_id }));
      expect([error.code, writes()]).toEqual(['unsupported', []]);
    },
  );

  const addresses = { type: 'IP_ADDRESSES', items: [{ type: 'SUBNET', value: '10.9.0.0/24' }] };
  const traffic = (filter) => ({ 'destination.trafficFilter': filter });
  test.each([
    traffic({ type: 'IP_ADDRESS', ipAddressFilter: { ...addresses, matchOpposite: true } }),
    traffic({ type: 'REGION', regionFilter: { regions: ['KP'] } }),
    traffic({ type: 'DOMAIN', domainFilter: { type: 'DOMAINS', domains: ['example.com'] } }),
    { connectionStateFilter: ['NEW'], ipsecFilter: 'MATCH_ENCRYPTED' },
    { schedule: { mode: 'EVERY_WEEK', repeatOnDays: ['MONDAY'] } },
  ])('%j means what it does in the Integration API', async (set) => {
    const input = { name: 'Same', action: 'block', ...GUESTS, set };
    const made = await change('create_firewall_policy', input);
    const expected = await on('keyed').preview('create_firewall_policy', input);
    const stored = { ...named(policiesOf(site), 'Same'), id: undefined, metadata: undefined };
    const zoneless = (policy) =>
      JSON.parse(JSON.stringify(policy, (key, value) => (key === 'zoneId' ? '' : value)));
    expect(zoneless(stored)).toEqual(zoneless(expected.changes[0].request.body));
    const [{ body }] = writes();
    expect(storeObject(policyFields, showRow(policyFields, body))).toEqual(body);
    await undo(made);
  });

  test('a filter that it lacks is refused, never dropped', async () => {
    const set = traffic({
      type: 'IPV6_IID',
      ipv6IidFilter: { ipv6Iid: '::1', matchOpposite: false },
    });
    const input = { name: 'IID', action: 'block', ...GUESTS, set };
    expect((await refusal(change('create_firewall_policy', input))).code).toBe('unsupported');
  });
});

test('a policy that the Integration API lists with no id is changed and moved through v2', async () => {
  const { read, change, undo, site } = on('shop');
  sim.console('shop').faults.missingIds = [named(policiesOf(site), 'Guest printing').id];
  const order = async () =>
    (await read('get_firewall_policy_order', GUESTS)).data.map((one) => one.name);
  const { id } = named((await read('list_firewall_policies')).data, 'Guest printing');
  expect(await read('get_firewall_policy', { policy_id: id })).toMatchObject({ name: SEEDED[0] });
  const results = [
    await change('update_firewall_policy', { policy_id: SEEDED[0], enabled: false }),
    await change('move_firewall_policy', { policy_id: SEEDED[0], last: true }),
    await change('create_firewall_policy', { name: 'A', action: 'block', ...GUESTS, first: true }),
  ];
  expect(results).toMatchObject(results.map(() => VERIFIED));
  expect(await order()).toEqual(['A', 'Block guests', 'Guest printing']);
  for (const result of results.reverse()) await undo(result);
  expect(await order()).toEqual(SEEDED);
});

describe('on a legacy site', () => {
  const { preview, change, undo } = on('hosted');

  test('moving an accept from the internet ahead of a drop is risky', async () => {
    const drop = await change('create_firewall_rule', {
      name: 'No',
      ruleset: 'WAN_IN',
      action: 'drop',
    });
    const accept = await change('create_firewall_rule', { name: 'Yes', ...KINDS.rule.inbound });
    const { risks } = await preview('move_firewall_rule', { rule_id: 'No', last: true });
    expect(risks).toEqual(['Yes lets traffic in from the internet.']);
    for (const result of [accept, drop]) await undo(result);
  });

  test('an index that is taken is refused', async () => {
    const input = { rule_id: 'Block guests', set: { rule_index: '20000' } };
    expect((await refusal(change('update_firewall_rule', input))).message).toBe(
      'Guest printing already has index 20000 in LAN_IN.',
    );
  });

  test('a group that a rule uses is not deleted', async () => {
    const input = { rule_id: 'Block guests', to_groups: ['Web ports'] };
    const used = await change('update_firewall_rule', input);
    const error = await refusal(change('delete_traffic_matching_list', { list_id: 'Web ports' }));
    expect(error.message).toBe('Web ports is used by Block guests.');
    await undo(used);
  });

  test.each([
    ['any', 1],
    ['0.0.0.0/0', 1],
    ['!198.51.100.7', 1],
    ['198.51.100.0/24', 0],
  ])('a forward from %s has %i risks', async (from, count) => {
    const input = { name: 'RDP', port: '3389', to: '10.20.0.9', from };
    expect((await preview('create_port_forward', input)).risks ?? []).toHaveLength(count);
  });
});
