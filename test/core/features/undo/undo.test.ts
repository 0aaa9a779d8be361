import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { storeService } from '../../../../src/core/platform/store/service.ts';
import {
  dnsPoliciesOf,
  networksOf,
  wifiOf,
} from '../../../../src/simulator/state/configuration.ts';
import { tokenCaller } from '../../fleet/support.ts';
import { named, refusal, startNetwork, VERIFIED } from '../../products/network/support.ts';

const { sim, home, on, writes } = await startNetwork();
const { site, call, change, undo } = on();

const STAFF = { broadcast_id: 'Staff' };
const staff = () => named(wifiOf(site), 'Staff');
const hide = () => change('update_wifi_broadcast', { ...STAFF, hidden: !staff().hideName });
const addRecord = (domain) => change('create_dns_policy', { domain, value: '10.20.0.9' });
const stateOf = async ({ call_id }) =>
  (await call('list_changes')).data.find((row) => row.call_id === call_id)?.state;

async function expectRefused(undoing, code, words) {
  sim.clearRequests();
  expect(await refusal(undoing())).toMatchObject({ code, message: expect.stringContaining(words) });
  expect(writes()).toEqual([]);
}

test('with no change made, there is nothing to undo', () =>
  expectRefused(
    () => tokenCaller(home, {}, 'operator').call('undo', { confirm: true }),
    'not_found',
    'no change',
  ));

test('one undo after another walks back through the changes', async () => {
  const original = structuredClone(staff());
  await change('update_wifi_broadcast', { ...STAFF, passphrase: 'correct horse' });
  await change('update_wifi_broadcast', { ...STAFF, name: 'Team' });
  await undo();
  expect(staff().securityConfiguration.passphrase).toBe('correct horse');
  await undo();
  expect(staff()).toEqual(original);
});

test.each(['keyed', 'hosted'])('the walk follows an object to its new id, on %s', async (name) => {
  const { site, read, change, undo } = on(name);
  // The simulator drops an old release's zones at its first request for networks.
  await read('list_networks');
  const original = structuredClone([networksOf(site), wifiOf(site)]);
  await change('create_network', { name: 'Tills', vlan: 60 });
  await change('update_network', { network_id: 'Tills', vlan: 61 });
  await change('create_wifi_broadcast', { name: 'Tills', security: 'open', network: 'Tills' });
  await change('delete_wifi_broadcast', { broadcast_id: 'Tills' });
  const deleted = await change('delete_network', { network_id: 'Tills' });
  // Back, away and back again, so that its id is replaced twice.
  await undo(await undo(await undo(deleted)));

  expect(await undo()).toMatchObject({ summary: 'Delete Wi-Fi network Tills', ...VERIFIED });
  const { id } = named(networksOf(site), 'Tills');
  expect(id).not.toBe(deleted.id);
  expect(named(wifiOf(site), 'Tills').network.networkId).toBe(id);
  await undo();
  await undo();
  expect(named(networksOf(site), 'Tills').vlanId).toBe(60);
  await undo();
  expect([networksOf(site), wifiOf(site)]).toEqual(original);
});

test('its list tells updates apart by their fields, and marks an undo', async () => {
  await undo(await hide());
  const { stdout } = await home.run('undo list --limit 2');
  expect(stdout).toMatch(/Staff \(an undo\) +hideName .* reversible\n.*Staff +hideName .* undone/);
  expect((await call('list_changes', { limit: 20 })).data).toContainEqual(
    expect.objectContaining({ tool: 'create_network', fields: [] }),
  );
});

test('it is planned, confirmed and audited like the change that it reverses', async () => {
  const { call_id } = await hide();
  sim.clearRequests();
  const input = { call_id: call_id.slice(0, 8) };
  expect((await refusal(call('undo', input))).code).toBe('confirmation_required');
  const plan = await call('undo', { ...input, dry_run: true });
  expect(plan).toMatchObject({ undoes: call_id, target: { controller: 'keyed', name: 'Staff' } });
  expect(plan.changes[0].diff).toEqual([{ field: 'hideName', from: true, to: false }]);
  expect(writes()).toEqual([]);

  const undone = await call('undo', { ...input, confirm: true, plan_id: plan.plan_id });
  const { data } = await home.ok('audit search');
  expect(JSON.stringify(data.filter((row) => row.call_id === undone.call_id))).toContain(
    'hideName',
  );
});

test('a change is undone once, even by two at a time, and the undo can be undone', async () => {
  const made = await addRecord('once.example');
  const outcomes = await Promise.allSettled([undo(made), undo(made)]);
  expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect(sim.requestsTo({ method: 'DELETE' })).toHaveLength(1);
  expect(await stateOf(made)).toBe('undone');
  await expectRefused(() => undo(made), 'conflict', 'already been undone');

  expect(await undo(outcomes.find(({ value }) => value).value)).toMatchObject(VERIFIED);
  expect(dnsPoliciesOf(site).at(-1).domain).toBe('once.example');
});

test('one that the controller refused can be tried again', async () => {
  const made = await hide();
  sim.failNext({ method: 'PUT' }, { status: 400 });
  await refusal(undo(made));
  expect(await undo(made)).toMatchObject(VERIFIED);
});

test('it refuses where the object has changed since, and names the field', async () => {
  const updated = await hide();
  staff().uapsdEnabled = true;
  await expectRefused(() => undo(updated), 'conflict', 'changed since, in uapsdEnabled');

  const created = await addRecord('edited.example');
  dnsPoliciesOf(site).at(-1).ttlSeconds = 5;
  await expectRefused(() => undo(created), 'conflict', 'changed since, in ttlSeconds');
  dnsPoliciesOf(site).pop();
  await expectRefused(() => undo(created), 'conflict', 'is gone');
});

test('a deleted object does not come back beside a new one of its name', async () => {
  const deleted = await change('delete_dns_policy', { policy_id: 'nas.office.example' });
  const { warnings } = await call('undo', { call_id: deleted.call_id, dry_run: true });
  expect(warnings).toEqual([expect.stringContaining('new id')]);
  await addRecord('nas.office.example');
  await expectRefused(() => undo(deleted), 'conflict', 'There is a new DNS record');
});

test.each([
  ['restart_device', { device_id: 'Lobby AP' }, 'A restart cannot be taken back'],
  ['remove_device', { device_id: 'Office AP' }, 'Adopt it again'],
  ['delete_voucher', { voucher_id: 'Day pass' }, 'cannot be made again'],
])('%s says plainly that it cannot be undone', async (tool, input, words) => {
  expect(await stateOf(await change(tool, input))).toBe('permanent');
  await expectRefused(undo, 'unsupported', words);
});

test('it needs the role of the reversing change, and sight of its site', async () => {
  const input = { call_id: (await addRecord('guarded.example')).call_id, confirm: true };
  const as =
    (role, scope = {}) =>
    () =>
      tokenCaller(home, scope, role).call('undo', input);
  await expectRefused(as('operator'), 'forbidden', 'delete_dns_policy');
  await expectRefused(as('admin', { labels: { customer: 'other' } }), 'not_found', 'No change');
  expect(await as('admin')()).toMatchObject(VERIFIED);
});

test("without an id it leaves other people's changes alone", async () => {
  await hide();
  const other = tokenCaller(home, {}, 'operator');
  await expectRefused(() => other.call('undo', { confirm: true }), 'not_found', 'no change');
});

test('a before-image expires, and the next change deletes it', async () => {
  const brief = on('keyed', { env: { UNIFI_UNDO_RETENTION: '0.001' } });
  const made = await brief.change('update_network', { network_id: 'Guest', vlan: 31 });
  await expect.poll(() => stateOf(made)).toBeUndefined();
  await expectRefused(() => undo(made), 'not_found', 'is on record');

  const { read } = await tokenCaller(home).runtime.use(storeService);
  const kept = () =>
    read.selectFrom('journal').select('tool').where('call_id', '=', made.call_id).execute();
  expect(await kept()).toHaveLength(1);
  await hide();
  expect(await kept()).toEqual([]);
});

test('a before-image keeps a password, and no file shows it', async () => {
  const old = staff().securityConfiguration.passphrase;
  const made = await change('update_wifi_broadcast', { ...STAFF, passphrase: 'battery staple' });
  const stored = readdirSync(home.directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'))
    .join();
  expect(stored.includes(made.call_id)).toBe(true);
  expect([old, 'battery staple'].filter((secret) => stored.includes(secret))).toEqual([]);
  await undo(made);
  expect(staff().securityConfiguration.passphrase).toBe(old);
});
