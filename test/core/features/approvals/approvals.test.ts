import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { storeService } from '../../../../src/core/platform/store/service.ts';
import { Home } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { connectStdio, ERAS, serveHttp } from '../../../support/mcp.ts';
import { describeWithServers, startServers } from '../../../support/servers.ts';
import { EVERYWHERE, isUpdate, openFleet, PASSPHRASE, shops } from '../rollout/support.ts';

const YES = { action: 'accept', content: { confirm: true } };
const confirm = true;

afterEach(() => void vi.useRealTimers());

async function setUp(env?) {
  const fleet = await openFleet(shops(2), env);
  const { sim, home, call } = fleet;
  await call('label_site', {
    controller: 'shop-1',
    site_id: 'default',
    labels: { n: '1' },
    confirm,
  });
  const as = (token, channel = 'http', more = {}) =>
    openCaller(home, { guarded: true, env: { UNIFI_TOKEN: token, ...more }, caller: { channel } })
      .call;
  let count = 0;
  const issue = async (role, terms?) => {
    const name = `${role}-${(count += 1)}`;
    return { name, ...(await call('create_api_token', { name, role, ...terms, confirm })) };
  };
  const rename = (controller = 'shop-1') => {
    const [{ mac }] = sim.site(controller).devices;
    return { controller, device_id: mac, name: `AP ${(count += 1)}`, confirm };
  };
  /** The id of the approval that the call leaves. */
  async function request(model, tool = 'rename_device', input = rename()) {
    const error = await model(tool, input).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'approval_required', exitCode: 4 });
    return error.details.approval_id;
  }
  const approve = (approval_id, by = call) => by('approve_change', { approval_id, confirm });
  const updates = () => sim.requests.filter(isUpdate).length;
  return { ...fleet, as, issue, rename, request, approve, updates, model: as(undefined, 'stdio') };
}

const refused = (calling, code, message = '') =>
  expect(calling).rejects.toMatchObject({ code, message: expect.stringContaining(message) });

const { home, call, as, issue, rename, request, approve, updates, model } = await setUp();
const statusOf = async (approval_id) => (await call('get_approval', { approval_id })).status;

describe('a stored approval', () => {
  test('is applied once, as its requester, and audited with both names', async () => {
    const { name, token } = await issue('operator', { allow_tools: ['rename_device'] });
    const [client, input, before] = [as(token), rename(), updates()];
    const approval_id = await request(client, 'rename_device', input);
    expect(await request(client, 'rename_device', input)).toBe(approval_id);
    expect((await call('list_approvals')).data).toMatchObject([{ id: approval_id }]);
    expect(updates()).toBe(before);

    const { decided_by, result } = await approve(approval_id);
    expect(await client('get_approval', { approval_id })).toMatchObject({
      status: 'applied',
      result: { call_id: result.call_id, verification: { status: 'verified' } },
    });
    await refused(approve(approval_id), 'conflict', 'already approved');
    expect(updates()).toBe(before + 1);

    const { data } = await call('search_audit_log', { operation: 'rename_device' });
    expect(data.find((record) => record.call_id === result.call_id)).toMatchObject({
      principal: { name },
      door: 'http',
      details: { approval_id, approved_by: decided_by },
    });
    expect(await call('verify_audit_chain')).toMatchObject({ ok: true });
  });

  test('of an undo is applied, and a later undo finds the change and not its approval', async () => {
    const input = rename();
    await approve(await request(model, 'rename_device', input));
    const { result } = await approve(await request(model, 'undo', { confirm }));
    expect(result.summary).toContain(input.name);
  });

  test('sends nothing once denied, lapsed or overtaken', async () => {
    const [denied, lapsed, stale] = [
      await request(model),
      await request(model),
      await request(model),
    ];
    await call('rename_device', rename());
    const before = updates();

    await call('deny_change', { approval_id: denied, confirm });
    await refused(approve(denied), 'conflict', 'already denied');
    await refused(approve(stale), 'plan_changed');
    expect(await model('get_approval', { approval_id: stale })).toMatchObject({
      status: 'failed',
      error: { code: 'plan_changed' },
    });
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 59 * 60_000 });
    expect(await statusOf(lapsed)).toBe('pending');
    vi.setSystemTime(Date.now() + 60_000);
    expect(await statusOf(lapsed)).toBe('expired');
    await refused(approve(lapsed), 'conflict', 'expired');
    expect(updates()).toBe(before);
  });

  test("needs the requester's rights as they are now", async () => {
    const [revoked, demoted] = [await issue('operator'), await issue('operator')];
    const ids = [await request(as(revoked.token)), await request(as(demoted.token))];
    await call('revoke_api_token', { name: revoked.name, confirm });
    await call('update_api_token_role', { name: demoted.name, role: 'viewer', confirm });
    const before = updates();
    await refused(approve(ids[0]), 'auth', `${revoked.name} can no longer`);
    await refused(approve(ids[1]), 'forbidden', `${demoted.name} can no longer`);
    expect(updates()).toBe(before);
  });

  test("needs the change's role and scope of its approver", async () => {
    const cli = async (...terms) => as((await issue(...terms)).token, 'cli');
    const restart = { controller: 'shop-1', device_id: rename().device_id, confirm };
    const destructive = await request(model, 'restart_device', restart);
    await refused(approve(destructive, await cli('operator')), 'forbidden', 'admin role');
    const denying = await cli('admin', { deny_tools: ['restart_device'] });
    await refused(approve(destructive, denying), 'forbidden');

    const oneShop = await cli('admin', { controller_labels: { n: '1' } });
    const elsewhere = await request(model, 'rename_device', rename('shop-2'));
    const rotation = { ...EVERYWHERE, ssid: 'Staff', passphrase: PASSPHRASE, confirm };
    for (const approval_id of [elsewhere, await request(model, 'fleet_rotate_wifi', rotation)]) {
      await refused(approve(approval_id, oneShop), 'forbidden');
      await refused(oneShop('deny_change', { approval_id, confirm }), 'forbidden');
      await refused(oneShop('get_approval', { approval_id }), 'not_found');
      expect(JSON.stringify(await oneShop('list_approvals'))).not.toContain(approval_id);
      expect(await statusOf(approval_id)).toBe('pending');
    }
    expect(await approve(await request(model), oneShop)).toMatchObject({ status: 'applied' });
  });

  test('of a rollout is one approval, which the command sees to its end', async () => {
    const rotation = { ...EVERYWHERE, ssid: 'Staff', passphrase: 'another long phrase', confirm };
    const id = await request(model, 'fleet_rotate_wifi', rotation);
    const before = updates();
    const { stdout, code } = await home.run(`approval approve ${id} --confirm`);
    expect([code, updates()], stdout).toEqual([0, before + 2]);
    expect(JSON.stringify(await model('get_approval', { approval_id: id }))).not.toContain('long');
  });

  test('is one of a bounded number for each caller', async () => {
    const bounded = async () =>
      as((await issue('operator')).token, 'http', { MCP_MAX_PENDING_APPROVALS: '2' });
    const client = await bounded();
    const [approval_id] = [await request(client), await request(client)];
    await refused(client('rename_device', rename()), 'limit_exceeded');
    await request(await bounded());
    await call('deny_change', { approval_id, confirm });
    await request(client);
  });
});

test('over MCP, only a person with another token approves', async () => {
  const [own, other] = [await issue('admin'), await issue('admin')];
  const server = await serveHttp(home, { guarded: true, flags: ['--unattended', 'destructive'] });
  const input = { approval_id: await request(as(own.token)), confirm };
  const elicit = () => YES;
  const clients = [
    await server.connect(own.token, { elicit }),
    await server.connect(other.token),
    await connectStdio(home, { elicit }),
  ];
  for (const client of clients) {
    expect((await client.fails('approve_change', input)).code).toBe('forbidden');
  }
  await refused(approve(input.approval_id, as(own.token, 'cli')), 'forbidden', 'its own');

  const colleague = await server.connect(other.token, { elicit, era: 'modern' });
  expect(await colleague.ok('approve_change', input)).toMatchObject({
    status: 'applied',
    decided_by: other.name,
  });
});

test.each(ERAS)(
  'a %s client asks once for a whole rollout, and shows what changes',
  async (era) => {
    const questions = [];
    const elicit = ({ message }) => (questions.push(message), YES);
    const client = await connectStdio(home, { era, elicit });
    const before = updates();
    const rotation = { ...EVERYWHERE, ssid: 'Staff', passphrase: `phrase for ${era}`, confirm };
    const { id } = await client.ok('fleet_rotate_wifi', rotation);
    const state = async () => (await call('rollout_status', { rollout_id: id })).state;
    await expect.poll(state, { timeout: 30_000 }).toBe('completed');
    expect([questions.length, updates()]).toEqual([1, before + 2]);

    const input = {
      controller: 'shop-1',
      broadcast_id: 'Staff',
      set: { hideName: era === 'legacy' },
    };
    await client.ok('update_wifi_broadcast', { ...input, confirm });
    expect(questions[1]).toContain(`hideName: ${era !== 'legacy'} → ${era === 'legacy'}`);
  },
);

describe('unattended', () => {
  test.each(['token', 'server'])('on a %s, confirm is enough up to its tier', async (where) => {
    const { token } = await issue('admin', where === 'token' && { unattended: 'write' });
    const client = as(token, 'http', where === 'server' && { MCP_UNATTENDED: 'write' });
    expect(await client('rename_device', rename())).toHaveProperty('call_id');
    await refused(
      client('rename_device', { ...rename(), confirm: false }),
      'confirmation_required',
    );
    const { controller, device_id } = rename();
    await request(client, 'restart_device', { controller, device_id, confirm });

    // The tier of undo is write, but this plan deletes something, which raises it.
    const port = where === 'token' ? '8081' : '8082';
    const forward = { controller, name: where, port, to: '192.168.1.20', confirm };
    const { call_id } = await call('create_port_forward', forward);
    await request(client, 'undo', { call_id, confirm });
  });

  test('cannot be passed on beyond what the caller has, or beyond a role', async () => {
    const { token } = await issue('fleet-admin', { unattended: 'write' });
    const wanted = { name: 'wider', role: 'admin', unattended: 'destructive', confirm };
    await refused(as(token)('create_api_token', wanted), 'forbidden', 'need approval');
    await refused(call('create_api_token', { ...wanted, role: 'operator' }), 'invalid_input');
    await request(as(token), 'create_api_token', { ...wanted, unattended: 'write' });
  });

  test('is offered by mcp config, and passed on', async () => {
    expect((await home.run('mcp config cursor')).stderr).toContain('--unattended write');
    const { mcpServers } = await home.ok('mcp config cursor --unattended write --allow-secrets');
    expect(mcpServers.unifi.args.slice(3)).toEqual(['--unattended', 'write', '--allow-secrets']);
  });
});

test('a new token goes to the approver, and to the model only where secrets are allowed', async () => {
  const wanted = { name: 'for-a-person', role: 'viewer', confirm };
  const unattended = { MCP_UNATTENDED: 'fleet-admin' };
  const approval_id = await request(as(undefined, 'stdio', unattended), 'create_api_token', wanted);
  const token = (await home.run(`approval approve ${approval_id} --confirm`)).stdout.trim();
  expect((await as(token)('list_controllers')).count).toBe(2);
  const outcome = await model('get_approval', { approval_id });
  expect(outcome.result).toMatchObject({ token: '[redacted]', metadata: { name: wanted.name } });

  const trusted = as(undefined, 'stdio', { ...unattended, MCP_ALLOW_SECRETS: 'true' });
  const issued = await trusted('create_api_token', { ...wanted, name: 'for-a-model' });
  expect(issued.token).toMatch(/^umcp_/);
});

test('restoring the store revives no approval, and makes no token more unattended', async () => {
  const { home, call, runtime, issue, request, approve, model } = await setUp();
  const { name } = await issue('admin', { unattended: 'destructive' });
  const approval_id = await request(model);
  const path = join(home.directory, 'store.db');
  const onFile = async ({ body }) => (await writeFile(path, body), { path });
  await call('backup_store', {}, { onFile });
  await call('deny_change', { approval_id, confirm });
  const store = await runtime.use(storeService);
  await store.write((writer) => writer.updateTable('tokens').set({ unattended: null }).execute());

  await call('restore_store', { path, confirm });
  await refused(approve(approval_id), 'not_found');
  expect((await call('list_api_tokens')).data).toMatchObject([{ name, unattended: null }]);
});

test('the command that a demo client passes on works as given', async () => {
  const demo = new Home();
  const client = await connectStdio(demo, { flags: ['--demo'], guarded: true });
  const staff = { controller: 'alder-law', broadcast_id: 'Staff' };
  const error = await client.fails('update_wifi_broadcast', {
    ...staff,
    set: { hideName: true },
    confirm,
  });
  expect(error.hint).toContain(error.command);

  const terminal = demo.terminal(error.command.replace(/^unifi /, ''));
  await terminal.answer(/hideName[^]*Apply this/, 'y');
  expect((await terminal.done).code).toBe(0);
  const { approval_id } = error;
  expect(await client.ok('get_approval', { approval_id })).toMatchObject({ status: 'applied' });
  expect(await client.ok('get_wifi_broadcast', staff)).toMatchObject({ hideName: true });
});

describeWithServers('on PostgreSQL', () => {
  test('replicas share the bound, and of racing approvers one wins', async () => {
    const { as, issue, rename, request, approve, updates } = await setUp(
      (await startServers()).env,
    );
    const approvers = [await issue('admin'), await issue('admin')].map(({ token }) =>
      as(token, 'cli'),
    );
    const { token } = await issue('operator');
    const replicas = [1, 2].map(() => as(token, 'http', { MCP_MAX_PENDING_APPROVALS: '3' }));
    const codesOf = async (calls) =>
      (await Promise.allSettled(calls)).map(({ reason }) => reason?.code ?? 'ok').sort();

    for (let round = 1; round <= 3; round += 1) {
      const id = await request(replicas[round % 2]);
      expect(await codesOf(approvers.map((by) => approve(id, by)))).toEqual(['conflict', 'ok']);
      expect(updates()).toBe(round);
    }
    const flood = [...replicas, ...replicas].map((client) => client('rename_device', rename()));
    expect(await codesOf(flood)).toEqual([...Array(3).fill('approval_required'), 'limit_exceeded']);
  });
});
