import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Home, startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { describeWithServers } from '../../../support/servers.ts';
import { newSchema, sharedServers } from '../../platform/store/support.ts';

const FLEET = { consoles: [{ name: 'office' }, { name: 'depot', auth: 'login' }] };
const confirm = true;
const names = async (call) => (await call('list_controllers')).data.map(({ name }) => name);
const unfinished = async (call) =>
  (await call('search_audit_log', { result: 'unfinished' })).data
    .map(({ operation }) => operation)
    .filter((operation) => operation !== 'search_audit_log');

it('restores under a running process, keeping later audit records and revocations', async () => {
  const { home } = await startFleet(FLEET);
  const { call } = openCaller(home);
  await call('fleet_health');
  const { token } = await call('create_api_token', { name: 'desk', role: 'viewer', confirm });
  const saved = await home.ok('store backup --out saved.db');
  expect(saved.keep_too).toEqual([join(home.dataDirectory, 'credential.key')]);
  expect(statSync(saved.path).mode & 0o777).toBe(0o600);

  await call('remove_controller', { name: 'depot', confirm });
  await call('revoke_api_token', { name: 'desk', confirm });
  expect((await home.fails('store restore saved.db')).code).toBe('confirmation_required');
  expect(await names(call)).toEqual(['office']);

  const restored = await home.ok('store restore saved.db --confirm');
  expect(restored).toMatchObject({ audit_log: 'kept', verification: { status: 'verified' } });
  expect((await call('fleet_health', { cached: true })).counts.ok).toBe(2);
  expect((await call('search_audit_log', { operation: 'remove_controller' })).count).toBe(2);
  expect((await call('verify_audit_chain')).ok).toBe(true);
  const desk = openCaller(home, { env: { UNIFI_TOKEN: token } });
  await expect(desk.call('list_controllers')).rejects.toMatchObject({ code: 'auth' });

  await call('restore_store', { path: restored.previous, confirm });
  expect(await names(call)).toEqual(['office']);
  expect(readdirSync(home.dataDirectory).filter((name) => name.startsWith('scratch'))).toEqual([]);
});

it('restores on a new machine, and says if the key was left behind', async () => {
  const { home } = await startFleet(FLEET, { UNIFI_FLEET_CREDENTIAL_KEY: `${'k'.repeat(43)}=` });
  const { path } = await home.ok('store backup --out saved.db');

  const keyless = await openCaller(new Home()).call('restore_store', { path, confirm });
  expect(keyless.verification).toMatchObject({
    status: 'accepted',
    detail: expect.stringMatching(/not available/),
  });

  const { UNIFI_FLEET_CREDENTIAL_KEY } = home.env;
  const { call } = openCaller(new Home({ UNIFI_FLEET_CREDENTIAL_KEY }));
  expect(await call('restore_store', { path, confirm })).toMatchObject({ audit_log: 'replaced' });
  expect((await call('fleet_health')).counts.ok).toBe(2);
  expect((await call('verify_audit_chain')).ok).toBe(true);
  expect(await unfinished(call)).toEqual([]);
});

it('refuses what is no whole backup, and changes nothing', async () => {
  const { home } = await startFleet(FLEET);
  const { call } = openCaller(home);
  const whole = readFileSync((await home.ok('store backup --out saved.db')).path);
  for (const path of [
    home.file('empty.db', ''),
    home.file('notes.db', 'not a database at all'.repeat(100)),
    home.file('cut.db', whole.subarray(0, whole.length / 2)),
    join(home.directory, 'absent.db'),
    home.directory,
  ]) {
    await expect(call('restore_store', { path, confirm }), path).rejects.toMatchObject({
      code: 'invalid_input',
    });
  }
  expect(await names(call)).toEqual(['depot', 'office']);
});

describeWithServers('store migrate', () => {
  it('moves everything to PostgreSQL, where the chain carries on', async () => {
    const postgres = newSchema(await sharedServers());
    const { UNIFI_DATABASE_URL: url, ...others } = postgres;
    const signing = { UNIFI_AUDIT_CHAIN_KEY: 'a chain key of some length' };
    const { home } = await startFleet(FLEET, signing);
    const before = openCaller(home);
    await before.call('fleet_health');
    await before.call('fleet_inventory');
    const { token } = await before.call('create_api_token', { name: 'a', role: 'viewer', confirm });
    const { head } = await before.call('verify_audit_chain');
    await before.runtime.close();

    const command = ['store', 'migrate', '--to', url, '--confirm'];
    expect((await home.fails(command)).code).toBe('credential_key');
    const moved = await home.ok(command, { env: others });
    expect(moved).toMatchObject({ rows: { controllers: 2 }, verification: { status: 'verified' } });
    const again = await home.fails('store migrate --to env:THERE --confirm', {
      env: { ...others, THERE: url },
    });
    expect(again).toMatchObject({
      code: 'conflict',
      message: expect.stringMatching(/already has rows/),
    });

    rmSync(home.dataDirectory, { recursive: true });
    const { call } = openCaller(new Home({ ...postgres, ...signing }));
    expect(await call('verify_audit_chain', { head })).toMatchObject({ ok: true, keyed: true });
    expect(await unfinished(call)).toEqual([]);
    expect((await call('export_audit_log')).content).not.toContain(new URL(url).password);
    expect((await call('fleet_inventory', { cached: true })).count).toBe(8);
    const viewer = openCaller(new Home({ ...postgres, ...signing, UNIFI_TOKEN: token }));
    expect((await viewer.call('fleet_health')).counts.ok).toBe(2);
    await expect(call('backup_store')).rejects.toMatchObject({
      hint: expect.stringMatching(/pg_dump/),
    });
  });

  it('refuses an address that is not PostgreSQL', async () => {
    const refused = openCaller(new Home()).call('migrate_store', { to: 'mysql://db', confirm });
    await expect(refused).rejects.toMatchObject({ code: 'invalid_input' });
  });
});
