import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { localPrincipal } from '../../../../src/core/auth/identity.ts';
import { Courier } from '../../../../src/core/features/alerts/delivery.ts';
import { tidyAlerts } from '../../../../src/core/features/alerts/housekeeping.ts';
import { routeAlerts } from '../../../../src/core/features/alerts/router.ts';
import { routerContext } from '../../../../src/core/features/alerts/serve.ts';
import { Jobs } from '../../../../src/core/features/worker/jobs.ts';
import { onCleanup } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';

export const NEVER = new AbortController().signal;

/** A service on loopback. `answer` gives a status, `{status, headers}`, or nothing to hang. */
export async function startReceiver() {
  const receiver = {
    requests: [],
    answer: (() => 200) as (request) => unknown,
    url: (path) => `http://127.0.0.1:${server.address().port}${path}`,
    /** The bodies that a path accepted. */
    at: (path) =>
      receiver.requests
        .filter((request) => request.path === path && request.status < 300)
        .map(({ body }) => JSON.parse(body)),
    titles: (path = '/ops') => receiver.at(path).map(({ title }) => title),
    hangUp: () => server.closeAllConnections(),
  };
  const server = createServer(async (incoming, reply) => {
    const request = { path: incoming.url, headers: incoming.headers, body: await text(incoming) };
    const answer = receiver.answer(request);
    const { status, headers } = typeof answer === 'number' ? { status: answer } : (answer ?? {});
    receiver.requests.push({ ...request, status });
    if (status) reply.writeHead(status, headers).end(incoming.url);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onCleanup(() => {
    server.closeAllConnections();
    server.close();
  });
  return receiver;
}

/** Resolves to a function that moves the clock on by so many seconds. */
function skippableClock() {
  const now = Date.now.bind(Date);
  let skipped = 0;
  const spy = vi.spyOn(Date, 'now').mockImplementation(() => now() + skipped);
  onTestFinished(() => spy.mockRestore());
  return (seconds) => (skipped += seconds * 1000);
}

/** A worker's parts, for a test to drive step by step. Health is checked every 60 s. */
export async function openWorker(home) {
  const env = { UNIFI_MAX_RETRIES: '0', UNIFI_RATE_LIMIT_REQUESTS: '100000' };
  const { runtime, call } = openCaller(home, { env });
  const context = routerContext(runtime, NEVER);
  const store = await context.store();
  const logged = [];
  const log = (_level, message) => logged.push(message);
  const caller = { channel: 'cli', identify: () => localPrincipal(runtime) };
  const jobs = new Jobs({ runtime, caller, log });
  const courier = new Courier(runtime, store, log);
  const route = () => routeAlerts(context);
  const deliver = () => courier.dispatch().then(() => courier.finish());
  const deps = { runtime, caller, log, jobs, heartbeat: { store, leaseMs: 30_000 } };
  const tidy = () => tidyAlerts(context);
  return { runtime, call, store, jobs, courier, route, deliver, tidy, deps, logged };
}

/** A worker, a clock, and a webhook named `ops` that takes everything. */
export async function watch({ sim, home }, ops = {}) {
  const skip = skippableClock();
  const [worker, receiver] = await Promise.all([openWorker(home), startReceiver()]);
  const apply = (tool, input) => worker.call(tool, { ...input, confirm: true });
  const addChannel = (name, more = {}) =>
    apply('add_alert_channel', { name, type: 'webhook', url: receiver.url(`/${name}`), ...more });
  await addChannel('ops', ops);

  const send = async () => {
    await worker.route();
    for (let message = 0; message < 2; message++) await worker.deliver();
  };
  const check = async (names = sim.controllers.map(({ name }) => name)) => {
    for (const controller of names) await worker.jobs.run({ kind: 'health', controller }, NEVER);
  };
  /** So many health intervals, with everything that a worker does in them. */
  const minutes = async (count = 1) => {
    for (let minute = 0; minute < count; minute++) {
      await check();
      await worker.tidy();
      for (const seconds of [30, 30]) {
        await send();
        skip(seconds);
      }
    }
    await send();
  };
  return { ...worker, sim, home, receiver, skip, apply, addChannel, send, check, minutes };
}
