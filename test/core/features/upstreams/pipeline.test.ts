import { beforeAll, describe, expect, it } from 'vitest';
import { UNLIMITED } from '../../../../src/core/auth/principal.ts';
import { FORCE_DRY_RUN, READ_ONLY } from '../../../../src/core/platform/settings/access.ts';
import { openCaller } from '../../../support/in-process.ts';
import { connectStdio } from '../../../support/mcp.ts';
import { CONFIRMED, replica, withReplicas } from './support.ts';

let home, a, b, call;
beforeAll(async () => {
  ({ home, a, call } = await withReplicas(['a']));
  b = replica(home, 'b');
  await call('add_upstream', { name: 'b', command: b.command }, CONFIRMED);
});

function as(role, scope = {}) {
  const principal = { id: 'token:1', name: 'ci', role, scope: { ...UNLIMITED, ...scope } };
  return openCaller(home, { caller: { channel: 'http', identify: async () => principal } }).call;
}

async function sendsNothing(work) {
  const count = () => a.calls().length + b.calls().length;
  const before = count();
  await work();
  expect(count()).toBe(before);
}

const refused = (promise, code) =>
  sendsNothing(() => expect(promise).rejects.toMatchObject({ code }));

describe('an upstream tool', () => {
  it('is destructive unless its server is trusted and calls it read-only', async () => {
    const tierOf = async (name) => (await call('describe_tool', { name })).tier;
    const tiers = await Promise.all(['a__peek', 'a__poke', 'b__peek', 'peek'].map(tierOf));
    expect(tiers).toEqual(['read', 'destructive', 'destructive', 'destructive']);
  });

  it('never shadows one of ours', async () => {
    await sendsNothing(async () =>
      expect(await call('list_controllers')).toMatchObject({ count: 0 }),
    );
    expect((await call('a__list_controllers')).server).toBe('a');
  });

  it('is checked against its schema', () =>
    refused(call('a__peek', { count: '1' }), 'invalid_input'));

  it('needs confirmation, and the plan that was previewed', async () => {
    await refused(call('a__poke'), 'confirmation_required');
    const { plan_id } = await call('a__poke', { what: 1, dry_run: true });
    await refused(call('a__poke', { what: 2, confirm: true, plan_id }), 'plan_changed');
    await call('a__poke', { what: 1, confirm: true, plan_id });
    expect(a.calls().at(-1).arguments).toEqual({ what: 1 });
  });

  it('keeps its own confirm and dry_run, which neither confirm nor preview', async () => {
    const own = { confirm: 'yes', dry_run: true, note: null };
    await refused(call('a__wipe', own), 'confirmation_required');
    await call('a__wipe', own, CONFIRMED);
    expect(a.calls().at(-1).arguments).toEqual(own);
  });

  it('obeys read-only mode, forced previews and the read dispatcher', async () => {
    const under = (env) => openCaller(home, { env }).call('a__poke', {}, CONFIRMED);
    await refused(under({ [READ_ONLY.name]: 'true' }), 'read_only');
    await sendsNothing(async () =>
      expect((await under({ [FORCE_DRY_RUN.name]: 'true' })).dry_run).toBe(true),
    );
    await refused(call('b__peek', {}, { ...CONFIRMED, readsOnly: true }), 'forbidden');
  });

  it('is audited, without the secrets among its arguments', async () => {
    await call('b__poke', { api_key: 'an-argument-secret' }, CONFIRMED);
    const log = JSON.stringify(await call('search_audit_log'));
    expect(log).toContain('Call poke on b');
    expect(log).not.toContain('an-argument-secret');
  });

  it('has secrets redacted in JSON that comes as text, unless an admin asks', async () => {
    const text = async (input) => (await call('a__peek', input)).content[0].text;
    expect(await text()).toBe('{"password":"[redacted]"}');
    expect(await text({ show_secrets: true })).toContain('hunter2');
    await refused(as('viewer')('a__peek', { show_secrets: true }), 'forbidden');
  });
});

describe('a token', () => {
  it('needs the role', async () => {
    expect((await as('viewer')('a__peek')).server).toBe('a');
    await refused(as('operator')('a__poke', {}, CONFIRMED), 'forbidden');
  });

  it.each([
    ['labels', { labels: { customer: 'acme' } }],
    ['labels, though it allows the module', { labels: { a: 'b' }, allowModules: ['upstream'] }],
    ['a denial that a replica would not honour', { denyModules: ['carrier'] }],
    ['a denial of the bare name', { allowModules: ['upstream'], denyTools: ['peek'] }],
    ['other modules only', { allowModules: ['fleet'] }],
  ])('with %s neither calls nor finds one', async (_, scope) => {
    const limited = as('admin', scope);
    await refused(limited('a__peek'), 'forbidden');
    await refused(limited('peek', {}, CONFIRMED), 'forbidden');
    expect(JSON.stringify(await limited('search_tools', { query: 'peek' }))).not.toContain(
      '__peek',
    );
  });

  it('is routed only to the servers that it may use', async () => {
    const limited = as('admin', { allowTools: ['b__*'] });
    for (const turn of [1, 2])
      expect((await limited('poke', { turn }, CONFIRMED)).server).toBe('b');
  });
});

it('serves an MCP client, which cannot add a server', async () => {
  const mcp = await connectStdio(home);
  const found = await mcp.ok('search_tools', { query: 'wipe', server: 'a' });
  expect(found.data[0].input_schema.properties).toHaveProperty('unifi_confirm');
  expect((await mcp.ok('call_read_tool', { tool: 'a__peek' })).server).toBe('a');

  await mcp.ok('call_write_tool', { tool: 'a__wipe', arguments: { confirm: 'x' }, confirm: true });
  await mcp.ok('a__wipe', { confirm: 'y', unifi_confirm: true });
  const sent = a.calls().map((one) => one.arguments);
  expect(sent.slice(-2)).toEqual([{ confirm: 'x' }, { confirm: 'y' }]);

  const adding = { name: 'c', command: a.command, confirm: true };
  expect((await mcp.fails('add_upstream', adding)).code).toBe('local_only');
});
