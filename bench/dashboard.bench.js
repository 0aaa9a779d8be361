// The dashboard on a large fleet, from stored snapshots, on a real pseudo-terminal. A key is timed
// from being typed until the emulated screen shows its effect. Copies of one controller's rows stand
// for the fleet, and nothing asks them. DASHBOARD_SITES sets the size.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'libsql';
import { sizedFleet } from '../dist/simulator.js';
import { KEYS, startOnTerminal } from '../scripts/emulated-terminal.js';
import { median, onCleanUp, PROGRAM, startFleet } from './support/harness.js';
import { cpuMs, peakMegabytes } from './support/processes.js';

const SITES = Number(process.env.DASHBOARD_SITES ?? 10_000);
const SCREEN = { columns: 200, rows: 50 };
const ROUNDS = 10;
const REFRESHES = 20;
/** Longer than a refresh of 10,000 sites takes. */
const REFRESH_MS = 1200;
const KEY_GAP_MS = 20;
/** The columns that differ between copies. */
const SUFFIXED = {
  controllers: ['id', 'name'],
  consoles: ['controller_id'],
  sites: ['controller_id'],
  site_health: ['controller_id'],
};
const count = SITES.toLocaleString('en-US');

export default async function () {
  const { unifi, env, directory } = await startFleet(sizedFleet({ devices: 3, clients: 5 }));
  await unifi(['fleet', 'health', '--json']);
  copyController(directory);

  const started = performance.now();
  const terminal = startOnTerminal([process.execPath, PROGRAM, 'dashboard', '--cached'], {
    env: { PATH: process.env.PATH, UNIFI_CLOUD_API_URL: 'http://127.0.0.1:9', ...env },
    ...SCREEN,
  });
  onCleanUp(() => terminal.close());
  await terminal.until(RegExp(` ${SITES} ok `));
  const firstScreen = (performance.now() - started) / 1000;

  const answer = async (key, effect) => {
    const typed = performance.now();
    terminal.type(key);
    await terminal.until(effect);
    return performance.now() - typed;
  };
  const times = [];
  const cpuBeforeKeys = cpuMs(terminal.pid());
  for (let round = 0; round < ROUNDS; round++) {
    for (const [key, effect] of keysOfOneRound()) times.push(await answer(key, effect));
  }

  const cpuAfterKeys = cpuMs(terminal.pid());

  const duringRefresh = [];
  for (let refresh = 0; refresh < REFRESHES; refresh++) {
    terminal.type(KEYS.ctrl('l'));
    await sleep(KEY_GAP_MS);
    // Keys follow one another so that some meet the arrival of the new rows.
    const refreshed = performance.now() + REFRESH_MS;
    const waits = [];
    while (performance.now() < refreshed) {
      waits.push(await answer(KEYS.end, AT_END), await answer(KEYS.home, AT_START));
      await sleep(KEY_GAP_MS);
    }
    duringRefresh.push({ first: waits[0], slowest: Math.max(...waits) });
  }
  return [
    {
      name: `Slowest of ${times.length} keys, with ${count} sites`,
      value: Math.max(...times),
      unit: ' ms',
      atMost: 50,
      detail: `median ${median(times).toFixed(0)} ms`,
    },
    { name: 'CPU for a key', value: (cpuAfterKeys - cpuBeforeKeys) / times.length, unit: ' ms' },
    {
      name: 'A key pressed as a refresh begins',
      value: median(duringRefresh.map(({ first }) => first)),
      unit: ' ms',
      atMost: 50,
    },
    {
      name: 'The slowest key during a refresh',
      value: median(duringRefresh.map(({ slowest }) => slowest)),
      unit: ' ms',
      atMost: 50,
      detail: `median of ${REFRESHES} refreshes`,
    },
    {
      name: `Peak memory, after ${REFRESHES} refreshes`,
      value: peakMegabytes(terminal.pid()),
      unit: ' MB',
      atMost: 300,
    },
    { name: 'From the start to a full screen', value: firstScreen, unit: ' s' },
  ];
}

const AT_START = / 1-\d+\/\d+ /;
const AT_END = RegExp(`-${SITES}/${SITES} `);

/** Each key, with what the screen shows only once it has been answered. */
function keysOfOneRound() {
  const word = 'console-0001-77';
  const typed = (length) => RegExp(`Filter: ${word.slice(0, length)}_`);
  return [
    [KEYS.down, /^ +● ok.*\n> /m],
    [KEYS.end, AT_END],
    [KEYS.home, AT_START],
    ...Array.from(word, (letter, index) => [letter, typed(index + 1)]),
    [KEYS.backspace, typed(-1)],
    [KEYS.ctrl('u'), RegExp(` ${SITES} ok `)],
  ];
}

function copyController(directory) {
  const file = readdirSync(directory).find((name) => name.endsWith('.db'));
  const database = new Database(join(directory, file));
  for (const [table, suffixed] of Object.entries(SUFFIXED)) {
    const columns = database
      .prepare(`select name from pragma_table_info('${table}')`)
      .all()
      .map(({ name }) => (suffixed.includes(name) ? `"${name}" || '-' || copy` : `"${name}"`));
    database.exec(
      `with recursive copies(copy) as (select 2 union all select copy + 1 from copies where copy < ${SITES})
       insert into ${table} select ${columns.join()} from ${table}, copies`,
    );
  }
  database.close();
}
