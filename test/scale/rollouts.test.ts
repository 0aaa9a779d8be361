// @module-tag stress
import { expect, it } from 'vitest';
import { openCaller } from '../support/in-process.ts';
import { describeWithServers } from '../support/servers.ts';
import { eventually, scaledFleet } from './support.ts';

const consoles = ['a', 'b', 'c'].map((name) => ({ name, outdated: ['Lobby AP'], restartMs: 10 }));
const QUICK = {
  UNIFI_WAIT_INTERVAL: '0.02',
  UNIFI_ROLLOUT_SETTLE: '0.3',
  UNIFI_ROLLOUT_LEASE: '3',
};

describeWithServers('a rollout on Redis workers', () => {
  it.each(['SIGKILL', 'SIGTERM'])(
    'moves to another worker after %s in mid-write, which sends nothing twice',
    async (signal) => {
      const { sim, home } = await scaledFleet({ consoles }, QUICK);
      const { call } = openCaller(home, { caller: { channel: 'stdio' } });
      const upgrade = (more) =>
        call('fleet_upgrade', { all_controllers: true, soak_seconds: 0, ...more });
      const { plan_id } = await upgrade({ dry_run: true });
      expect((await upgrade({ plan_id, confirm: true })).state).toBe('queued');

      const first = home.start('worker');
      const upgrades = () => sim.requests.filter(({ body }) => body?.cmd === 'upgrade');
      sim.transform(
        () => void (upgrades().length > 0 && !first.child.killed && first.child.kill(signal)),
      );
      await first.done;
      expect(upgrades()).toHaveLength(1);

      const second = home.start('worker');
      await eventually(() => call('rollout_status')).toMatchObject({
        state: 'completed',
        counts: { verified: 3 },
      });
      expect(
        upgrades()
          .map(({ target }) => target)
          .sort(),
      ).toEqual(['a', 'b', 'c']);
      expect((await call('verify_audit_chain')).ok).toBe(true);
      second.child.kill('SIGTERM');
      expect((await second.done).code).toBe(0);
    },
  );

  it('goes on by itself after PostgreSQL stops in mid-write, and sends nothing twice', async () => {
    const { sim, home, postgres } = await scaledFleet({ consoles }, QUICK);
    const { call } = openCaller(home, { caller: { channel: 'stdio' } });
    const input = { all_controllers: true, soak_seconds: 0 };
    const { plan_id } = await call('fleet_upgrade', { ...input, dry_run: true });
    await call('fleet_upgrade', { ...input, plan_id, confirm: true });

    const upgrades = () => sim.requests.filter(({ body }) => body?.cmd === 'upgrade');
    let stopped;
    sim.transform(() => void (upgrades().length > 0 && (stopped ??= postgres.stop())));
    const worker = home.start('worker');
    await worker.until(/Rollout \w+ stopped/);
    await stopped;
    await postgres.start();

    await worker.until(/Rollout \w+ is completed/);
    expect((await call('rollout_status')).counts.verified).toBe(3);
    expect(
      upgrades()
        .map(({ target }) => target)
        .sort(),
    ).toEqual(['a', 'b', 'c']);
    expect((await call('verify_audit_chain')).ok).toBe(true);
  });
});
