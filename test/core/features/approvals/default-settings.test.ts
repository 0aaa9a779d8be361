// Under default settings no write goes ahead over MCP without a person's yes, and no secret leaves.
// The cases come from the catalogue, so a new tool is covered.
// @module-tag stress
import { describe, expect, test, vi } from 'vitest';
import { storeService } from '../../../../src/core/platform/store/service.ts';
import { catalogue } from '../../../../src/core/tool/catalogue.ts';
import { openCaller } from '../../../support/in-process.ts';
import { connectStdio } from '../../../support/mcp.ts';
import { aimedAt } from '../../../support/samples.ts';
import { startTour } from '../../../support/tour.ts';
import { replica } from '../upstreams/support.ts';

// Protect's ten requests a second have no setting.
vi.mock('../../../../src/core/unifi/rate-limits.ts', () => ({ limitsFor: () => [] }));

/** The classic API logs in, and answers some questions, by POST. */
const READS_BY_POST = /\/login$|\/stat\//;
/** The new secret must not pass through the client, so no dialog is offered. */
const MAKE_SECRETS = /^(create_api_token|generate_access_\w+_pin)$/;
const CONFIRMED = { controls: { confirm: true } };
const PLACE = { controller: 'harbour-dental', site_id: 'default' };
const ROTATION = { ...PLACE, ssid: 'Staff', passphrase: 'correct horse battery', soak_seconds: 0 };
const env = { MCP_MAX_PENDING_APPROVALS: '10000' };

const { sim, home, runtime, call, callsOf, attempt } = await startTour();
const upstream = replica(home, 'docs');
await call('add_upstream', { name: 'docs', command: upstream.command }, CONFIRMED);
await call('create_api_token', { name: 'desk', role: 'viewer' }, CONFIRMED);
const [device] = (await call('list_devices', PLACE)).data;
await call('rename_device', { ...PLACE, device_id: device.id, name: 'Hall AP' }, CONFIRMED);

/** What the tools without a target need, which no example can know. */
const INPUTS = {
  undo: {},
  fleet_rotate_wifi: ROTATION,
  apply_config: { ...PLACE, documents: { 'a.yaml': 'select: all\nnetworks: {Tills: {vlan: 70}}' } },
  revoke_api_token: { name: 'desk' },
  update_api_token_role: { name: 'desk', role: 'admin' },
  create_api_token: { name: 'mine', role: 'fleet-admin', expires_in_days: 0 },
  remove_controller: { name: 'harbour-dental' },
  update_controller: { name: 'harbour-dental', display_name: 'Harbour' },
  label_site: { ...PLACE, labels: { kind: 'clinic' } },
};

async function sentSoFar() {
  const { read } = await runtime.use(storeService);
  const changing = sim.requests.filter(
    ({ method, path }) => method !== 'GET' && !READS_BY_POST.test(path),
  );
  return {
    requests: changing.map(({ method, path }) => `${method} ${path}`),
    upstream: upstream.calls(),
    // Every change is journaled first, those to the store itself included.
    journal: await read.selectFrom('journal').select('call_id').orderBy('seq').execute(),
  };
}

/** A call that would change something if it were let through, or failing that, any call. */
async function caseOf(tool) {
  const inputs = INPUTS[tool.name] ? [INPUTS[tool.name]] : await callsOf(tool);
  for (const input of tool.localOnly ? [] : inputs) {
    const { result } = await attempt(tool, input, { controls: { dry_run: true } });
    if (result?.changes.length) return { tool: tool.name, input, planId: result.plan_id };
  }
  return { tool: tool.name, input: inputs[0] ?? {} };
}

const cases = [];
for (const tool of catalogue().filter(({ mutates }) => mutates)) cases.push(await caseOf(tool));
const planned = cases.filter(({ planId }) => planId);
const before = await sentSoFar();

test('most writing tools have a case that would change something', () => {
  expect(planned.length).toBeGreaterThan(cases.length * 0.6);
  expect(planned.map(({ tool }) => tool)).toEqual(expect.arrayContaining(Object.keys(INPUTS)));
});

test.each([
  ['is absent', undefined, 'approval_required'],
  ['declines', async () => false, 'declined'],
])(
  'when the person %s, no writing tool sends anything',
  async (_, ask, code) => {
    const model = openCaller(home, { env, guarded: true, caller: { channel: 'stdio', ask } });
    for (const { tool, input, planId } of cases) {
      const controls = { confirm: true, ...(planId && { plan_id: planId }) };
      const ending = await model.call(tool, input, { controls }).catch((error) => error);
      const expected = MAKE_SECRETS.test(tool) ? 'approval_required' : code;
      if (planId) expect(ending.code, tool).toBe(expected);
    }
    expect(await sentSoFar()).toEqual(before);
  },
  300_000,
);

describe.each([
  ['cannot ask', {}, 'approval_required'],
  ['asks in a session', { elicit: () => ({ action: 'decline' }) }, 'declined'],
  ['asks without one', { elicit: () => ({ action: 'decline' }), era: 'modern' }, 'declined'],
])('a client that %s', (_, options, code) => {
  test('changes nothing by name, dispatcher, fan-out, rollout, undo or upstream', async () => {
    const mcp = await connectStdio(home, { ...options, env, guarded: true });
    const writes = {
      restart_device: { ...PLACE, device_id: device.id },
      fleet_rotate_wifi: ROTATION,
      update_wifi_broadcast: {
        controller: PLACE.controller,
        all_sites: true,
        broadcast_id: 'Staff',
        set: { hideName: true },
      },
      undo: {},
      docs__poke: {},
      poke: {},
    };
    for (const [tool, input] of Object.entries(writes)) {
      const confirmed = { ...input, confirm: true };
      const routes = [
        await mcp.fails(tool, confirmed),
        await mcp.fails('call_write_tool', { tool, arguments: input, confirm: true }),
        await mcp.fails('call_read_tool', { tool, arguments: confirmed }),
      ];
      expect(routes, tool).toMatchObject([{ code }, { code }, { code: 'forbidden' }]);
      await mcp.fails('fleet_fanout', { tool, arguments: confirmed });
    }
    expect(await sentSoFar()).toEqual(before);
  });
});

describe('secrets', () => {
  const REFUSED = { code: 'forbidden', message: expect.stringContaining('does not reveal') };
  const reveal = { ...PLACE, broadcast_id: 'Staff', show_secrets: true };

  test('are refused by every tool that can show them, and as raw replies', async () => {
    const model = openCaller(home, { guarded: true, caller: { channel: 'http' } });
    const revealing = catalogue().filter((tool) => tool.controls.show_secrets && !tool.localOnly);
    const codes = new Set();
    for (const tool of revealing) {
      const input = cases.find((one) => one.tool === tool.name)?.input ?? aimedAt(tool, PLACE);
      const error = await model.call(tool.name, { ...input, show_secrets: true }).catch((e) => e);
      codes.add(error.code);
      if (error.code !== 'invalid_input') expect(error, tool.name).toMatchObject(REFUSED);
    }
    expect(codes).toContain('forbidden');

    const streams = { controller: PLACE.controller, camera_id: 'Gate', show_secrets: true };
    await expect(model.call('list_protect_streams', streams)).rejects.toMatchObject(REFUSED);
    const raw = {
      controller: PLACE.controller,
      path: 'api/s/default/rest/wlanconf',
      download: true,
    };
    await expect(model.call('api_get', raw)).rejects.toMatchObject(REFUSED);
    for (const tool of ['download_backup', 'create_backup', 'backup_store']) {
      await expect(model.call(tool)).rejects.toMatchObject({ code: 'local_only' });
    }
  });

  test('need --allow-secrets, in read-only mode too', async () => {
    const connect = (...flags) => connectStdio(home, { flags, guarded: true });
    const [plain, allowed] = await Promise.all([
      connect('--read-only'),
      connect('--read-only', '--allow-secrets'),
    ]);
    expect(await plain.fails('get_wifi_broadcast', reveal)).toMatchObject(REFUSED);
    expect(await allowed.ok('get_wifi_broadcast', reveal)).toEqual(
      await call('get_wifi_broadcast', reveal),
    );
  });
});
