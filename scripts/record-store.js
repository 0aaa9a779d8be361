// Uses this version as an operator would, and keeps what it stored in test/fixtures/stores/VERSION,
// on both databases, beside what it then answered. Run it once for each release that changes a format.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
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
  ],
};
const SETTINGS = { UNIFI_AUDIT_CHAIN_KEY: 'the-chain-key-of-a-recorded-store' };

const changes = (upstream) => [
  'fleet health',
  'site label -c office --site default --label customer=harbour -y',
  'site mute -c office --site default --until 7d --reason Refit -y',
  'wifi update Staff -c office --set enabled=false -y',
  'fleet rotate-wifi Staff -c depot --all-sites --generate --out new.csv --soak 0 -y',
  'token create old --role viewer -y',
  'token revoke old -y',
  `mcp upstream add docs --url ${upstream} --header Authorization=\${DOCS} --trust-hints -y`,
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
];
/** These fields depend on when the question is asked, and through which channel. */
const PASSING = /^(age_seconds|stale|elapsed_seconds|selected)$/;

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
  await run(['store', 'migrate', '--to', postgres.url, '-y'], {
    UNIFI_FLEET_CREDENTIAL_KEY: credentialKey,
  });
  const options = ['--schema=unifi', '--inserts', '--no-owner', postgres.url];
  const { stdout } = await promisify(execFile)(findProgram('pg_dump'), options);
  // Comments, and commands for psql alone.
  return stdout.replace(/^(--|\\).*\n|^\n/gm, '');
}

try {
  const { simulator, directory, env, unifi } = await startFleet(FLEET, {
    ...SETTINGS,
    DOCS: 'secret',
  });
  process.chdir(directory);
  const run = async (args, more) =>
    JSON.parse((await unifi([...args, '--json'], { env: more })).stdout);

  // An outage for the history.
  await run(['fleet', 'health']);
  await simulator.kill('depot');
  await run(['fleet', 'health']);
  await simulator.revive('depot');

  for (const line of changes(await startUpstream(directory))) await run(line.split(' '));
  const { token } = await run(
    'token create desk --role viewer --label customer=harbour -y'.split(' '),
  );
  await deliverWebhook(env);

  const answers = [];
  for (const [tool, input = {}] of QUESTIONS) {
    // The period that a question covers moves with the clock too.
    const { since, until, ...result } = await run([
      'tools',
      'call',
      tool,
      '--input',
      JSON.stringify(input),
    ]);
    answers.push({ tool, input, result });
  }
  const record = { time: Date.now(), settings: SETTINGS, token, answers };
  const lasting = (name, value) => (PASSING.test(name) ? undefined : value);

  mkdirSync(folder, { recursive: true });
  await run(['store', 'backup', '--out', 'backup.db']);
  cpSync('backup.db', join(folder, 'unifi.db'));
  for (const file of ['credential.key', 'config.json', 'usage.jsonl']) {
    cpSync(join(directory, file), join(folder, file));
  }
  const credentialKey = readFileSync(join(directory, 'credential.key'), 'utf8').trim();
  writeFileSync(join(folder, 'postgres.sql'), await dumpAsPostgres(run, credentialKey));
  writeFileSync(join(folder, 'answers.json'), `${JSON.stringify(record, lasting, 2)}\n`);
} finally {
  await cleanUp();
}
