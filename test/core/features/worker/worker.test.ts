// @module-tag stress
import { expect, it } from 'vitest';
import { Home, startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { byName } from '../monitoring/support.ts';

const QUICK = {
  UNIFI_FLEET_WORKER_HEALTH_SECONDS: '5',
  UNIFI_FLEET_WORKER_LEASE_SECONDS: '6',
  UNIFI_FLEET_REGISTRY_REFRESH_SECONDS: '200ms',
  UNIFI_MAX_RETRIES: '0',
};
const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 100 });

it('serves readers, follows the registry, runs alone and stops cleanly', async () => {
  const { sim, home } = await startFleet(
    {
      consoles: [
        { name: 'office' },
        { name: 'depot', offline: 1 },
        { name: 'stuck', faults: { hang: true } },
      ],
    },
    { UNIFI_FLEET_WORKER_HEALTH_SECONDS: '1h', UNIFI_FLEET_REGISTRY_REFRESH_SECONDS: '200ms' },
  );
  const { call } = openCaller(home);
  const office = async (more = {}) =>
    (await call('fleet_health', { controller: 'office', ...more })).data[0];
  await home.ok('controller remove depot --confirm');

  const worker = home.start('worker');
  await worker.until('Watching 2 controllers');
  await eventually(async () => (await office()).health).toBe('ok');
  const devices = () => call('fleet_inventory', { controller: 'office', cached: true });
  await eventually(async () => (await devices()).count).toBe(4);

  sim.device('office', 'Lobby AP').state = 'OFFLINE';
  expect((await office()).health).toBe('ok');
  expect((await office({ fresh: true })).health).toBe('degraded');

  await home.import([sim.controller('depot')]);
  await worker.until(/"level":"warn".*depot\/Default is degraded: 1 of 4 devices offline/);

  const second = await home.run('worker');
  expect(second.code).toBe(1);
  expect(second.stderr).toContain(
    `Another worker is running on this store: process ${worker.child.pid}`,
  );

  worker.child.kill('SIGTERM');
  expect(await worker.done).toMatchObject({
    code: 0,
    stdout: '',
    stderr: expect.stringMatching(/"Stopped\."}\n$/),
  });
  sim.device('office', 'Lobby AP').state = 'ONLINE';
  expect((await office()).health).toBe('ok');
});

it('checks again and again, and once killed is neither trusted nor in the way', async () => {
  const { sim, home } = await startFleet({ consoles: [{ name: 'office' }] }, QUICK);
  const { call } = openCaller(home);
  const health = async () => byName(await call('fleet_health')).office.health;
  const worker = home.start('worker');
  await worker.until('Watching 1 controller.');
  await eventually(health).toBe('ok');
  sim.device('office', 'Lobby AP').state = 'OFFLINE';
  await worker.until('is degraded');

  worker.child.kill('SIGKILL');
  await worker.done;
  sim.device('office', 'Lobby AP').state = 'ONLINE';
  const successor = home.start('worker');
  await successor.until('is ok');

  successor.child.kill('SIGKILL');
  await successor.done;
  sim.device('office', 'Gateway').state = 'OFFLINE';
  await eventually(health).toBe('down');
});

it('refuses to start with an interval below the minimum', async () => {
  const { code, stderr } = await new Home({ UNIFI_FLEET_WORKER_HEALTH_SECONDS: '1' }).run('worker');
  expect(code).toBe(2);
  expect(stderr).toContain('UNIFI_FLEET_WORKER_HEALTH_SECONDS: expected at least 5 seconds');
});
