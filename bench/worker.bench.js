// What a health check and an inventory sync cost a worker, PostgreSQL and Redis, and from that what
// 50,000 controllers need at the default intervals. One worker is given more than it can do, and more
// controllers than it keeps connections to, so each job pays for a TLS handshake, as in a large
// fleet. Each controller has one site, 20 devices and 50 clients. Linux only: it reads /proc.
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { sizedFleet } from '../dist/simulator.js';
import { startCluster, waitFor } from './scale-out/cluster.js';
import { median } from './support/harness.js';

const SIZE = { controllers: 2000, latency: 50, devices: 20, clients: 50 };
const FLEET = 50_000;
const WINDOW_MS = 30_000;
const MS_PER_TICK = 10;
const KINDS = {
  health: { title: 'check', shortest: 5, usual: 60 },
  sync: { title: 'sync', shortest: 30, usual: 900 },
};

export default async function () {
  const cluster = await startCluster(sizedFleet(SIZE), { UNIFI_FLEET_WORKER_CONCURRENCY: 100 });
  const redis = new Redis(cluster.redis.url);
  try {
    // Probes each controller and stores its first snapshots.
    await cluster.unifi(['fleet', 'health', '--json', '--deadline', '9m']);
    const measures = [];
    for (const kind of Object.keys(KINDS)) measures.push(...(await measure(kind, cluster, redis)));
    return [...measures, ...(await measureRegistry(cluster))];
  } finally {
    redis.disconnect();
  }
}

async function measure(kind, cluster, redis) {
  const { title, shortest, usual } = KINDS[kind];
  await redis.flushall();
  // BullMQ gives out no job of a queue that is marked as paused.
  const other = Object.keys(KINDS).find((name) => name !== kind);
  await redis.hset(`unifi:worker:v1:${other}:meta`, 'paused', 1);
  const worker = await cluster.startWorker({
    [`UNIFI_FLEET_WORKER_${kind.toUpperCase()}_SECONDS`]: shortest,
  });
  const parts = { worker, PostgreSQL: cluster.postgres, Redis: cluster.redis };
  const reading = async () => ({
    jobs: await jobsStarted(redis, kind, cluster.simulator.controllers),
    cpu: Object.values(parts).map(({ pid }) => cpuMs(pid)),
  });

  await waitFor('a first round', async () => (await reading()).jobs >= SIZE.controllers, 600);
  const [before, logged] = [await reading(), worker.log.length];
  const locked = await lockedShare(cluster);
  const after = await reading();
  const megabytes = peakMegabytes(worker.pid);
  await worker.kill();
  const trouble = /^.*(failed|could not|gave up|paused|is down).*$/im.exec(
    worker.log.slice(logged),
  );
  if (trouble) throw new Error(`The worker said: ${trouble[0]}`);

  const jobs = after.jobs - before.jobs;
  const cost = (name, total, whole) => ({
    name: `${name} for one ${title}`,
    value: total / jobs,
    unit: ' ms',
    detail: `${((total / jobs / 1000) * (FLEET / usual)).toFixed(2)} ${whole} for 50,000 every ${usual} s`,
  });
  return [
    { name: `One worker's ${title}s`, value: jobs / (WINDOW_MS / 1000), unit: ' a second' },
    ...Object.keys(parts).map((name, index) =>
      cost(`CPU of ${name}`, after.cpu[index] - before.cpu[index], 'cores'),
    ),
    cost('Write lock', locked * WINDOW_MS, 'of the time'),
    { name: `Worker's peak memory during ${title}s`, value: megabytes, unit: ' MB' },
  ];
}

/** Copies of the stored rows stand for the rest of the fleet. Nothing asks them. */
async function measureRegistry({ query, startReplica, simulator }) {
  const suffixed = {
    controllers: ['id', 'name'],
    consoles: ['controller_id'],
    sites: ['controller_id'],
  };
  for (const [table, columns] of Object.entries(suffixed)) {
    const changes = columns.map((column) => `'${column}', ${column} || '-' || copy`);
    await query(
      `insert into unifi.${table}
       select (jsonb_populate_record(original, jsonb_build_object(${changes.join()}))).*
       from unifi.${table} original, generate_series(2, ${FLEET / SIZE.controllers}) copy`,
    );
  }
  const replica = await startReplica();
  const controller = simulator.controllers[0].name;
  const read = async () => {
    const started = performance.now();
    await replica.ok('list_networks', { controller });
    return performance.now() - started;
  };
  await read();
  const [first, next] = [[], []];
  for (let change = 0; change < 5; change++) {
    await query(`update unifi.properties set value = '${change}' where name = 'registry_revision'`);
    first.push(await read());
    next.push(await read());
  }
  return [
    {
      name: 'First call after a change to a registry of 50,000',
      value: median(first),
      unit: ' ms',
      detail: `the next takes ${median(next).toFixed(0)} ms`,
    },
    {
      name: 'Peak memory of a replica that holds it',
      value: peakMegabytes(replica.pid),
      unit: ' MB',
    },
  ];
}

/** BullMQ counts in `ats` the times that a job has been started. */
async function jobsStarted(redis, kind, controllers) {
  const asks = controllers.map(({ name }) => [
    'hget',
    `unifi:worker:v1:${kind}:controller-${name}`,
    'ats',
  ]);
  return (await redis.pipeline(asks).exec()).reduce((sum, [, count]) => sum + Number(count), 0);
}

/** The share of one window in which the store's write lock is held, by sampling. */
async function lockedShare({ count }) {
  const samples = [];
  for (const end = Date.now() + WINDOW_MS; Date.now() < end; await sleep(50)) {
    samples.push(await count("pg_locks where locktype = 'advisory' and granted"));
  }
  return samples.filter(Boolean).length / samples.length;
}

/** Of a process and its children, alive or ended. */
function cpuMs(pid) {
  try {
    return cpuMsOfTree(pid);
  } catch (error) {
    // A child has ended since it was listed, and its time has moved to its parent.
    if (['ENOENT', 'ESRCH'].includes(error.code) && existsSync(`/proc/${pid}`)) return cpuMs(pid);
    throw error;
  }
}

function cpuMsOfTree(pid) {
  const read = (file) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
  const ticks = read('stat').split(') ').at(-1).split(' ').slice(11, 15).map(Number);
  const children = read(`task/${pid}/children`).split(' ').filter(Boolean);
  const times = [...ticks.map((tick) => tick * MS_PER_TICK), ...children.map(cpuMsOfTree)];
  return times.reduce((sum, time) => sum + time);
}

function peakMegabytes(pid) {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}
