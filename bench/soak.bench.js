// Whether the long-lived programs leak. The MCP server takes 100,000 calls over stdio, over HTTP and
// over stateless HTTP. The worker makes 100,000 calls to controllers, for its checks and its syncs,
// on SQLite and again on PostgreSQL and Redis.
// Each is read ten times. The first three readings are its warm-up, and growth is from the highest
// of those to the lowest of the last three, so work in flight is not taken for a leak.
// SOAK_CALLS sets another count, and SOAK_ONLY names one of stdio, http, stateless, worker and redis.
import { fork } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';
import { sizedFleet } from '../dist/simulator.js';
import { startServers } from '../scripts/servers.js';
import { inLanes, waitFor } from './scale-out/cluster.js';
import { cleanUp, onCleanUp, pathOf, PROGRAM, startFleet } from './support/harness.js';

const CALLS = Number(process.env.SOAK_CALLS ?? 100_000);
const READINGS = 10;
const PATIENCE_SECONDS = 600;
const LANES = 10;
const CALLS_IN_A_SESSION = 100;
const SETTINGS = {
  UNIFI_CLOUD_API_URL: 'http://127.0.0.1:9',
  UNIFI_RATE_LIMIT_REQUESTS: '1000000',
  UNIFI_MAX_RETRIES: '0',
};
const HELLO = {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: 'soak', version: '0' },
};
// Half the calls lie between the readings compared, so a leak of 32 bytes a call is a miss.
const GROWTH = {
  heap: { title: 'live memory', unit: ' MB', atMost: 1.5 },
  resident: { title: 'resident memory', unit: ' MB', atMost: 40 },
  files: { title: 'open files', unit: '', atMost: 5 },
};

const SUBJECTS = {
  stdio: ['MCP over stdio', startStdio],
  http: ['MCP over HTTP', startHttp],
  stateless: ['MCP over stateless HTTP', () => startHttp(['--stateless'])],
  worker: ['Worker on SQLite', startWorker],
  redis: ['Worker on PostgreSQL and Redis', startSharedWorker],
};

export default async function () {
  const measures = [];
  for (const [key, [name, start]] of Object.entries(SUBJECTS)) {
    if (key !== (process.env.SOAK_ONLY ?? key)) continue;
    const { program, work } = await start();
    const readings = [];
    while (readings.length < READINGS) {
      await work(CALLS / READINGS);
      readings.push(await program.vitals());
    }
    measures.push(...growthOf(name, readings));
    await cleanUp();
  }
  return measures;
}

function growthOf(name, readings) {
  return Object.entries(GROWTH).map(([vital, { title, ...bound }]) => {
    const values = readings.map((reading) => reading[vital]);
    return {
      name: `${name}, growth of ${title} over ${CALLS.toLocaleString('en-US')} calls`,
      value: Math.min(...values.slice(-3)) - Math.max(...values.slice(0, 3)),
      detail: `readings ${values.map((value) => Number(value.toFixed(1))).join(', ')}`,
      ...bound,
    };
  });
}

function startProgram(args, env) {
  const child = fork(PROGRAM, args, {
    env,
    execArgv: ['--expose-gc', '--require', pathOf('bench/support/vitals.cjs')],
    silent: true,
  });
  let log = '';
  child.stderr.on('data', (text) => (log = (log + text).slice(-4000)));
  const exited = once(child, 'exit');
  onCleanUp(() => (child.kill('SIGKILL'), exited));
  return {
    child,
    async says(pattern) {
      await waitFor(`${pattern} from ${args.join(' ')}`, () => pattern.test(log));
      return pattern.exec(log);
    },
    async vitals() {
      child.send('vitals');
      return (await once(child, 'message', { signal: deadline() }))[0];
    },
  };
}

const deadline = () => AbortSignal.timeout(PATIENCE_SECONDS * 1000);

/** A small fleet with one controller dead, and `[tool, arguments, error code]` for each call. */
async function startWorkload() {
  const fleet = await startFleet(sizedFleet({ controllers: 5, devices: 3, clients: 5 }), SETTINGS);
  const [dead, ...alive] = fleet.simulator.controllers.map(({ name }) => name);
  await fleet.simulator.kill(dead);
  // Each session has a device to itself, because two renames of one device would fail each other's
  // verification.
  const free = alive.flatMap((controller) =>
    fleet.simulator.site(controller).devices.map(({ mac }) => ({ controller, mac })),
  );
  const callOf = (index, { controller, mac }) => {
    const rename = { controller, device_id: mac, name: `Device ${index}` };
    const rare = [
      ['fleet_health', {}],
      ['fleet_find', { query: mac }],
      ['rename_device', { ...rename, confirm: true }],
      ['rename_device', { ...rename, dry_run: true }],
      ['rename_device', rename, 'confirmation_required'],
      ['list_devices', { controller: dead }, /unreachable|circuit_open/],
    ];
    // Names that never repeat would fill any table that is keyed by them.
    const usual = [
      ['list_devices', { controller }],
      ['call_read_tool', { tool: 'list_clients', arguments: { controller } }],
      ['search_tools', { query: `restart device ${index}` }],
      ['list_devices', { controller: `gone-${index}` }, 'not_found'],
      [`no_tool_${index}`, {}, /not_found|unknown_tool/],
    ];
    return rare[index % CALLS_IN_A_SESSION] ?? usual[index % usual.length];
  };

  let made = 0;
  async function makeCalls(ask) {
    const first = (made += CALLS_IN_A_SESSION) - CALLS_IN_A_SESSION;
    const device = free.shift();
    for (let index = first; index < first + CALLS_IN_A_SESSION; index++) {
      const [name, input, failure = '^ok$'] = callOf(index, device);
      const { isError, structuredContent } = await ask('tools/call', { name, arguments: input });
      if (new RegExp(failure).test(isError ? structuredContent.error?.code : 'ok')) continue;
      throw new Error(`${name} answered ${JSON.stringify(structuredContent).slice(0, 500)}`);
    }
    free.push(device);
  }
  return { ...fleet, makeCalls };
}

async function startStdio() {
  const { env, makeCalls } = await startWorkload();
  const program = startProgram(['mcp', 'serve', '--unattended', 'write'], env);
  const { stdin, stdout } = program.child;
  const replies = new EventEmitter();
  createInterface(stdout).on('line', (line) => {
    const { id, result } = JSON.parse(line);
    replies.emit(`reply ${id}`, result);
  });
  let id = 0;
  const ask = async (method, params) => {
    stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`);
    return (await once(replies, `reply ${id}`, { signal: deadline() }))[0];
  };
  await ask('initialize', HELLO);
  const work = (count) => inLanes(LANES, count / CALLS_IN_A_SESSION, () => makeCalls(ask));
  return { program, work };
}

/** Clients come and go, under an issued token. */
async function startHttp(flags = []) {
  const { env, unifi, makeCalls } = await startWorkload();
  const issued = await unifi(['token', 'create', 'soak', '--role', 'fleet-admin', '-y', '--json']);
  const program = startProgram(
    ['mcp', 'serve', '--http', '--port', '0', '--unattended', 'write', ...flags],
    env,
  );
  const [, url] = await program.says(/Serving MCP at ([^\s"]+).*\n/);

  async function session() {
    const headers = {
      authorization: `Bearer ${JSON.parse(issued.stdout).token}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
    };
    let id = 0;
    const ask = async (method, params) => {
      const body = JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params });
      const reply = await fetch(url, { method: 'POST', headers, body });
      const sessionId = reply.headers.get('mcp-session-id');
      if (sessionId) headers['mcp-session-id'] = sessionId;
      const text = await reply.text();
      if (!reply.ok) throw new Error(`${method} got ${reply.status}: ${text}`);
      return JSON.parse(text.slice(text.indexOf('{'))).result;
    };
    await ask('initialize', HELLO);
    await makeCalls(ask);
    if (headers['mcp-session-id']) await (await fetch(url, { method: 'DELETE', headers })).text();
  }
  return { program, work: (count) => inLanes(LANES, count / CALLS_IN_A_SESSION, session) };
}

async function startSharedWorker() {
  const { env, close } = await startServers();
  onCleanUp(close);
  return startWorker(env);
}

/** At the shortest intervals, with one controller in fifty dead. Only answered calls count. */
async function startWorker(servers = {}) {
  const fleet = sizedFleet({ controllers: 500, devices: 3, clients: 5 });
  const { env, simulator } = await startFleet(fleet, {
    ...SETTINGS,
    ...servers,
    UNIFI_FLEET_WORKER_HEALTH_SECONDS: '5',
    UNIFI_FLEET_WORKER_SYNC_SECONDS: '30',
  });
  for (const { name } of simulator.controllers.slice(0, 10)) await simulator.kill(name);
  let calls = 0;
  simulator.transform(() => void calls++);
  const program = startProgram(['worker'], env);
  let goal = 0;
  const work = (count) => {
    goal += count;
    return waitFor(`${goal} calls`, () => calls >= goal, PATIENCE_SECONDS);
  };
  return { program, work };
}
