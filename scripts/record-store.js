// Uses this version as an operator would, and keeps what it stored in test/fixtures/stores/VERSION,
// on both databases, beside what it then answered. Run it once for each release that changes a format.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import Database from 'libsql';
import pg from 'pg';
import { cleanUp, onCleanUp, pathOf, PROGRAM, startFleet } from '../bench/support/harness.js';
import { findProgram, startPostgres } from './servers.js';

const { version } = JSON.parse(readFileSync(pathOf('package.json'), 'utf8'));
const folder = pathOf(`test/fixtures/stores/${version}`);
if (existsSync(folder)) throw new Error(`${version} is recorded, and a record is never rewritten.`);

const FLEET = {
  accounts: [{ name: 'cloud', consoles: [{ name: 'shop', devices: 2, clients: 1 }] }],
  consoles: [
    { name: 'office', devices: 3, clients: 2, offline: ['Lobby AP'] },
    { name: 'depot', kind: 'self-hosted', sites: [{ name: 'Café Müller', clients: 1 }] },
    {
      name: 'gatehouse',
      auth: 'login',
      devices: 1,
      clients: 0,
      applications: ['network', 'access'],
    },
  ],
};
const SETTINGS = { UNIFI_AUDIT_CHAIN_KEY: 'the-chain-key-of-a-recorded-store' };

const ARCHIVE = 'audit-archive.jsonl';
/** These fill only during a rollout, a running process or long use. Every other table must have rows. */
const MAY_BE_EMPTY = ['leases', 'rollout_locks', 'rollout_secrets', 'route_turns', 'tool_usage'];

const beforeWorker = (receiver) => [
  `audit archive --before 0s --out ${ARCHIVE} -y`,
  `audit forward add siem --url ${receiver}/working --token-env SECRET -y`,
  'alert channel add ops --type webhook --url-env WORKING_URL -y',
  'alert channel add stuck --type slack --url-env FAILING_URL -y',
  'site label -c office --site default --label customer=harbour -y',
];

const afterWorker = (upstream) => [
  'fleet health',
  'site mute -c office --site default --until 7d --reason Refit -y',
  'finding accept intrusion-prevention-off -c office --until 90d --reason Agreed -y',
  'fleet rotate-wifi Staff -c depot --all-sites --generate --out new.csv --soak 0 -y',
  'token create old --role viewer -y',
  'token revoke old -y',
  `mcp upstream add docs --url ${upstream} --header Authorization=\${SECRET} --trust-hints -y`,
  'mcp route add poke docs -y',
  'tools call peek',
  'fleet sites',
  'fleet inventory',
  'controller use office',
];

/** Each is answered from the store alone. */
const QUESTIONS = [
  ['list_controllers'],
  ['fleet_sites', { cached: true }],
  ['fleet_health', { cached: true }],
  ['fleet_inventory', { cached: true }],
  ['fleet_outages', { since: '1h' }],
  ['list_changes'],
  ['rollout_status'],
  ['list_api_tokens'],
  ['list_events'],
  ['list_upstreams'],
  ['list_upstream_routes'],
  ['search_audit_log', { operation: 'update_wifi_broadcast' }],
  ['config_history'],
  ['list_accepted_findings'],
  ['list_approvals'],
  ['list_alerts'],
  ['list_alert_channels'],
  ['list_audit_collectors'],
];
/** These fields depend on when the question is asked, through which channel, and after what. */
const PASSING = /^(age_seconds|stale|elapsed_seconds|selected|waiting)$/;

async function startUpstream(directory) {
  writeFileSync(join(directory, 'mood'), 'well');
  const server = spawn(process.execPath, [
    pathOf('test/core/features/upstreams/replica.js'),
    directory,
    'http',
  ]);
  onCleanUp(() => server.kill());
  const [url] = await once(createInterface(server.stdout), 'line');
  return url;
}

/** Stands in for a SIEM and for alert channels. It accepts only what is sent to /working. */
async function startReceiver() {
  const server = createServer((request, response) => {
    request.resume();
    response.writeHead(request.url === '/working' ? 200 : 503).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onCleanUp(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Leaves configuration snapshots from before and after a change, and alerts both sent and waiting. */
async function runWorker(env, run) {
  const worker = spawn(process.execPath, [PROGRAM, 'worker'], {
    stdio: 'inherit',
    env: {
      ...env,
      UNIFI_CLOUD_API_URL: 'http://127.0.0.1:9',
      UNIFI_FLEET_WORKER_HEALTH_SECONDS: '10',
      UNIFI_FLEET_WORKER_CONFIG_SECONDS: '30',
    },
  });
  onCleanUp(() => worker.kill());
  const deadline = Date.now() + 300_000;
  async function waitFor(what, check) {
    while (!(await check())) {
      const isHopeless = worker.exitCode !== null || Date.now() > deadline;
      if (isHopeless) throw new Error(`The worker did not ${what}.`);
      await sleep(3000);
    }
  }

  const history = () => run('config history -c office');
  await waitFor('take a snapshot', async () => (await history()).without_snapshots.length === 0);
  await run('wifi update Staff -c office --set enabled=false -y');
  await waitFor('see the change', async () => (await history()).count > 0);
  await waitFor('try both channels', async () => {
    const { data } = await run('alert channel list');
    return data.every((channel) => channel.delivered_at ?? channel.last_error);
  });
  worker.kill();
  await once(worker, 'exit');
}

async function requestApproval(run) {
  const { token } = await run('token create assistant --role admin --needs-approval -y');
  const { error } = await run('wifi update Staff -c office --set enabled=true -y', {
    env: { UNIFI_TOKEN: token },
    codes: [4],
  });
  return error.approval_id;
}

function checkEveryTableHasRows(file) {
  const database = new Database(file);
  const tables = database.prepare("select name from sqlite_master where type = 'table'").all();
  const empty = tables
    .map(({ name }) => name)
    .filter((name) => !MAY_BE_EMPTY.includes(name))
    .filter((name) => !database.prepare(`select 1 from ${name}`).get());
  database.close();
  if (empty.length > 0) throw new Error(`Add steps that leave rows in ${empty.join(', ')}.`);
}

async function deliverWebhook(env) {
  const server = spawn(process.execPath, [PROGRAM, 'mcp', 'serve', '--http', '--port', '0'], {
    env: { ...env, WEBHOOK_SECRET: 'secret', UNIFI_CLOUD_API_URL: 'http://127.0.0.1:9' },
  });
  onCleanUp(() => server.kill());
  for await (const line of createInterface(server.stderr)) {
    const [origin] = /http:\/\/127\.0\.0\.1:\d+/.exec(line) ?? [];
    if (!origin) continue;
    const reply = await fetch(`${origin}/webhooks/unifi`, {
      method: 'POST',
      headers: { authorization: 'Bearer secret' },
      body: JSON.stringify({
        event_type: 'device.offline',
        timestamp: new Date(),
        site_id: 'default',
        data: {},
      }),
    });
    if (!reply.ok) throw new Error(await reply.text());
    break;
  }
  server.kill();
  await once(server, 'exit');
}

async function dumpAsPostgres(run, credentialKey) {
  const postgres = await startPostgres();
  onCleanUp(() => postgres.close());
  await run(`store migrate --to ${postgres.url} -y`, {
    env: { UNIFI_FLEET_CREDENTIAL_KEY: credentialKey },
  });
  // Both databases must give the same answers, and SQLite's copy predates this change.
  const client = new pg.Client(postgres.url);
  await client.connect();
  await client.query("delete from unifi.journal where tool = 'migrate_store'");
  await client.end();
  const options = ['--schema=unifi', '--inserts', '--no-owner', postgres.url];
  const { stdout } = await promisify(execFile)(findProgram('pg_dump'), options);
  // Comments, and commands for psql alone.
  return stdout.replace(/^(--|\\).*\n|^\n/gm, '');
}

try {
  const receiver = await startReceiver();
  const { simulator, directory, env, unifi } = await startFleet(FLEET, {
    ...SETTINGS,
    SECRET: 'secret',
    WORKING_URL: `${receiver}/working`,
    FAILING_URL: `${receiver}/failing`,
  });
  process.chdir(directory);
  /** No argument may hold a space. */
  const run = async (line, options) =>
    JSON.parse((await unifi([...line.split(' '), '--json'], options)).stdout);

  // An outage for the history.
  await run('fleet health');
  await simulator.kill('depot');
  await run('fleet health');
  await simulator.revive('depot');

  for (const line of beforeWorker(receiver)) await run(line);
  await runWorker(env, run);
  for (const line of afterWorker(await startUpstream(directory))) await run(line);
  const { token } = await run('token create desk --role viewer --label customer=harbour -y');
  const approval_id = await requestApproval(run);
  await deliverWebhook(env);
  // A wrong password pauses the logins.
  await run('controller update gatehouse --password-env SECRET -y');
  await run('site list -c gatehouse --fresh', { codes: [1, 4] });

  const answers = [];
  for (const [tool, input = {}] of [...QUESTIONS, ['get_approval', { approval_id }]]) {
    // The period that a question covers moves with the clock too.
    const { since, until, ...result } = await run(
      `tools call ${tool} --input ${JSON.stringify(input)}`,
    );
    answers.push({ tool, input, result });
  }
  const record = { time: Date.now(), settings: SETTINGS, token, archives: [ARCHIVE], answers };
  const lasting = (name, value) => (PASSING.test(name) ? undefined : value);

  await run('store backup --out backup.db');
  cpSync('backup.db', 'checked.db');
  checkEveryTableHasRows('checked.db');
  mkdirSync(folder, { recursive: true });
  cpSync('backup.db', join(folder, 'unifi.db'));
  for (const file of ['credential.key', 'config.json', 'usage.jsonl', ARCHIVE]) {
    cpSync(join(directory, file), join(folder, file));
  }
  const credentialKey = readFileSync(join(directory, 'credential.key'), 'utf8').trim();
  writeFileSync(join(folder, 'postgres.sql'), await dumpAsPostgres(run, credentialKey));
  writeFileSync(join(folder, 'answers.json'), `${JSON.stringify(record, lasting, 2)}\n`);
} finally {
  await cleanUp();
}
