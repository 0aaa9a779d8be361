// The fleet's questions, over HTTPS at 50 ms latency. Each time is the median of interleaved runs
// of a whole process, after one run that probes.
// - Inventory is set against bare undici making the same two requests of each controller, and
//   against unifi-cli under xargs, which is told each site's id and so makes only one.
// - A cached search is set against `controller list` in the same store.
// - Ctrl-C is timed from the signal to the exit, halfway through a sweep.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { sizedFleet } from '../dist/simulator.js';
import { interleave, node, pathOf, PROGRAM, ratio, startFleet, timed } from './support/harness.js';
import { installPeer } from './support/peer.js';

const SIZE = { controllers: 1000, latency: 50, devices: 20, clients: 200 };
const SITES = '/proxy/network/integration/v1/sites';
const PATHS = [`${SITES}?limit=200`, `${SITES}/{site}/devices?limit=200`];

export default async function () {
  const fleet = await startFleet(sizedFleet(SIZE));
  return [
    ...(await againstBare(fleet)),
    await interruption(fleet),
    await cachedSearch(fleet),
    await againstPeer(),
    await cloudRequests(),
  ];
}

/** A contender that fails unless its JSON has `count` rows. */
const counting = (fleet, args, count) => async () => {
  const run = await fleet.unifi([...args, '--json']);
  const found = JSON.parse(run.stdout).count;
  if (found !== count) throw new Error(`${args.join(' ')} gave ${found} rows, not ${count}.`);
  return run;
};

const inventory = (fleet) =>
  counting(fleet, ['fleet', 'inventory'], fleet.simulator.controllers.length * SIZE.devices);

async function againstBare(fleet) {
  await inventory(fleet)();
  const { bare, ours } = await interleave({
    bare: () => node([pathOf('bench/support/bare-sweep.js'), fleet.controllersFile, ...PATHS]),
    ours: inventory(fleet),
  });
  return [
    ratio('Inventory of 1,000 controllers against bare undici', ours, bare, { atMost: 1.5 }),
    { name: 'Its peak memory', value: ours.megabytes, unit: ' MB', atMost: 300 },
  ];
}

async function interruption({ simulator, env }) {
  const hanging = simulator.fleet.consoles.slice(SIZE.controllers / 2);
  for (const console of hanging) console.faults.hang = true;
  const child = spawn(process.execPath, [PROGRAM, 'fleet', 'inventory', '--json'], {
    env: { ...env, UNIFI_CLOUD_API_URL: 'http://127.0.0.1:9' },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [printed, exited] = [text(child.stdout), once(child, 'exit')];
  const reached = () => simulator.connections(hanging[100].name).open > 0;
  while (child.exitCode === null && !reached()) await sleep(10);
  const signalledAt = performance.now();
  child.kill('SIGINT');
  const [code] = await exited;
  const value = (performance.now() - signalledAt) / 1000;
  for (const console of hanging) console.faults.hang = false;
  const { count } = JSON.parse(await printed);
  if (code !== 130 || count === 0) throw new Error(`Ctrl-C gave exit ${code} and ${count} rows.`);
  return { name: 'From Ctrl-C to exit', value, unit: ' s', atMost: 1, detail: `${count} rows` };
}

async function cachedSearch(fleet) {
  const { mac } = fleet.simulator.fleet.consoles.at(-1).sites[0].clients.at(-1);
  await counting(fleet, ['fleet', 'find', mac, '--timeout', '2m'], 1)();
  const { list, find } = await interleave({
    list: counting(fleet, ['controller', 'list'], SIZE.controllers),
    find: counting(fleet, ['fleet', 'find', mac, '--cached'], 1),
  });
  const name = 'A cached search of 200,000 clients against controller list';
  return ratio(name, find, list, { atMost: 2 });
}

async function againstPeer() {
  const peer = await installPeer();
  const fleet = await startFleet(sizedFleet({ ...SIZE, controllers: 200, clients: 0 }));
  const { simulator, directory } = fleet;
  const lines = simulator.controllers.map(({ name, url, api_key }) => {
    const command = [peer.program, ...peer.args, '--site', simulator.site(name).id];
    const words = [`UNIFI_URL=${url}`, `UNIFI_API_KEY=${api_key}`, ...command];
    return `${words.map((word) => `"${word}"`).join(' ')} devices list --all\n`;
  });
  const file = join(directory, 'peer-commands');
  writeFileSync(file, lines.join(''));
  const theirs = async () => {
    const env = { HOME: directory, UNIFI_INSECURE: '1' };
    const run = await timed('xargs', ['-a', file, '-P', '32', '-L', '1', 'env'], { env });
    const found = run.stdout.split('macAddress').length - 1;
    if (found !== lines.length * SIZE.devices) throw new Error(`unifi-cli gave ${found} devices.`);
    return run;
  };
  await inventory(fleet)();
  const times = await interleave({ theirs, ours: inventory(fleet) }, 3);
  const name = 'Inventory of 200 controllers, times faster than unifi-cli under xargs -P 32';
  return ratio(name, times.theirs, times.ours, { atLeast: 3 });
}

async function cloudRequests() {
  const [sites, pageSize] = [5000, 200];
  const spec = sizedFleet({ kind: 'cloud', controllers: sites, latency: 50, clients: 0 });
  const fleet = await startFleet({ ...spec, logLimit: 2 * sites });
  fleet.simulator.clearRequests();
  const { seconds } = await counting(fleet, ['fleet', 'health'], sites)();
  return {
    name: 'Requests for the health of a cloud account with 5,000 sites',
    value: fleet.simulator.requests.length,
    // The pages of hosts, sites and devices.
    atMost: (3 * sites) / pageSize,
    detail: `${seconds.toFixed(1)} s`,
  };
}
