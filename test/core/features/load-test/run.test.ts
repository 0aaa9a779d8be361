// @module-tag stress
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { Home } from '../../../support/cli.ts';
import { connectStdio } from '../../../support/mcp.ts';
import { BRIEF, BRIEFLY, distinct, lineOf, startTarget, wrkTest } from './support.ts';

const home = new Home();
const PATIENTLY = { timeout: 60_000 };
const failing = (_, response) => response.writeHead(503).end();

wrkTest('the figures agree with what the server saw', async () => {
  let replies = 0;
  const target = await startTarget((_, response) => {
    setTimeout(() => response.writeHead(++replies % 4 ? 200 : 404).end('x'.repeat(1000)), 5);
  });
  const result = await home.ok(`bench wrk ${target.url}/a?b=c ${BRIEFLY}`);
  const { requests, statuses, latency_ms: latency } = result;

  expect(distinct(target.requests, lineOf)).toEqual(['GET /a?b=c']);
  // Each connection may have had one request in flight at the end.
  expect([0, 1, 2]).toContain(target.requests.length - requests);
  expect(statuses[200] + statuses[404]).toBe(requests);
  expect(Math.abs(statuses[404] - requests / 4)).toBeLessThan(3);
  expect(result.errors).toEqual({
    connect: 0,
    read: 0,
    write: 0,
    timeout: 0,
    status: statuses[404],
  });
  expect(result.error_rate).toBeCloseTo(statuses[404] / requests, 3);
  expect((result.requests_per_second * result.elapsed_seconds) / requests).toBeCloseTo(1, 1);
  expect(result.bytes_per_second / result.requests_per_second).toBeGreaterThan(1000);
  expect(Object.keys(latency)).toEqual(['mean', 'stdev', 'p50', 'p90', 'p99', 'max']);
  const rising = [3, latency.p50, latency.p90, latency.p99, latency.max];
  expect(rising).toEqual(rising.toSorted((one, other) => one - other));
  expect(result).not.toHaveProperty('alert');
});

wrkTest('a body file is sent as it is, with every header', async () => {
  const target = await startTarget();
  const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
  home.file('body.bin', bytes);
  home.file('headers.txt', '\ufeffX-Two: 2\r\nX-Three: a: b\r\n');
  await home.ok(
    `bench wrk ${target.url} --method put --body @body.bin -H "X-One: 1" -H @headers.txt ${BRIEFLY}`,
  );
  expect(target.requests[0]).toMatchObject({
    method: 'PUT',
    body: bytes,
    headers: { 'x-one': '1', 'x-two': '2', 'x-three': 'a: b' },
  });
});

wrkTest('a run of errors says so first, even with statuses not counted', async () => {
  const { url } = await startTarget(failing);
  const { stdout } = await home.run(`bench wrk ${url} ${BRIEFLY}`);
  expect(stdout).toMatch(/^Most requests failed \(100%, chiefly HTTP 503/);

  const result = await home.ok(`bench wrk ${url} --no-count-statuses ${BRIEFLY}`);
  expect(Object.keys(result)[0]).toBe('alert');
  expect(result).toMatchObject({ statuses: null, errors: { status: result.requests } });
});

wrkTest('each gate that is missed exits 5, with the result', async () => {
  const { url } = await startTarget(failing);
  const strict = '--max-p99 0.001ms --min-rps 100000000 --max-error-rate 1%';
  const { code, body } = await home.json(`bench wrk ${url} ${strict} ${BRIEFLY}`);
  expect(code).toBe(5);
  expect(body.gates).toEqual([
    { gate: 'max_p99', limit: 0.001, actual: body.latency_ms.p99, passed: false },
    { gate: 'min_rps', limit: 1e8, actual: body.requests_per_second, passed: false },
    { gate: 'max_error_rate', limit: 0.01, actual: 1, passed: false },
  ]);

  const lenient = '--max-p99 30s --min-rps 0.1 --max-error-rate 100%';
  const { gates } = await home.ok(`bench wrk ${url} ${lenient} ${BRIEFLY}`);
  expect(gates.map((gate) => gate.passed)).toEqual([true, true, true]);
});

wrkTest('an earlier result is a baseline, and a regression can fail the run', async () => {
  const { url } = await startTarget();
  const earlier = await home.ok(`bench wrk ${url} ${BRIEFLY}`);
  // As PowerShell's `-Encoding utf8` saves it.
  home.file('before.json', `\ufeff${JSON.stringify(earlier)}\r\n`);
  const { comparison, requests_per_second } = await home.ok(
    `bench wrk ${url} --baseline before.json ${BRIEFLY}`,
  );
  expect(comparison.requests_per_second).toEqual({
    baseline: earlier.requests_per_second,
    current: requests_per_second,
    change: expect.closeTo(requests_per_second / earlier.requests_per_second - 1, 3),
  });

  home.file('faster.json', { ...earlier, requests_per_second: 1e9, connections: 64 });
  const { code, stdout, stderr } = await home.run(
    `bench wrk ${url} --baseline faster.json --max-regression 10% ${BRIEFLY}`,
  );
  expect(code).toBe(5);
  expect(stdout).toMatch(/FAILED baseline-rps: .* limit of 900,000,000\/s/);
  expect(stderr).toContain('The baseline differs in its connections.');
});

wrkTest('replies that are all late have no latency, and fail a p99 gate', async () => {
  const { url } = await startTarget((_, response) => setTimeout(() => response.end(), 1020));
  const { code, body } = await home.json(
    `bench wrk ${url} --duration 2s --timeout 1s --connections 2 --max-p99 500ms --confirm`,
  );
  expect(code).toBe(5);
  expect(body).toMatchObject({
    alert: expect.stringContaining('timeout'),
    errors: { timeout: body.requests },
    latency_ms: { mean: null, p99: null },
  });
  expect(body.gates[0]).toEqual({ gate: 'max_p99', limit: 500, actual: null, passed: false });
});

wrkTest('a server that hangs after its first reply is not reported as healthy', async () => {
  const target = await startTarget((_, response) => target.requests.length === 1 && response.end());
  const { warnings } = await home.ok(
    `bench wrk ${target.url} --duration 2s --connections 4 --timeout 30s --confirm`,
  );
  expect(warnings).toEqual([expect.stringContaining('never answered')]);
});

wrkTest('a target that refuses, drops or ignores every request is an error', async () => {
  const closed = await startTarget();
  await closed.close();
  const dropping = await startTarget((_, response) => response.destroy());
  const silent = await startTarget(() => {});
  const failure = ({ url }) => home.fails(`bench wrk ${url} ${BRIEFLY}`);

  expect(await failure(closed)).toMatchObject({ code: 'unreachable', exit: 1 });
  expect(await failure(dropping)).toMatchObject({ code: 'unreachable', exit: 1 });
  expect(await failure(silent)).toMatchObject({ code: 'timeout', exit: 1 });
});

test('without wrk it says how to install it, and a preview still works', async () => {
  const target = await startTarget();
  for (const env of [{ PATH: home.directory }, { UNIFI_WRK_PATH: join(home.directory, 'wrk') }]) {
    const error = await home.fails(`bench wrk ${target.url} ${BRIEFLY}`, { env });
    expect(error).toMatchObject({ exit: 1, hint: expect.stringContaining('apt install wrk') });
    await home.ok(`bench wrk ${target.url} --dry-run`, { env });
  }
  expect(target.connections).toBe(0);
});

function scratch(name) {
  const TMPDIR = join(home.directory, name);
  mkdirSync(TMPDIR);
  return { TMPDIR };
}

test('a program that is not wrk is named as the cause, and leaves no file', async () => {
  const { url } = await startTarget();
  const env = { ...scratch('failed'), UNIFI_WRK_PATH: 'false' };
  const error = await home.fails(`bench wrk ${url} ${BRIEFLY}`, { env });
  expect(error.message).toBe('wrk gave no result: it ended with code 1.');
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

/** Long enough that only being stopped ends it within the test, and slow enough to be light. */
const LONG_SECONDS = 100;
const startSlowTarget = () => startTarget((_, response) => setTimeout(() => response.end(), 50));

wrkTest.each(['SIGINT', 'SIGTERM'])('%s ends wrk, and leaves no file', async (signal) => {
  const target = await startSlowTarget();
  const env = scratch(signal);
  const { child, done } = home.start(
    `bench wrk ${target.url} --duration ${LONG_SECONDS} --connections 2 --confirm`,
    { env },
  );
  await expect.poll(() => target.requests.length, PATIENTLY).toBeGreaterThan(0);
  child.kill(signal);
  await expect.poll(() => target.open, PATIENTLY).toBe(0);
  expect((await done).code).toBe(130);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

wrkTest('over MCP one run goes at a time, and cancelling ends it', async () => {
  const target = await startSlowTarget();
  const env = scratch('mcp');
  const mcp = await connectStdio(home, { env });
  const input = { ...BRIEF, url: target.url };
  const cancel = new AbortController();
  const running = mcp.call('wrk', { ...input, duration: LONG_SECONDS }, { signal: cancel.signal });
  await expect.poll(() => target.requests.length, PATIENTLY).toBeGreaterThan(0);
  expect(await mcp.fails('wrk', input)).toMatchObject({ code: 'conflict' });

  cancel.abort();
  await expect(running).rejects.toThrow();
  await expect.poll(() => target.open, PATIENTLY).toBe(0);
  await expect.poll(async () => (await mcp.call('wrk', input)).isError, PATIENTLY).toBeFalsy();
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});

wrkTest('a terminal is asked first, then gets a progress bar and a plot that fit', async () => {
  const target = await startTarget();
  const terminal = home.terminal(`bench wrk ${target.url} --duration 2s --connections 2`, {
    columns: 60,
  });
  await terminal.until(/to confirm/);
  expect(target.connections).toBe(0);
  await terminal.answer(/to confirm/, `127.0.0.1:${target.port}`);
  const shown = stripVTControlCharacters((await terminal.done).stdout);

  expect(shown).toMatch(/░ \d\/2 s of load/);
  const bars = shown.split(/\r?\n/).filter((line) => /^ {2}(p[\d.]+|max) .* ms {2}█+$/.test(line));
  expect(bars).toHaveLength(7);
  expect(bars.at(-1)).toHaveLength(59);
});
