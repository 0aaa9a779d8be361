// PostgreSQL, Redis, a simulated fleet, and any number of replicas and workers, all on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { startServers } from '../../scripts/servers.js';
import { onCleanUp, PROGRAM, startFleet } from '../support/harness.js';

const ADMIN_TOKEN = 'break-glass';
export const WEBHOOK_SECRET = 'webhook-secret';
/** A call that takes longer has hung. */
const LONGEST_CALL_MS = 30_000;

/** Resolves to the seconds until `check` passes, or to Infinity once `timeout` seconds have. */
export async function secondsUntil(check, timeout = 120, everyMs = 100) {
  const started = performance.now();
  const elapsed = () => (performance.now() - started) / 1000;
  while (!(await check())) {
    if (elapsed() > timeout) return Infinity;
    await sleep(everyMs);
  }
  return elapsed();
}

export async function waitFor(what, check, timeout) {
  if ((await secondsUntil(check, timeout)) === Infinity) throw new Error(`Gave up on ${what}.`);
}

/** Calls `work` with 0, 1, … `count` - 1, `lanes` at a time, and resolves to the answers. */
export async function inLanes(lanes, count, work) {
  const answers = [];
  let next = 0;
  const lane = async () => {
    for (let index = next++; index < count; index = next++) answers[index] = await work(index);
  };
  await Promise.all(Array.from({ length: lanes }, lane));
  return answers;
}

/** The built program, running until it is killed. */
class Process {
  log = '';

  constructor(args, env) {
    const child = spawn(process.execPath, [PROGRAM, ...args], {
      env,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    child.stderr.on('data', (text) => (this.log += text));
    const closed = once(child, 'close');
    const abandon = () => child.kill('SIGKILL');
    process.once('exit', abandon);
    this.pid = child.pid;
    this.kill = async () => {
      abandon();
      process.off('exit', abandon);
      await closed;
    };
    onCleanUp(this.kill);
  }

  async says(pattern) {
    if ((await secondsUntil(() => pattern.test(this.log), 60)) < Infinity) return;
    throw new Error(`A process never said ${pattern}:\n${this.log.slice(-2000)}`);
  }
}

class Replica extends Process {
  static async start(env) {
    const replica = new Replica(
      [
        'mcp',
        'serve',
        '--http',
        '--stateless',
        '--port',
        '0',
        '--unattended',
        'fleet-admin',
        '--allow-secrets',
      ],
      env,
    );
    const serving = /Serving MCP at ([^\s"]+).*\n/;
    await replica.says(serving);
    replica.url = new URL(serving.exec(replica.log)[1]);
    return replica;
  }

  fetch(path, options) {
    const signal = AbortSignal.timeout(LONGEST_CALL_MS);
    return fetch(new URL(path, this.url), { ...options, signal });
  }

  /** Resolves to `{result}` or to `{error}`: a code, an HTTP status or `unanswered`. */
  async call(name, input = {}, token = ADMIN_TOKEN) {
    const params = { name, arguments: input };
    try {
      const reply = await this.fetch('/mcp', {
        method: 'POST',
        headers: {
          authorization: `Bearer ${token}`,
          accept: 'application/json, text/event-stream',
          'content-type': 'application/json',
        },
        body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
      });
      const text = await reply.text();
      if (!reply.ok) return { error: reply.status, message: text };
      const { isError, structuredContent } = JSON.parse(text.slice(text.indexOf('{'))).result;
      if (!isError) return { result: structuredContent };
      return { error: structuredContent.error.code, message: structuredContent.error.message };
    } catch (error) {
      return { error: 'unanswered', message: error.cause?.message ?? error.message };
    }
  }

  /** The result of a call that must succeed. */
  async ok(name, input, token) {
    const { result, error, message } = await this.call(name, input, token);
    if (error) throw new Error(`${name} failed with ${error}: ${message}`);
    return result;
  }
}

export async function startCluster(spec, settings) {
  const { postgres, redis, env, close } = await startServers();
  onCleanUp(close);
  const fleet = await startFleet(spec, {
    UNIFI_CLOUD_API_URL: 'http://127.0.0.1:9',
    MCP_AUTH_TOKEN: ADMIN_TOKEN,
    WEBHOOK_SECRET,
    ...env,
    ...settings,
  });
  const database = new pg.Pool({ connectionString: postgres.url, max: 1 });
  // The next query reconnects.
  database.on('error', () => undefined);
  onCleanUp(() => database.end());

  return {
    ...fleet,
    postgres,
    redis,
    startReplica: () => Replica.start(fleet.env),
    async startWorker(more) {
      const worker = new Process(['worker'], { ...fleet.env, ...more });
      await worker.says(/Watching \d+ controller/);
      return worker;
    },
    query: (text) => database.query(text),
    /** `source` is what follows `from` in SQL. */
    async count(source, ...values) {
      return Number((await database.query(`select count(*) from ${source}`, values)).rows[0].count);
    },
  };
}
