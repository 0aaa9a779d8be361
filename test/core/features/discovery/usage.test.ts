import fc from 'fast-check';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { UNLIMITED } from '../../../../src/core/auth/principal.ts';
import {
  accumulate,
  percentile,
  tallyOf,
} from '../../../../src/core/features/discovery/usage/tally.ts';
import { observeCalls } from '../../../../src/core/pipeline/index.ts';
import { Home } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { connectStdio } from '../../../support/mcp.ts';

const HOUR = 3_600_000;
const journalOf = (home) => join(home.dataDirectory, 'usage.jsonl');

/** Calls made so many hours ago, after a line that a full disk cut short. */
function withPastCalls(calls, env = {}) {
  const home = new Home(env);
  const lines = calls.map(([tool, hours]) =>
    JSON.stringify([Date.now() - hours * HOUR, tool, 'cli', 'ok', 5]),
  );
  mkdirSync(home.dataDirectory);
  writeFileSync(journalOf(home), `[17\n${lines.join('\n')}\n`);
  return { home, ...openCaller(home) };
}

it('counts calls from every door, with no argument or message, and without the store', async () => {
  const home = new Home();
  await home.ok('tools describe fleet_health');
  await home.fails('tools describe acme-dental');
  await home.fails('tools call made_up');
  expect(existsSync(join(home.dataDirectory, 'unifi.db'))).toBe(false);
  await (await connectStdio(home)).ok('describe_tool', { name: 'fleet_health' });
  expect(readFileSync(journalOf(home), 'utf8')).not.toMatch(/acme|fleet_health|made_up/);

  const { data } = await home.ok('tools usage');
  expect(data).toMatchObject([
    {
      tool: 'describe_tool',
      calls: 3,
      success_rate: 0.6667,
      doors: { cli: 2, stdio: 1 },
      top_errors: [{ code: 'unknown_tool', count: 1 }],
    },
  ]);
  expect(data[0].first_used < data[0].last_used).toBe(true);
});

it('totals the calls and errors of every tool, however few are listed', async () => {
  const { home, call } = withPastCalls([
    ['old', 1],
    ['old', 1],
    ['old', 1],
    ['old', 1],
    ['old', 1],
  ]);
  await expect(call('describe_tool', { name: 'nothing' })).rejects.toThrow();
  await expect(call('describe_tool', {})).rejects.toThrow();
  await expect(call('search_tools', {})).rejects.toThrow();
  const { count, totals } = await call('get_tool_usage', { top: 1 });
  expect(count).toBe(1);
  expect(totals).toEqual({
    tools: 3,
    calls: 8,
    failures: 3,
    error_rate: 0.375,
    top_errors: [
      { code: 'invalid_input', count: 2 },
      { code: 'unknown_tool', count: 1 },
    ],
  });
  const { stderr } = await home.run(['tools', 'usage', '-o', 'table']);
  expect(stderr).toContain('9 calls to 4 tools, of which 3 failed (33.3%).');
});

it('narrows by time and rank, and counts nothing twice', async () => {
  const { call } = withPastCalls([
    ['old', 50],
    ['old', 49],
    ['old', 48],
    ['new', 1],
    ['new', 0],
  ]);
  const counts = async (input) =>
    (await call('get_tool_usage', input)).data.map(({ tool, calls }) => `${tool} ${calls}`);
  expect(await counts({ since: '1d' })).toEqual(['new 2']);
  expect(await counts({ top: 1 })).toEqual(['old 3']);
});

it('folds a long journal away unasked, and drops the oldest hours', async () => {
  const calls = Array.from({ length: 5000 }, (_, index) => ['busy', 2 + (index % 50)]);
  const { home, call, runtime } = withPastCalls(calls, { UNIFI_USAGE_MAX_ROWS: '11' });
  await call('list_tools');
  await runtime.close();
  expect(statSync(journalOf(home), { throwIfNoEntry: false })).toBeUndefined();
  const { data } = await openCaller(home).call('get_tool_usage');
  expect(data.map(({ calls }) => calls)).toEqual([1000, 1]);
});

it('shows a limited token only the tools that it may use', async () => {
  const { home } = withPastCalls([
    ['fleet_health', 0],
    ['list_devices', 0],
  ]);
  const principal = { role: 'viewer', scope: { ...UNLIMITED, allowModules: ['fleet'] } };
  const { call } = openCaller(home, { caller: { identify: async () => principal } });
  expect((await call('get_tool_usage')).data).toMatchObject([{ tool: 'fleet_health' }]);
});

it('can be turned off', async () => {
  const { call } = openCaller(new Home({ UNIFI_USAGE: 'false' }));
  await call('list_tools');
  expect(await call('get_tool_usage')).toEqual({
    count: 0,
    data: [],
    totals: { tools: 0, calls: 0, failures: 0, error_rate: 0, top_errors: [] },
    recording: false,
  });
});

it('fails no call when the journal cannot be written or an observer throws', async () => {
  const home = new Home();
  mkdirSync(journalOf(home), { recursive: true });
  const { call, runtime, warnings } = openCaller(home);
  const seen = [];
  observeCalls(runtime, () => Promise.reject(new Error('Broken.')));
  observeCalls(runtime, (finished) => void seen.push(finished));
  expect((await call('list_tools')).count).toBeGreaterThan(0);
  expect(seen).toMatchObject([{ tool: 'list_tools', channel: 'cli', outcome: 'ok' }]);
  expect(warnings).toEqual(['A call to list_tools was not counted. Broken.']);
});

it('gives percentiles within 2.5% of the true ones', () => {
  const times = fc.array(fc.double({ min: 0.01, max: 1e7, noNaN: true }), {
    minLength: 1,
    size: 'large',
  });
  fc.assert(
    fc.property(times, fc.constantFrom(50, 95), (all, percent) => {
      const tallies = new Map();
      for (const ms of all) accumulate(tallies, 'x', tallyOf(0, 'cli', 'ok', ms));
      const truth = all.toSorted((a, b) => a - b)[Math.ceil((all.length * percent) / 100) - 1];
      expect(Math.abs(percentile(tallies.get('x'), percent) / truth - 1)).toBeLessThan(0.025);
    }),
    { seed: 1 },
  );
});
