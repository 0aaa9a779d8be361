import { afterEach, describe, expect, test } from 'vitest';
import { wifiOf } from '../../../src/simulator/state/configuration.ts';
import { classicCheck } from '../../support/classic-specs.ts';
import { onNextWrite } from '../features/undo/support.ts';
import { named, refusal, startNetwork, VERIFIED } from '../products/network/support.ts';

const { sim, on } = await startNetwork();
const expectValidClassic = classicCheck();
afterEach(() => expectValidClassic(sim.requests));

const { read, change, undo, call } = on();
const planOfUndo = ({ call_id }) => call('undo', { call_id, dry_run: true });
const summaries = ({ changes }) => changes.map(({ summary }) => summary);
const zoneOf = async (network) =>
  (await read('list_firewall_zones')).data.find((zone) => zone.network_names.includes(network))
    .name;

describe('a network returns to its former zone after', () => {
  test.each([
    ['another zone took it', 'update_firewall_zone', { zone_id: 'Dmz', networks: ['Guest'] }],
    ['a new zone took it', 'create_firewall_zone', { name: 'Visitors', networks: ['Guest'] }],
    [
      'Internal took it',
      'update_firewall_zone',
      { zone_id: 'Internal', networks: ['Default', 'Office', 'Guest'] },
    ],
  ])('%s', async (_, tool, input) => {
    const result = await change(tool, input);
    expect(await zoneOf('Guest')).not.toBe('Hotspot');
    const plan = await planOfUndo(result);
    expect(summaries(plan)).toContain('Move network Guest back to zone Hotspot');
    expect(plan.warnings.join()).not.toContain('Internal');
    expect(await undo(result)).toMatchObject(VERIFIED);
    expect(await zoneOf('Guest')).toBe('Hotspot');
  });

  test('it was given another itself', async () => {
    await undo(await change('update_network', { network_id: 'Guest', zone: 'Dmz' }));
    expect(await zoneOf('Guest')).toBe('Hotspot');
  });
});

test.each([
  ['acl_rule', 'rule_id', {}],
  ['firewall_policy', 'policy_id', { from: 'Hotspot', to: 'Internal' }],
])('the first %s comes back first', async (kind, argument, scope) => {
  const order = async () => (await read(`get_${kind}_order`, scope)).data.map(({ name }) => name);
  const before = await order();
  const result = await change(`delete_${kind}`, { [argument]: before[0] });
  expect(summaries(await planOfUndo(result)).at(-1)).toContain(`back, ahead of ${before[1]}`);
  const undone = await undo(result);
  expect(undone).toMatchObject(VERIFIED);
  expect(await order()).toEqual(before);

  await undo(await undo(undone));
  expect(await order()).toEqual(before);
});

test('a deleted network gets its Wi-Fi networks back', async () => {
  await change('create_network', { name: 'Kiosks', vlan: 61, subnet: '10.61.0.1/24' });
  await change('create_wifi_broadcast', { name: 'Kiosk', security: 'open', network: 'Kiosks' });
  const joined = async () => named((await read('list_wifi_broadcasts')).data, 'Kiosk').network_name;
  const result = await change('delete_network', { network_id: 'Kiosks', force: true });
  expect(await joined()).toBeNull();
  expect(await undo(result)).toMatchObject(VERIFIED);
  expect(await joined()).toBe('Kiosks');
});

test('a rule whose networks were deleted since says so before it comes back', async () => {
  const add = (name, vlan) => change('create_network', { name, vlan });
  await add('Left', 71);
  await add('Right', 72);
  await change('create_acl_rule', { name: 'Pair', action: 'block', from: ['Left', 'Right'] });
  const result = await change('delete_acl_rule', { rule_id: 'Pair' });

  await change('delete_network', { network_id: 'Left' });
  expect((await planOfUndo(result)).warnings).toContain(
    'It comes back without the network Left, which has been deleted.',
  );
  await change('delete_network', { network_id: 'Right' });
  expect((await refusal(undo(result))).message).toContain(
    'cannot come back without the network Right',
  );
  const { id } = await add('Right', 72);
  expect(await undo(result)).toMatchObject(VERIFIED);
  expect((await read('get_acl_rule', { rule_id: 'Pair' })).sourceFilter.networkIds).toEqual([id]);
});

describe.each(['keyed', 'hosted'])('on %s, undo', (name) => {
  const { read, change, undo, site } = on(name);
  const wifi = (broadcast_id) => read('get_wifi_broadcast', { broadcast_id, show_secrets: true });

  test("keeps a colleague's change that came just after ours", async () => {
    const staff = () => named(wifiOf(site), 'Staff');
    onNextWrite(
      sim,
      () => void (staff().securityConfiguration.passphrase = 'a-colleague-set-this'),
    );
    const result = await change('update_wifi_broadcast', { broadcast_id: 'Staff', hidden: true });
    expect(await undo(result)).toMatchObject(VERIFIED);
    expect(staff()).toMatchObject({
      hideName: false,
      securityConfiguration: { passphrase: 'a-colleague-set-this' },
    });
  });

  test('puts back a field that only the classic API has', async () => {
    const set = (value) =>
      change('update_wifi_broadcast', { broadcast_id: 'Staff', set: { 'classic.dtim_na': value } });
    await set('2');
    const result = await set('5');
    expect(result).toMatchObject(VERIFIED);
    expect((await wifi('Staff')).classic.dtim_na).toBe(5);
    expect((await planOfUndo(result)).summary).toMatch(/Network: Office$/);
    expect(await undo(result)).toMatchObject(VERIFIED);
    expect((await wifi('Staff')).classic.dtim_na).toBe(2);
  });

  test('takes an SSID from WPA2 back to open, and then takes back the changes before that', async () => {
    const made = await change('create_wifi_broadcast', {
      name: 'Cafe',
      security: 'open',
      network: 'Guest',
    });
    const hidden = await change('update_wifi_broadcast', { broadcast_id: 'Cafe', hidden: true });
    const secured = await change('update_wifi_broadcast', {
      broadcast_id: 'Cafe',
      security: 'wpa2',
      passphrase: 'long-enough-1',
    });
    expect(await undo(secured)).toMatchObject(VERIFIED);
    expect((await wifi('Cafe')).securityConfiguration.type).toBe('OPEN');
    expect(await undo(hidden)).toMatchObject(VERIFIED);
    expect(await undo(made)).toMatchObject(VERIFIED);
  });

  test('brings a deleted SSID back as it was', async () => {
    const before = await wifi('Staff');
    expect(
      await undo(await change('delete_wifi_broadcast', { broadcast_id: 'Staff' })),
    ).toMatchObject(VERIFIED);
    expect(await wifi('Staff')).toEqual({ ...before, id: expect.any(String) });
  });
});
