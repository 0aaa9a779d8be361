// What one change to a large registry costs a replica on PostgreSQL. Another replica changes a
// label, and the replica's next call is timed against the one after. Copies of one controller's
// rows stand for the fleet, and nothing asks them. REGISTRY_CONTROLLERS sets the size.
import { sizedFleet } from '../dist/simulator.js';
import { startCluster } from './scale-out/cluster.js';
import { median } from './support/harness.js';
import { peakMegabytes } from './support/processes.js';

const CONTROLLERS = Number(process.env.REGISTRY_CONTROLLERS ?? 50_000);
const CHANGES = 15;
const CALLS_BETWEEN = 20;
/** The columns that differ between copies. Each site has a name of its own, as real ones do. */
const SUFFIXED = {
  controllers: ['id', 'name'],
  consoles: ['controller_id'],
  sites: ['controller_id', 'name'],
};

export default async function () {
  const cluster = await startCluster(sizedFleet({ controllers: 2, devices: 3, clients: 5 }), {
    UNIFI_CACHE_ENABLED: 'false',
    UNIFI_RATE_LIMIT_REQUESTS: '1000000',
  });
  await cluster.unifi(['fleet', 'health', '--json']);
  await copyControllers(cluster);
  const [controller, changed] = cluster.simulator.controllers.map(({ name }) => name);
  const [replica, editor] = [await cluster.startReplica(), await cluster.startReplica()];
  const timeCall = async () => {
    const started = performance.now();
    await replica.ok('list_networks', { controller });
    return performance.now() - started;
  };

  const loading = await timeCall();
  const [first, ordinary] = [[], []];
  for (let change = 0; change < CHANGES; change++) {
    const labels = { change: String(change) };
    if (change % 2) await editor.ok('update_controller', { name: changed, labels, confirm: true });
    else
      await editor.ok('label_site', {
        controller: changed,
        site_id: 'default',
        labels,
        confirm: true,
      });
    first.push(await timeCall());
    for (let call = 0; call < CALLS_BETWEEN; call++) ordinary.push(await timeCall());
  }
  const seen = JSON.stringify(await replica.ok('fleet_sites', { controller: changed }));
  if (!seen.includes(`"change":"${CHANGES - 1}"`)) throw new Error(`A change was missed: ${seen}`);

  const size = CONTROLLERS.toLocaleString('en-US');
  return [
    {
      name: `First call after a change to a registry of ${size}, against an ordinary one`,
      value: median(first) / median(ordinary),
      unit: '×',
      atMost: 2,
      detail: `${median(first).toFixed(0)} ms against ${median(ordinary).toFixed(0)} ms`,
    },
    { name: "A replica's very first call, which loads it all", value: loading, unit: ' ms' },
    {
      name: "A replica's peak memory",
      value: peakMegabytes(replica.pid),
      unit: ' MB',
      atMost: 400,
    },
  ];
}

async function copyControllers({ query }) {
  for (const [table, columns] of Object.entries(SUFFIXED)) {
    const changes = columns.map((column) => `'${column}', ${column} || '-' || copy`);
    await query(
      `insert into unifi.${table}
       select copied.* from unifi.${table} original, generate_series(2, ${CONTROLLERS / 2}) copy,
         jsonb_populate_record(original, jsonb_build_object(${changes.join()})) copied`,
    );
  }
  await query('analyze');
}
