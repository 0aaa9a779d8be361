// What a health check and an inventory sync cost a worker, PostgreSQL and Redis, and from that what
// 50,000 controllers need at the default intervals. One worker is given more than it can do, and more
// controllers than it keeps connections to, so each job pays for a TLS handshake, as in a large
// fleet. Each controller has one site, 20 devices and 50 clients. Linux only: it reads /proc.
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { sizedFleet } from '../dist/simulator.js';
import { startCluster, waitFor } from './scale-out/cluster.js';
import { jobsStarted, requireNoTrouble } from './support/jobs.js';
import { cpuMs, peakMegabytes } from './support/processes.js';

const SIZE = { controllers: 2000, latency: 50, devices: 20, clients: 50 };
const FLEET = 50_000;
const WINDOW_MS = 30_000;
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
    return measures;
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
  await sleep(WINDOW_MS);
  const after = await reading();
  const megabytes = peakMegabytes(worker.pid);
  await worker.kill();
  requireNoTrouble(worker.log.slice(logged));

  const jobs = after.jobs - before.jobs;
  const cost = (name, total) => ({
    name: `${name} for one ${title}`,
    value: total / jobs,
    unit: ' ms',
    detail: `${((total / jobs / 1000) * (FLEET / usual)).toFixed(2)} cores for 50,000 every ${usual} s`,
  });
  return [
    { name: `One worker's ${title}s`, value: jobs / (WINDOW_MS / 1000), unit: ' a second' },
    ...Object.keys(parts).map((name, index) =>
      cost(`CPU of ${name}`, after.cpu[index] - before.cpu[index]),
    ),
    { name: `Worker's peak memory during ${title}s`, value: megabytes, unit: ' MB' },
  ];
}
