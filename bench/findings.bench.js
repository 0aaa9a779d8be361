// `site diagnose` and `security review` over HTTPS at 50 ms latency, against undici sending the very
// requests that each was seen to send. Each time is the median of interleaved runs of a whole
// process, after one run that probes. FINDINGS_CONTROLLERS sets the size.
import { sizedFleet } from '../dist/simulator.js';
import { interleave, ratio, startFleet } from './support/harness.js';
import { padReplies } from './support/real-sized-replies.js';
import { replaying, requestsOf } from './support/replay.js';

const controllers = Number(process.env.FINDINGS_CONTROLLERS ?? 1000);
const SIZE = { controllers, latency: 50, devices: 8, clients: 30 };

export default async function () {
  const fleet = await startFleet(sizedFleet(SIZE));
  padReplies(fleet.simulator);
  return [...(await measure(fleet, 'site diagnose')), ...(await measure(fleet, 'security review'))];
}

async function measure(fleet, command) {
  const check = async () => {
    const run = await fleet.unifi([...command.split(' '), '--json']);
    const { sites, unchecked } = JSON.parse(run.stdout);
    if (sites === controllers && unchecked.length === 0) return run;
    throw new Error(`${command} checked ${sites} sites, and left ${JSON.stringify(unchecked[0])}.`);
  };
  await check();
  const reads = await requestsOf(fleet.simulator, check);
  const distinct = new Set(reads.map(({ target, path, body }) => `${target} ${path} ${body}`));
  const { ours, bare } = await interleave(
    { ours: check, bare: replaying(fleet, 'reads.json', [reads]) },
    3,
  );
  const count = controllers.toLocaleString('en');
  return [
    ratio(`${command} of ${count} controllers against bare undici`, ours, bare, { atMost: 1.4 }),
    { name: 'Its peak memory', value: ours.megabytes, unit: ' MB', atMost: 400 },
    {
      name: 'Reads of each collection at each site',
      value: reads.length / distinct.size,
      atMost: 1,
      detail: `${reads.length / controllers} requests a site`,
    },
  ];
}
