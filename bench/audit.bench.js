// Verifying: a million signed records (or AUDIT_RECORDS), each a copy of a real change's attempt or
// outcome, are put in a store and exported. `audit verify` on each is timed against a bare script
// that only reads the same records and takes one SHA-256 of each, from process start to exit.
//
// The pipeline: one process sends the same POST through the whole pipeline (token lookup, plan,
// two durable signed records, redaction) and through bare undici, in turn, to a simulated console
// that answers after 50 ms. Both keep their connection, and the medians are compared.
import { createHmac, hash, randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import Libsql from 'libsql';
import { interleave, node, onCleanUp, pathOf, ratio, startFleet } from './support/harness.js';

const RECORDS = Number(process.env.AUDIT_RECORDS ?? 1_000_000);
const KEY = 'a benchmark key';

export default async function () {
  const fleet = await startFleet(
    { accounts: [{ name: 'cloud', plainHttp: true, consoles: [{ name: 'shop' }] }] },
    { UNIFI_AUDIT_CHAIN_KEY: KEY },
  );
  return [await pipelineCost(fleet), ...(await verifying(fleet))];
}

async function pipelineCost({ simulator, env, unifi }) {
  await unifi(['fleet', 'health']);
  const issued = await unifi(['token', 'create', 'bench', '--role', 'admin', '--confirm']);
  const shop = simulator.console('shop');
  Object.assign(shop.faults, { latencyMs: 50, reply: { status: 200, body: { data: [] } } });

  // Inside the package, where the bundle finds the catalogue and libsql.
  const directory = mkdtempSync(pathOf('dist/bench-'));
  onCleanUp(() => rmSync(directory, { recursive: true }));
  const outfile = join(directory, 'writes.mjs');
  await build({
    entryPoints: [pathOf('bench/support/audited-writes.js')],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
  });
  const { stdout } = await node(
    [outfile, simulator.plainUrl('cloud'), simulator.controller('cloud').api_key, shop.hostId],
    { env: { ...env, UNIFI_TOKEN: issued.stdout.trim() } },
  );
  const { ours, bare } = JSON.parse(stdout);
  return {
    name: 'Added by the pipeline to a 50 ms write',
    value: (ours / bare - 1) * 100,
    unit: '%',
    atMost: 10,
    detail: `${ours.toFixed(1)} ms against ${bare.toFixed(1)} ms`,
  };
}

async function verifying({ directory, unifi }) {
  const [store, file] = [join(directory, 'unifi.db'), join(directory, 'audit.jsonl')];
  fill(store);
  const exported = await unifi(['audit', 'export', '--out', file]);

  const counting = (run) => async () => {
    const result = await run();
    if (JSON.parse(result.stdout).records < RECORDS) throw new Error(`Short: ${result.stdout}`);
    return result;
  };
  const bare = (path) => counting(() => node([pathOf('bench/support/bare-hash.js'), path]));
  const ours = (...flags) => counting(() => unifi(['audit', 'verify', '--json', ...flags]));
  const runs = await interleave(
    { bareStore: bare(store), store: ours(), bareFile: bare(file), file: ours('--file', file) },
    3,
  );
  const memory = (name, run) => ({ name, value: run.megabytes, unit: ' MB', atMost: 200 });
  return [
    ratio(`Verifying ${RECORDS.toLocaleString('en')} stored records`, runs.store, runs.bareStore, {
      atMost: 3,
    }),
    memory('Its peak memory', runs.store),
    ratio('Verifying their export', runs.file, runs.bareFile, { atMost: 3 }),
    memory('Its peak memory', runs.file),
    memory('Peak memory of exporting them', exported),
  ];
}

/** Continues the chain with copies of its last call. Appending each durably would take an hour. */
function fill(path) {
  const database = new Libsql(path);
  const last = database.prepare('select record from audit order by seq desc limit 2').all();
  const [outcome, attempt] = last.map(({ record }) => JSON.parse(record));
  const insert = database.prepare('insert into audit values (?, ?, ?, ?, ?)');
  let { seq, hash: prev_hash } = outcome;
  database.exec('pragma cache_size = -200000; begin immediate');
  while (seq < RECORDS) {
    const call_id = randomUUID();
    for (const sample of [attempt, outcome]) {
      seq += 1;
      const record = { ...sample, seq, prev_hash, call_id, hmac: undefined, hash: undefined };
      const fields = JSON.stringify(record).slice(0, -1);
      const signed = `${fields},"hmac":"${createHmac('sha256', KEY).update(fields).digest('hex')}"`;
      prev_hash = hash('sha256', signed);
      const line = `${signed},"hash":"${prev_hash}"}`;
      insert.run([seq, Date.parse(record.timestamp), call_id, record.result, line]);
    }
  }
  database.exec('commit; pragma wal_checkpoint(truncate)');
  database.close();
}
