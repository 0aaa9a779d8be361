// Planning an upgrade against `fleet inventory`, over HTTPS at 50 ms latency. Every device is out
// of date, which makes the largest plan. Each time is the median of interleaved runs of a whole
// process, after one run that probes.
import { sizedFleet } from '../dist/simulator.js';
import { interleave, ratio, startFleet } from './support/harness.js';

const SIZE = { controllers: 1000, latency: 50, devices: 20, clients: 0 };
const PLAN = ['fleet', 'upgrade', '--all-controllers', '--include-gateways', '--dry-run'];

export default async function () {
  const { consoles } = sizedFleet(SIZE);
  const fleet = await startFleet({
    consoles: consoles.map((console) => ({ ...console, outdated: SIZE.devices })),
  });
  /** A contender that fails unless its JSON has a row for each device. */
  const listing = (args, field) => async () => {
    const run = await fleet.unifi([...args, '--json']);
    const [found, wanted] = [JSON.parse(run.stdout)[field].length, SIZE.controllers * SIZE.devices];
    if (found !== wanted) throw new Error(`${args.join(' ')} gave ${found} rows, not ${wanted}.`);
    return run;
  };
  const contenders = {
    inventory: listing(['fleet', 'inventory'], 'data'),
    plan: listing(PLAN, 'changes'),
  };
  await interleave(contenders, 1);
  const { inventory, plan } = await interleave(contenders);
  const name = 'Planning 20,000 upgrades on 1,000 controllers against fleet inventory';
  return [
    ratio(name, plan, inventory, { atMost: 1.5 }),
    { name: 'Its peak memory', value: plan.megabytes, unit: ' MB', atMost: 300 },
  ];
}
