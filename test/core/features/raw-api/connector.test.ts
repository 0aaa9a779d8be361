import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CONSOLES, failureOf, startAccount } from '../../products/cloud/support.ts';

const INFO = 'integration/v1/info';
const console_id = 'Juniper Hotel';
const relayed = (sim) => sim.requestsTo({ path: '/connector/' });

describe('what is typed', () => {
  const pieces = [
    '/',
    '//',
    '.',
    '..',
    '%2e',
    '%2F',
    '\\',
    '?',
    '#',
    ' ',
    '\n',
    ';',
    '@',
    ':',
    'é',
    '．',
    'v1',
    'hosts',
  ];
  const awkward = fc.oneof(
    fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((parts) => parts.join('')),
    fc
      .array(fc.constantFrom('.', '..', '...', 'a.b', 'v1', ''), { maxLength: 4 })
      .map((parts) => parts.join('/')),
    fc.string({ unit: 'binary', maxLength: 8 }),
  );

  test('never leaves the proxy prefix', async () => {
    const { call, sim } = await startAccount({
      raw: true,
      env: { UNIFI_RATE_LIMIT_REQUESTS: '9999' },
    });
    const { hostId } = sim.console('hotel');
    await call('connector_network_get', { console_id, path: INFO });
    const consoles = fc.oneof(
      { arbitrary: fc.constant(hostId), weight: 4 },
      { arbitrary: awkward.map((rest) => hostId + rest), weight: 1 },
      { arbitrary: awkward, weight: 1 },
    );
    const verbs = fc.constantFrom('get', 'post', 'put', 'patch', 'delete');
    const outcomes = { sent: 0, refused: 0 };

    const staysInside = fc.asyncProperty(consoles, awkward, verbs, async (id, path, verb) => {
      sim.clearRequests();
      const input = { console_id: id, path, ...(verb !== 'get' && { confirm: true }) };
      const error = await call(`connector_network_${verb}`, input).catch((thrown) => thrown);
      if (error.code === 'invalid_input') {
        outcomes.refused++;
        expect(sim.requests).toEqual([]);
      }
      // An unknown name is looked for in the account's own listings.
      const sent = sim.requests.filter(
        (one) => one.method !== 'GET' || !/^\/v1\/(hosts|sites)$/.test(one.path),
      );
      for (const request of sent) {
        outcomes.sent++;
        expect(new URL(request.path, 'http://127.0.0.1').pathname).toBe(request.path);
        expect(request.path).toMatch(
          /^\/v1\/connector\/consoles\/[\w:-]+\/proxy\/network\/[\w.~:/-]+$/,
        );
        expect(request.query).toEqual({});
      }
    });
    await fc.assert(staysInside, { seed: 4, numRuns: 300 });
    expect(Math.min(outcomes.sent, outcomes.refused)).toBeGreaterThan(10);
  });

  test('a query goes in params, where it stays text', async () => {
    const { call, fails, sim } = await startAccount({ raw: true });
    const refusal = await fails('connector_network_get', { console_id, path: `${INFO}?a=1` });
    expect(refusal.hint).toContain('params');
    sim.failNext({ path: '/echo' }, { reply: { status: 200, body: [1, 2] } });
    const params = { filter: 'a&b=c #d', id: [1, 2] };
    const reply = await call('connector_network_get', { console_id, path: 'echo', params });
    expect(reply).toEqual({ count: 2, data: [1, 2] });
    expect(relayed(sim).at(-1).query).toEqual({ filter: 'a&b=c #d', id: ['1', '2'] });
  });
});

test('a write is previewed, needs confirming, and is beyond an operator', async () => {
  const { call, fails, home, sim, writes } = await startAccount();
  const input = { console_id, path: '/integration/v1/x', body: { name: 'Door' } };
  expect(await call('connector_protect_patch', { ...input, dry_run: true })).toMatchObject({
    would_patch_to: `connector/consoles/${sim.console('hotel').hostId}/proxy/protect/integration/v1/x`,
    body: input.body,
  });
  expect((await fails('connector_protect_patch', input)).code).toBe('confirmation_required');
  const env = { UNIFI_STDIO_ROLE: 'operator' };
  const refusal = await home.fails(`connector network delete "${console_id}" x --confirm`, { env });
  expect(refusal.exit).toBe(4);
  expect(writes()).toEqual([]);
});

test.each(['connector network delete "Juniper Hotel"', 'api delete --console "Juniper Hotel"'])(
  '%s shows and sends a query',
  async (command) => {
    const { home, sim, writes } = await startAccount({ raw: true });
    const params = home.file('params.json', { force: true, id: [1, 2] });
    const line = `${command} integration/v1/x --params @${params}`;
    const { changes } = await home.ok(`${line} --dry-run`);
    expect(changes[0].request.path).toMatch(/\/x\?force=true&id=1&id=2$/);
    sim.failNext({ method: 'DELETE' }, { reply: { status: 200 } });
    await home.ok(`${line} --confirm`);
    expect(writes()).toMatchObject([{ query: { force: 'true', id: ['1', '2'] } }]);
  },
);

test('a body comes inline, from a file or from stdin', async () => {
  const { home, sim, writes } = await startAccount();
  const body = { action: 'RESTART' };
  const text = JSON.stringify(body);
  const device = sim.device('hotel', 'Core switch');
  const path = `integration/v1/sites/${sim.site('hotel').id}/devices/${device.id}/actions`;
  sim.failNext({ method: 'POST' }, { reply: { status: 200 } }, 3);
  for (const source of [text, `@${home.file('body.json', `\uFEFF${text}\r\n`)}`, '-']) {
    const line = ['connector', 'network', 'post', console_id, path, '--body', source, '--confirm'];
    await home.ok(line, { stdin: text });
  }
  expect(writes().map((request) => request.body)).toEqual([body, body, body]);
});

test('the 101st request in a minute waits, for that console alone', async () => {
  const { call, sim } = await startAccount({ account: { faults: { connectorLimits: {} } } });
  const get = (name, request?) =>
    call('connector_network_get', { console_id: name, path: INFO }, request);
  const sent = () => sim.requestsTo({ target: 'hotel', path: '/connector/' }).length;
  await get(console_id);
  await Promise.all(Array.from({ length: 100 - sent() }, () => get(console_id)));
  expect(sent()).toBe(100);

  const giveUp = new AbortController();
  const waiting = failureOf(get(console_id, { signal: giveUp.signal }));
  for (let turn = 0; turn < 5; turn++) await get('Kettle Cafe');
  giveUp.abort();
  await waiting;
  const times = sim
    .requestsTo({ target: 'hotel', path: '/connector/' })
    .map((one) => one.receivedAt);
  expect(times.filter((time) => time < times[0] + 59_000)).toHaveLength(100);
});

test.each([
  [{ requestsPerMinute: 1 }, {}, 'rate_limited', /Try again in \d+ s/],
  [{ seconds: 0.05 }, { hang: true }, 'console_offline', /25 seconds/],
  [{ replyBytes: 10 }, {}, 'unavailable', /10 MB/],
])('a request past the limit %j is explained', async (connectorLimits, trouble, code, hint) => {
  const consoles = [{ ...CONSOLES[0], faults: { connectorLimits, ...trouble } }];
  const { fails, call } = await startAccount({
    account: { consoles },
    env: { UNIFI_MAX_RETRIES: '0' },
  });
  await call('connector_network_get', { console_id, path: INFO }).catch(() => undefined);
  const error = await fails('connector_network_get', { console_id, path: INFO });
  expect([error.code, error.hint]).toEqual([code, expect.stringMatching(hint)]);
});

test.each([
  ['an offline console', { faults: { offline: true } }, 'console_offline', /power and internet/],
  ['a 403', { faults: { forbidden: true } }, 'forbidden', /owner's key or an organisation key/],
  ['old firmware', { osVersion: '4.3.9' }, 'unsupported', /5\.0\.3 or later/],
])('%s has its own explanation', async (_, trouble, code, hint) => {
  const consoles = [{ ...CONSOLES[0], ...trouble }];
  const { fails } = await startAccount({ account: { consoles } });
  for (const [tool, path] of [
    ['connector_network_get', INFO],
    ['connector_protect_get', 'integration/v1/cameras'],
  ]) {
    const error = await fails(tool, { console_id, path });
    expect([error.code, error.hint]).toEqual([code, expect.stringMatching(hint)]);
    expect(error.message).toContain(console_id);
  }
});
