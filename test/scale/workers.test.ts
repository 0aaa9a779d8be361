// @module-tag stress
import { afterEach, expect, it } from 'vitest';
import { rowsOf } from '../core/features/monitoring/support.ts';
import { openCaller } from '../support/in-process.ts';
import { serveHttp } from '../support/mcp.ts';
import { describeWithServers } from '../support/servers.ts';
import { eventually, scaledFleet, withRedis } from './support.ts';

const QUICK = {
  UNIFI_FLEET_WORKER_HEALTH_SECONDS: '5',
  UNIFI_FLEET_WORKER_LEASE_SECONDS: '3',
  UNIFI_MAX_RETRIES: '0',
};
const started = [];
afterEach(() => Promise.all(started.splice(0).map(kill)));

function startWorker(home, env = {}) {
  started.push(home.start('worker', { env }));
  return started.at(-1);
}
const kill = ({ child, done }) => (child.kill('SIGKILL'), done);
const jobsIn = ({ waiting, active, scheduled }) => waiting + active + scheduled;

describeWithServers('workers on Redis', () => {
  it('share one job for each controller, hear of changes, and stop cleanly', async () => {
    const consoles = ['a', 'b', '123'].map((name) => ({ name }));
    const slow = {
      UNIFI_FLEET_WORKER_HEALTH_SECONDS: '1h',
      UNIFI_FLEET_REGISTRY_REFRESH_SECONDS: '1h',
    };
    const { sim, home } = await scaledFleet({ consoles }, slow);
    const { call, runtime } = openCaller(home);
    await call('remove_controller', { name: 'b', confirm: true });
    const workers = [startWorker(home), startWorker(home)];
    await Promise.all(workers.map((worker) => worker.until('Watching 2 controllers')));

    await home.import([sim.controller('b')]);
    await Promise.all(workers.map((worker) => worker.until('Watching 3 controllers')));
    await eventually(async () => (await call('fleet_health')).counts.ok).toBe(3);
    await eventually(async () => (await call('fleet_inventory')).count).toBe(12);
    expect((await rowsOf(runtime, 'wan_days')).map(({ checks }) => checks)).toEqual([1, 1, 1]);

    const status = await home.ok('worker status');
    expect(status).toMatchObject({ count: 2, redis: 'up' });
    expect(status.queues.map(jobsIn)).toEqual([3, 3, 3]);
    const alone = await home.run('worker', { env: { UNIFI_REDIS_URL: '' } });
    expect(alone.stderr).toContain('A worker with Redis is running');

    for (const { child } of workers) child.kill('SIGTERM');
    for (const { done } of workers) {
      expect(await done).toMatchObject({
        code: 0,
        stderr: expect.not.stringMatching(/warn|error/),
      });
    }
    expect((await home.run('worker status')).stdout).toMatch(
      /No worker.*\nQueue health: 0 running/,
    );
  });

  it("run a job once at a time, and move a killed worker's job with its failure count", async () => {
    const patient = {
      ...QUICK,
      UNIFI_FLEET_FANOUT_TIMEOUT_SECONDS: '5m',
      UNIFI_REQUEST_TIMEOUT: '5m',
    };
    const env = { ...patient, UNIFI_FLEET_WORKER_DOWN_AFTER: '2' };
    const { sim, home, redis } = await scaledFleet({ consoles: [{ name: 'office' }] }, env);
    const { call, runtime } = openCaller(home, {
      env: { UNIFI_FLEET_WORKER_HEALTH_SECONDS: '1h' },
    });
    // A long shelf life, so that the count is not forgotten however slowly this runs.
    await call('fleet_health');
    const snapshot = async () => (await rowsOf(runtime, 'site_health'))[0];
    const job = (field) =>
      withRedis(redis, (client) => client.hget('unifi:worker:v1:health:controller-office', field));
    const { faults } = sim.console('office');

    faults.status = 401;
    const first = startWorker(home);
    await eventually(async () => (await snapshot()).failures).toBe(1);
    Object.assign(faults, { status: undefined, hang: true });
    await eventually(() => job('ats')).toBe('2');

    const second = startWorker(home);
    await second.until('Watching 1');
    const lag = async () => Date.now() - JSON.parse(await job('data')).due;
    await eventually(lag).toBeGreaterThan(6000);
    expect(await job('ats')).toBe('2');

    Object.assign(faults, { status: 401, hang: false });
    await kill(first);
    await second.until('office/Default is down');
    expect(await job('ats')).toBe('3');
  });

  it('give up a job whose lock expired while they were frozen', async () => {
    const patient = { UNIFI_FLEET_FANOUT_TIMEOUT_SECONDS: '5m', UNIFI_REQUEST_TIMEOUT: '5m' };
    const env = { ...QUICK, ...patient, UNIFI_FLEET_REGISTRY_REFRESH_SECONDS: '1h' };
    const { sim, home, redis } = await scaledFleet({ consoles: [{ name: 'office' }] }, env);
    const lock = 'unifi:worker:v1:health:controller-office:lock';
    const locked = () => withRedis(redis, (client) => client.exists(lock));
    // It hangs to the end, so that the job cannot finish before the worker misses its lock.
    sim.console('office').faults.hang = true;
    const worker = startWorker(home);
    await worker.until('Watching 1');
    await eventually(locked).toBe(1);

    worker.child.kill('SIGSTOP');
    await eventually(locked).toBe(0);
    worker.child.kill('SIGCONT');
    await worker.until('Gave up the health job of office');
  });

  it('pause while Redis is down, and resume when it comes back empty', async () => {
    const { sim, home, redis } = await scaledFleet({ consoles: [{ name: 'office' }] }, QUICK);
    const { call } = openCaller(home);
    const [early, leaving] = [startWorker(home), startWorker(home)];
    await eventually(async () => (await call('fleet_health', { cached: true })).counts.ok).toBe(1);
    await leaving.until('Watching 1');

    await redis.stop();
    await early.until('Paused until Redis is back');
    await leaving.until('Paused until Redis is back');
    expect(await home.json('worker status')).toMatchObject({
      code: 3,
      body: { count: 0, redis: 'down' },
    });
    leaving.child.kill('SIGTERM');
    expect((await leaving.done).code).toBe(0);
    const late = startWorker(home);
    await late.until('Started');

    sim.device('office', 'Lobby AP').state = 'OFFLINE';
    await redis.start();
    await eventually(
      async () => (await call('fleet_health', { cached: true })).counts.degraded,
    ).toBe(1);
    await eventually(async () => (await call('get_worker_status')).count).toBe(2);
    await early.until('Resumed');
  });

  it('carry on after PostgreSQL comes back, and show their lag once all are gone', async () => {
    const { sim, home, postgres } = await scaledFleet({ consoles: [{ name: 'office' }] }, QUICK);
    const worker = startWorker(home);
    await worker.until('Watching 1');
    await postgres.stop();
    await worker.until('Could not record a heartbeat');
    sim.device('office', 'Lobby AP').state = 'OFFLINE';
    await postgres.start();
    await worker.until('is degraded');
    await kill(worker);
    expect((await worker.done).stderr).not.toContain('Could not look for rollouts');

    const env = { MCP_AUTH_TOKEN: 'scraper', UNIFI_METRICS_ENABLED: 'true' };
    const { url } = await serveHttp(home, { env });
    const headers = { authorization: 'Bearer scraper' };
    const scrape = async () => (await fetch(new URL('/metrics', url), { headers })).text();
    await eventually(scrape).toMatch(/^unifi_workers 0$/m);
    expect(await scrape()).toMatch(/^unifi_queue_jobs\{queue="sync",state="scheduled"\} [01]$/m);
    await eventually(scrape).toMatch(/^unifi_queue_lag_seconds\{queue="health"\} (0\.|[1-9])/m);
  });
});
