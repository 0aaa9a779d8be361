// Without an id, `undo` means the caller's latest change, whatever tool made it.
import { expect, test } from 'vitest';
import { wifiOf } from '../../../../src/simulator/state/configuration.ts';
import { tokenCaller } from '../../fleet/support.ts';
import { named, refusal, startNetwork } from '../../products/network/support.ts';

const { home, on, writes, sim } = await startNetwork({}, [{ name: 'spare' }]);
const { site, call, change, undo } = on();

const guest = () => named(wifiOf(site), 'Guest');
const toggleGuest = () =>
  change('update_wifi_broadcast', { broadcast_id: 'Guest', enabled: !guest().enabled });
const passphrase = () => named(wifiOf(site), 'Staff').securityConfiguration.passphrase;
const confirm = true;

test.each([
  ['remove_controller', { name: 'spare' }],
  ['label_site', { controller: 'keyed', site_id: 'default', labels: { kind: 'shop' } }],
])('%s is permanent, so undo stops and names the change before it', async (tool, input) => {
  const earlier = await toggleGuest();
  await call(tool, { ...input, confirm });
  sim.clearRequests();
  expect(await refusal(undo())).toMatchObject({
    code: 'unsupported',
    hint: `Your change before it was "Update Wi-Fi network Guest". To reverse that: unifi undo ${earlier.call_id.slice(0, 8)}`,
  });
  expect(writes()).toEqual([]);
});

test("it puts a token's role back, then revokes the token, and nobody else sees either", async () => {
  await toggleGuest();
  const { enabled } = guest();
  await call('create_api_token', { name: 'desk', role: 'viewer', confirm });
  const { call_id } = await call('update_api_token_role', { name: 'desk', role: 'admin', confirm });
  const other = tokenCaller(home, {}, 'admin');
  expect(JSON.stringify(await other.call('list_changes'))).not.toContain('desk');
  expect((await refusal(other.call('undo', { call_id, confirm }))).code).toBe('not_found');

  await undo();
  expect((await call('list_api_tokens')).data).toMatchObject([
    { role: 'viewer', status: 'active' },
  ]);
  await undo();
  expect((await call('list_api_tokens')).data).toMatchObject([{ status: 'revoked' }]);
  expect(guest().enabled).toBe(enabled);
});

test("it reverses a rollout with that rollout's soak, unless given another", async () => {
  const earlier = await toggleGuest();
  const before = passphrase();
  const rotation = { ssid: 'Staff', passphrase: 'correct horse', soak_seconds: 1 };
  const { call_id } = await call('fleet_rotate_wifi', {
    ...rotation,
    controller: 'keyed',
    all_sites: true,
    confirm,
  });
  expect(passphrase()).toBe('correct horse');

  const planned = async (input) => (await call('undo', { ...input, dry_run: true })).summary;
  expect(await planned({})).toContain('soaked for 1 s');
  expect(await planned({ soak_seconds: '5m' })).toContain('5 min');
  expect(await undo()).toMatchObject({ undone: call_id });
  expect(passphrase()).toBe(before);

  const pace = { soak_seconds: 1, confirm };
  expect((await refusal(call('undo', pace))).code).toBe('invalid_input');
  expect(await undo()).toMatchObject({ undone: earlier.call_id });
});

test('a change that was made again by undoing its undo is the latest once more', async () => {
  await toggleGuest();
  const { enabled } = guest();
  const again = await undo(await undo(await toggleGuest()));
  expect(await undo()).toMatchObject({ undone: again.call_id });
  expect(guest().enabled).toBe(enabled);
});

test('it does not skip a change whose site has left the caller’s labels', async () => {
  const label = (controller, customer) =>
    call('label_site', { controller, site_id: 'default', labels: { customer }, confirm });
  const desk = tokenCaller(home, { labels: { customer: 'acme' } }, 'admin');
  for (const controller of ['keyed', 'hosted']) {
    await label(controller, 'acme');
    const input = { controller, broadcast_id: 'Staff', hidden: true, confirm };
    await desk.call('update_wifi_broadcast', input);
  }
  await label('hosted', 'other');
  const error = await refusal(desk.call('undo', { confirm }));
  expect(error.message).toContain('outside your labels');
  expect(JSON.stringify(error)).not.toContain('hosted');
});
