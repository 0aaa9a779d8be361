// Each fault is injected under load, and leaves the cluster whole for the next.
import { createHmac } from 'node:crypto';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { inLanes, secondsUntil, waitFor, WEBHOOK_SECRET } from './cluster.js';

const CALLS = 240;
const LANES = 6;
const seconds = (value) => (value === Infinity ? 'Never' : `${value.toFixed(1)} s`);
const failures = (answers) => answers.filter(({ error }) => error);

async function timed(work) {
  const started = performance.now();
  return { ...(await work()), seconds: (performance.now() - started) / 1000 };
}

/** Seconds until every controller has been checked again. */
function untilAllChecked({ count }) {
  const now = Date.now();
  const unchecked = () => count('unifi.site_health where checked_at < $1', now).catch(() => NaN);
  return secondsUntil(async () => (await unchecked()) === 0, 180);
}

/** Makes CALLS calls, and stops the server a quarter of the way through. */
async function loadThroughStop(server, call) {
  let stopped;
  const answers = await inLanes(LANES, CALLS, (index) => {
    if (index === CALLS / 4) stopped = server.stop();
    return timed(() => call(index));
  });
  await stopped;
  const failed = failures(answers);
  for (const { error, message } of failed.slice(0, 3)) console.error(`${error}: ${message}`);
  const slowest = Math.max(...answers.map((answer) => answer.seconds));
  return {
    target: '0',
    found: `${failed.length} of ${CALLS} (slowest ${seconds(slowest)})`,
    met: failed.length === 0,
  };
}

const read = ({ replicas, names }, index, token) =>
  replicas[index % replicas.length].call(
    'list_devices',
    { controller: names[index % names.length] },
    token,
  );

export async function workerKilled(cluster) {
  const { simulator, workers, names, intervalSeconds, leaseSeconds } = cluster;
  await untilAllChecked(cluster);
  const connection = new Redis(cluster.redis.url);
  const queue = new Queue('health', { connection, prefix: 'unifi:worker:v1' });
  // Slow replies leave both workers holding jobs, which move only when a lock expires.
  const slowBy = (latencyMs) => {
    for (const name of names) simulator.console(name).faults.latencyMs = latencyMs;
  };
  try {
    const { latencyMs } = simulator.console(names[0]).faults;
    slowBy(2500);
    await waitFor('jobs to be under way', async () => (await queue.getActiveCount()) >= 10, 30);
    await workers[0].kill();
    slowBy(latencyMs);
    const took = await untilAllChecked(cluster);
    const moved = (await queue.getJobs()).filter((job) => job.stalledCounter > 0).length;
    workers[0] = await cluster.startWorker();
    return [
      {
        name: "A killed worker's controllers checked again",
        target: `Within ${leaseSeconds} + ${intervalSeconds} s`,
        found: `${seconds(took)} (it held ${moved} jobs)`,
        met: took <= leaseSeconds + intervalSeconds && moved > 0,
      },
    ];
  } finally {
    await queue.close();
    connection.disconnect();
  }
}

export async function redisStops(cluster) {
  const { redis, writes } = cluster;
  const calls = await loadThroughStop(redis, (index) =>
    index % 7 === 0 ? writes.send() : read(cluster, index),
  );
  await redis.start();
  const took = await untilAllChecked(cluster);
  return [
    { name: 'Redis stops: reads and writes that fail or hang', ...calls },
    {
      name: 'Redis returns empty: every controller checked',
      target: 'With no restart',
      found: seconds(took),
      met: took < Infinity,
    },
  ];
}

export async function postgresStops(cluster) {
  const { simulator, postgres, replicas, writes } = cluster;
  const desk = { name: 'outage-desk', role: 'viewer', confirm: true };
  const { token } = await replicas[0].ok('create_api_token', desk);
  const onEach = (call) => Promise.all(replicas.map((_, index) => call(index)));
  const tryWrites = () => onEach(() => writes.send());
  const tryToken = () => onEach((index) => read(cluster, index, token));
  const putCount = () => simulator.requestsTo({ method: 'PUT' }).length;

  const putsBefore = putCount();
  const reads = await loadThroughStop(postgres, (index) => read(cluster, index));
  const refused = [
    ...(await tryWrites()).filter(({ error }) => error === 'audit_unavailable'),
    ...(await tryToken()).filter(({ error }) => error === 503),
  ].length;
  const sent = putCount() - putsBefore;

  await postgres.start();
  const checking = untilAllChecked(cluster);
  const serving = await secondsUntil(async () => failures(await tryToken()).length === 0);
  const writing = failures(await tryWrites()).length === 0;
  const checked = await checking;
  return [
    { name: 'PostgreSQL stops: reads that fail or hang', ...reads },
    {
      name: 'PostgreSQL stops: writes and issued tokens',
      target: 'Refused',
      found: `${refused} of ${2 * replicas.length} refused, ${sent} sent`,
      met: refused === 2 * replicas.length && sent === 0,
    },
    {
      name: 'PostgreSQL returns: tokens, writes and workers',
      target: 'With no restart',
      found: `${seconds(serving)}, writes ${writing ? 'work' : 'fail'}, all checked in ${seconds(checked)}`,
      met: serving < Infinity && writing && checked < Infinity,
    },
  ];
}

export async function webhooks({ replicas, names, count }) {
  const post = (replica, body, secret = WEBHOOK_SECRET) =>
    timed(async () => {
      const headers = {
        'x-unifi-signature': createHmac('sha256', secret).update(body).digest('hex'),
      };
      const path = `/webhooks/unifi?controller=${names[0]}`;
      const reply = await replica.fetch(path, { method: 'POST', headers, body });
      await reply.text();
      return { status: reply.status };
    });
  const event = (data) =>
    JSON.stringify({
      event_type: 'device.offline',
      timestamp: new Date().toISOString(),
      site_id: 'default',
      event_id: 'once',
      data,
    });

  const bad = [[event({}), 'forged'], [event({ padding: 'x'.repeat(5_000_000) })], ['{"event_']];
  const refusals = [];
  for (const replica of replicas) for (const one of bad) refusals.push(await post(replica, ...one));
  const refused = refusals.filter(({ status }) => status >= 400 && status < 500).length;
  const slowest = Math.max(...refusals.map((refusal) => refusal.seconds));
  const storedBad = await count('unifi.events');

  const body = event({});
  const replies = await Promise.all(replicas.map((replica) => post(replica, body)));
  const stored = (await count('unifi.events')) - storedBad;
  return [
    {
      name: 'Forged, oversized and malformed webhooks',
      target: '4xx in 1 s, 0 stored',
      found: `${refused} of ${refusals.length} refused in ${slowest.toFixed(2)} s, ${storedBad} stored`,
      met: refused === refusals.length && slowest < 1 && storedBad === 0,
    },
    {
      name: 'One webhook sent to every replica',
      target: '1 stored',
      found: `${stored} stored`,
      met: stored === 1 && replies.every(({ status }) => status === 200),
    },
  ];
}
