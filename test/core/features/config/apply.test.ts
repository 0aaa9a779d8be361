import { describe, expect, test } from 'vitest';
import { openCaller } from '../../../support/in-process.ts';
import { failure, openFleet, passphrasesOf } from '../rollout/support.ts';

const STANDARD = `select: all
firewall_zones:
  Payments: {}
networks:
  Tills: {vlan: 70, subnet: 10.70.0.1/24, dns: [9.9.9.9], zone: Payments}
  Visitors: {was: Guest}
wifi:
  Till: {network: Tills, passphrase: env:TILL_PSK}
firewall_policies:
  - {name: Keep out, from: Internal, to: Payments, action: block}
firewall_rules:
  - {name: Keep out, ruleset: LAN_IN, from: Office, to: Tills, action: drop}
dns:
  - {domain: till.example.com, value: 10.70.0.5}
reservations:
  02:00:5E:20:00:09: {ip: 10.70.0.5}
port_forwards:
  Till: {port: 8443, to: 10.70.0.5}
settings:
  ntp: {ntp_server_1: time.example.com}
devices:
  Core switch:
    ports:
      5: {network: Tills, name: Till}
  Lobby AP:
    radios:
      5: {channel: 44}
`;
const secrets = { 'env:TILL_PSK': 'correct horse battery' };

async function open(consoles = [{ name: 'shop-1' }]) {
  const fleet = await openFleet(consoles);
  const input = (text, more) => ({ documents: { 'a.yaml': text }, secrets, ...more });
  return {
    ...fleet,
    diff: (text, more?) => fleet.call('diff_config', input(text, more)),
    make: (text, more?) => fleet.apply('apply_config', input(text, { soak_seconds: 0, ...more })),
  };
}

test.each([
  { name: 'current' },
  { name: 'older', networkVersion: '9.5.21', auth: 'login' },
  { name: 'self-hosted', kind: 'self-hosted' },
])('one standard is applied in one plan and undone in one, on $name', async (console) => {
  const { diff, make, apply } = await open([console]);
  const before = await diff(STANDARD);
  expect(before.errors).toEqual([]);
  expect(before.skipped.length).toBeGreaterThan(0);

  const applied = await make(STANDARD);
  expect(applied.data.filter(({ state }) => !/verified|skipped/.test(state))).toEqual([]);
  expect(applied).toMatchObject({ exit: 0 });
  expect(await diff(STANDARD, { fail_on: 'drift' })).toMatchObject({
    data: [],
    check: { passed: true },
  });
  expect(await make(STANDARD)).toMatchObject({ changed: false });

  expect(await apply('undo', {})).toMatchObject({ exit: 0 });
  expect((await diff(STANDARD)).data).toEqual(before.data);
});

describe('secrets', () => {
  const STAFF = 'select: all\nwifi:\n  Staff: {passphrase: env:TILL_PSK}';

  test('a new object without its secret is a plan error, whatever the environment holds', async () => {
    const { make } = await open();
    const error = await failure(make('select: all\nwifi:\n  New: {passphrase: env:PATH}'));
    expect(error.details.problems).toEqual([
      'a.yaml:3: New needs its secret, and env:PATH is not set.',
    ]);
  });

  test('so is one that names no secret, though it joins a network that is yet to be made', async () => {
    const { make, call } = await open();
    const text = 'select: all\nnetworks: {New: {vlan: 90}}\nwifi: {New: {network: New}}';
    expect(JSON.stringify(await make(text).catch(({ message }) => message))).toMatch(
      /needs a passphrase/,
    );
    expect((await call('list_networks')).count).toBe(3);
  });

  test('are compared for an admin who supplies them, and otherwise listed', async () => {
    const { diff, make, apply, home, sim } = await open();
    const [old] = passphrasesOf(sim);
    const compared = await diff(STAFF);
    expect(compared.data).toMatchObject([{ name: 'Staff', field: 'passphrase' }]);
    expect(JSON.stringify(compared)).not.toMatch(new RegExp(`${old}|correct horse`));

    const { token } = await apply('create_api_token', { name: 'ci', role: 'viewer' });
    const viewer = openCaller(home, { env: { UNIFI_TOKEN: token } });
    const input = { documents: { a: STAFF }, secrets, fail_on: 'drift' };
    expect(await viewer.call('diff_config', input)).toMatchObject({
      check: { passed: true },
      uncompared: [{ name: 'Staff', field: 'passphrase', reference: 'env:TILL_PSK' }],
    });
    await make(STAFF);
    expect(passphrasesOf(sim)).toEqual(['correct horse battery']);
  });
});

test('the check fails for a site that did not answer or does not exist, and ignores unselected ones', async () => {
  const { outcome } = await open([{ name: 'shop-1' }, { name: 'shop-2', dead: true }]);
  const check = async (select) => {
    const documents = { a: `select: ${select}\nnetworks: {Office: {vlan: 20}}` };
    return (await outcome('diff_config', { documents, fail_on: 'drift' })).exitCode;
  };
  expect(await check('{sites: [{controller: shop-1}]}')).toBeFalsy();
  expect(await check('all')).toBe(5);
  expect(await check('{sites: [{controller: shop-1}, {controller: shop-1, site: Nowhere}]}')).toBe(
    5,
  );
});

test('deleting takes absent or prune, spares other sections, and much of it takes a flag', async () => {
  const { make, call } = await open();
  const records = (...hosts) =>
    `select: all\nwifi:\ndns:\n${hosts.map((host) => `- {domain: ${host}.example.com, value: 10.0.0.9}\n`).join('')}`;
  const domains = async () =>
    (await call('list_dns_policies')).data
      .map(({ domain }) => domain[0])
      .sort()
      .join('');
  await make(records('a', 'b', 'c', 'd', 'e'), { prune: true });
  await make(records('a').replace('9}', '9, absent: true}'));
  expect(await domains()).toBe('bcde');

  expect((await failure(make(records('b'), { prune: true }))).message).toMatch(
    /would lose 3 of its 4/,
  );
  await make(records('b'), { prune: true, allow_mass_delete: true });
  expect(await domains()).toBe('b');
  expect((await call('list_wifi_broadcasts')).count).toBe(2);
});

test('a plan id applies only what was reviewed', async () => {
  const { make, call, apply } = await open();
  const text = 'select: all\nnetworks: {Office: {domain: example.com}}';
  const review = () =>
    call('apply_config', {
      documents: { 'a.yaml': text },
      secrets,
      soak_seconds: 0,
      dry_run: true,
    });
  const { plan_id } = await review();
  await apply('update_network', { network_id: 'Office', domain: 'other.example' });
  expect((await failure(make(text, { plan_id }))).code).toBe('plan_changed');
  expect(await make(text, { plan_id: (await review()).plan_id })).toMatchObject({ exit: 0 });
});

test('a site at which one entry is refused is left as it is', async () => {
  const { make, diff } = await open();
  const text = 'select: all\nnetworks: {New: {vlan: 90}}\nwifi: {Staff: {network: Ofice}}';
  const { count } = await diff(text);
  const result = await make(text).catch((error) => error);
  expect(JSON.stringify([result, result.message])).toMatch(/a.yaml:3: .*Ofice/);
  expect((await diff(text)).count).toBe(count);
});

test('a renamed zone keeps its policies, and a DNS name can change its address', async () => {
  const { make, diff, call } = await open();
  const standard = (zone, address) => `select: all
firewall_zones: {${zone}: {was: Old}}
firewall_policies: [{name: Keep out, from: Internal, to: ${zone}, action: block}]
dns: [{domain: nas.example.com, value: ${address}}]`;
  const pruning = { prune: true, allow_mass_delete: true };
  await make(standard('Old', '10.20.0.5'), pruning);
  const policy = await call('get_firewall_policy', { policy_id: 'Keep out' });

  const next = standard('New', '10.20.0.6');
  expect(await make(next, pruning)).toMatchObject({ exit: 0 });
  expect((await diff(next, { prune: true })).data).toEqual([]);
  expect(await call('get_firewall_policy', { policy_id: 'Keep out' })).toEqual(policy);
});

test('an apply that fails part-way says what was done, and the next one does the rest', async () => {
  const { make, diff, sim, apply } = await open();
  const text = 'select: all\nnetworks: {New: {vlan: 90}}\nwifi: {Staff: {network: New}}';
  sim.failNext({ method: 'PUT' }, { status: 400 });
  const failed = await make(text, { on_failure: 'halt' });
  expect(failed.data.map(({ state }) => state)).toEqual(['verified', 'failed']);
  await apply('abort_rollout', { rollout_id: failed.id });
  expect((await make(text)).data).toMatchObject([{ name: 'Staff', state: 'verified' }]);
  expect((await diff(text)).data).toEqual([]);
});
