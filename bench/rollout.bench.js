// Rollouts over HTTPS at 50 ms latency. Each time is the median of interleaved runs of a whole
// process, after one run that probes.
import { sizedFleet } from '../dist/simulator.js';
import { interleave, ratio, startFleet } from './support/harness.js';
import { replaying, requestsOf } from './support/replay.js';

const SIZE = { controllers: 1000, latency: 50, devices: 20, clients: 0 };
const PLAN = ['fleet', 'upgrade', '--all-controllers', '--include-gateways', '--dry-run'];

export default async function (size = SIZE) {
  const { consoles } = sizedFleet(size);
  const fleet = await startFleet({
    consoles: consoles.map((console) => ({ ...console, outdated: size.devices })),
  });
  return [...(await planningUpgrades(fleet, size)), ...(await oneUpdate(fleet, size))];
}

/** Every device is out of date, which makes the largest plan. */
async function planningUpgrades(fleet, { controllers, devices }) {
  /** A contender that fails unless its JSON has a row for each device. */
  const listing = (args, field) => async () => {
    const run = await fleet.unifi([...args, '--json']);
    const [found, wanted] = [JSON.parse(run.stdout)[field].length, controllers * devices];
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

/** Against undici sending the very requests that the command was seen to send. */
async function oneUpdate(fleet, { controllers }) {
  let vlan = 100;
  const update = (flag, countOf) => async () => {
    const line = `network update Guest --vlan ${vlan++} --all-controllers --soak 0 --json ${flag}`;
    const run = await fleet.unifi(line.split(' '));
    const count = countOf(JSON.parse(run.stdout));
    if (count !== controllers) throw new Error(`${line} reached ${count} sites.`);
    return run;
  };
  const plan = update('--dry-run', ({ changes }) => changes.length);
  const apply = update('--confirm', ({ counts }) => counts.verified);

  await plan();
  const reads = await requestsOf(fleet.simulator, plan);
  const waves = inPhases((await requestsOf(fleet.simulator, apply)).slice(reads.length));
  const planning = await interleave({ plan, bare: replaying(fleet, 'plan.json', [reads]) }, 9);
  const applying = await interleave(
    { apply, bare: replaying(fleet, 'apply.json', [reads, ...waves]) },
    3,
  );
  const name = (verb) => `${verb} one update for 1,000 controllers against bare undici`;
  return [
    ratio(name('Planning'), planning.plan, planning.bare, { atMost: 1.3 }),
    { name: 'Its peak memory', value: planning.plan.megabytes, unit: ' MB', atMost: 300 },
    ratio(name('Applying'), applying.apply, applying.bare, { atMost: 2 }),
  ];
}

/** Splits at each turn between changing sites and checking their health. */
function inPhases(requests) {
  const phases = [];
  let isChecking = false;
  for (const request of requests) {
    // A health check begins by listing the sites, and a step by listing the networks.
    if (request.path.endsWith(isChecking ? '/networks' : '/v1/sites')) {
      isChecking = !isChecking;
      phases.push([]);
    }
    phases.at(-1).push(request);
  }
  // More phases than the rollout has would slow the floor, and flatter the ratio.
  const waves = phases.filter((phase) => phase.some(({ method }) => method === 'PUT'));
  if (phases.length !== 2 * waves.length + 1) throw new Error('The waves cannot be told apart.');
  return phases;
}
