// Changes and undos that end without learning their outcome, or that do not stick.
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  dnsPoliciesOf,
  networksOf,
  wifiOf,
} from '../../../../src/simulator/state/configuration.ts';
import { named, refusal, startNetwork, VERIFIED } from '../../products/network/support.ts';
import { MISHAPS, onNextWrite, withMishap } from './support.ts';

const fleet = await startNetwork();
const { sim, home, on, writes } = fleet;
const { site, call, change, undo } = on();

const STAFF = { controller: 'keyed', broadcast_id: 'Staff' };
const staff = () => named(wifiOf(site), 'Staff');
const passphrase = () => staff().securityConfiguration.passphrase;
const rotate = () => ({ ...STAFF, passphrase: randomBytes(8).toString('hex') });
const latest = async () => (await call('list_changes', { limit: 1 })).data[0];
const unfinished = async () =>
  (await call('search_audit_log', { result: 'unfinished' })).data.map(({ call_id }) => call_id);

describe('a change whose outcome is not known', () => {
  test.each(MISHAPS)('%s: says so, and undo settles it by reading', async (mishap) => {
    await change('update_wifi_broadcast', { ...STAFF, hidden: !staff().hideName });
    const before = structuredClone(staff());
    const error = await withMishap(fleet, mishap, 'update_wifi_broadcast', rotate());
    const { call_id, state } = await latest();
    expect(error.hint).toMatch(`may have been made`);
    expect(error.hint).toMatch(`unifi undo ${call_id.slice(0, 8)}`);
    expect([state, await unfinished()]).toEqual(['unknown', expect.arrayContaining([call_id])]);

    // A preview must not settle it, or the confirmed undo would move on to the change before.
    await call('undo', { dry_run: true });
    expect(await undo()).toMatchObject(
      mishap === '502 before'
        ? { changed: false, detail: expect.stringContaining('never applied') }
        : { undone: call_id, ...VERIFIED },
    );
    expect(staff()).toEqual(before);
    await undo();
    expect(staff().hideName).toBe(!before.hideName);
  });

  test.each(['SIGINT', 'SIGKILL'])('is undone after a real %s', async (signal) => {
    const before = structuredClone(staff());
    const line = 'wifi update Staff --name Team -c keyed --confirm';
    const { child, done } = home.start(line, { env: { UNIFI_CHANGE_LEASE: '0.3' } });
    onNextWrite(sim, () => {
      child.kill(signal);
      return { status: 502, headers: {}, body: '' };
    });
    const { stderr } = await done;
    if (signal === 'SIGINT') expect(stderr).toContain('The change may have been made.');
    expect(named(wifiOf(site), 'Team')).toBeDefined();
    expect(await undo()).toMatchObject(VERIFIED);
    expect(staff()).toEqual(before);
  });

  test('spares the object if a colleague has since changed the same field', async () => {
    await withMishap(fleet, 'killed', 'update_wifi_broadcast', rotate());
    staff().securityConfiguration.passphrase = 'a colleague chose this';
    expect((await refusal(undo())).message).toContain('changed since');
    expect(passphrase()).toBe('a colleague chose this');
  });

  test('a permanent one is named as possibly applied', async () => {
    const input = { controller: 'keyed', device_id: 'Lobby AP' };
    const { hint } = await withMishap(fleet, '502 after', 'restart_device', input);
    expect(hint).not.toContain('unifi undo');
    expect((await refusal(undo())).message).toContain(
      'may have been applied, and cannot be undone',
    );
  });
});

test('a run that sent nothing, or was refused, is not a change', async () => {
  const made = await change('update_wifi_broadcast', { ...STAFF, hidden: !staff().hideName });
  await change('update_wifi_broadcast', { ...STAFF, hidden: staff().hideName });
  await call('update_wifi_broadcast', { ...rotate(), dry_run: true });
  sim.failNext({ method: 'PUT' }, { status: 400 });
  const { hint } = await refusal(change('update_wifi_broadcast', rotate()));
  expect(hint).not.toContain('may have');
  expect(await undo()).toMatchObject({ undone: made.call_id });
});

describe('an undo can be tried again', () => {
  test.each(MISHAPS)('%s', async (mishap) => {
    await change('update_wifi_broadcast', { ...STAFF, hidden: !staff().hideName });
    const before = structuredClone(staff());
    const { call_id } = await change('update_wifi_broadcast', rotate());
    await withMishap(fleet, mishap, 'undo', {});
    expect(await undo()).toMatchObject({ undone: call_id });
    expect(staff()).toEqual(before);
    expect((await refusal(undo({ call_id }))).message).toContain('already been undone');
  });

  test('where it did not stick, or stuck only in part', async () => {
    const before = structuredClone(staff());
    await change('update_wifi_broadcast', { ...rotate(), hidden: !before.hideName });
    for (const ignoredFields of [
      ['securityConfiguration', 'hideName'],
      ['securityConfiguration'],
    ]) {
      sim.console('keyed').faults.ignoredFields = ignoredFields;
      expect(await undo()).toMatchObject({ verification: { status: 'mismatch' } });
    }
    sim.clearFaults();
    expect(await undo()).toMatchObject(VERIFIED);
    expect(staff()).toEqual(before);
  });

  test('without making a deleted object twice, or losing its new id', async () => {
    const before = structuredClone(networksOf(site));
    await change('create_network', { name: 'Tills', vlan: 60 });
    await change('delete_network', { network_id: 'Tills' });
    await withMishap(fleet, 'killed', 'undo', {});
    sim.clearRequests();
    expect(await undo()).toMatchObject({ changed: false });
    expect(writes()).toEqual([]);
    await undo();
    expect(networksOf(site)).toEqual(before);
  });
});

test('after the key is lost, old changes are listed as unreadable and new ones work', async () => {
  const old = await change('create_dns_policy', { domain: 'old.example', value: '10.20.0.9' });
  const [row] = sim.controllers.filter(({ name }) => name === 'keyed');
  rmSync(`${home.dataDirectory}/credential.key`);
  await home.import([row]);

  await change('create_dns_policy', { domain: 'new.example', value: '10.20.0.9' });
  const { data } = await call('list_changes');
  expect(data.slice(0, 3).map(({ state }) => state)).toEqual([
    'reversible',
    'permanent',
    'unreadable',
  ]);
  expect(await refusal(undo(old))).toMatchObject({ code: 'credential_key' });
  await undo();
  expect(dnsPoliciesOf(site).at(-1).domain).toBe('old.example');
});
