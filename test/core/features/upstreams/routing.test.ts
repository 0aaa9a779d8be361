import fc from 'fast-check';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { inOrder } from '../../../../src/core/features/upstreams/order.ts';
import { STRATEGIES } from '../../../../src/core/platform/settings/gateway.ts';
import { openCaller } from '../../../support/in-process.ts';
import { CONFIRMED, replica, withReplicas } from './support.ts';

const preferA = (call) => call('add_upstream_route', { pattern: 'p*', servers: ['a'] }, CONFIRMED);
const stateOf = async (call, server) =>
  (await call('list_upstreams')).data.find(({ name }) => name === server);

async function serversOf(call, times) {
  const servers = [];
  while (servers.length < times) servers.push((await call('peek')).server);
  return servers;
}

describe('a bare name', () => {
  it('takes turns across runs of the program', async () => {
    const { home } = await withReplicas(['a', 'b']);
    expect(await serversOf(() => home.ok('tools call peek'), 3)).toEqual(['a', 'b', 'a']);
  });

  it('follows the rule of highest priority, and forgets a removed server', async () => {
    const { home, call } = await withReplicas(['a', 'b', 'c']);
    await preferA(call);
    await home.ok('mcp route add pee? c b --priority 5 --confirm');
    expect(await serversOf(call, 2)).toEqual(['c', 'c']);
    await call('remove_upstream', { name: 'c' }, CONFIRMED);
    expect(await serversOf(call, 2)).toEqual(['b', 'b']);
    await call('remove_upstream_route', { pattern: 'pee?' }, CONFIRMED);
    expect(await serversOf(call, 2)).toEqual(['a', 'a']);
    await expect(
      call('add_upstream_route', { pattern: '*', servers: ['c'] }, CONFIRMED),
    ).rejects.toMatchObject({ code: 'not_found' });
  });

  it('goes to the quickest server once each has been measured', async () => {
    const env = { UNIFI_GATEWAY_STRATEGY: 'least_response_time' };
    const { a, call } = await withReplicas(['a', 'b'], env);
    a.become('slow');
    expect(await serversOf(call, 4)).toEqual(['a', 'b', 'b', 'b']);
  });

  it('shares turns by weight', () => {
    const servers = [100, 25].map((weight) => ({ name: `${weight}`, health: { weight } }));
    const firsts = Array.from({ length: 100 }, (_, turn) => {
      return inOrder(servers, { tool: 'x', rules: [], strategy: 'weighted', turn })[0].name;
    });
    expect(firsts.filter((name) => name === '25').length).toBeCloseTo(20, -0.6);
  });

  it('may reach every server exactly once, whatever the rules', () => {
    const name = fc.constantFrom('a', 'b', 'c', 'd');
    const health = fc.record({ weight: fc.integer({ min: 5, max: 100 }), latency_ms: fc.nat() });
    const servers = fc.uniqueArray(fc.record({ name, health }), { selector: (one) => one.name });
    const rule = fc.record({ pattern: fc.constantFrom('*', 'y'), servers: fc.array(name) });
    const choice = fc.record({
      tool: fc.constant('x'),
      rules: fc.array(rule),
      strategy: fc.constantFrom(...STRATEGIES),
      turn: fc.nat(),
    });
    const names = (list) => list.map((one) => one.name).sort();
    fc.assert(
      fc.property(servers, choice, (all, how) => {
        expect(names(inOrder(all, how))).toEqual(names(all));
      }),
      { seed: 1 },
    );
  });
});

describe.each([
  ['crash', 'unreachable'],
  ['hang', 'timeout'],
  ['flood', 'unreachable'],
  ['misshapen', 'bad_response'],
])('a server in the mood to %s', (mood, code) => {
  it('loses a read to the next, but a write is not sent again', async () => {
    const env = mood === 'hang' ? { UNIFI_GATEWAY_CALL_TIMEOUT: '3s' } : {};
    const { a, b, call, warnings } = await withReplicas(['a', 'b'], env);
    await preferA(call);
    a.become(mood);
    expect((await call('peek')).server).toBe('b');
    expect(warnings.join()).toContain('a failed');
    await expect(call('poke', {}, CONFIRMED)).rejects.toMatchObject({
      code,
      details: { server: 'a', may_have_applied: true },
    });
    expect(a.calls().map(({ name }) => name)).toEqual(['peek', 'poke']);
    expect(b.calls().map(({ name }) => name)).toEqual(['peek']);
    expect(await stateOf(call, 'a')).toMatchObject({ state: 'failing', failures: 2, weight: 25 });
  });
});

it('sends a write elsewhere when the first server never started', async () => {
  const { a, call } = await withReplicas(['a', 'b']);
  await preferA(call);
  a.become('dead');
  expect((await call('poke', {}, CONFIRMED)).server).toBe('b');
});

it.each(['refuse', 'rpc-error'])("takes a tool's own error (%s) for an answer", async (mood) => {
  const { a, b, call } = await withReplicas(['a', 'b']);
  a.become(mood);
  await expect(call('peek')).rejects.toMatchObject({ code: 'api_error', message: /No\./ });
  expect(b.calls()).toEqual([]);
  expect(await stateOf(call, 'a')).toMatchObject({ state: 'ok', failures: 0 });
});

describe('the breaker', () => {
  it('rests a failing server, also for later runs, until a refresh finds it well', async () => {
    const { home, a, call } = await withReplicas(['a'], { UNIFI_GATEWAY_BREAKER_PAUSE: '1h' });
    a.become('dead');
    for (let tries = 0; tries < 3; tries++) await expect(call('peek')).rejects.toThrow('status 7');
    a.become('well');
    const starts = a.pids().length;
    expect(await home.fails('tools call peek')).toMatchObject({ code: 'unavailable', exit: 1 });
    expect(a.pids()).toHaveLength(starts);
    await call('refresh_upstreams', {}, CONFIRMED);
    expect((await call('peek')).server).toBe('a');
  });

  it('lets one trial through after the rest, and closes if it is answered', async () => {
    const env = { UNIFI_GATEWAY_BREAKER_FAILURES: '1', UNIFI_GATEWAY_BREAKER_PAUSE: '1ms' };
    const { home, a, call } = await withReplicas(['a'], env);
    a.become('dead');
    await expect(call('peek')).rejects.toThrow('status 7');
    await sleep(5);
    expect((await stateOf(call, 'a')).breaker).toBe('half_open');
    a.become('slow');
    const later = openCaller(home, { env: { UNIFI_GATEWAY_BREAKER_PAUSE: '1h' } });
    const results = await Promise.allSettled([1, 2, 3].map(() => later.call('peek')));
    expect(results.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
    expect(await stateOf(call, 'a')).toMatchObject({ breaker: 'closed', state: 'ok' });
  });
});

describe('a server over HTTP', () => {
  async function overHttp() {
    const { home, b, call } = await withReplicas(['b']);
    const a = replica(home, 'a');
    const server = home.spawn(a.command[0], [...a.command.slice(1), 'http']);
    await server.until(/\/\n/);
    const url = server.output.stdout.trim();
    await call('add_upstream', { name: 'a', url, trust_hints: true }, CONFIRMED);
    await preferA(call);
    return { a, b, call, server };
  }

  it('gets a new session when it has lost ours', async () => {
    const { a, call } = await overHttp();
    a.become('restarted');
    expect((await call('poke', {}, CONFIRMED)).server).toBe('a');
    expect(a.calls()).toHaveLength(1);
  });

  it('is known to be gone when killed in mid-answer, with no wait for the timeout', async () => {
    const { a, b, call } = await overHttp();
    a.become('crash');
    await expect(call('poke', {}, CONFIRMED)).rejects.toMatchObject({
      code: 'unreachable',
      details: { may_have_applied: true },
    });
    expect(b.calls()).toEqual([]);
    expect((await call('poke', {}, CONFIRMED)).server).toBe('b');
  });
});
