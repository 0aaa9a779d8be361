// Tokens for people: a second person's approval, the helpdesk preset, and undoing one's own change.
import { describe, expect, test } from 'vitest';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { openRemoteCaller, serveRuntime } from '../../../support/remote.ts';

const { sim, home } = await startFleet({
  consoles: ['office', 'depot'].map((name) => ({ name, auth: 'both', devices: 5 })),
});
const { call: admin, runtime } = openCaller(home, {
  env: {
    MCP_SERVER_PORT: '0',
    MCP_AUTH_TOKEN: 'unused',
    MCP_UNATTENDED: 'fleet-admin',
    MCP_ALLOW_SECRETS: 'true',
  },
});
const server = await serveRuntime(runtime);
const CONFIRMED = { controls: { confirm: true } };

function person(token) {
  const { call } = openRemoteCaller(server, token);
  return { token, call, apply: (tool, input?) => call(tool, input, CONFIRMED) };
}
const issue = async (name, terms, issuer = admin) =>
  person((await issuer('create_api_token', { name, ...terms }, CONFIRMED)).token);
const refusal = (call) => call.then(expect.unreachable, (error) => error);
const writes = () =>
  sim.requests.filter(({ method, path }) => method !== 'GET' && !/login|\/stat\//.test(path))
    .length;
const record = (domain, more?) => ({ controller: 'office', domain, value: '10.0.0.9', ...more });

describe('a token that needs approval', async () => {
  const trainee = await issue('trainee', { role: 'fleet-admin', needs_approval: true });
  const senior = await issue('senior', { role: 'fleet-admin', needs_approval: true });

  async function request(tool, input) {
    const before = writes();
    const { code, details } = await refusal(trainee.apply(tool, input));
    expect([code, writes()]).toEqual(['approval_required', before]);
    return { approval_id: details.approval_id };
  }

  test.each([
    ['create_dns_policy', record('one.test')],
    ['undo', {}],
    [
      'create_dns_policy',
      record('all.test', { controller: undefined, all_controllers: true, soak_seconds: 0 }),
    ],
    ['undo', {}],
    [
      'api_post',
      { controller: 'office', path: '/api/s/default/rest/usergroup', body: { name: 'Raw' } },
    ],
  ])('waits with %s until somebody else approves', async (tool, input) => {
    const approval = await request(tool, input);
    expect((await refusal(trainee.apply('approve_change', approval))).code).toBe('forbidden');
    const before = writes();
    expect(await senior.apply('approve_change', approval)).toMatchObject({ status: 'applied' });
    expect(writes()).toBeGreaterThan(before);
  });

  test.each(['cli', 'stdio', 'http'])('waits over %s, whatever it answers', async (channel) => {
    const env = { UNIFI_TOKEN: trainee.token, MCP_UNATTENDED: 'fleet-admin' };
    const { call } = openCaller(home, { env, caller: { channel, ask: async () => true } });
    const input = record(`${channel}.test`, { confirm: channel !== 'cli' });
    const { code, details } = await refusal(call('create_dns_policy', input));
    expect(code).toBe('approval_required');
    const own = openCaller(home, { env }).call;
    await expect(
      own('approve_change', { approval_id: details.approval_id }, CONFIRMED),
    ).rejects.toThrow(/its own/);
  });

  test('cannot approve through a token that it issued, or that one issued', async () => {
    const approval = await request('create_api_token', { name: 'alias', role: 'fleet-admin' });
    const alias = person((await senior.apply('approve_change', approval)).secrets.token);
    const further = await issue('further', { role: 'admin' }, alias.call);
    const change = await request('create_dns_policy', record('alias.test'));
    for (const { apply } of [alias, further]) {
      await expect(apply('approve_change', change)).rejects.toThrow(/comes from trainee/);
    }
  });

  test('cannot also be unattended', async () => {
    const terms = { role: 'admin', needs_approval: true, unattended: 'write' };
    await expect(issue('both', terms)).rejects.toThrow(/cannot run unattended/);
  });
});

describe('a helpdesk token', async () => {
  const desk = await issue('desk', { preset: 'helpdesk' });
  const at = { controller: 'office' };

  test('does first-line work, and undoes it', async () => {
    await desk.apply('restart_device', { ...at, device_id: 'Lobby AP' });
    const [{ macAddress }] = (await desk.call('list_clients', at)).data;
    await desk.apply('block_client', { ...at, client_id: macAddress });
    expect(await desk.apply('undo')).toHaveProperty('undone');
    await desk.apply('create_vouchers', { ...at, name: 'Walk-in' });
    expect(await desk.apply('undo')).toHaveProperty('undone');
    const { data } = await desk.call('list_vouchers', at);
    expect(data.map(({ name }) => name)).not.toContain('Walk-in');
  });

  test('changes no configuration, restarts no gateway and reads no secret', async () => {
    const { call_id } = await admin('create_dns_policy', record('theirs.test'), CONFIRMED);
    const { data } = await desk.call('list_devices', at);
    const before = writes();
    for (const [tool, input] of [
      ['create_dns_policy', record('desk.test')],
      ['api_post', { ...at, path: '/api/s/default/rest/usergroup', body: {} }],
      ['undo', { call_id }],
      ['restart_device', { ...at, device_id: data.find(({ name }) => /Gateway/.test(name)).id }],
      ['restart_device', { all_controllers: true, device_id: 'Lobby AP' }],
    ]) {
      expect((await refusal(desk.apply(tool, input))).code, tool).toBe('forbidden');
    }
    expect(writes()).toBe(before);
    await expect(desk.call('list_wifi_broadcasts', { ...at, show_secrets: true })).rejects.toThrow(
      /admin role/,
    );
  });

  test('cycles the port of an access point, but not one that feeds a switch', async () => {
    const cycle = (port) =>
      desk.apply('power_cycle_port', { ...at, device_id: 'Core switch', port });
    await cycle(1);
    const before = writes();
    expect((await refusal(cycle(2))).code).toBe('forbidden');
    expect(writes()).toBe(before);
  });

  test('only reads once it is a viewer', async () => {
    await admin('update_api_token_role', { name: 'desk', role: 'viewer' }, CONFIRMED);
    await expect(desk.apply('restart_device', { ...at, device_id: 'Lobby AP' })).rejects.toThrow(
      /operator role/,
    );
  });
});

describe('an operator', async () => {
  const [ana, ben] = [
    await issue('ana', { role: 'operator' }),
    await issue('ben', { role: 'operator' }),
  ];

  test.each([
    ['creation', record('ana.test')],
    ['rollout', record('ana.test', { all_sites: true, soak_seconds: 0 })],
  ])("undoes their own %s, and nobody else's", async (_, input) => {
    const { call_id } = await ana.apply('create_dns_policy', input);
    expect(['forbidden', 'not_found']).toContain(
      (await refusal(ben.apply('undo', { call_id }))).code,
    );
    await ana.apply('undo');
    const { data } = await ana.call('list_dns_policies', { controller: 'office' });
    expect(data.map(({ domain }) => domain)).not.toContain('ana.test');
  });

  test('cannot undo their own change where that is risky', async () => {
    const forward = {
      controller: 'office',
      name: 'Camera',
      set: { fwd: '192.168.1.50', fwd_port: '80', dst_port: '8099' },
    };
    const { id } = await admin('create_port_forward', forward, CONFIRMED);
    await ana.apply('update_port_forward', {
      controller: 'office',
      port_forward_id: id,
      enabled: false,
    });
    await expect(ana.apply('undo')).rejects.toThrow(/risky, so it needs the admin role/);
  });
});

test('a token that matches no site is told so', async () => {
  const lost = await issue('lost', { role: 'viewer', controller_labels: { customer: 'acme' } });
  const told = 'This token matches no site: it is limited to those labelled customer=acme.';
  for (const tool of ['fleet_health', 'list_devices'])
    await expect(lost.call(tool)).rejects.toThrow(told);
  for (const tool of ['health_check', 'list_controllers'])
    expect((await lost.call(tool)).warnings).toEqual([told]);
});
