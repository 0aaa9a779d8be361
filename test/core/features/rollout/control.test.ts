import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openCaller } from '../../../support/in-process.ts';
import { connectStdio } from '../../../support/mcp.ts';
import { inStore } from '../../audit/support.ts';
import {
  commanded,
  EVERYWHERE,
  failure,
  HELD,
  isUpgrade,
  lobbyAps,
  openFleet,
  release,
  shops,
  stepsIn,
  UPGRADE,
  upon,
} from './support.ts';

const sent = (sim, count) =>
  expect.poll(() => commanded(sim), { timeout: 60_000 }).toHaveLength(count);

describe('stopping', () => {
  it('at a terminal: progress is live, Ctrl-C says how to go on, and resume does', async () => {
    const { sim, home, until } = await openFleet(shops(3, HELD));
    const terminal = home.terminal(UPGRADE, { columns: 80 });
    await terminal.until(/0\/3 Wave 1 of 2: 1 under way \(Lobby AP\)/);
    await sent(sim, 1);
    terminal.child.stdin.write('\x03');
    const { code, stdout } = await terminal.done;
    const [, id] = /rollout resume (\w+)/.exec(stdout);
    expect(code).toBe(130);
    await until({ state: 'interrupted', counts: { underway: 1, untouched: 2 } });
    expect((await home.ok('rollout list --unfinished')).count).toBe(1);

    release(sim);
    const resumed = await home.run(`rollout resume ${id} --confirm`);
    expect(resumed.stderr).toContain('is completed: 3 verified, 0 failed, 0 skipped, 0 untouched.');
    expect([resumed.code, commanded(sim)]).toEqual([0, lobbyAps(1, 2, 3)]);
    expect((await home.run('rollout list')).stdout).toMatch(
      RegExp(`${id} .* completed +2/2 +3 verified`),
    );
    expect((await home.ok('rollout list --unfinished')).count).toBe(0);
    expect((await home.fails(`rollout resume ${id} --confirm`)).code).toBe('conflict');
  });

  it('by a kill shows as interrupted once the lease lapses', async () => {
    const { sim, home, until } = await openFleet(shops(2, HELD), { UNIFI_ROLLOUT_LEASE: '1s' });
    const { child } = home.start(UPGRADE);
    await until({ state: 'running' });
    await sent(sim, 1);
    child.kill('SIGKILL');
    expect((await until({ state: 'interrupted' })).counts).toMatchObject({
      underway: 1,
      untouched: 1,
    });
  });

  it('a process that was only stalled can do no more once another has taken over', async () => {
    const { sim, home, until, resume } = await openFleet(shops(3, HELD), {
      UNIFI_ROLLOUT_LEASE: '1s',
    });
    const stalled = home.start(UPGRADE);
    await sent(sim, 1);
    // With the store's write lock held here, the process cannot be stopped while it holds that.
    inStore(home, (database) =>
      database.transaction(() => stalled.child.kill('SIGSTOP')).immediate(),
    );
    release(sim);
    expect((await resume(await until({ state: 'interrupted' }))).exit).toBe(0);
    stalled.child.kill('SIGCONT');
    expect((await stalled.done).stderr).toContain('Another process took over');
    expect(commanded(sim)).toEqual(lobbyAps(1, 2, 3));
  });

  it('by abort follows what is under way to its end, starts nothing more, and exits 3', async () => {
    const { sim, home, upgrade, resume, until } = await openFleet(shops(3, HELD));
    const running = upgrade();
    const rollout = await until({ counts: { underway: 1 } });
    expect((await failure(resume(rollout))).message).toContain('is still running');
    expect((await home.ok(`rollout abort ${rollout.id} --confirm`)).state).toBe('aborting');
    release(sim);
    expect(await running).toMatchObject({
      state: 'aborted',
      exit: 3,
      counts: { verified: 1, untouched: 2 },
    });
    expect(commanded(sim)).toEqual(lobbyAps(1));
  });
});

describe('two rollouts', () => {
  it('cannot share a site until the first has ended, though they can run side by side', async () => {
    const { sim, upgrade, rotate, apply } = await openFleet(shops(3));
    const at = (name) => ({ all_controllers: undefined, controllers: [name], all_sites: true });
    sim.device('shop-1', 'Lobby AP').upgradeFault = 'not-installed';
    const { id: rollout_id } = await upgrade(at('shop-1'));
    expect(await failure(rotate())).toMatchObject({ code: 'conflict', details: { rollout_id } });
    const beside = await Promise.all([rotate(at('shop-2')), upgrade(at('shop-3'))]);
    expect(beside.map(({ exit }) => exit)).toEqual([0, 0]);
    await apply('abort_rollout', { rollout_id });
    expect((await rotate()).counts.verified).toBe(2);
  });

  it('cannot share one by starting together, or by another way in', async () => {
    const spec = { consoles: shops(1, HELD), accounts: [{ name: 'cloud', consoles: ['shop-1'] }] };
    const { sim, upgrade, rotate } = await openFleet(spec);
    const by = (name) => ({ all_controllers: undefined, controllers: [name], all_sites: true });
    const both = [upgrade(by('shop-1')), upgrade(by('shop-1'))].map((one) =>
      one.catch((error) => error),
    );
    expect((await Promise.race(both)).code).toBe('conflict');
    expect((await failure(rotate(by('cloud')))).code).toBe('conflict');
    release(sim);
    await Promise.all(both);
    expect(commanded(sim)).toEqual(lobbyAps(1));
  });
});

describe('a window', () => {
  const hour = (offset) => String((new Date().getUTCHours() + 24 + offset) % 24).padStart(2, '0');
  const hours = (from, to) => ({ window: `${hour(from)}:00-${hour(to)}:00`, timezone: 'UTC' });

  it('that is shut in its own zone starts nothing, and a resume can move it', async () => {
    const { sim, upgrade, resume, until } = await openFleet(shops(2));
    const stop = new AbortController();
    const running = upgrade({ ...hours(-1, 2), timezone: 'Asia/Tokyo' }, { signal: stop.signal });
    await until({ state: 'running', detail: expect.stringMatching(/waiting for .*Asia\/Tokyo/) });
    stop.abort();
    expect([(await running).state, commanded(sim)]).toEqual(['interrupted', []]);
    expect((await resume(await running, hours(-1, 2))).exit).toBe(0);
  });

  it('that shuts in mid-site lets the step under way finish, and starts no other', async () => {
    const { sim, upgrade, until } = await openFleet(
      shops(1, { outdated: ['Lobby AP', 'Core switch'] }),
    );
    onTestFinished(() => vi.useRealTimers());
    const later = Date.now() + 4 * 3_600_000;
    const stop = new AbortController();
    const input = { ...hours(-1, 2), wait_timeout_seconds: '1d' };
    upon(sim, isUpgrade, () =>
      vi.useFakeTimers({ toFake: ['Date'], now: later, shouldAdvanceTime: true }),
    );
    const running = upgrade(input, { signal: stop.signal });
    await until({ detail: expect.stringContaining('waiting for'), counts: { verified: 1 } });
    stop.abort();
    expect([(await running).counts.untouched, commanded(sim)]).toEqual([1, lobbyAps(1)]);
  });
});

describe("the caller's rights, at each step,", () => {
  async function startWithToken() {
    const fleet = await openFleet(shops(3, { ...HELD, labels: { customer: 'acme' } }));
    const terms = { name: 'ops', role: 'admin', controller_labels: { customer: 'acme' } };
    const { token } = await fleet.apply('create_api_token', terms);
    const { outcome } = openCaller(fleet.home, { env: { UNIFI_TOKEN: token } });
    const running = outcome('fleet_upgrade', { ...EVERYWHERE, confirm: true });
    await sent(fleet.sim, 1);
    const finish = () => (release(fleet.sim), running);
    return { ...fleet, finish };
  }

  it.each([
    ['lowered', 'update_api_token_role', { role: 'operator' }],
    ['revoked', 'revoke_api_token', {}],
  ])('halt it once they are %s, until someone else resumes it', async (_, tool, input) => {
    const { sim, apply, finish, resume } = await startWithToken();
    await apply(tool, { name: 'ops', ...input });
    const { result, exitCode } = await finish();
    expect([result.state, exitCode, commanded(sim)]).toEqual(['halted', 3, lobbyAps(1)]);
    expect((await resume(result)).exit).toBe(0);
  });

  it('skip a site that has left their labels', async () => {
    const { sim, apply, finish } = await startWithToken();
    await apply('label_site', {
      controller: 'shop-2',
      site_id: 'default',
      labels: { customer: 'other' },
    });
    const { result, exitCode } = await finish();
    expect(stepsIn(result, 'skipped')).toMatchObject([{ controller: 'shop-2' }]);
    expect([exitCode, commanded(sim)]).toEqual([3, lobbyAps(1, 3)]);
  });

  it("hide a rollout that reaches another customer's sites", async () => {
    const { home, apply, upgrade } = await openFleet([
      ...shops(1, { labels: { customer: 'acme' } }),
      { name: 'rival', outdated: 1 },
    ]);
    const { id: rollout_id } = await upgrade();
    const terms = { name: 'acme', role: 'admin', controller_labels: { customer: 'acme' } };
    const { call } = openCaller(home, {
      env: { UNIFI_TOKEN: (await apply('create_api_token', terms)).token },
    });
    expect((await call('list_rollouts')).count).toBe(0);
    for (const tool of ['rollout_status', 'resume_rollout', 'abort_rollout', 'undo_rollout']) {
      expect((await failure(call(tool, { rollout_id }))).code).toBe('not_found');
    }
  });
});

describe('over MCP', () => {
  async function start(mcp, tool, input) {
    const { code, plan } = await mcp.fails(tool, { ...input, confirm: true });
    expect(code).toBe('confirmation_required');
    return mcp.ok(tool, { ...input, confirm: true, plan_id: plan.plan_id });
  }

  it('needs the plan id, returns at once, and is interrupted with its server', async () => {
    const { sim, home, until } = await openFleet(shops(3, HELD));
    const first = await connectStdio(home);
    const { id: rollout_id, state } = await start(first, 'fleet_upgrade', EVERYWHERE);
    expect(state).toBe('running');
    await sent(sim, 1);
    await first.client.close();
    await until({ state: 'interrupted' });

    release(sim);
    const second = await connectStdio(home);
    await start(second, 'resume_rollout', { rollout_id });
    await expect
      .poll(() => second.ok('rollout_status', { rollout_id }), { timeout: 60_000 })
      .toMatchObject({ state: 'completed', counts: { verified: 3 } });
    expect(commanded(sim)).toEqual(lobbyAps(1, 2, 3));
  });

  it('names no local file', async () => {
    const mcp = await connectStdio((await openFleet(shops(1))).home);
    const preview = { ...EVERYWHERE, dry_run: true };
    const errors = [
      await mcp.fails('fleet_upgrade', { ...preview, backup: 'backups' }),
      await mcp.fails('fleet_rotate_wifi', {
        ...preview,
        ssid: 'Staff',
        generate: true,
        out: 'a.csv',
      }),
    ];
    expect(errors.map(({ code }) => code)).toEqual(['local_only', 'local_only']);
  });
});
