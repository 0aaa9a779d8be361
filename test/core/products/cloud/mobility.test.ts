import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspacesOf } from '../../../../src/simulator/cloud/mobility.ts';
import { pluck, startAccount } from './support.ts';

const device_id = 'Van 1';

test('the reads take names, and every page', async () => {
  const { call, sim } = await startAccount();
  const [{ routers }] = workspacesOf(sim.account('cloud'));
  for (let index = 0; index < 450; index++) {
    const id = `00000000-0000-4000-8000-${String(index).padStart(12, '0')}`;
    routers.push({ ...routers[3], summary: { ...routers[3].summary, id, name: `Bus ${index}` } });
  }
  expect(pluck(await call('list_mobility_workspaces'), 'workspace_name')).toEqual(['Field fleet']);
  const admins = await call('list_mobility_workspace_admins', { workspace_id: 'field fleet' });
  expect(admins.count).toBe(2);
  expect((await call('list_mobility_devices')).count).toBe(454);
  expect(pluck(await call('list_mobility_devices', { offset: 1, limit: 1 }), 'name')).toEqual([
    'Van 2',
  ]);
  expect(await call('get_mobility_device', { device_id: 'Bus 449' })).toHaveProperty('wifi_ssid');
  expect((await call('list_mobility_device_clients', { device_id })).count).toBe(3);
});

test.each([
  ['update_mobility_device', { name: 'North van' }, 'verified'],
  ['update_mobility_device_network', { host_address: '192.168.9.1' }, 'verified'],
  ['update_mobility_device_network', { dhcp_mode: 'none', dhcp_lease_time: 0 }, 'accepted'],
  ['update_mobility_device_wireless', { ssid: 'Crew', password: 'correct horse' }, 'accepted'],
])('%s sends %j only once confirmed', async (tool, body, status) => {
  const { apply, call, fails, writes } = await startAccount();
  const input = { device_id, ...body };
  expect((await call(tool, { ...input, dry_run: true })).changes).toHaveLength(1);
  expect((await fails(tool, input)).code).toBe('confirmation_required');
  expect(writes()).toEqual([]);
  expect((await apply(tool, input)).verification.status).toBe(status);
  expect(writes().map((request) => request.body)).toEqual([body]);
});

test('a second workspace is never guessed', async () => {
  const { fails, sim } = await startAccount();
  const workspaces = workspacesOf(sim.account('cloud'));
  const summary = { ...workspaces[0].summary, workspace_name: 'Events' };
  workspaces.push({ ...workspaces[0], summary });
  const error = await fails('update_mobility_device', { device_id, name: 'x', confirm: true });
  expect(error.message).toContain('Field fleet, Events');
});

test('the Wi-Fi password reaches the vendor and nothing else', async () => {
  const password = 'tr0ub4dor-and-three';
  const { home, sim, writes } = await startAccount({ env: { WIFI: password, LOG_LEVEL: 'debug' } });
  const line = 'mobility device update-wireless "Van 1" --ssid Crew --password-env WIFI';
  const outputs = [];
  const run = async (command, code, options?) => {
    outputs.push(await home.run(command, options));
    expect(outputs.at(-1).code, outputs.at(-1).stderr).toBe(code);
  };
  await run(`${line} --dry-run`, 0);
  await run(`${line} --dry-run --json --show-secrets`, 0);
  await run(`${line} --json`, 2);
  await run(`${line} --confirm --json --show-secrets`, 0);
  await run(`${line} --confirm --json`, 2, { env: { WIFI: password.repeat(4) } });
  const echo = { code: 'upstream_error', message: `${password} is too weak` };
  sim.failNext({ method: 'PUT' }, { reply: { status: 400, body: echo } });
  await run(`${line} --confirm --json`, 1);
  await run('audit search --json', 0);

  expect(writes()[0].body).toEqual({ ssid: 'Crew', password });
  expect(outputs.at(-1).stdout).toContain('update_mobility_device_wireless');
  const files = readdirSync(home.directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
  expect(JSON.stringify(outputs)).not.toContain(password);
  expect(files.filter((content) => content.includes(password))).toHaveLength(0);
});

test('a script that leaves the password out is told how to give it', async () => {
  const { home } = await startAccount();
  const { hint } = await home.fails(
    'mobility device update-wireless "Van 1" --ssid Crew --confirm',
  );
  expect(hint).toContain('--password-file');
});
