// A syslog server and an HTTP collector receive the audit log throughout every fault. At the end,
// workers are killed with a batch in flight, and what arrived is compared with the store.
import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { onCleanUp } from '../support/harness.js';
import { secondsUntil, waitFor } from './cluster.js';

const WRITES = 6;

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onCleanUp(() => server.close());
  return `127.0.0.1:${server.address().port}`;
}

/** The records in octet-counted syslog frames. */
function* recordsIn(bytes) {
  for (let at = 0; at < bytes.length;) {
    const start = bytes.indexOf(' ', at) + 1;
    at = start + Number(bytes.subarray(at, start).toString());
    yield bytes
      .subarray(start, at)
      .toString()
      .replace(/^(\S+ ){7}/, '');
  }
}

/** Run before the workers start. It sets `cluster.collectors`. */
export async function addCollectors(cluster) {
  // While `holding`, a collector takes each batch and neither keeps it nor answers.
  const collectors = { syslog: [], http: [], holding: false, held: 0 };
  const keep = (type, records) => {
    if (collectors.holding) collectors.held += 1;
    else collectors[type].push(...records);
    return !collectors.holding;
  };
  const syslog = net.createServer({ allowHalfOpen: true }, (socket) => {
    const chunks = [];
    socket.on('data', (chunk) => chunks.push(chunk)).on('error', () => undefined);
    socket
      .unref()
      .on('end', () => keep('syslog', recordsIn(Buffer.concat(chunks))) && socket.end());
  });
  const web = http.createServer((request, response) => {
    text(request).then(
      (body) => keep('http', body.trimEnd().split('\n')) && response.end(),
      () => undefined,
    );
  });
  const urls = { syslog: `tcp://${await listen(syslog)}`, http: `http://${await listen(web)}` };
  for (const [name, url] of Object.entries(urls)) {
    await cluster.unifi(['audit', 'forward', 'add', name, '--url', url, '--confirm']);
  }
  cluster.collectors = collectors;
}

async function killWorkersMidBatch(cluster) {
  const { collectors, workers, writes } = cluster;
  collectors.holding = true;
  for (let write = 0; write < WRITES; write++) await writes.send();
  await waitFor('both collectors to hold a batch', () => collectors.held >= 2);
  await Promise.all(workers.map((worker) => worker.kill()));
  collectors.holding = false;
  cluster.workers = await Promise.all(workers.map(() => cluster.startWorker()));
}

/** Run after every fault. */
export async function forwardedRecords(cluster) {
  await killWorkersMidBatch(cluster);
  const { rows } = await cluster.query('select record from unifi.audit order by seq');
  const stored = rows.map(({ record }) => record);
  const results = [];
  for (const type of ['syslog', 'http']) {
    const received = cluster.collectors[type];
    await secondsUntil(() => received.includes(stored.at(-1)));
    const firstArrivals = new Set(received);
    const lost = stored.filter((record) => !firstArrivals.has(record)).length;
    const order = [...firstArrivals];
    const inOrder = stored.every((record, index) => order[index] === record);
    results.push({
      name: `Audit records forwarded over ${type}, through every fault`,
      target: '0 lost, in order',
      found: `${lost} of ${stored.length} lost, ${inOrder ? 'in' : 'out of'} order, ${received.length - order.length} repeated`,
      met: lost === 0 && inOrder,
    });
  }
  return results;
}
