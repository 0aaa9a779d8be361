import { afterEach, describe, expect, test } from 'vitest';
import { apiPath } from '../../../../src/core/unifi/envelope.ts';
import { aclRulesOf, policiesOf } from '../../../../src/simulator/state/firewall.ts';
import { named, refusal, startNetwork, VERIFIED } from './support.ts';

const { sim, on, writes } = await startNetwork({}, [{ name: 'keyOnly' }]);
const { read, change, site } = on();

afterEach(() =>
  expect(
    sim.requests.filter(({ path }) => /\/(null|undefined|\/)|\/$/.test(path) && path !== '/'),
  ).toEqual([]),
);

const withoutId = ({ id }, console = 'keyed') =>
  void (sim.console(console).faults.missingIds = [id]);

const refusedByName = (name) => ({
  code: 'unsupported',
  message: expect.stringContaining(`"${name}" with no id`),
});

test.each([null, undefined, '', 'null', 'undefined'])('no path is built from %j', (id) => {
  expect(() => apiPath`/v1/hosts/${id}`).toThrow('An id is missing');
});

describe('a policy with no id, where the classic API is closed', () => {
  const { read, change, site } = on('keyOnly');
  const withoutId = ({ id }) =>
    Object.assign(sim.console('keyOnly').faults, { missingIds: [id], keyNotOnClassic: true });
  const printing = named(policiesOf(site), 'Guest printing');
  const policy_id = printing.name;

  test('is shown by `get`, as it is listed', async () => {
    withoutId(printing);
    expect(await read('get_firewall_policy', { policy_id })).toMatchObject({
      id: null,
      action: { type: 'ALLOW' },
    });
  });

  test('keeps its name and place in the order', async () => {
    withoutId(printing);
    const { data } = await read('get_firewall_policy_order', { from: 'Hotspot', to: 'Internal' });
    expect(data).toMatchObject([
      { position: 1, id: null, name: 'Guest printing', action: 'ALLOW', section: 'before_system' },
      { position: 2, name: 'Block guests' },
    ]);
  });

  test.each([
    ['update_firewall_policy', { policy_id, enabled: false }],
    ['set_firewall_policy_logging', { policy_id, enabled: true }],
    ['delete_firewall_policy', { policy_id }],
    ['move_firewall_policy', { policy_id, last: true }],
    ['move_firewall_policy', { policy_id: 'Block guests', before: policy_id }],
  ])('is refused by name in %s', async (tool, input) => {
    withoutId(printing);
    expect(await refusal(change(tool, input))).toMatchObject(refusedByName(policy_id));
    expect(writes()).toEqual([]);
  });

  test('is not dropped by moving another', async () => {
    withoutId(printing);
    const error = await refusal(
      change('move_firewall_policy', { policy_id: 'Block guests', first: true }),
    );
    expect([error.message, writes()]).toEqual([
      expect.stringContaining('none for Guest printing'),
      [],
    ]);
  });

  test('is shown even where the order leaves it out', async () => {
    withoutId(printing);
    sim.transform(({ body }) => void body?.orderedFirewallPolicyIds?.beforeSystemDefined.shift());
    const { data } = await read('get_firewall_policy_order', { from: 'Hotspot', to: 'Internal' });
    expect(data.map(({ position, name }) => [position, name])).toEqual([
      [1, 'Block guests'],
      [null, 'Guest printing'],
    ]);
  });
});

test('an ACL rule with no id is in the order, and stops a move', async () => {
  withoutId(named(aclRulesOf(site), 'Block telnet'));
  expect((await read('get_acl_rule_order')).data[0]).toMatchObject({
    id: null,
    name: 'Block telnet',
  });
  const error = await refusal(
    change('move_acl_rule', { rule_id: 'Office to printers', first: true }),
  );
  expect([error.message, writes()]).toEqual([expect.stringContaining('none for Block telnet'), []]);
});

describe('a device with no id', () => {
  const ap = site.devices.find(({ kind, state }) => kind === 'ap' && state === 'ONLINE');
  const device_id = ap.name;

  test('has its statistics read by the classic API', async () => {
    withoutId(ap);
    expect((await read('get_device_statistics', { device_id })).uptimeSec).toBeGreaterThan(0);
  });

  test('is shown and restarted by the classic API', async () => {
    withoutId(ap);
    expect(await read('get_device', { device_id })).toMatchObject({ macAddress: ap.mac });
    await change('restart_device', { device_id });
    expect(writes().map(({ body }) => body)).toMatchObject([{ cmd: 'restart', mac: ap.mac }]);
  });

  test('is refused by name where the classic API is closed', async () => {
    const [device] = sim.site('keyOnly').devices;
    sim.console('keyOnly').faults.keyNotOnClassic = true;
    withoutId(device, 'keyOnly');
    const error = await refusal(on('keyOnly').change('restart_device', { device_id: device.name }));
    expect([error, writes()]).toMatchObject([refusedByName(device.name), []]);
  });

  test('is refused by name where a field needs its id', async () => {
    withoutId(ap);
    const set = { broadcastingDeviceFilter: { type: 'DEVICES', deviceIds: [device_id] } };
    const error = await refusal(change('update_wifi_broadcast', { broadcast_id: 'Staff', set }));
    expect(error).toMatchObject(refusedByName(device_id));
  });
});

test('a guest with no id is authorised by the classic API', async () => {
  const guest = site.clients.find(({ guest, connected }) => guest && connected);
  withoutId(guest);
  expect(await change('authorize_guest', { client_id: guest.mac })).toMatchObject(VERIFIED);
  expect(writes().map(({ body }) => body.cmd)).toEqual(['authorize-guest']);
});
