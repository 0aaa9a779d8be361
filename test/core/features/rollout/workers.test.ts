// With Redis, a rollout is the workers' to run, and outlives whoever started it.
// @module-tag stress
import { afterEach, beforeAll, expect, it } from 'vitest';
import { connectStdio } from '../../../support/mcp.ts';
import { describeWithServers, startServers } from '../../../support/servers.ts';
import {
  commanded,
  EVERYWHERE,
  HELD,
  openFleet,
  PASSPHRASE,
  passphrasesOf,
  release,
  shops,
  UPGRADE,
} from './support.ts';

const SITES = 6;

describeWithServers('a rollout on Redis and PostgreSQL', () => {
  let fleet;
  const workers = [];
  function startWorker() {
    workers.push(fleet.home.start('worker'));
    return workers.at(-1);
  }

  /** Offers every access point a new version, whose upgrade lasts until `release`. */
  function offer(upgradeTo) {
    for (const console of fleet.sim.fleet.consoles) {
      Object.assign(console, HELD);
      Object.assign(fleet.sim.device(console.name, 'Lobby AP'), { upgradeTo, upgradeCommands: 0 });
    }
  }
  const canarySent = () =>
    expect.poll(() => commanded(fleet.sim), { timeout: 60_000 }).toHaveLength(1);

  beforeAll(async () => {
    const { env } = await startServers();
    fleet = await openFleet(shops(SITES), { ...env, UNIFI_ROLLOUT_LEASE: '3s' });
  });
  afterEach(() =>
    Promise.all(workers.splice(0).map(({ child, done }) => (child.kill('SIGKILL'), done))),
  );

  it('waits for a worker, and goes on without the command that started it', async () => {
    const { sim, home, until } = fleet;
    offer('7.0.0.1');
    const command = home.start(UPGRADE);
    await command.until(/waits for a worker/);
    command.child.kill('SIGINT');
    expect(await command.done).toMatchObject({
      code: 130,
      stderr: expect.stringContaining('is queued'),
    });
    expect(commanded(sim)).toEqual([]);

    release(sim);
    startWorker();
    startWorker();
    await until({ state: 'completed', counts: { verified: SITES } });
    expect(commanded(sim)).toHaveLength(SITES);
  });

  it.each([
    ['SIGKILL', '7.0.0.2'],
    ['SIGTERM', '7.0.0.3'],
  ])(
    'passes to another worker after a %s, and the command sees it end',
    async (signal, version) => {
      const { sim, home } = fleet;
      offer(version);
      const first = startWorker();
      const command = home.json(UPGRADE);
      await canarySent();
      first.child.kill(signal);
      await first.done;
      release(sim);
      startWorker();
      expect(await command).toMatchObject({ code: 0, body: { counts: { verified: SITES } } });
      expect(commanded(sim)).toHaveLength(SITES);
      expect((await home.ok('audit verify')).ok).toBe(true);
    },
  );

  it('halts when the token that started it is revoked', async () => {
    const { sim, home, apply } = fleet;
    offer('7.0.0.4');
    const { token } = await apply('create_api_token', { name: 'ops', role: 'admin' });
    startWorker();
    const command = home.json(UPGRADE, { env: { UNIFI_TOKEN: token } });
    await canarySent();
    await apply('revoke_api_token', { name: 'ops' });
    release(sim);
    const { code, body } = await command;
    expect([code, body.state, body.run_as, commanded(sim).length]).toEqual([3, 'halted', 'ops', 1]);
    await apply('abort_rollout', { rollout_id: body.id });
  });

  it('is started over MCP by a server that has since gone', async () => {
    const { sim, home, until } = fleet;
    const mcp = await connectStdio(home);
    const input = { ...EVERYWHERE, ssid: 'Staff', passphrase: PASSPHRASE };
    const { plan_id } = await mcp.ok('fleet_rotate_wifi', { ...input, dry_run: true });
    const { id, state } = await mcp.ok('fleet_rotate_wifi', { ...input, confirm: true, plan_id });
    await mcp.client.close();
    expect(state).toBe('queued');
    startWorker();
    await until({ id, state: 'completed' });
    expect(passphrasesOf(sim)).toEqual(Array(SITES).fill(PASSPHRASE));
  });
});
