import { hostname } from 'node:os';
import { beforeAll, describe, expect, it } from 'vitest';
import { Home, startFleet } from '../../support/cli.ts';
import { openCaller } from '../../support/in-process.ts';
import { failure, issueTokens, runSql, storedLines, storedRecords } from '../audit/support.ts';

const POST = { console_id: 'shop', path: 'api/s/default/cmd/devmgr' };
const FLEET = {
  accounts: [{ name: 'cloud', consoles: [{ name: 'shop' }] }],
  consoles: [{ name: 'office', auth: 'both', sites: [{ name: 'Zürich "Ost"' }] }],
};
const posts = (sim) => sim.requests.filter(({ method }) => method === 'POST');

it('keeps one chain when twenty processes write at once', { tags: ['stress'] }, async () => {
  const home = new Home({ UNIFI_AUDIT_CHAIN_KEY: 'shared' });
  const create = (_, n) => home.ok(`token create t${n} --role viewer --confirm`);
  await Promise.all(Array.from({ length: 20 }, create));
  expect(await home.ok('audit verify')).toMatchObject({ ok: true, records: 41 });
  expect((await home.ok('audit search --operation create_api_token --result success')).count).toBe(
    20,
  );
});

it('shows a call killed between attempt and outcome as unfinished', async () => {
  const { sim, home } = await startFleet(FLEET);
  sim.failNext({ method: 'POST' }, { hang: true });
  const running = home.start(`connector network post shop ${POST.path} --body {} --confirm`);
  await expect.poll(() => posts(sim).length, { timeout: 60_000 }).toBe(1);
  running.child.kill('SIGKILL');
  await running.done;

  const { data } = await home.ok('audit search --result unfinished');
  expect(data).toMatchObject([
    { operation: 'connector_network_post', controller: 'cloud', console: 'shop', unfinished: true },
  ]);
  expect((await home.run('audit search')).stdout).toMatch(/connector_network_post.*unfinished/);
  expect((await home.ok('audit verify')).ok).toBe(true);
});

it('sends nothing when the attempt cannot be written, unless told to', async () => {
  const { sim, home } = await startFleet(FLEET);
  runSql(
    home,
    `create trigger stuck before insert on audit begin select raise(abort, 'full'); end`,
  );
  sim.failNext({ method: 'POST' }, { reply: { status: 200, body: {} } });
  const line = `connector network post shop ${POST.path} --body {} --confirm`;
  expect(await home.fails(line)).toMatchObject({ code: 'audit_unavailable', exit: 1 });
  expect(posts(sim)).toEqual([]);

  const { code, stderr } = await home.run(line, { env: { UNIFI_AUDIT_FAIL_CLOSED: 'false' } });
  expect([code, posts(sim).length]).toEqual([0, 1]);
  expect(stderr).toContain('The audit log cannot be written');
});

describe('the record of a call', () => {
  let sim, home, call;
  beforeAll(async () => {
    ({ sim, home } = await startFleet(FLEET));
    ({ call } = openCaller(home));
  });
  async function recordsOf(work) {
    const before = storedLines(home).length;
    await work().catch(() => undefined);
    return storedRecords(home).slice(before);
  }

  it('says who, through which door, what, where and with what result', async () => {
    const overStdio = openCaller(home, { caller: { channel: 'stdio', sessionId: 's1' } });
    sim.failNext({ method: 'POST' }, { status: 400 });
    const [attempt, outcome] = await recordsOf(() =>
      overStdio.call('connector_network_post', { ...POST, body: { cmd: 'x' }, confirm: true }),
    );
    expect(attempt).toMatchObject({
      principal: { id: 'local', name: expect.stringContaining(`@${hostname()}`) },
      door: 'stdio',
      session_id: 's1',
      operation: 'connector_network_post',
      controller: 'cloud',
      console: 'shop',
      parameters: { body: { cmd: 'x' } },
      result: 'attempt',
    });
    expect(outcome).toMatchObject({ call_id: attempt.call_id, result: 'error' });
  });

  it('is made for previews, refusals, revealed secrets and audit queries, and not for reads', async () => {
    const results = async (work) => (await recordsOf(work)).map(({ result }) => result);
    const viewer = openCaller(home, { env: { UNIFI_STDIO_ROLE: 'viewer' } }).call;
    const readOnly = openCaller(home, { env: { UNIFI_READ_ONLY: 'true' } }).call;
    const post = (caller, controls) => () =>
      caller('connector_network_post', { ...POST, body: {}, ...controls });
    const reveal = { controller: 'office', show_secrets: true };

    expect(await results(post(call, { dry_run: true }))).toEqual(['dry_run']);
    expect(await results(post(call, {}))).toEqual(['denied']);
    expect(await results(post(viewer, { confirm: true }))).toEqual(['denied']);
    expect(await results(post(readOnly, { confirm: true }))).toEqual(['denied']);
    expect(await results(() => viewer('list_devices', reveal))).toEqual(['denied']);
    expect(await results(() => call('list_devices', { controller: 'office' }))).toEqual([]);
    for (const tool of ['search_audit_log', 'verify_audit_chain', 'export_audit_log']) {
      expect(await results(() => call(tool))).toEqual(['attempt', 'success']);
    }
    const [attempt] = await recordsOf(() => call('list_devices', reveal));
    expect(attempt).toMatchObject({ site: 'Zürich "Ost"', details: { revealed: 'secrets' } });
  });

  it('holds no secret', async () => {
    const body = { x_passphrase: 'wifi-secret-1', note: 'it is wifi-secret-1' };
    const echo = { status: 400, body: { message: 'bad value wifi-secret-1' } };
    sim.failNext({ method: 'POST' }, { reply: echo });
    await failure(call('connector_network_post', { ...POST, body, confirm: true }));
    await failure(call('connector_network_post', { ...POST, body: JSON.stringify(body) }));
    await call('update_controller', { name: 'office', api_key: 'new-key-2', dry_run: true });
    const { token } = await call('create_api_token', { name: 'x', role: 'admin', confirm: true });
    await call('revoke_api_token', { name: token, confirm: true });

    const log = storedLines(home).join('\n');
    const imported = sim.controllers.flatMap((row) => [row.api_key, row.password]).filter(Boolean);
    expect(imported).toHaveLength(3);
    for (const secret of ['wifi-secret-1', 'new-key-2', token, ...imported]) {
      expect(log).not.toContain(secret);
    }
  });

  it('stays small when the request is large', async () => {
    const body = { rows: Array.from({ length: 50_000 }, (_, n) => `row ${n}`) };
    const [record] = await recordsOf(() =>
      call('connector_network_post', { ...POST, body, dry_run: true }),
    );
    expect(record.details).toMatchObject({ abridged: true, steps: 1 });
    expect(JSON.stringify(record).length).toBeLessThan(5000);
  });

  it('is found by time, principal, operation, controller, site and result', async () => {
    await call('list_clients', { controller: 'office', show_secrets: true });
    const count = async (filter) =>
      (await call('search_audit_log', { operation: 'list_clients', ...filter })).count;
    const hits = [
      { since: '2h' },
      { until: '2999-01-01' },
      { principal: 'local' },
      { controller: 'OFFICE' },
      { site_id: 'ZÜRICH "ost"' },
      { site_id: 'default' },
      { event_type: 'tool_call' },
      { operation: 'list_integration_clients' },
    ];
    const misses = [
      { until: '2h' },
      { since: '2999-01-01' },
      { principal: 'office' },
      { controller: '%' },
      { site_id: 'Zürich' },
      { result: 'denied' },
    ];
    for (const filter of hits) expect(await count(filter), JSON.stringify(filter)).toBe(2);
    for (const filter of misses) expect(await count(filter), JSON.stringify(filter)).toBe(0);
    expect(await count({ result: 'success' })).toBe(1);
  });
});

it('finds a site called Default by the name of its console or controller', async () => {
  const { home } = await startFleet({
    accounts: [{ name: 'cloud', consoles: [{ name: 'shop', displayName: 'Wren Books' }] }],
    consoles: [{ name: 'cafe-muller' }],
  });
  const { call } = openCaller(home);
  for (const place of [{ controller: 'cafe-muller' }, { controller: 'cloud' }]) {
    const [{ id }] = (await call('list_devices', place)).data;
    await call('restart_device', { ...place, device_id: id, dry_run: true });
  }
  const found = async (site_id) =>
    (await call('search_audit_log', { site_id, result: 'dry_run' })).data.map(
      ({ controller }) => controller,
    );
  expect(await found('Café Müller')).toEqual(['cafe-muller']);
  expect(await found('wren-books')).toEqual(['cloud']);
  expect(await found('cloud')).toEqual([]);
});

it('pages through a log that grows meanwhile', async () => {
  const { call } = openCaller(new Home());
  await issueTokens(call, 'a', 'b', 'c');
  const first = await call('search_audit_log', { limit: 4 });
  const second = await call('search_audit_log', { limit: 4, cursor: first.next_cursor });
  expect([...first.data, ...second.data].map(({ seq }) => seq)).toEqual([6, 5, 4, 3, 2, 1]);
  expect(second.next_cursor).toBeNull();
});
