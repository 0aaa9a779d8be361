import { sizedFleet } from '../dist/simulator.js';
import { interleave, node, pathOf, ratio, startFleet } from './support/harness.js';

const SIZE = { controllers: 1000, latency: 50, devices: 10, clients: 20 };
const TIMEOUT_SECONDS = 5;
const HEALTH = ['fleet', 'health', '--json', '--timeout', String(TIMEOUT_SECONDS)];

export default async function () {
  const paths = await requestsOfOneCheck();
  const healthy = await startFleet(sizedFleet(SIZE));
  const hanging = await startFleet(sizedFleet({ ...SIZE, hanging: 0.05 }));
  const sweep = (fleet, down) => async () => {
    const run = await fleet.unifi(HEALTH);
    const { counts } = JSON.parse(run.stdout);
    if (counts.down !== down) throw new Error(`Expected ${down} down: ${JSON.stringify(counts)}`);
    return run;
  };
  // The first sweep probes.
  await healthy.unifi(HEALTH);
  await hanging.unifi(HEALTH);

  const { bare, ours, hung } = await interleave({
    bare: () => node([pathOf('bench/support/bare-sweep.js'), healthy.controllersFile, ...paths]),
    ours: sweep(healthy, 0),
    hung: sweep(hanging, 50),
  });
  return [
    ratio('1,000 controllers against bare undici', ours, bare, { atMost: 1.15 }),
    { name: 'Peak memory', value: ours.megabytes, unit: ' MB', atMost: 250 },
    { name: 'Requests for a one-site controller', value: paths.length, atMost: 4 },
    {
      name: `Extra time with 5% hanging, at a timeout of ${TIMEOUT_SECONDS} s`,
      value: hung.seconds - ours.seconds,
      unit: ' s',
      atMost: TIMEOUT_SECONDS + 1,
    },
  ];
}

/** Recorded rather than listed, so that the bare script always makes the same requests as we do. */
async function requestsOfOneCheck() {
  const { simulator, unifi } = await startFleet({
    ...sizedFleet({ ...SIZE, controllers: 1 }),
    logLimit: 100,
  });
  await unifi(HEALTH);
  const probing = simulator.requests.length;
  await unifi(HEALTH);
  return simulator.requests
    .slice(probing)
    .map(({ path, query }) =>
      `${path}?${new URLSearchParams(query)}`.replace(/[\da-f-]{36}/, '{site}'),
    );
}
