// Has a built release leave rollouts in every state that a later version must carry on from, and
// keeps its store in test/fixtures/rollouts/VERSION, on both databases.
// Usage: node scripts/record-rollouts.js FOLDER_OF_THE_BUILT_RELEASE
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { cleanUp, makeHome, node, onCleanUp, pathOf } from '../bench/support/harness.js';
import { startSimulator } from '../dist/simulator.js';
import { findProgram, startPostgres } from './servers.js';

const release = resolve(process.argv[2] ?? '.');
const { version } = JSON.parse(readFileSync(join(release, 'package.json'), 'utf8'));
const folder = pathOf(`test/fixtures/rollouts/${version}`);
if (existsSync(folder)) throw new Error(`${version} is recorded, and a record is never rewritten.`);

/** Each rollout has two consoles of its own, such as `halted-1` and `halted-2`. */
const ROLLOUTS = ['finished', 'halted', 'undoing', 'upgrading'];
const PASSPHRASE = 'set by the old version';
const consoles = ROLLOUTS.flatMap((kind) =>
  [1, 2].map((number) => ({
    name: `${kind}-${number}`,
    labels: { kind },
    devices: 3,
    clients: 0,
    outdated: ['Lobby AP'],
    restartMs: 10,
  })),
);

try {
  const simulator = await startSimulator({ consoles });
  onCleanUp(() => simulator.close());
  const { directory, env } = makeHome({ NEW: PASSPHRASE, UNIFI_WAIT_INTERVAL: '0.05' });
  async function run(line, more) {
    const args = [join(release, 'bin/run.js'), ...line.split(' '), '--json'];
    return JSON.parse((await node(args, { env: { ...env, ...more }, codes: [0, 1] })).stdout);
  }
  const refuseNext = (target, method) => simulator.failNext({ target, method }, { status: 400 });
  const rotate = (kind) =>
    run(`fleet rotate-wifi Staff --label kind=${kind} --passphrase-env NEW --soak 0 -y`);

  process.chdir(directory);
  writeFileSync('controllers.json', JSON.stringify(simulator.controllers));
  await run('controller import controllers.json -y');

  const finished = await rotate('finished');
  refuseNext('halted-2', 'PUT');
  const halted = await rotate('halted');
  const undone = await rotate('undoing');
  refuseNext('undoing-2', 'PUT');
  const undoing = await run(`rollout undo ${undone.id} -y`);
  refuseNext('upgrading-2', 'POST');
  const upgrading = await run('fleet upgrade --label kind=upgrading --soak 0 -y');
  const rollouts = Object.entries({ finished, halted, undoing, upgrading }).map(
    ([name, { id, state }]) => [name, { id, state }],
  );

  mkdirSync(folder, { recursive: true });
  await run('store backup --out backup.db');
  cpSync('backup.db', join(folder, 'unifi.db'));
  cpSync('credential.key', join(folder, 'credential.key'));
  const record = { time: Date.now(), passphrase: PASSPHRASE, consoles };
  const text = JSON.stringify({ ...record, rollouts: Object.fromEntries(rollouts) }, null, 2);
  writeFileSync(join(folder, 'record.json'), `${text}\n`);

  const postgres = await startPostgres();
  onCleanUp(() => postgres.close());
  await run(`store migrate --to ${postgres.url} -y`, {
    UNIFI_FLEET_CREDENTIAL_KEY: readFileSync(join(folder, 'credential.key'), 'utf8').trim(),
  });
  const options = ['--schema=unifi', '--inserts', '--no-owner', postgres.url];
  const { stdout } = await promisify(execFile)(findProgram('pg_dump'), options);
  // Without comments, and commands for psql alone.
  writeFileSync(join(folder, 'postgres.sql'), stdout.replace(/^(--|\\).*\n|^\n/gm, ''));
} finally {
  await cleanUp();
}
