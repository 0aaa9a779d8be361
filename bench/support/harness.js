import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { startSimulator } from '../../dist/simulator.js';

export const pathOf = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url));
export const PROGRAM = pathOf('bin/run.js');
const LONGEST_RUN_MS = 600_000;

const cleanups = [];
export const onCleanUp = (cleanup) => cleanups.push(cleanup);
export async function cleanUp() {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}

/** Times a program from start to exit. Resolves to `{seconds, megabytes, stdout}`. */
export async function timed(program, args, { env = {}, codes = [0] } = {}) {
  const started = performance.now();
  // A bare environment: NODE_EXTRA_CA_CERTS triples Node's start, which flatters every ratio.
  const child = spawn(program, args, {
    env: { PATH: process.env.PATH, UNIFI_CLOUD_API_URL: 'http://127.0.0.1:9', ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    timeout: LONGEST_RUN_MS,
  });
  const outputs = Promise.all(child.stdio.slice(1).map((stream) => text(stream)));
  const [code] = await once(child, 'exit');
  const seconds = (performance.now() - started) / 1000;
  const [stdout, stderr, kilobytes] = await outputs;
  if (!codes.includes(code)) {
    throw new Error(`${args.join(' ')} exited ${code}: ${(stderr + stdout).slice(0, 1000)}`);
  }
  return { seconds, megabytes: Number(kilobytes) / 1024, stdout };
}

/** Runs Node and reports peak memory too. */
export const node = (args, options) =>
  timed(process.execPath, ['--require', pathOf('bench/support/peak-memory.cjs'), ...args], options);

/** A scratch home. `unifi(args, options)` runs the built program in it. */
export function makeHome(extra = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'unifi-bench-'));
  onCleanUp(() => rmSync(directory, { recursive: true, force: true }));
  const env = { HOME: directory, UNIFI_DATA_DIR: directory, UNIFI_CONFIG_DIR: directory, ...extra };
  const unifi = (args, options = {}) =>
    node([PROGRAM, ...args], { ...options, env: { ...env, ...options.env } });
  return { directory, env, unifi };
}

/** Serves a fleet from this process, and registers it in a scratch home. */
export async function startFleet(spec, env) {
  const simulator = await startSimulator({ logLimit: 0, ...spec });
  onCleanUp(() => simulator.close());
  const home = makeHome(env);
  const controllersFile = join(home.directory, 'controllers.json');
  writeFileSync(controllersFile, JSON.stringify(simulator.controllers));
  await home.unifi(['controller', 'import', controllersFile, '--confirm']);
  return { simulator, controllersFile, ...home };
}

export function median(values) {
  return values.toSorted((one, other) => one - other)[Math.floor(values.length / 2)];
}

/** Runs the contenders in turn, so that a busy moment costs all alike, and takes medians. */
export async function interleave(contenders, rounds = 5) {
  const runs = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, run] of Object.entries(contenders)) runs[name].push(await run());
  }
  const medians = (results) => ({
    seconds: median(results.map((result) => result.seconds)),
    megabytes: median(results.map((result) => result.megabytes)),
  });
  return Object.fromEntries(
    Object.entries(runs).map(([name, results]) => [name, medians(results)]),
  );
}

/** A measure of how many times longer `ours` takes than `base`. */
export function ratio(name, ours, base, bound) {
  const detail = `${ours.seconds.toFixed(3)} s against ${base.seconds.toFixed(3)} s`;
  return { name, value: ours.seconds / base.seconds, unit: '×', detail, ...bound };
}
