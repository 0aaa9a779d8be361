// Lists 10,000 clients of one site as JSON, over HTTPS with 50 ms added to every reply. Both
// programs are timed from start to exit against the same simulator, in turn, and the median of
// five runs counts. A run that prints fewer than all the clients fails the benchmark.
import { interleave, startFleet, timed } from './support/harness.js';
import { installPeer } from './support/peer.js';

const CLIENTS = 10_000;

export default async function () {
  const peer = await installPeer();
  const { simulator, unifi, directory } = await startFleet({
    consoles: [{ name: 'campus', clients: CLIENTS, faults: { latencyMs: 50 } }],
  });
  const [{ url, api_key }] = simulator.controllers;
  const site = simulator.fleet.consoles[0].sites[0].id;
  const env = { HOME: directory, UNIFI_URL: url, UNIFI_API_KEY: api_key, UNIFI_INSECURE: '1' };
  const contenders = {
    ours: () => unifi(['client', 'list', '--site', site, '--json']).then(whole),
    theirs: () =>
      timed(peer.program, [...peer.args, '--site', site, 'clients', 'list', '--all'], { env }).then(
        whole,
      ),
  };
  // The first run probes.
  await contenders.ours();

  const { ours, theirs } = await interleave(contenders);
  return [
    {
      name: '10,000 clients, times faster than unifi-cli',
      value: theirs.seconds / ours.seconds,
      unit: '×',
      detail: `${ours.seconds.toFixed(3)} s against ${theirs.seconds.toFixed(3)} s`,
      atLeast: 3,
    },
    { name: 'Peak memory', value: ours.megabytes, unit: ' MB', atMost: 200 },
  ];
}

function whole(run) {
  const { length } = JSON.parse(run.stdout).data;
  if (length !== CLIENTS) throw new Error(`Expected ${CLIENTS} clients, not ${length}.`);
  return run;
}
