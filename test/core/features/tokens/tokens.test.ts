import { hash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { failure, query, runSql } from '../../audit/support.ts';

let home, admin;
beforeAll(async () => {
  ({ home } = await startFleet({ consoles: [{ name: 'office', labels: { customer: 'acme' } }] }));
  admin = openCaller(home).call;
});

const create = (name, terms) =>
  admin('create_api_token', { name, role: 'viewer', confirm: true, ...terms });
async function holder(name, terms?) {
  const { token } = await create(name, terms);
  return openCaller(home, { env: { UNIFI_TOKEN: token } }).call;
}
const codeOf = async (promise) => (await failure(promise)).code;

it('prints the token alone on a pipe, stores only its digest, and acts as it', async () => {
  const { stdout } = await home.run('token create ci --role viewer --label customer=acme -y');
  expect(stdout).toMatch(/^umcp_[\w-]{43}\n$/);
  const token = stdout.trim();
  expect(query(home, `select digest from tokens where name = 'ci'`)).toMatchObject([
    { digest: hash('sha256', token) },
  ]);

  const asToken = { env: { UNIFI_TOKEN: token } };
  expect((await home.ok('device list', asToken)).count).toBe(4);
  expect(await home.fails('token list', asToken)).toMatchObject({ code: 'forbidden', exit: 4 });
  const { body, stdout: listing } = await home.json('token list');
  const [listed] = body.data;
  expect(listed).toMatchObject({ status: 'active', controller_labels: { customer: 'acme' } });
  expect(listed.last_used_at).not.toBeNull();
  expect(Date.parse(listed.expires_at) - Date.parse(listed.created_at)).toBe(90 * 86_400_000);
  expect(listing).not.toContain(hash('sha256', token));
  for (const file of readdirSync(home.dataDirectory)) {
    // Read by another process: closing the file here would drop this process's SQLite locks.
    const found = await home.spawn('grep', ['-cF', token, join(home.dataDirectory, file)]).done;
    expect(found.stdout.trim()).toBe('0');
  }
});

it('holds a new role, and a revocation, from the next call of a running process', async () => {
  const call = await holder('live');
  expect(await codeOf(call('list_api_tokens'))).toBe('forbidden');
  await home.ok('token set-role live fleet-admin --confirm');
  expect((await call('list_api_tokens')).count).toBeGreaterThan(0);
  await home.ok('token revoke live --confirm');
  expect(await codeOf(call('list_devices'))).toBe('auth');

  const { data } = await admin('search_audit_log', { principal: 'live', limit: 1 });
  expect(data).toMatchObject([{ operation: 'list_devices', result: 'denied' }]);
  const again = await admin('revoke_api_token', { name: 'live', confirm: true });
  expect(again).toMatchObject({ changed: false, revoked: { status: 'revoked' } });
  const promotion = { name: 'live', role: 'admin', confirm: true };
  expect(await codeOf(admin('update_api_token_role', promotion))).toBe('conflict');
  expect(await codeOf(create('live'))).toBe('conflict');
});

it('refuses an expired or unknown token, and never falls back to the local caller', async () => {
  const call = await holder('old');
  runSql(home, `update tokens set expires_at = ${Date.now()} where name = 'old'`);
  expect((await failure(call('list_devices'))).message).toContain('expired');
  const unknown = await home.fails('device list', { env: { UNIFI_TOKEN: 'umcp_mistyped' } });
  expect(unknown).toMatchObject({ code: 'auth', exit: 4 });
  expect((await create('lasting', { expires_in_days: 0 })).metadata.expires_at).toBeNull();
});

it.each(['', ' \n'])('refuses the token %j, and does not act as the local user', async (token) => {
  const refusal = await home.fails('token list', { env: { UNIFI_TOKEN: token } });
  expect(refusal).toMatchObject({
    code: 'invalid_setting',
    message: expect.stringContaining('empty'),
  });
});

it('limits by module and tool, and a denial wins', async () => {
  const { module } = await admin('describe_tool', { name: 'list_devices' });
  const call = await holder('narrow', {
    allow_modules: [module],
    allow_tools: ['fleet_heal?h'],
    deny_tools: ['list_integration_cl*'],
  });
  expect((await call('list_devices')).count).toBe(4);
  expect((await call('fleet_health')).count).toBe(1);
  expect(await codeOf(call('list_clients'))).toBe('forbidden');
  const raw = { console_id: 'office', path: 'api/self' };
  expect(await codeOf(call('connector_network_get', raw))).toBe('forbidden');
});

it.each(['allow_modules', 'deny_modules', 'allow_tools', 'deny_tools'])(
  'refuses a pattern in %s that matches nothing',
  async (field) => {
    const error = await failure(create('typo', { [field]: ['*', 'conector*'] }));
    expect([error.code, error.message]).toEqual([
      'invalid_input',
      expect.stringContaining('"conector*"'),
    ]);
  },
);

it('warns of labels that no site has', async () => {
  const { warning } = await create('early', { controller_labels: { customer: 'acne' } });
  expect(warning).toContain('reaches none');
});

it.each([
  ['labels', { controller_labels: { customer: 'acme' } }],
  ['denials', { deny_tools: ['list_clients'] }],
])('keeps a fleet-admin limited by %s from managing tokens or controllers', async (name, limit) => {
  const call = await holder(name, { role: 'fleet-admin', ...limit });
  for (const [tool, input] of [
    ['create_api_token', { name: 'wider', role: 'fleet-admin', confirm: true }],
    ['list_api_tokens', {}],
    ['revoke_api_token', { name: 'ci', confirm: true }],
    ['remove_controller', { name: 'office', confirm: true }],
    ['label_site', { site_id: 'default', labels: { customer: 'x' }, confirm: true }],
    ['export_audit_log', {}],
    ['verify_audit_chain', {}],
  ]) {
    expect(await codeOf(call(tool, input)), tool).toBe('forbidden');
  }
});
