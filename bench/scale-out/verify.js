// `npm run verify:scale [-- --controllers N]`: three replicas and two workers on real PostgreSQL and
// Redis, under bounded load, through each fault. It prints a table, and exits 1 on a miss.
import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { sizedFleet } from '../../dist/simulator.js';
import { cleanUp } from '../support/harness.js';
import { alertsUnderKills } from './alerts.js';
import { startCluster } from './cluster.js';
import { postgresStops, redisStops, webhooks, workerKilled } from './faults.js';
import { addCollectors, forwardedRecords } from './forwarding.js';
import { cacheSavings, rateLimit, registryChanges } from './sharing.js';
import { auditUnderKills, Writes } from './writes.js';

const { values } = parseArgs({ options: { controllers: { type: 'string', default: '500' } } });
const size = Number(values.controllers);
if (!Number.isInteger(size) || size < 50) throw new Error('--controllers takes 50 or more.');

const PACE = { intervalSeconds: 20, leaseSeconds: 10 };
const LIMIT = { requests: 60, periodSeconds: 10 };
const [REPLICAS, WORKERS] = [3, 2];

async function setUp() {
  const { consoles } = sizedFleet({ controllers: size - 1, latency: 20, devices: 10, clients: 10 });
  const accounts = [{ name: 'cloud', consoles: [{ name: 'remote' }] }];
  const cluster = await startCluster(
    { consoles, accounts, logLimit: Infinity },
    {
      UNIFI_FLEET_WORKER_HEALTH_SECONDS: PACE.intervalSeconds,
      UNIFI_FLEET_WORKER_LEASE_SECONDS: PACE.leaseSeconds,
      UNIFI_RATE_LIMIT_REQUESTS: LIMIT.requests,
      UNIFI_RATE_LIMIT_PERIOD: LIMIT.periodSeconds,
      UNIFI_FLEET_EXPECTED_REPLICAS: REPLICAS + WORKERS,
      // A revoked token is tried again and again, from the address of every other caller.
      MCP_AUTH_MAX_FAILURES: 0,
    },
  );
  // Probes every controller, so that no measure counts those requests.
  await cluster.unifi(['fleet', 'health', '--json', '--deadline', '5m']);
  const replicas = await Promise.all(Array.from({ length: REPLICAS }, cluster.startReplica));
  const names = consoles.map(({ name }) => name);
  return {
    ...cluster,
    ...PACE,
    limit: LIMIT,
    names,
    replicas,
    writes: new Writes(replicas, names),
  };
}

/** Each step resolves to rows of `{name, target, found, met}`. */
async function run(step, cluster) {
  console.error(`${step.name}…`);
  try {
    return await step(cluster);
  } catch (error) {
    console.error(error);
    return [{ name: step.name, target: 'Runs', found: error.message.split('\n')[0], met: false }];
  }
}

function print(rows) {
  const lines = [
    ['', 'Measure', 'Target', 'Found'],
    ...rows.map(({ met, name, target, found }) => [met ? 'ok' : 'MISS', name, target, found]),
  ];
  const widths = lines[0].map((_, column) => Math.max(...lines.map((line) => line[column].length)));
  console.log(`Node ${process.version}, ${availableParallelism()} × ${cpus()[0].model}`);
  console.log(`${size} controllers, ${REPLICAS} replicas, ${WORKERS} workers\n`);
  for (const line of lines) {
    const cells = line.map((cell, column) => cell.padEnd(widths[column]));
    console.log(cells.join('  ').trimEnd());
  }
}

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => cleanUp().finally(() => process.exit(130)));
}
try {
  const cluster = await setUp();
  // Before the workers start, since their requests cannot be told from a replica's.
  const rows = await run(cacheSavings, cluster);
  await addCollectors(cluster);
  cluster.workers = await Promise.all(Array.from({ length: WORKERS }, () => cluster.startWorker()));
  const steps = [
    ...[rateLimit, registryChanges, webhooks],
    ...[workerKilled, redisStops, postgresStops, alertsUnderKills, auditUnderKills],
  ];
  for (const step of [...steps, forwardedRecords]) rows.push(...(await run(step, cluster)));
  print(rows);
  if (rows.some(({ met }) => !met)) process.exitCode = 1;
} finally {
  await cleanUp();
}
