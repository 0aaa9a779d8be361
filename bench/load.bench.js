// Two workers keep 10,000 controllers checked for one whole interval, on PostgreSQL and Redis, while
// an operator makes a change every ten seconds. It shows whether lag is steady, how long the locks
// that writers share are held, and what 50,000 need. Each controller has one site, 20 devices and
// 50 clients. LOAD_CONTROLLERS sets the size, and LOAD_SECONDS the health interval. Linux only.
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { sizedFleet } from '../dist/simulator.js';
import { secondsUntil, startCluster } from './scale-out/cluster.js';
import { median } from './support/harness.js';
import { jobsStarted, requireNoTrouble } from './support/jobs.js';
import { cpuMs, peakMegabytes } from './support/processes.js';

const CONTROLLERS = Number(process.env.LOAD_CONTROLLERS ?? 10_000);
const SECONDS = Number(process.env.LOAD_SECONDS ?? 240);
/** The default intervals are 60 s and 900 s. Keeping their ratio keeps the mix of jobs. */
const SYNC_SECONDS = SECONDS * 15;
const CHECKS_A_SECOND_AT_50_000 = 50_000 / 60;
const READINGS_BETWEEN_CHANGES = 10;

export default async function () {
  const fleet = sizedFleet({ controllers: CONTROLLERS, latency: 50, devices: 20, clients: 50 });
  const cluster = await startCluster(fleet, {
    UNIFI_FLEET_WORKER_CONCURRENCY: 50,
    UNIFI_FLEET_WORKER_HEALTH_SECONDS: SECONDS,
    UNIFI_FLEET_WORKER_SYNC_SECONDS: SYNC_SECONDS,
  });
  // Probes each controller, so that the run is of a fleet that is already known.
  await cluster.unifi(['fleet', 'health', '--json', '--deadline', '9m']);
  await cluster.query('analyze');
  const replica = await cluster.startReplica();
  await change(cluster, replica, 'start');
  const startedAt = Date.now();
  const workers = await Promise.all([cluster.startWorker(), cluster.startWorker()]);

  const parts = { workers, PostgreSQL: [cluster.postgres], Redis: [cluster.redis] };
  const before = await usage(cluster, parts);
  const [locks, lags] = await Promise.all([sampleLocks(cluster), sampleLag(cluster, replica)]);
  const after = await usage(cluster, parts);
  for (const { log } of workers) requireNoTrouble(log);
  // The checks that fell due at the very end are still under way.
  const countChecked = () => cluster.count('unifi.site_health where checked_at >= $1', startedAt);
  await secondsUntil(async () => (await countChecked()) === CONTROLLERS, 5, 500);
  const checked = await countChecked();

  const checks = after.checks - before.checks;
  const perSecond = checks / ((after.at - before.at) / 1000);
  const third = Math.ceil(lags.length / 3);
  const [early, late] = [median(lags.slice(0, third)), median(lags.slice(-third))];
  const share = (name, value, more) => ({ name, value: value * 100, unit: '%', ...more });
  return [
    share(
      `Of ${CONTROLLERS.toLocaleString('en-US')} controllers, checked in ${SECONDS} s`,
      checked / CONTROLLERS,
      {
        atLeast: 99,
        detail: `${perSecond.toFixed(0)} checks a second, and a sync for every 15`,
      },
    ),
    {
      name: 'Growth of lag from the first third to the last',
      value: late - early,
      unit: ' s',
      atMost: 1,
      detail: `medians ${early.toFixed(2)} s and ${late.toFixed(2)} s, highest ${Math.max(...lags).toFixed(2)} s`,
    },
    share('Time for which a lock that writers share is held', locks.held, { atMost: 10 }),
    share('Time for which any writer waits for a lock', locks.waiting),
    share('Time for which any writer is in a transaction', locks.writing),
    ...Object.keys(parts).map((name) => {
      const each = (after.cpu[name] - before.cpu[name]) / checks;
      const cores = (each * CHECKS_A_SECOND_AT_50_000) / 1000;
      const detail = `${cores.toFixed(2)} cores for 50,000 at the default intervals`;
      return {
        name: `CPU of ${name} for one check, with its share of syncs`,
        value: each,
        unit: ' ms',
        detail,
      };
    }),
    {
      name: "A worker's peak memory",
      value: Math.max(...workers.map(({ pid }) => peakMegabytes(pid))),
      unit: ' MB',
    },
  ];
}

async function usage(cluster, parts) {
  const redis = new Redis(cluster.redis.url);
  const checks = await jobsStarted(redis, 'health', cluster.simulator.controllers);
  redis.disconnect();
  const total = (processes) => processes.reduce((sum, { pid }) => sum + cpuMs(pid), 0);
  const cpu = Object.entries(parts).map(([name, processes]) => [name, total(processes)]);
  return { at: Date.now(), checks, cpu: Object.fromEntries(cpu) };
}

/** It takes the audit chain's lock and edits the registry, so every process reloads. */
function change({ simulator }, replica, value) {
  const [{ name: controller }] = simulator.controllers;
  const labels = { reading: String(value) };
  return replica.ok('label_site', { controller, site_id: 'default', labels, confirm: true });
}

/** The lag of the slowest queue, about once a second. */
async function sampleLag(cluster, replica) {
  const lags = [];
  for (const end = Date.now() + SECONDS * 1000; Date.now() < end; await sleep(1000)) {
    const { queues } = await replica.ok('get_worker_status');
    lags.push(Math.max(...queues.map((queue) => queue.lag_seconds)));
    if (lags.length % READINGS_BETWEEN_CHANGES === 0) await change(cluster, replica, lags.length);
  }
  return lags;
}

/**
 * Sampled inside the server, since this process is busy serving the simulator. Writers share three
 * locks: the audit chain's, the exclusive one, and the registry's counter in `properties`.
 */
async function sampleLocks({ query }) {
  await query(`
    create function sample_locks(out held bool, out waiting bool, out writing bool)
    returns setof record language plpgsql as $$ begin
      while clock_timestamp() < now() + interval '${SECONDS} seconds' loop
        return query select
          bool_or(granted and (locktype = 'advisory'
            or (relation = 'unifi.controllers'::regclass and mode = 'ExclusiveLock')
            or (relation = 'unifi.properties'::regclass and mode = 'RowExclusiveLock')) is true),
          bool_or(not granted),
          bool_or(locktype = 'transactionid')
        from pg_locks;
        perform pg_sleep(0.01 + random() * 0.02);
      end loop;
    end $$`);
  const shares = ['held', 'waiting', 'writing'].map((name) => `avg(${name}::int)::float8 ${name}`);
  return (await query(`select ${shares.join()} from sample_locks()`)).rows[0];
}
