// What replicas share while all is well: cached reads, rate limits and the registry.
import { inLanes, secondsUntil } from './cluster.js';

const READS = ['list_devices', 'list_clients', 'list_networks', 'list_wifi_broadcasts'];
const ROUNDS = 30;
const confirm = true;

export async function cacheSavings({ simulator, replicas, names }) {
  const questions = names.slice(0, 10).flatMap((name) => READS.map((tool) => [tool, name]));
  const requestsOf = async (round, fresh) => {
    const before = simulator.requests.length;
    await inLanes(6, questions.length, (index) => {
      const [tool, controller] = questions[index];
      return replicas[(round + index) % replicas.length].ok(tool, { controller, fresh });
    });
    return simulator.requests.length - before;
  };
  let sent = 0;
  for (let round = 0; round < ROUNDS; round++) sent += await requestsOf(round, false);
  const uncached = ROUNDS * (await requestsOf(0, true));
  const saved = 1 - sent / uncached;
  return [
    {
      name: 'Upstream requests saved by the cache',
      target: 'At least 90%',
      found: `${(saved * 100).toFixed(1)}% (${sent} of ${uncached} sent)`,
      met: saved >= 0.9,
    },
  ];
}

/** Each replica asks for a whole window's worth at once, of one console and of one cloud key. */
export async function rateLimit({ simulator, replicas, names, limit }) {
  const busy = names.at(-1);
  const asked = [
    ['list_devices', { controller: busy, fresh: true }],
    ['list_hosts', { controller: 'cloud' }],
  ];
  await Promise.all(
    replicas.flatMap((replica) =>
      asked.map(([tool, input]) => inLanes(5, limit.requests, () => replica.ok(tool, input))),
    ),
  );
  // The connector's requests count against their console, and not against the key.
  const loads = [{ target: busy }, { target: 'cloud', path: /^\/v1\/(?!connector)/ }].map((match) =>
    loadsOf(simulator.requestsTo(match), limit.periodSeconds * 1000),
  );
  const over = loads.flat().filter((load) => load > limit.requests).length;
  const peaks = loads.map((load) => Math.max(...load));
  return [
    {
      name: 'Requests over the shared rate limit',
      target: '0',
      found: `${over} of ${loads.flat().length} (peaks of ${peaks.join(' and ')}, limit ${limit.requests})`,
      // A load that one replica's share could have carried would prove nothing.
      met: over === 0 && peaks.every((peak) => peak > limit.requests / 2),
    },
  ];
}

/** For each request, how many arrived in the window that ends with it. */
function loadsOf(requests, windowMs) {
  const times = requests.map(({ receivedAt }) => receivedAt);
  return times.map((time, index) => index + 1 - times.findIndex((one) => one > time - windowMs));
}

/** Timed from the change's acknowledgement, to the end of the first call that shows it. */
export async function registryChanges({ replicas, workers, names }) {
  const slowest = async (checks) =>
    Math.max(...(await Promise.all(checks.map((check) => secondsUntil(check, 10, 10)))));
  const [changes, revocations] = [[], []];
  const name = names.at(-2);
  const reads = async (replica, token) =>
    (await replica.call('list_networks', { controller: name }, token)).error;

  for (const editor of replicas) {
    for (const enabled of [false, true]) {
      const marks = workers.map(({ log }) => log.length);
      await editor.ok('update_controller', { name, enabled, confirm });
      const watching = `Watching ${names.length + Number(enabled)} controllers`;
      changes.push(
        await slowest([
          ...replicas.map((replica) => async () => !(await reads(replica)) === enabled),
          ...workers.map((worker, index) => () => worker.log.includes(watching, marks[index])),
        ]),
      );
    }

    const desk = { name: `desk-${editor.pid}`, confirm };
    const { token } = await editor.ok('create_api_token', { ...desk, role: 'viewer' });
    for (const replica of replicas) await replica.ok('list_networks', { controller: name }, token);
    await editor.ok('revoke_api_token', desk);
    revocations.push(
      await slowest(replicas.map((replica) => async () => (await reads(replica, token)) === 401)),
    );
  }
  const row = (name, times) => ({
    name,
    target: 'Under 1 s',
    found: `${Math.max(...times).toFixed(2)} s (worst of ${times.length})`,
    met: Math.max(...times) < 1,
  });
  return [
    row('A registry change seen by all replicas and workers', changes),
    row('A revocation seen by all replicas', revocations),
  ];
}
