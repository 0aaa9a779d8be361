// Every write of the run has a name of its own, by which the controllers' requests, the callers'
// answers and the audit log are reconciled at the end.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inLanes } from './cluster.js';

const TOOL = 'update_wifi_broadcast';
const [WAVES, WRITES_EACH, LANES] = [3, 100, 9];

export class Writes {
  /** By name: `{replica, error}`. */
  made = new Map();
  #turn = 0;

  constructor(replicas, controllers) {
    this.replicas = replicas;
    this.controllers = controllers;
  }

  /** Renames a Wi-Fi network of the next controller, through the next replica. */
  async send() {
    const turn = this.#turn++;
    const replica = this.replicas[turn % this.replicas.length];
    const controller = this.controllers[turn % this.controllers.length];
    const listed = await replica.call('list_wifi_broadcasts', { controller });
    if (listed.error) return listed;
    const [name, write] = [`Write ${turn}`, { replica }];
    this.made.set(name, write);
    const input = { controller, broadcast_id: listed.result.data[0].id, name, confirm: true };
    return Object.assign(write, await replica.call(TOOL, input));
  }
}

/** Kills each replica in turn at the worst moment: its write has been applied, and not answered. */
export async function auditUnderKills(cluster) {
  const { simulator, replicas, workers, writes } = cluster;
  let doomed;
  let kills = 0;
  simulator.transform((_reply, { method, body }) => {
    if (method !== 'PUT' || !doomed || writes.made.get(body.name).replica !== doomed) return;
    void doomed.kill();
    doomed = undefined;
    kills += 1;
  });
  for (let wave = 0; wave < WAVES; wave++) {
    await inLanes(LANES, WRITES_EACH, (index) => {
      if (index === WRITES_EACH / 2) {
        doomed = replicas[wave];
        if (wave === WAVES - 1) void workers[0].kill();
      }
      return writes.send();
    });
    replicas[wave] = await cluster.startReplica();
  }

  const verdict = await cluster.unifi(['audit', 'verify', '--json'], { codes: [0, 5] });
  const { ok, records } = JSON.parse(verdict.stdout);
  const sent = simulator.requestsTo({ method: 'PUT' }).map(({ body }) => body.name);
  const repeats = sent.length - new Set(sent).size;
  const { wrong, unfinished } = reconcile(await recordsByWrite(cluster), writes.made, sent);
  return [
    {
      name: 'Audit records lost or duplicated',
      target: '0',
      found: `${wrong} (${sent.length} writes, ${kills} replicas killed, ${unfinished} unfinished)`,
      met: wrong === 0 && kills === WAVES && unfinished >= kills,
    },
    {
      name: 'The audit chain',
      target: 'Verifies',
      found: `${ok ? 'Verifies' : 'Broken'} (${records} records)`,
      met: ok,
    },
    { name: 'Writes sent twice', target: '0', found: `${repeats}`, met: repeats === 0 },
  ];
}

/** The `result` of each record, by the name of its write. */
async function recordsByWrite({ unifi, directory }) {
  const file = join(directory, 'audit.jsonl');
  await unifi(['audit', 'export', '--out', file]);
  const [nameOfCall, results] = [new Map(), new Map()];
  for (const line of readFileSync(file, 'utf8').trim().split('\n')) {
    const { operation, call_id, parameters, result } = JSON.parse(line);
    if (operation !== TOOL) continue;
    const name = parameters?.name ?? nameOfCall.get(call_id);
    nameOfCall.set(call_id, name);
    results.set(name, [...(results.get(name) ?? []), result]);
  }
  return results;
}

/** A write that was sent has one attempt, and one that was acknowledged has one success too. */
function reconcile(results, made, sent) {
  let [wrong, unfinished] = [0, 0];
  for (const [name, { error }] of made) {
    const found = (results.get(name) ?? []).join();
    const cutShort = ['attempt', 'attempt,success', ...(sent.includes(name) ? [] : [''])];
    const allowed = !error ? ['attempt,success'] : error === 'unanswered' ? cutShort : [''];
    if (!allowed.includes(found)) {
      console.error(`${name} ended in ${error ?? 'success'}, and has the records [${found}].`);
      wrong += 1;
    }
    if (found === 'attempt') unfinished += 1;
  }
  return { wrong, unfinished };
}
