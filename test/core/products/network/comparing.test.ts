// What counts as the same: in a repeated create, in a diff and in a read-back.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { diffFields, holds } from '../../../../src/core/tool/diff.ts';
import { portForwardsOf } from '../../../../src/simulator/state/firewall.ts';
import { networksOf } from '../../../../src/simulator/state/configuration.ts';
import { named, refusal, startNetwork, VERIFIED } from './support.ts';

const { sim, home, on, writes } = await startNetwork({ applications: ['network', 'protect'] });
const { change, preview, read, undo, site } = on();

const POLICY = { name: 'Twice', action: 'block', from: 'Dmz', to: 'Internal' };
const FORWARD = { name: 'Twice', port: 7000, to: '10.20.0.60', from: '198.51.100.7' };
const WIFI = { name: 'Twice', passphrase: 'correct horse', network: 'Office' };
const NETWORK = { name: 'Twice', vlan: 40, subnet: '10.40.0.1/24' };

describe('a repeated create', () => {
  test.each([
    ['wifi_broadcast', 'keyed', WIFI, { passphrase: 'battery staple' }],
    ['wifi_broadcast', 'hosted', WIFI, { hidden: true }],
    ['network', 'keyed', NETWORK, { vlan: 41, subnet: '10.41.0.1/24' }],
    ['network', 'hosted', NETWORK, { vlan: 41, subnet: '10.41.0.1/24' }],
    ['dns_policy', 'keyed', { domain: 'twice.example', value: '10.0.0.9' }, { ttl: 5 }],
    ['firewall_policy', 'keyed', POLICY, { action: 'reject' }],
    ['traffic_matching_list', 'keyed', { name: 'Twice', ports: ['22'] }, { ports: ['23'] }],
    ['acl_rule', 'keyed', { name: 'Twice', action: 'block', ports: [22] }, { ports: undefined }],
    ['port_forward', 'hosted', FORWARD, { from: undefined }],
    ['protect_arm_profile', 'keyed', { name: 'Twice' }, { delay: '5m' }],
  ])('of a %s on %s changes nothing, or is refused', async (kind, way, input, other) => {
    const create = (more = {}) => on(way).change(`create_${kind}`, { ...input, ...more });
    const { id } = await create();
    expect(await create()).toMatchObject({ changed: false, id });
    const error = await refusal(create(other));
    expect(error).toMatchObject({ code: 'conflict', details: { existing_ids: [id] } });
    expect(error.hint).toMatch(/`unifi [a-z -]+ update`.*--allow-duplicate/);
    expect(JSON.stringify(error)).not.toMatch(/horse|staple/);
    expect(writes()).toHaveLength(1);

    const second = await create({ ...other, allow_duplicate: true });
    expect(second).toMatchObject(VERIFIED);
    expect(second.id).not.toBe(id);
    expect(await create(other)).toMatchObject({ changed: false, id: second.id });
  });

  test('of a policy goes by its zone pair too, and minds a filter that it lacks', async () => {
    const policy = { ...POLICY, name: 'Pair', protocol: 'tcp' };
    await change('create_firewall_policy', { ...policy, ports: ['22'] });
    const { message } = await refusal(change('create_firewall_policy', policy));
    expect(message).toContain('destination.trafficFilter');
    const reversed = { ...policy, from: policy.to, to: policy.from };
    expect(await change('create_firewall_policy', reversed)).toMatchObject(VERIFIED);
  });

  test('of a DNS record goes by name, type and value, and of a CNAME by name', async () => {
    const create = (domain, value, type?) => change('create_dns_policy', { domain, value, type });
    for (const [value, type] of [['10.0.0.1'], ['10.0.0.2'], ['a', 'TXT'], ['A', 'TXT']]) {
      expect(await create('many.example', value, type)).toMatchObject(VERIFIED);
    }
    await create('www.example', 'a.example', 'CNAME');
    expect((await refusal(create('WWW.example', 'b.example', 'CNAME'))).code).toBe('conflict');
  });

  test('of a CNAME warns when allowed, and cannot be had by an update', async () => {
    const cname = { domain: 'alias.example', value: 'a.example', type: 'CNAME' };
    await change('create_dns_policy', cname);
    const { warnings } = await preview('create_dns_policy', { ...cname, allow_duplicate: true });
    expect(warnings).toEqual([expect.stringContaining('Two CNAMEs')]);
    const { id } = await change('create_dns_policy', { ...cname, domain: 'other.example' });
    const update = (input) => change('update_dns_policy', { policy_id: id, ...input });
    expect((await refusal(update({ domain: cname.domain }))).code).toBe('conflict');
    expect(await update({ value: 'b.example' })).toMatchObject(VERIFIED);
  });

  test('that was allowed can be deleted and brought back', async () => {
    const input = { ...FORWARD, name: 'Back', allow_duplicate: true };
    await change('create_port_forward', input);
    const { id } = await change('create_port_forward', input);
    const deleted = await change('delete_port_forward', { port_forward_id: id });
    expect(await undo(deleted)).toMatchObject(VERIFIED);
    expect(portForwardsOf(site).filter(({ name }) => name === 'Back')).toHaveLength(2);
  });
});

describe('a create that is answered with no object', () => {
  const EMPTY = { status: 200, body: { meta: { rc: 'ok' }, data: [] } };

  test('and made nothing is a mismatch, and is not called created', async () => {
    sim.failNext({ method: 'POST', path: '/portforward' }, { reply: EMPTY });
    const line = 'port-forward create --name None --port 7100 --to 10.20.0.60 -c keyed -y';
    const { code, stdout, stderr } = await home.run(line);
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
    expect(stderr).toContain('has no port forward None');
    expect(stderr).not.toContain('undo');
  });

  test('is not verified by an older one of its name', async () => {
    const input = { ...FORWARD, name: 'Older', allow_duplicate: true };
    await change('create_port_forward', input);
    sim.failNext({ method: 'POST', path: '/portforward' }, { reply: EMPTY });
    expect(await change('create_port_forward', input)).toMatchObject({
      created: false,
      verification: { status: 'mismatch' },
    });
  });

  test('but made one is found, verified and can be undone', async () => {
    sim.transform((_, { method }) => (method === 'POST' ? EMPTY : undefined));
    const created = await change('create_port_forward', { ...FORWARD, name: 'Quiet' });
    expect(created).toMatchObject({ ...VERIFIED, id: named(portForwardsOf(site), 'Quiet')._id });
    await undo(created);
    expect(named(portForwardsOf(site), 'Quiet')).toBeUndefined();
  });
});

test('a create that is answered with an object that is not there is a mismatch', async () => {
  const body = { id: '88f7af54-98f8-306a-a1c7-c9349722b1f6', name: 'Ghost', networkIds: [] };
  sim.failNext({ method: 'POST' }, { reply: { status: 201, body } });
  const { verification } = await change('create_firewall_zone', { name: 'Ghost' });
  expect(verification.status).toBe('mismatch');
});

describe('a list', () => {
  const DNS = 'ipv4Configuration.dhcpConfiguration.dnsServerIpAddressesOverride';
  const servers = (list) =>
    change('update_network', { network_id: 'Office', set: { [DNS]: list } });

  test('of DNS servers is ordered, so a swap that is ignored is a mismatch', async () => {
    await servers('1.1.1.1,9.9.9.9');
    sim.console('keyed').faults.ignoredFields = ['ipv4Configuration'];
    expect((await servers('9.9.9.9,1.1.1.1')).verification.mismatches).toMatchObject([
      { field: DNS, expected: ['9.9.9.9', '1.1.1.1'] },
    ]);
  });

  test('that is padded with "" is the same list', async () => {
    await servers('1.1.1.1');
    const { dhcpConfiguration } = named(networksOf(site), 'Office').ipv4Configuration;
    dhcpConfiguration.dnsServerIpAddressesOverride.push('', '');
    expect(await servers('1.1.1.1')).toMatchObject({ changed: false });
  });

  test('that is a set may come back in another order each time', async () => {
    let reads = 0;
    sim.transform(({ body }, { method }) => {
      if (method === 'GET' && body.items && reads++ % 2 === 0) body.items.reverse();
    });
    const list = { list_id: 'Shuffled' };
    const update = 'update_traffic_matching_list';
    const input = { name: 'Shuffled', ports: ['22', '80'] };
    expect(await change('create_traffic_matching_list', input)).toMatchObject(VERIFIED);
    for (const ports of [input.ports, input.ports.toReversed()]) {
      expect(await change(update, { ...list, ports })).toMatchObject({ changed: false });
    }
    const { plan_id } = await preview(update, { ...list, ports: ['1', '2', '3'] });
    const updated = await change(update, { ...list, ports: ['1', '2', '3'], plan_id });
    expect(updated).toMatchObject(VERIFIED);
    await read('get_traffic_matching_list', list);
    await read('get_traffic_matching_list', list);
    expect(await undo(updated)).toMatchObject(VERIFIED);
  });

  test('differs in a diff just when it would in a read-back', () => {
    const list = fc.array(fc.constantFrom('a', 'b', 'c', ''), { maxLength: 3 });
    const agree = fc.property(list, list, fc.boolean(), (one, other, isSet) => {
      const sets = isSet ? ['list'] : [];
      const [left, right] = [one, other].map((items) =>
        (isSet ? items.toSorted() : items).join(''),
      );
      expect(holds({ list: one }, { list: other }, sets)).toBe(left === right);
      expect(diffFields({ list: one }, { list: other }, '', sets)).toHaveLength(+(left !== right));
    });
    fc.assert(agree, { seed: 1, numRuns: 1000 });
  });
});
