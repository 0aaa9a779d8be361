// The journal goes wherever the store goes.
import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { wifiOf } from '../../../../src/simulator/state/configuration.ts';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { describeWithServers, startPostgres } from '../../../support/servers.ts';
import { named, VERIFIED } from '../../products/network/support.ts';

const confirm = true;
const HIDE = { broadcast_id: 'Staff', hidden: true, confirm };

async function afterAChange(env = {}) {
  const { sim, home } = await startFleet({ consoles: [{ name: 'office' }] }, env);
  const { call } = openCaller(home);
  const { call_id } = await call('update_wifi_broadcast', HIDE);
  async function expectUndone(by) {
    expect(await by('undo', { call_id, confirm })).toMatchObject(VERIFIED);
    expect(named(wifiOf(sim.site('office')), 'Staff').hideName).toBe(false);
  }
  return { home, call, expectUndone };
}

const states = async (call) =>
  (await call('list_changes', { limit: 2 })).data.map(({ tool, state }) => [tool, state]);

test('a restored backup can undo what it recorded, and the restore is the latest change', async () => {
  const { home, call, expectUndone } = await afterAChange();
  await home.ok('store backup --out backup.db');
  await call('restore_store', { path: `${home.directory}/backup.db`, confirm });
  expect(await states(call)).toEqual([
    ['restore_store', 'permanent'],
    ['update_wifi_broadcast', 'reversible'],
  ]);
  await expectUndone(call);
});

test('changes are journaled, and leases released, while the audit log cannot be written', async () => {
  const { home } = await afterAChange({ UNIFI_AUDIT_CHAIN_KEY: 'the key that signs this log' });
  const env = {
    UNIFI_AUDIT_CHAIN_KEY: 'another key altogether',
    UNIFI_AUDIT_FAIL_CLOSED: 'false',
    UNIFI_CHANGE_LEASE: '1h',
  };
  const { call, warnings } = openCaller(home, { env });
  const { call_id } = await call('update_wifi_broadcast', { ...HIDE, hidden: false });
  expect(await call('undo', { confirm })).toMatchObject({ undone: call_id, ...VERIFIED });
  expect(warnings).toContainEqual(expect.stringContaining('The audit log cannot be written'));
});

describeWithServers('after `store migrate`', () => {
  test('PostgreSQL can undo what SQLite recorded', async () => {
    const UNIFI_FLEET_CREDENTIAL_KEY = randomBytes(32).toString('base64');
    const { home, call, expectUndone } = await afterAChange({ UNIFI_FLEET_CREDENTIAL_KEY });
    const { url } = await startPostgres();
    await call('migrate_store', { to: url, confirm });
    const moved = openCaller(home, { env: { UNIFI_DATABASE_URL: url } }).call;
    expect(await states(moved)).toEqual([
      ['migrate_store', 'permanent'],
      ['update_wifi_broadcast', 'reversible'],
    ]);
    await expectUndone(moved);
  });
});
